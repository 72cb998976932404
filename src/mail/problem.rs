use serde::{Deserialize, Serialize};

use super::{Id, Name};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    NeedsUpgrade,
    PublicRepo,
    /// The public-repo check has no verdict yet, so nothing is pushed.
    VisibilityUnknown,
    /// The founder had private terms and this machine has none, so no text is pushed.
    PrivateTermsMissing,
    BranchMissing,
    /// The last sync could not reach the remote.
    RemoteUnreachable,
    /// The last sync failed on this machine.
    SyncFailed,
    /// The host refuses something in the outbox.
    PushRefused,
    /// Something that this machine sent is no longer on the remote; `resend` sends it again.
    MissingFromRemote,
    TwoComputers,
    /// A machine claims a key or a mailbox; `machine accept` agrees.
    MachineClaim,
    /// `fleet.yaml` loosens this machine's wall or limits; `machine accept --rules` agrees.
    LooserRules,
    RosterFile,
    /// A roster edit made here lost a race, and was dropped.
    EditDropped,
    /// The wall stopped a queued handoff, which stays on this machine.
    HandoffStopped,
    /// An attachment cannot be uploaded or downloaded, or does not match its hash.
    Attachment,
    UnreadableFile,
    /// A pending, manually written letter has an invalid header field, which was ignored.
    UnclearLine,
    MisplacedFile,
    UnknownMailbox,
    StuckLetter,
    /// An open ask waits on a retired agent or machine.
    OrphanedAsk,
    StateRebuilt,
    #[serde(rename = "doorbell")]
    Wake,
    Worker,
    KeepAlive,
}

/// Something that needs a person. It never quotes a subject or a body.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    #[serde(rename = "what")]
    pub message: String,
    #[serde(rename = "fix")]
    pub remedy: String,
    pub letter: Option<Id>,
    pub machine: Option<Name>,
}

impl Problem {
    pub fn new(kind: ProblemKind, message: impl AsRef<str>, remedy: impl Into<String>) -> Self {
        // `message` may contain a remote file name or the host's output.
        let message = text::truncate_width(&text::to_single_line(message.as_ref()), 500);
        Self {
            kind,
            message,
            remedy: remedy.into(),
            letter: None,
            machine: None,
        }
    }

    #[must_use]
    pub fn with_letter(self, letter: &Id) -> Self {
        Self {
            letter: Some(letter.clone()),
            ..self
        }
    }

    #[must_use]
    pub fn with_machine(self, machine: &Name) -> Self {
        Self {
            machine: Some(machine.clone()),
            ..self
        }
    }
}
