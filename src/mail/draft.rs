use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Attachment, Header, Id, Intent, Kind, Persist};
use crate::text;

/// The input for a letter, before address resolution and validation.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// Names, roles, groups or `all`, separated by commas.
    pub to: String,
    pub kind: Kind,
    pub origin: String,
    pub subject: String,
    pub body: String,
    pub reply_to: Option<Id>,
    pub due: Option<Date>,
    pub urgent: bool,
    pub refs: Vec<String>,
    pub persist: Option<Persist>,
    pub sealed: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// The number, from 1, of an option of the letter `reply_to`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub any: bool,
    /// The letter whose text ends `body`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forwards: Option<Id>,
    /// The ask `forwards` moves to the recipients.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_reassignment: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_nudge: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<DraftAttachment>,
}

/// A file whose bytes this machine has stored for a draft.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DraftAttachment {
    pub file: Attachment,
    /// The picture had location data, which the stored bytes lack.
    pub was_location_removed: bool,
    /// The result of the last scan, so that showing a draft parses no document. `None` before the
    /// first. Sending always scans again.
    pub findings: Option<Vec<AttachmentFinding>>,
}

/// The stored form of a finding inside an attachment. It never contains the value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttachmentFinding {
    /// The name of one of the wall's classes.
    pub class: String,
    /// Such as "page 3". For an unreadable part, it includes the reason.
    pub location: String,
}

impl From<&Attachment> for DraftAttachment {
    fn from(file: &Attachment) -> Self {
        Self {
            file: file.clone(),
            was_location_removed: false,
            findings: None,
        }
    }
}

impl Draft {
    pub fn list_files(&self) -> impl Iterator<Item = &Attachment> {
        self.attachments.iter().map(|attachment| &attachment.file)
    }

    /// Adds `attachment` under a name that no other has, unless that same file is attached already.
    pub fn add_attachment(&mut self, mut attachment: DraftAttachment) {
        let base_name = attachment.file.name.clone();
        for number in 1.. {
            attachment.file.name = base_name.with_number(number);
            match self
                .list_files()
                .find(|file| file.name == attachment.file.name)
            {
                Some(file) if *file == attachment.file => return,
                Some(_) => {}
                None => break,
            }
        }
        self.attachments.push(attachment);
    }

    /// The draft that would produce this letter again. `body` is plain text, even if it was sealed.
    pub fn from_letter(header: &Header, body: String) -> Self {
        Self {
            to: text::join_with_commas(&header.to),
            kind: header.kind,
            origin: header.origin.to_string(),
            subject: header.subject.clone(),
            body,
            reply_to: header.reply_to.clone(),
            due: header.due,
            urgent: header.urgent,
            refs: header.refs.iter().map(ToString::to_string).collect(),
            persist: header.persist,
            sealed: header.sealed,
            options: header.workflow.options.clone(),
            choice: header.workflow.choice,
            any: header.workflow.any,
            forwards: header.workflow.forwards.clone(),
            is_reassignment: header.workflow.get_reassigned_id().is_some(),
            is_nudge: header.workflow.intent == Some(Intent::Nudge),
            attachments: header.attachments.iter().map(Into::into).collect(),
        }
    }
}
