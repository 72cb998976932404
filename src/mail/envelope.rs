use serde::{Deserialize, Serialize};

use super::{Annotations, ContentHash, Kind, Letter, LetterKey};

/// The result of verifying a letter's signature and path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provenance {
    /// Signed by a machine of its sender, and in an inbox that it names.
    Verified,
    Unverified,
    /// Unverified, and under an id that another letter already has.
    Changed,
}

/// Delivery priority. The lowest value is delivered first. The discriminants are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Urgent = 0,
    AskOrAnswer = 1,
    Normal = 2,
}

/// A letter pending delivery to a local mailbox, with all the data that the hook needs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Envelope {
    pub key: LetterKey,
    pub letter: Letter,
    pub provenance: Provenance,
    /// It replies to an ask.
    pub is_answer: bool,
    /// It may have been read already, before a forced move or a restore.
    pub may_repeat: bool,
    #[serde(default, skip_serializing_if = "Annotations::is_empty")]
    pub annotations: Annotations,
}

impl Envelope {
    /// Wraps a letter that this machine wrote; `bytes` is its signed file.
    pub fn from_local_letter(letter: Letter, bytes: &[u8], is_answer: bool) -> Self {
        Self {
            key: LetterKey {
                letter: letter.header.id.clone(),
                version: ContentHash::from_bytes(bytes),
            },
            letter,
            provenance: Provenance::Verified,
            is_answer,
            may_repeat: false,
            annotations: Annotations::default(),
        }
    }

    pub fn is_verified(&self) -> bool {
        self.provenance == Provenance::Verified
    }

    pub fn is_urgent(&self) -> bool {
        self.letter.header.urgent && self.is_verified()
    }

    pub fn priority(&self) -> Priority {
        match self {
            _ if self.is_urgent() => Priority::Urgent,
            _ if self.letter.header.kind.is_ask() || self.is_answer => Priority::AskOrAnswer,
            _ => Priority::Normal,
        }
    }

    /// Whether it justifies waking an idle agent.
    pub fn should_wake(&self) -> bool {
        self.is_verified() && self.priority() <= Priority::AskOrAnswer
    }

    /// Whether it justifies a desktop notification.
    pub fn should_notify(&self) -> bool {
        self.letter.header.kind == Kind::Question || self.is_answer || self.is_urgent()
    }
}
