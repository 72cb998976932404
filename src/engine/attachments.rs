//! The attachments that are on this machine. A draft's or held letter's file is staged, and moves
//! to the store of sent and received files in the transaction that journals its letter.

use std::time::Duration;

use super::document_reader::read_document;
use super::handles::Engine;
use crate::Result;
use crate::error::AttachmentError;
use crate::mail::{
    Attachment, AttachmentLocation, AttachmentName, Draft, DraftAttachment, Envelope,
};
use crate::store::attachments::AttachmentStore;
use crate::store::state::Durability;
use crate::wall::{Gate, document};

/// A staged file of this age that no draft refers to belongs to a send that failed.
const STAGED_FILE_LIFETIME: Duration = Duration::from_hours(1);

impl Engine {
    /// The files of sent and received letters.
    pub const ATTACHMENTS: &str = "attachments";
    /// The files of drafts and held letters.
    pub const STAGED_ATTACHMENTS: &str = "staged";

    pub fn open_attachment_store(&self) -> AttachmentStore {
        AttachmentStore::new(self.path(Self::ATTACHMENTS))
    }

    pub(crate) fn open_staging_store(&self) -> AttachmentStore {
        AttachmentStore::new(self.path(Self::STAGED_ATTACHMENTS))
    }

    /// Returns `envelope` with the current location of each attachment, for rendering.
    pub(crate) fn locate_attachments(&self, mut envelope: Envelope) -> Envelope {
        let attachments = envelope.letter.header.attachments.iter();
        envelope.annotations.attachment_locations = attachments
            .map(|attachment| self.open_attachment_store().locate(attachment))
            .collect();
        envelope
    }
}

/// The location of the file of a draft or a held letter.
pub(crate) fn locate_unsent(engine: &Engine, file: &Attachment) -> AttachmentLocation {
    Some(engine.open_staging_store().locate(file))
        .filter(|location| location.is_present)
        .unwrap_or_else(|| engine.open_attachment_store().locate(file))
}

/// Adds `bytes` to `draft`, without a picture's location data, and stores them durably.
pub fn stage_attachment(
    engine: &Engine,
    draft: &mut Draft,
    name: AttachmentName,
    bytes: &[u8],
) -> Result<()> {
    let stripped = document::strip_location(bytes);
    let bytes = stripped.as_deref().unwrap_or(bytes);
    let index = draft.attachments.len();
    draft.add_attachment(DraftAttachment {
        file: Attachment::from_bytes(name, bytes),
        was_location_removed: stripped.is_some(),
        findings: None,
    });
    let Some(DraftAttachment { file, .. }) = draft.attachments.get(index) else {
        return Ok(());
    };
    if engine.is_sandboxed() {
        return engine.get_sandbox_spool()?.write_attachment(file, bytes);
    }
    match engine.open_attachment_store().find_content(file) {
        Some(existing) => engine.open_staging_store().link(file, &existing.path),
        None => engine.open_staging_store().insert(file, bytes),
    }
}

/// The verified bytes of `file`, wherever this machine has them.
pub(crate) fn load_bytes(engine: &Engine, file: &Attachment) -> Result<Vec<u8>, AttachmentError> {
    let stores = [engine.open_staging_store(), engine.open_attachment_store()];
    let stored = stores
        .iter()
        .find_map(|store| Some(store.find_content(file)?.bytes));
    stored
        .or_else(|| engine.get_sandbox_spool().ok()?.read_attachment(file))
        .ok_or_else(|| build_missing_error(file))
}

fn build_missing_error(file: &Attachment) -> AttachmentError {
    AttachmentError::CopyMissing {
        name: file.name.clone(),
    }
}

/// Reads each attachment, and replaces its findings. One whose bytes are missing gets `None`.
pub(crate) fn scan_attachments(engine: &Engine, gate: &Gate, attachments: &mut [DraftAttachment]) {
    for DraftAttachment { file, findings, .. } in attachments {
        let bytes = load_bytes(engine, file).ok();
        *findings =
            bytes.map(|bytes| gate.scan_document(&read_document(file.name.as_str(), &bytes)));
    }
}

/// Fails if an attachment's bytes were missing at its last scan.
pub(crate) fn require_scanned(attachments: &[DraftAttachment]) -> Result<(), AttachmentError> {
    let unscanned = attachments
        .iter()
        .find(|attachment| attachment.findings.is_none());
    unscanned.map_or(Ok(()), |attachment| {
        Err(build_missing_error(&attachment.file))
    })
}

/// Moves a letter's files out of staging. Call it in the transaction that journals the letter,
/// which excludes every removal.
pub(crate) fn commit_attachments(engine: &Engine, files: &[Attachment]) -> Result<()> {
    if engine.is_sandboxed() {
        return Ok(());
    }
    for file in files {
        let location = locate_unsent(engine, file);
        if !location.is_present {
            return Err(build_missing_error(file).into());
        }
        engine.open_attachment_store().link(file, &location.path)?;
        engine.open_staging_store().remove(file)?;
    }
    Ok(())
}

/// The files of every draft and held letter.
pub(crate) fn list_unsent_files(engine: &Engine) -> Result<Vec<Attachment>> {
    let state = engine.state()?;
    let unsent = [state.list_held_letters()?, state.list_drafts()?].concat();
    Ok(Vec::from_iter(
        unsent
            .iter()
            .flat_map(|letter| letter.draft.list_files())
            .cloned(),
    ))
}

/// Removes the staged files of `draft`, which has been deleted, unless another draft has them.
pub(crate) fn unstage_attachments(engine: &Engine, draft: &Draft) -> Result<()> {
    if draft.attachments.is_empty() || engine.is_sandboxed() {
        return Ok(());
    }
    engine.state()?.write(Durability::Normal, || {
        let referenced = list_unsent_files(engine)?;
        let mut unreferenced = draft.list_files().filter(|file| !referenced.contains(file));
        unreferenced.try_for_each(|file| engine.open_staging_store().remove(file))
    })
}

/// Removes the staged files that failed sends and edited drafts have left.
pub(crate) fn remove_stale_staged_files(engine: &Engine) -> Result<()> {
    let store = engine.open_staging_store();
    if store.is_empty() {
        return Ok(());
    }
    engine.state()?.write(Durability::Normal, || {
        store.remove_unreferenced(&list_unsent_files(engine)?, STAGED_FILE_LIFETIME)
    })
}
