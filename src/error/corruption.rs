//! Damage to a database or to the private repo, which a sync can rebuild.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum CorruptionError {
    #[error("Postbox's copy of the repo has lost its tip")]
    MissingTip,
    #[error("{} is damaged", .path.display())]
    FailedIntegrityCheck { path: PathBuf },
    #[error("index.db is from another version of Postbox")]
    IndexVersion,
    #[error("index.db has lost a row")]
    MissingIndexRow,
    #[error("Postbox's copy of the repo is damaged")]
    FailedRepoCheck,
    #[error("{cause}")]
    LostState { cause: &'static str },
    #[error("a database is damaged")]
    Database { source: rusqlite::Error },
    #[error("a database holds an unreadable row")]
    UnreadableRow { source: rusqlite::Error },
    #[error("cannot use Postbox's copy of the repo ({})", .source.message())]
    Repo { source: git2::Error },
}
