//! A failure of the data directory or of a local repo that no rebuild would fix.

use std::io;
use std::path::PathBuf;

use super::Error;

#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error(
        "{} is read-only here, as in a client's sandbox, so this command cannot {action}", .path.display()
    )]
    ReadOnlyHome { path: PathBuf, action: String },
    #[error("there is no fleet in {}", .path.display())]
    NoFleet { path: PathBuf },
    #[error("{} has gone", .path.display())]
    LostFile { path: PathBuf },
    #[error("{} is a clone with no remote", .path.display())]
    CloneWithoutRemote { path: PathBuf },
    #[error("another Postbox is reading the database, so erasing is not finished")]
    ScrubBlocked,
    #[error("the request has {size} bytes, over the limit of {limit}")]
    RequestTooLarge { size: usize, limit: usize },
    #[error("{limit} requests are already pending in {}", .path.display())]
    SpoolFull { limit: usize, path: PathBuf },
    #[error("git cannot list the staged files here, so nothing was checked")]
    NotInClone,
    #[error("state.db was written by a newer Postbox")]
    NewerSchema,
    #[error("state.db was replaced during this change")]
    StateReplaced,
    #[error("state.db belongs to another version of Postbox")]
    SchemaMismatch,
    #[error("another Postbox is holding the database")]
    Busy { source: rusqlite::Error },
    #[error("cannot use the database ({source})")]
    Database { source: rusqlite::Error },
    #[error("cannot use Postbox's copy of the repo ({})", .source.message())]
    Repo { source: git2::Error },
    #[error("stored data is unreadable ({category:?} error)")]
    UnreadableJson {
        category: serde_json::error::Category,
    },
    #[error("{source}")]
    SpoolUnwritable { source: Box<Error> },
    #[error("git cannot be run: {source}")]
    GitUnavailable { source: io::Error },
    #[error("a staged file cannot be read, so the check is incomplete: {source}")]
    UnreadableStagedFile { source: io::Error },
}
