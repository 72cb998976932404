//! Typed errors. Callers branch on variants; only [`report`] chooses a hint and an exit code.

mod ask;
mod attachment;
mod cli;
mod client;
mod command;
mod config;
mod corruption;
mod dashboard;
mod draft;
mod export;
mod identity;
mod platform;
mod report;
mod setup;
mod storage;
mod sync;

use std::fmt;

pub(crate) use self::ask::AskError;
pub(crate) use self::attachment::AttachmentError;
pub(crate) use self::cli::{CliError, UncheckedFiles};
pub(crate) use self::client::{ClientError, DocumentError};
pub(crate) use self::command::{CommandError, RateLimit};
pub(crate) use self::config::ConfigError;
pub(crate) use self::corruption::CorruptionError;
pub(crate) use self::dashboard::DashboardError;
pub(crate) use self::draft::DraftError;
pub(crate) use self::export::ExportError;
pub(crate) use self::identity::IdentityError;
pub(crate) use self::platform::{EditorFailure, PlatformError};
#[cfg(feature = "internals")]
pub use self::report::ErrorKind;
pub(crate) use self::report::ErrorReport;
pub(crate) use self::setup::SetupError;
pub use self::storage::StorageError;
pub use self::sync::SyncError;
pub(crate) use self::sync::{GitError, VisibilityStage};
use crate::mail::query::QueryError;
use crate::mail::{AddressError, RosterEditError, RosterError, ValueError};
use crate::trust::{KeyError, PinsError};
use crate::wall::WallError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Cli(#[from] CliError),
    #[error(transparent)]
    Client(#[from] ClientError),
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Corruption(#[from] CorruptionError),
    #[error(transparent)]
    Dashboard(#[from] DashboardError),
    #[error(transparent)]
    Draft(#[from] DraftError),
    #[error(transparent)]
    Ask(#[from] AskError),
    #[error(transparent)]
    Attachment(#[from] AttachmentError),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Identity(#[from] IdentityError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Platform(#[from] PlatformError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Storage(#[from] StorageError),
    #[error(transparent)]
    Sync(#[from] SyncError),
    #[error(transparent)]
    Time(#[from] jiff::Error),
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error(transparent)]
    Key(#[from] KeyError),
    #[error(transparent)]
    Pins(#[from] PinsError),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    Roster(#[from] RosterError),
    #[error(transparent)]
    RosterEdit(#[from] RosterEditError),
    #[error(transparent)]
    Wall(#[from] WallError),
    /// The report gives the accepted format as its hint, so the message omits it.
    #[error("{}", .0.summary())]
    Value(#[from] ValueError),
    #[error("{action}: {source}")]
    Context { action: String, source: Box<Error> },
}

impl Error {
    /// Prefixes the message with the action that failed.
    #[must_use]
    pub fn context(self, action: impl fmt::Display) -> Self {
        Self::Context {
            action: action.to_string(),
            source: self.into(),
        }
    }

    /// The error without any context.
    pub fn root(&self) -> &Self {
        match self {
            Self::Context { source, .. } => source.root(),
            root => root,
        }
    }

    pub fn is_corruption(&self) -> bool {
        matches!(self.root(), Self::Corruption(_))
    }

    pub fn as_sync(&self) -> Option<&SyncError> {
        match self.root() {
            Self::Sync(error) => Some(error),
            _ => None,
        }
    }

    pub fn is_held_letter(&self) -> bool {
        matches!(self.root(), Self::Command(CommandError::Held { .. }))
    }

    /// The machine failed, not the input, so the same call may succeed later.
    pub fn is_transient(&self) -> bool {
        match self.root() {
            Self::Storage(
                StorageError::ReadOnlyHome { .. } | StorageError::RequestTooLarge { .. },
            ) => false,
            Self::Client(_) | Self::Config(_) | Self::Platform(_) => true,
            Self::Corruption(_) | Self::Git(_) | Self::Io(_) | Self::Storage(_) => true,
            Self::Key(_)
            | Self::Pins(PinsError::NewerFormat | PinsError::InvalidFleetFile(_))
            | Self::Roster(RosterError::UnsupportedFormat(_)) => true,
            _ => false,
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        // serde's own message can quote stored text, which must stay out of logs.
        StorageError::UnreadableJson {
            category: error.classify(),
        }
        .into()
    }
}
