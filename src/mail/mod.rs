//! Format 1 and the rules that follow from it. Nothing here does I/O.

pub(crate) mod address;
mod annotations;
mod attachment;
mod attachment_name;
pub(crate) mod context;
mod delivery_status;
mod draft;
pub(crate) mod due;
mod edit;
mod edit_error;
mod envelope;
mod event;
mod front_matter;
mod handoff;
mod header_field;
mod header_scanner;
mod id;
mod invalid_field;
mod key_fields;
mod kind;
pub(crate) mod layout;
mod letter;
pub(crate) mod limits;
mod line_defect;
mod name;
mod parse_error;
pub(crate) mod parser;
mod presence;
mod problem;
pub(crate) mod query;
mod reference;
mod remedy;
mod roster;
mod roster_error;
mod snooze;
pub(crate) mod staleness;
pub(crate) mod thread;
mod value_error;
mod version;
pub(crate) mod when;
mod workflow;

pub(crate) use address::AddressError;
pub(crate) use annotations::{Annotations, CheckedHeader};
pub use attachment::{Attachment, AttachmentLocation, FileHash};
pub use attachment_name::AttachmentName;
pub(crate) use delivery_status::DeliveryProgress;
pub use delivery_status::DeliveryStatus;
pub use draft::{AttachmentFinding, Draft, DraftAttachment};
pub(crate) use edit::{RosterEdit, RosterFile};
pub(crate) use edit_error::RosterEditError;
pub(crate) use envelope::Priority;
pub use envelope::{Envelope, Provenance};
pub use event::Event;
pub(crate) use event::{EventKind, Triage};
pub use handoff::Handoff;
pub use id::{ContentHash, Id, LetterKey};
pub(crate) use invalid_field::InvalidField;
pub use kind::Kind;
pub use letter::{AuthorKind, Header, Letter, Persist};
pub(crate) use line_defect::LineDefect;
pub use name::{Name, Origin};
pub use parse_error::ParseError;
pub(crate) use presence::{
    ActivityState, AgentActivity, AgentPresence, HeldSummary, Presence, WorkingNote,
};
pub(crate) use problem::Problem;
pub use problem::ProblemKind;
pub(crate) use reference::Reference;
pub(crate) use remedy::RemedyAction;
pub(crate) use roster::{Away, FORMAT, Machine, MachineState, Mailbox, MailboxKind, RateLimits};
pub use roster::{Fleet, MailboxState, Roster};
pub(crate) use roster_error::RosterError;
pub(crate) use snooze::SnoozeEnd;
pub use value_error::ValueError;
pub(crate) use version::Version;
pub(crate) use workflow::{Cover, Intent, Workflow};

/// Gives a string newtype its `as_str`, `Display` and the conversions that serde uses.
macro_rules! string_type {
    ($type:ident) => {
        impl $type {
            #[allow(dead_code, reason = "not every string type needs it")]
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }

        impl TryFrom<String> for $type {
            type Error = $crate::mail::ValueError;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }
    };
}
use string_type;
