//! Erases this machine's files of purged letters. Content can belong to several letters, so a file
//! is erased when no remaining letter has it.

use std::time::Duration;

use crate::Result;
use crate::engine::{Engine, attachments};
use crate::indexer::with_index;
use crate::mail::Id;
use crate::store::Index;
use crate::store::state::Durability;
use crate::store::state::records::TransferQueue;

/// Drops the transfers of the purged letters `ids`. If this machine has any attachments, it also
/// asks the transfer process to erase, since one of them may be on its way to or from the remote.
pub(crate) fn request_erasure(engine: &Engine, ids: &[Id]) -> Result<()> {
    let state = engine.state()?;
    if state.get::<TransferQueue>()?.transfers.is_empty()
        && engine.open_attachment_store().is_empty()
    {
        return Ok(());
    }
    state.update(|queue: &mut TransferQueue| {
        queue
            .transfers
            .retain(|transfer| !ids.contains(&transfer.letter.letter));
        queue.erasure_request = Some(Id::generate(engine.now()));
        queue.last_erasure_attempt = None;
    })
}

/// Removes each stored file that no letter, draft or transfer refers to.
pub(crate) fn erase_local_files(engine: &Engine) -> Result<()> {
    let (state, store) = (engine.state()?, engine.open_attachment_store());
    if store.is_empty() {
        return Ok(());
    }
    let letters = with_index(engine, Index::list_letters_with_attachments)?;
    let mut referenced = Vec::from_iter(
        letters
            .into_iter()
            .flat_map(|letter| letter.header.attachments),
    );
    state.write(Durability::Normal, || {
        // A letter that was journalled after the index's snapshot has its uploads queued.
        let transfers = state.get::<TransferQueue>()?.transfers;
        referenced.extend(transfers.into_iter().map(|transfer| transfer.file));
        referenced.extend(attachments::list_unsent_files(engine)?);
        store.remove_unreferenced(&referenced, Duration::ZERO)
    })
}
