//! The commit that holds one attachment.

use jiff::Timestamp;

use super::{Commit, Repo};
use crate::Result;
use crate::mail::limits;
use crate::store::OutgoingFile;

/// An attachment of the largest size fits, sealed to hundreds of machines.
const MAX_BLOB_BYTES: usize = limits::ATTACHMENT_BYTES + 1024 * 1024;

impl Repo {
    /// It has no parent, and a constant author and time. Every machine therefore builds the same
    /// commit for the same bytes, and git uploads nothing if the remote has it.
    pub(crate) fn create_attachment_commit(&self, file: &OutgoingFile) -> Result<Option<Commit>> {
        self.create_commit(
            None,
            &[file],
            &[],
            (&"postbox".parse()?, Timestamp::UNIX_EPOCH),
        )
    }

    /// Deletes each ref whose name starts with `prefix`.
    pub(crate) fn remove_refs(&self, prefix: &str) -> Result<()> {
        for reference in self.repo.references_glob(&format!("{prefix}*"))? {
            reference?.delete()?;
        }
        Ok(())
    }

    /// `None` if `ref_name` is not an attachment's commit, or its file is over the limit.
    pub(crate) fn read_attachment(&self, ref_name: &str) -> Option<Vec<u8>> {
        let commit = self.repo.refname_to_id(ref_name).ok()?;
        let blob = self
            .find_blob(commit, OutgoingFile::ATTACHMENT_FILE)
            .ok()??;
        self.read_blob_up_to(blob, MAX_BLOB_BYTES).ok()?
    }
}
