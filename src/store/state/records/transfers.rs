//! The queue of attachments that are still to be uploaded or downloaded.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::mail::{Attachment, ContentHash, Id, LetterKey};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TransferQueue {
    pub transfers: Vec<Transfer>,
    /// Renewed by each purge, and cleared once that purge's files are gone from the remote.
    pub erasure_request: Option<Id>,
    pub last_erasure_attempt: Option<Timestamp>,
}

impl Record for TransferQueue {
    const KEY: &'static str = "transfers";
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Transfer {
    pub letter: LetterKey,
    /// The attachment's position in the letter, from 1.
    pub number: usize,
    pub file: Attachment,
    pub kind: TransferKind,
    pub queued: Timestamp,
    /// For an upload: the hash of the wall's policy that the file last passed.
    pub checked_policy: Option<ContentHash>,
    /// Consecutive failures, which determine the backoff.
    pub failure_count: u32,
    pub last_attempt: Option<Timestamp>,
    pub failure: Option<TransferFailure>,
}

impl Transfer {
    pub(crate) fn is_same_file(&self, other: &Self) -> bool {
        (&self.letter, self.number) == (&other.letter, other.number)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TransferKind {
    Download,
    /// Replaces whatever the remote has for the file.
    Upload,
    /// An upload, unless the remote has a ref for the file.
    Restore,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TransferFailure {
    #[error("its sender's machine has not uploaded it yet")]
    NotUploaded,
    /// `commit` is not fetched a second time.
    #[error("the remote's copy does not match the letter's hash, or cannot be decrypted here")]
    Mismatch { commit: String },
    #[error("the wall now stops it")]
    Stopped,
    #[error("this machine's copy is missing or has been changed")]
    CopyMissing,
    #[error("{reason}")]
    Failed { reason: String },
}
