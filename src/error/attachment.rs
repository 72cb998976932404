//! Why a file cannot be attached, fetched or opened.

use std::path::PathBuf;

use crate::mail::{AttachmentName, Id};

#[derive(Debug, thiserror::Error)]
pub enum AttachmentError {
    #[error("cannot attach {}: {source}; nothing was sent", path.display())]
    Unreadable {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error("cannot attach {}: it is a directory; nothing was sent", path.display())]
    Directory { path: PathBuf },
    #[error("cannot attach {}: it is a device, pipe or socket; nothing was sent", path.display())]
    SpecialFile { path: PathBuf },
    #[error("cannot attach {}: it is one of Postbox's own files; nothing was sent", path.display())]
    InDataDirectory { path: PathBuf },
    #[error("cannot attach {}: it is over the limit of 10 MiB; nothing was sent", path.display())]
    FileTooLarge { path: PathBuf },
    #[error("a letter has at most 10 attachments, not {count}; nothing was sent")]
    TooManyFiles { count: usize },
    #[error("the attachments are over the limit of 25 MiB for a letter; nothing was sent")]
    TotalTooLarge,
    #[error("`attach` cannot be combined with `action`; nothing was done")]
    UnsupportedAction,
    #[error("this machine's copy of {name} is missing or has been changed")]
    CopyMissing { name: AttachmentName },
    #[error("letter {} has no attachment that this machine can read", id.short())]
    NoAttachments { id: Id },
    #[error("letter {} has no attachment of that name", id.short())]
    UnknownName { id: Id, known: Vec<AttachmentName> },
    #[error("{name} is not on this machine: {reason}")]
    NotDownloaded {
        name: AttachmentName,
        reason: String,
    },
    #[error("{name} is not a type of document, picture or recording that is safe to open")]
    UnsafeToOpen { name: AttachmentName },
    #[error("no program on this machine can open {name}")]
    NoOpener { name: AttachmentName },
}
