//! Changes to drafts, and unfinished edits to held letters.

use crate::Result;
use crate::engine::{Engine, attachments};
use crate::mail::{Draft, Id};
use crate::store::state::{Durability, UnsentLetter};

pub(crate) fn discard_draft(engine: &Engine, id: &Id) -> Result<()> {
    let state = engine.state()?;
    let saved = state
        .list_drafts()?
        .into_iter()
        .find(|saved| saved.id == *id);
    state.write(Durability::Normal, || state.remove_unsent(id))?;
    saved.map_or(Ok(()), |saved| {
        attachments::unstage_attachments(engine, &saved.draft)
    })
}

/// Keeps the new text, still held.
/// If the letter has been sent or discarded meanwhile, it stays gone.
pub(crate) fn amend_held_letter(engine: &Engine, id: &Id, draft: &Draft) -> Result<()> {
    let state = engine.state()?;
    state.write(Durability::Normal, || {
        let held = state
            .list_held_letters()?
            .into_iter()
            .find(|held| held.id == *id);
        held.map_or(Ok(()), |held| {
            state.save_unsent(&UnsentLetter {
                draft: draft.clone(),
                ..held
            })
        })
    })
}
