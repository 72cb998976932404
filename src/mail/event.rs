use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ContentHash, Id, LetterKey, Name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    Arrived,
    Delivered,
    Recalled,
    Closed,
    Triaged,
    Purged,
    /// The recipient has won a shared ask.
    Taken,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Triage {
    Task,
    Ignore,
    /// Escalated to a person.
    Clarify,
}

/// A status change of one recipient's copy of a letter. It contains no free text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub id: Id,
    #[serde(rename = "type")]
    pub kind: EventKind,
    pub letter: Id,
    pub version: ContentHash,
    pub mailbox: Name,
    pub at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub triage: Option<Triage>,
}

impl Event {
    pub fn new(kind: EventKind, key: &LetterKey, mailbox: &Name, at: Timestamp) -> Self {
        Self {
            id: Id::generate(at),
            kind,
            letter: key.letter.clone(),
            version: key.version.clone(),
            mailbox: mailbox.clone(),
            at,
            triage: None,
        }
    }

    pub fn key(&self) -> LetterKey {
        LetterKey {
            letter: self.letter.clone(),
            version: self.version.clone(),
        }
    }

    /// Parses a JSON Lines file, skipping malformed lines and unknown event types.
    pub fn parse_lines(bytes: &[u8]) -> Vec<Self> {
        bytes
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }
}
