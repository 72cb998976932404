//! Has the wall read a queued file again.

use super::queue;
use crate::Result;
use crate::engine::document_reader::read_document;
use crate::engine::{Engine, attachments};
use crate::mail::{Attachment, Header};
use crate::store::state::records::{Transfer, TransferFailure, TransferQueue};
use crate::wall::{AttachmentContent, Checked, Gate, Release};

/// Checks `file` under the release that the letter with `header` was sent with.
pub(crate) fn check_file(
    engine: &Engine,
    gate: &Gate,
    header: &Header,
    file: &Attachment,
) -> Result<Checked<AttachmentContent>, TransferFailure> {
    let content = AttachmentContent {
        name: file.name.clone(),
        bytes: attachments::load_bytes(engine, file).map_err(|_| TransferFailure::CopyMissing)?,
    };
    gate.check_attachment(content, read_document, Release::from_header(header))
        .ok_or(TransferFailure::Stopped)
}

/// Whether the queued files of a letter that is about to be pushed pass `gate`. A file is parsed
/// again only if the policy has changed since it last passed.
pub(crate) fn recheck_uploads(engine: &Engine, gate: &Gate, header: &Header) -> Result<bool> {
    if header.attachments.is_empty() {
        return Ok(true);
    }
    let policy = Some(queue::hash_policy(gate.policy())?);
    let mut uploads = engine.state()?.get::<TransferQueue>()?.transfers;
    uploads.retain(|upload| upload.letter.letter == header.id && upload.checked_policy != policy);
    let is_stopped = |upload: &Transfer| {
        matches!(
            check_file(engine, gate, header, &upload.file),
            Err(TransferFailure::Stopped)
        )
    };
    if uploads.iter().any(is_stopped) {
        return Ok(false);
    }
    queue::update_transfers(engine, &uploads, |upload| {
        upload.checked_policy.clone_from(&policy)
    })?;
    Ok(true)
}
