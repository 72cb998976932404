use std::fmt::{Display, Write};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::{Attachment, Id, Intent, Kind, Name, Origin, Reference, Workflow, attachment};
use crate::text::{self, yaml};

/// The non-interactive author of a letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum AuthorKind {
    Script,
    Worker,
}

impl AuthorKind {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Persist {
    Memory,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub id: Id,
    pub from: Name,
    pub to: Vec<Name>,
    pub kind: Kind,
    pub origin: Origin,
    pub subject: String,
    pub sent: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<Name>,
    /// The roles and groups that the sender addressed, or `all` for the board.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_to: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<Date>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub urgent: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refs: Vec<Reference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub persist: Option<Persist>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<AuthorKind>,
    /// The founder who released it from the wall.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub released_by: Option<Name>,
    /// The body is encrypted to the machines of the sender and the recipients.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sealed: bool,
    #[serde(default, skip_serializing_if = "Workflow::is_empty")]
    pub workflow: Workflow,
    /// The front matter stores only their count. Empty until a sealed text is decrypted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
}

impl Header {
    /// The `requires` value of a sealed letter.
    pub const SEALED: &str = "sealed";

    /// The mailbox that gets the answer.
    pub(crate) fn get_asker(&self) -> &Name {
        self.workflow.asker.as_ref().unwrap_or(&self.from)
    }

    /// Whether `name` sent this letter, or sent the ask that it reassigns.
    pub(crate) fn is_sender_or_asker(&self, name: &Name) -> bool {
        self.from == *name || self.get_asker() == name
    }

    /// The recipients who compete with `recipient` for this ask, including it. Empty if it is not
    /// shared.
    pub(crate) fn list_candidates(&self, recipient: &Name) -> Vec<&Name> {
        if !self.kind.is_ask() {
            return Vec::new();
        }
        if self.workflow.any {
            return self.to.iter().collect();
        }
        let mut pairs = self
            .workflow
            .covers
            .iter()
            .map(|pair| vec![&pair.absent, &pair.cover]);
        pairs
            .find(|pair| pair.contains(&recipient))
            .unwrap_or_default()
    }

    /// Whether this letter, as a reply to a question, is an answer to it.
    pub(crate) fn can_answer(&self) -> bool {
        self.kind != Kind::Question && matches!(self.workflow.intent, None | Some(Intent::Close))
    }

    /// The inverse of [`Letter::render_text`]: fills in the attachments and the options from
    /// `text`, and returns the body.
    pub(crate) fn extract_body(&mut self, text: String, attachment_count: usize) -> String {
        let (text, attachments) = attachment::extract_list(text, attachment_count);
        self.attachments = attachments;
        self.workflow.extract_options(text)
    }

    pub fn is_board(&self) -> bool {
        self.via.iter().any(|via| via.as_str() == Name::BOARD)
    }

    /// The sort key in Unix milliseconds: the id's timestamp if it matches `sent`, otherwise
    /// `sent`.
    pub fn timestamp_ms(&self) -> i64 {
        let second = self.sent.as_second();
        self.id
            .timestamp_ms()
            .filter(|ms| ms / 1_000 == second)
            .unwrap_or(second * 1_000)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Letter {
    pub header: Header,
    pub body: String,
}

impl Letter {
    /// Converts `body` to its stored form: LF line endings, and no leading or trailing blank lines.
    /// The lines of a diff are not changed.
    pub fn normalise_body(body: &str) -> String {
        let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}';
        let body = text::normalise_newlines(body);
        let trimmed_end = body.trim_end_matches(is_blank).len();
        let body = &body[..trimmed_end.max(text::find_last_hunk_end(&body).unwrap_or(0))];
        let blank: usize = body
            .split_inclusive('\n')
            .take_while(|line| line.chars().all(is_blank))
            .map(str::len)
            .sum();
        let mut body = body[blank..].trim_start_matches('\u{feff}').to_owned();
        if text::ends_in_binary_patch(&body) {
            body.push('\n');
        }
        body
    }

    /// The file, up to its signature line.
    pub fn to_file(&self) -> String {
        self.render_file(&self.render_text())
    }

    /// The file with `text`, which may be encrypted, after the front matter.
    pub(crate) fn render_file(&self, text: &str) -> String {
        format!("{}{text}\n", self.render_front_matter())
    }

    /// The body, followed by any options and attachments.
    pub(crate) fn render_text(&self) -> String {
        let text = self.header.workflow.append_options(&self.body);
        attachment::append_list(text, &self.header.attachments)
    }

    pub fn render_front_matter(&self) -> String {
        let header = &self.header;
        let mut fields = FrontMatterWriter::default();
        fields.write_string("id", Some(&header.id));
        fields.write_string("from", Some(&header.from));
        fields.write_list("to", &header.to);
        fields.write_list("via", &header.via);
        fields.write_string("kind", Some(header.kind));
        fields.write_string("origin", Some(&header.origin));
        fields.write_string("subject", Some(&header.subject));
        fields.write_raw("sent", Some(header.sent));
        fields.write_string("machine", header.machine.as_ref());
        fields.write_string("reply_to", header.reply_to.as_ref());
        fields.write_string("thread", header.thread.as_ref());
        fields.write_raw("due", header.due);
        fields.write_raw("urgent", header.urgent.then_some(true));
        fields.write_list("refs", &header.refs);
        fields.write_raw("persist", header.persist.map(<&str>::from));
        fields.write_raw("by", header.by.map(AuthorKind::as_str));
        fields.write_string("released_by", header.released_by.as_ref());
        let workflow = &header.workflow;
        fields.write_raw(
            "option_count",
            Some(workflow.options.len()).filter(|count| *count > 0),
        );
        fields.write_raw("choice", workflow.choice);
        fields.write_raw("in_person", workflow.in_person.then_some(true));
        fields.write_raw("intent", workflow.intent.map(<&str>::from));
        fields.write_raw("any", workflow.any.then_some(true));
        let (covers, absentees): (Vec<&Name>, Vec<&Name>) = workflow
            .covers
            .iter()
            .map(|pair| (&pair.cover, &pair.absent))
            .unzip();
        fields.write_list("cover", &covers);
        fields.write_list("cover_for", &absentees);
        fields.write_string("forwards", workflow.forwards.as_ref());
        fields.write_list("replaces", &workflow.replaces);
        fields.write_string("asker", workflow.asker.as_ref());
        fields.write_raw(
            "attachment_count",
            Some(header.attachments.len()).filter(|count| *count > 0),
        );
        fields.write_list(
            "requires",
            header.sealed.then_some(Header::SEALED).as_slice(),
        );
        fields.finish()
    }
}

/// Writes front matter as strict YAML, omitting absent values and empty lists.
#[derive(Default)]
pub(super) struct FrontMatterWriter(String);

impl FrontMatterWriter {
    pub(super) fn write_raw(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            let _ = writeln!(self.0, "{key}: {value}");
        }
    }

    pub(super) fn write_string(&mut self, key: &str, value: Option<impl Display>) {
        self.write_raw(
            key,
            value.map(|value| yaml::format_scalar(&value.to_string())),
        );
    }

    pub(super) fn write_list(&mut self, key: &str, items: &[impl Display]) {
        let quoted = text::join_with_commas(
            items
                .iter()
                .map(|item| yaml::format_scalar(&item.to_string())),
        );
        self.write_raw(key, (!items.is_empty()).then(|| format!("[{quoted}]")));
    }

    pub(super) fn finish(self) -> String {
        format!("---\n{}---\n", self.0)
    }
}
