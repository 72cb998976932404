//! Why mail was not exchanged with the remote.

use super::Error;
use crate::mail::Name;

#[derive(Debug, thiserror::Error)]
pub enum SyncError {
    /// The fleet has a newer format, or this machine is retired.
    #[error(transparent)]
    Unwritable(Box<Error>),
    #[error("this home already belongs to {url} as the machine {machine}")]
    AlreadyEnrolled { url: String, machine: Name },
    #[error("{reason}")]
    RegistrationConflict { reason: String },
    #[error("{url} has no fleet on the branch {branch}")]
    NoFleetOnBranch { url: String, branch: String },
    #[error("this machine has no copy of the branch")]
    NoLocalBranch,
    #[error("no text leaves this machine: {cause}")]
    PrivateTermsMissing { cause: String },
    #[error("this machine, {machine}, is retired, so nothing was written")]
    MachineRetired { machine: Name },
    #[error("your git settings (pushInsteadOf) would push this remote's mail to another repo")]
    PushRedirected,
    #[error("the mail branch is missing, and this machine has no copy of the fleet")]
    NoRoster,
    #[error("the mail branch has gone from the remote, so nothing is pushed")]
    BranchMissing,
    #[error("the host refused a push: {reason}")]
    PushRefused { reason: String },
    #[error("the remote is busy with other machines' mail")]
    RemoteBusy,
    #[error("{reason}")]
    UnreadableEntry { reason: String },
    #[error("{explanation}")]
    LetterReturned { explanation: String },
    #[error("it concerns an agent whose name another machine took first")]
    AgentNameLost,
    #[error("the branch {branch} holds files that are not Postbox's, so it is not rewritten")]
    SharedBranch { branch: String },
    #[error("the mail branch is missing")]
    NoBranchToRewrite,
    #[error("the host refused the rewrite, and nothing was purged: {source}")]
    RewriteRefused { source: GitError },
    #[error("new mail kept arriving, and nothing was purged")]
    RewriteContended,
    #[error("another purge is running on this machine")]
    PurgeRunning,
    #[error("another sync is still running")]
    LockTimeout,
    #[error("cannot reach {url}: {source}")]
    Unreachable {
        url: String,
        is_local: bool,
        https_url: Option<String>,
        source: GitError,
    },
    #[error("this machine has no copy of the mail to move")]
    NothingToMove,
    #[error("that remote's branch {branch} is not this fleet's")]
    ForeignBranch { branch: String },
    #[error("the mail branch now holds a different fleet")]
    FleetReplaced,
    #[error("{url} is public: it can be read without credentials, so nothing is pushed to it")]
    PublicRemote { url: String, stage: VisibilityStage },
    #[error("cannot tell whether {url} is private, so nothing is pushed to it: {source}")]
    UnknownVisibility {
        url: String,
        stage: VisibilityStage,
        source: GitError,
    },
    #[error("{source}")]
    RegistrationRefused { source: Box<Error> },
}

impl SyncError {
    /// The remote answered, so presence can still be exchanged and no backoff starts.
    pub fn is_push_rejection(&self) -> bool {
        matches!(
            self,
            Self::BranchMissing
                | Self::PrivateTermsMissing { .. }
                | Self::PushRefused { .. }
                | Self::RemoteBusy
                | Self::Unwritable(_)
        )
    }

    /// The remote did not answer, or does not hold this fleet.
    pub fn is_remote_failure(&self) -> bool {
        matches!(
            self,
            Self::Unreachable { .. } | Self::NoRoster | Self::FleetReplaced
        )
    }
}

/// When the visibility check stopped a push, which decides the next step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VisibilityStage {
    NewRemote,
    InUse,
    /// The remote was public, and has since refused one anonymous read.
    DeniedOnce,
}

/// Why the system's `git` failed. It contains no credentials.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct GitError {
    pub reason: String,
    pub timed_out: bool,
}
