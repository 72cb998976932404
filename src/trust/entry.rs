use serde::{Deserialize, Serialize};

use crate::mail::{Machine, Mailbox, Name, RosterFile};

/// One version of a signed roster file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum RosterEntry {
    Machine(Machine),
    Mailbox(Mailbox),
}

impl RosterEntry {
    pub(super) fn file(&self) -> RosterFile {
        match self {
            Self::Machine(machine) => RosterFile::Machine(machine.name.clone()),
            Self::Mailbox(mailbox) => RosterFile::Mailbox(mailbox.name.clone()),
        }
    }

    pub(super) fn revision(&self) -> u64 {
        match self {
            Self::Machine(machine) => machine.revision,
            Self::Mailbox(mailbox) => mailbox.revision,
        }
    }

    pub(super) fn with_revision(self, revision: u64) -> Self {
        match self {
            Self::Machine(machine) => Self::Machine(Machine {
                revision,
                ..machine
            }),
            Self::Mailbox(mailbox) => Self::Mailbox(Mailbox {
                revision,
                ..mailbox
            }),
        }
    }
}

/// A validly signed change that its signer is not authorised to make without approval.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Claim {
    #[serde(rename = "by")]
    pub claimant: Name,
    pub entry: RosterEntry,
}
