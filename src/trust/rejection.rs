use super::rules::FleetFileError;
use crate::text::yaml::YamlError;

/// Why a roster file on the remote is ignored. The pins store its `Display` text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum Rejection {
    #[error(transparent)]
    Yaml(#[from] YamlError),
    #[error(transparent)]
    FleetFile(#[from] FleetFileError),
    #[error("it was deleted")]
    Deleted,
    #[error("it is a copy of another file")]
    PathMismatch,
    #[error("it has no valid signature")]
    InvalidSignature,
    #[error("no machine of the fleet signed it")]
    UnknownSigner,
    #[error("a retired machine signed it")]
    SignerRetired,
    #[error("it is an older version")]
    StaleRevision,
    #[error("its revision is out of range")]
    RevisionOutOfRange,
    #[error("it lists another machine's key")]
    DuplicateKey,
    #[error("it drops a key")]
    KeyRemoved,
    #[error("that machine is retired")]
    MachineRetired,
    #[error("another machine changed it")]
    ForeignEdit,
}
