use super::rules::FleetFileError;
use crate::mail::{Name, RosterEditError, RosterFile};

/// The pins cannot be bootstrapped or edited.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PinsError {
    #[error("this fleet uses a newer format")]
    NewerFormat,
    #[error("the fleet's postbox/fleet.yaml cannot be read: {0}")]
    InvalidFleetFile(#[from] FleetFileError),
    #[error("{0} is the fleet's last machine")]
    LastMachine(Name),
    #[error("the machine {claimant} has a claim on {} that is not settled", .file.path())]
    PendingClaim { claimant: Name, file: RosterFile },
    #[error(transparent)]
    Edit(#[from] RosterEditError),
}

type BoxedError = Box<dyn std::error::Error + Send + Sync>;

/// A signing or encryption key is unusable.
#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("this machine's signing key cannot be used: {0}")]
    Signing(#[source] BoxedError),
    #[error("this machine's key for sealed letters is damaged")]
    DamagedSealKey,
    #[error("the letter cannot be sealed, and was not sent: {0}")]
    Encryption(#[source] BoxedError),
}

impl KeyError {
    pub(super) fn from_signing(source: impl Into<BoxedError>) -> Self {
        Self::Signing(source.into())
    }

    pub(super) fn from_encryption(source: impl Into<BoxedError>) -> Self {
        Self::Encryption(source.into())
    }
}
