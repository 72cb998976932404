//! What a sandboxed command may ask for. Every field is untrusted input.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::config::Client;
use crate::mail::{Attachment, Away, Draft, Id, Name, Triage, WorkingNote};

/// One change on behalf of a local agent. No variant can name a command, a socket, a client
/// profile, a setting or a founder, and applying one twice changes nothing more.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Request {
    Claim {
        agent: Name,
        session: String,
        client: Client,
        pid: Option<u32>,
        takeover: bool,
    },
    Send {
        agent: Name,
        id: Id,
        sent: Timestamp,
        draft: Draft,
    },
    /// A rate limit refused a letter, which the founder has to hear of.
    RateLimited {
        agent: Name,
    },
    /// The letters are about to be printed.
    Offer {
        agent: Name,
        letters: Vec<Id>,
    },
    /// The letters have been printed in full.
    Confirm {
        agent: Name,
        letters: Vec<Id>,
    },
    Close {
        agent: Name,
        letter: Id,
        note: Option<String>,
        reply_id: Id,
    },
    Recall {
        agent: Name,
        letter: Id,
    },
    Resend {
        agent: Name,
        letter: Id,
    },
    Triage {
        agent: Name,
        letter: Id,
        triage: Triage,
    },
    Take {
        agent: Name,
        letter: Id,
    },
    SetAway {
        agent: Name,
        away: Option<Away>,
    },
    DiscardHeld {
        agent: Name,
        letter: Id,
    },
    SetWorking {
        agent: Name,
        note: Option<WorkingNote>,
    },
    WriteHandoff {
        agent: Name,
        body: String,
        directory: PathBuf,
    },
    /// Queues the download of a letter's attachments.
    Download {
        letter: Id,
    },
    AddAgents {
        names: Vec<Name>,
    },
    SwitchOff {
        name: Name,
    },
}

impl Request {
    /// The agent that it acts as; `None` for a download or a roster edit, which any session may make.
    pub fn agent(&self) -> Option<&Name> {
        match self {
            Self::Claim { agent, .. }
            | Self::Send { agent, .. }
            | Self::RateLimited { agent }
            | Self::Offer { agent, .. }
            | Self::Confirm { agent, .. }
            | Self::Close { agent, .. }
            | Self::Recall { agent, .. }
            | Self::Resend { agent, .. }
            | Self::Triage { agent, .. }
            | Self::DiscardHeld { agent, .. }
            | Self::Take { agent, .. }
            | Self::SetAway { agent, .. }
            | Self::SetWorking { agent, .. }
            | Self::WriteHandoff { agent, .. } => Some(agent),
            Self::Download { .. } | Self::AddAgents { .. } | Self::SwitchOff { .. } => None,
        }
    }

    /// The attachments whose bytes may be in the spool.
    pub fn list_files(&self) -> Vec<Attachment> {
        match self {
            Self::Send { draft, .. } => draft.list_files().cloned().collect(),
            _ => Vec::new(),
        }
    }

    /// The sent letter that it cannot be applied without.
    pub fn required_letter(&self) -> Option<&Id> {
        match self {
            Self::Send { draft, .. } => draft.reply_to.as_ref(),
            Self::Close { letter, .. }
            | Self::Recall { letter, .. }
            | Self::Resend { letter, .. }
            | Self::Take { letter, .. }
            | Self::Download { letter }
            | Self::Triage { letter, .. } => Some(letter),
            _ => None,
        }
    }
}
