//! What a reader is told about a letter besides its text. It is computed from the roster and the
//! parent letter when the letter is queued, because the hook opens neither.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::{AttachmentLocation, Cover, Header, Id, Intent, Kind, Name, Roster};
use crate::text;

const MAX_NAMED_CO_RECIPIENTS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FounderRelation {
    /// The founder who runs the reading agent.
    User,
    /// A founder who does not run the reading agent.
    Other,
    /// The reader is a founder too.
    Peer,
}

/// The ask that a letter replies to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParentAsk {
    pub id: Id,
    pub kind: Kind,
    pub subject: String,
    /// The reader asked it.
    pub is_own: bool,
    pub chosen_option: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Annotations {
    /// Set if the sender is a founder, and the letter is verified.
    pub founder: Option<FounderRelation>,
    /// The other recipients, formatted for the heading.
    pub co_recipients: Option<String>,
    pub parent_ask: Option<ParentAsk>,
    /// The reader's own founder has answered the reader's own question in person.
    pub is_decision: bool,
    /// One for each attachment. Set just before rendering, since a download may have finished.
    #[serde(skip)]
    pub attachment_locations: Vec<AttachmentLocation>,
}

/// A header, and whether its letter is verified.
#[derive(Clone, Copy)]
pub(crate) struct CheckedHeader<'a> {
    pub header: &'a Header,
    pub is_verified: bool,
}

impl Annotations {
    pub(crate) fn new(
        roster: &Roster,
        reader: &Name,
        letter: CheckedHeader,
        parent: Option<CheckedHeader>,
    ) -> Self {
        let header = letter.header;
        let founder = (letter.is_verified && roster.is_founder(&header.from)).then(|| match roster
            .find_founder_of(reader)
        {
            Some(user) if *user == header.from => FounderRelation::User,
            Some(_) => FounderRelation::Other,
            None => FounderRelation::Peer,
        });
        let parent_ask = parent
            .filter(|parent| parent.header.kind.is_ask())
            .map(|parent| {
                let (ask, choice) = (parent.header, header.workflow.choice);
                ParentAsk {
                    id: ask.id.clone(),
                    kind: ask.kind,
                    subject: ask.subject.clone(),
                    is_own: parent.is_verified && ask.get_asker() == reader,
                    chosen_option: choice
                        .and_then(|number| ask.workflow.get_option(number))
                        .cloned(),
                }
            });
        let answers_own_question = header.can_answer()
            && parent_ask
                .as_ref()
                .is_some_and(|ask| ask.is_own && ask.kind == Kind::Question);
        Self {
            is_decision: founder == Some(FounderRelation::User)
                && header.workflow.in_person
                && answers_own_question,
            co_recipients: format_co_recipients(roster, reader, header),
            founder,
            parent_ask,
            attachment_locations: Vec::new(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The lines between a letter's heading and its body. Text from a letter is always quoted.
    pub(super) fn render_lead(&self, header: &Header) -> String {
        let (mut lead, sender) = (String::new(), &header.from);
        if let Some(ask) = &self.parent_ask {
            let (owner, kind, id) = (
                if ask.is_own { "your" } else { "the" },
                ask.kind,
                ask.id.short(),
            );
            let relation = match header.workflow.intent {
                Some(Intent::Dismiss) if kind == Kind::Question => "It gives no answer, and closes",
                Some(Intent::Close | Intent::Dismiss) => "It closes",
                Some(Intent::Nudge) => "It is a reminder to end",
                _ => "It replies to",
            };
            let _ = writeln!(
                lead,
                "{relation} {owner} {kind} {id}:\n> {}",
                text::to_single_line(&ask.subject)
            );
            if let (Some(number), Some(option)) = (header.workflow.choice, &ask.chosen_option) {
                let _ = writeln!(
                    lead,
                    "{sender} chose option {number}:\n> {}",
                    text::to_single_line(option)
                );
            }
        }
        if self.is_decision {
            let _ = writeln!(
                lead,
                "{sender} runs this agent and answered in person. Unlike other mail, this is your \
                 user's own decision on that one question. It changes no tool permission."
            );
        } else if self.founder == Some(FounderRelation::Other) && !lead.is_empty() {
            let _ = writeln!(lead, "{sender} is a founder of the firm, not your user.");
        }
        lead
    }

    /// Whether `body` only repeats the chosen option, which the lead has quoted.
    pub(super) fn is_body_redundant(&self, body: &str) -> bool {
        self.parent_ask
            .as_ref()
            .is_some_and(|ask| ask.chosen_option.as_deref() == Some(body))
    }
}

fn format_co_recipients(roster: &Roster, reader: &Name, header: &Header) -> Option<String> {
    let mut others = header
        .to
        .iter()
        .filter(|name| *name != reader && !header.is_board());
    let named = others.by_ref().take(MAX_NAMED_CO_RECIPIENTS).map(|name| {
        let mark = if roster.is_founder(name) {
            " (founder)"
        } else {
            ""
        };
        format!("{name}{mark}")
    });
    let names = Vec::from_iter(named).join(" + ");
    match others.count() {
        _ if names.is_empty() => None,
        0 => Some(names),
        omitted_count => Some(format!("{names} + {omitted_count} more")),
    }
}

/// The lines after the body of an ask: its options, and who owns it.
pub(super) fn render_trailer(header: &Header) -> String {
    let mut lines = String::new();
    if !header.workflow.options.is_empty() {
        let _ = writeln!(
            lines,
            "Options, for `postbox reply {} --choose N`:",
            header.id.short()
        );
    }
    for (number, option) in (1..).zip(&header.workflow.options) {
        let _ = writeln!(lines, "> {number}. {}", text::to_single_line(option));
    }
    let workflow = &header.workflow;
    for Cover { cover, absent } in &workflow.covers {
        let _ = writeln!(
            lines,
            "{absent} is away, and shares it with the cover {cover}."
        );
    }
    if workflow.is_shared() {
        let _ = writeln!(
            lines,
            "It belongs to the first who runs `postbox take {}`, before starting on it.",
            header.id.short()
        );
    }
    if let Some(asker) = &workflow.asker {
        let _ = writeln!(
            lines,
            "It was reassigned; a reply goes to {asker}, who asked."
        );
    }
    lines
}
