//! Stores drafts and held letters.

use super::handles::Engine;
use crate::Result;
use crate::mail::{Draft, Id};
use crate::store::state::UnsentLetter;

pub(crate) fn save_draft(engine: &Engine, id: &Id, draft: &Draft) -> Result<()> {
    let from = engine.load_enrolment()?.founder;
    engine.state()?.save_unsent(&UnsentLetter {
        id: id.clone(),
        from,
        by: None,
        saved: engine.now(),
        is_held: false,
        prior_deliveries: Default::default(),
        draft: draft.clone(),
    })
}

pub(crate) fn save_held_letter(engine: &Engine, unsent: &UnsentLetter) -> Result<()> {
    let state = engine.state()?;
    state.save_unsent(unsent)?;
    state.enqueue_notification(format!(
        "The wall is holding a letter from {}.",
        unsent.from
    ))
}

pub(crate) fn load_held_letter(engine: &Engine, id: &Id) -> Result<Option<UnsentLetter>> {
    Ok(engine
        .state()?
        .list_held_letters()?
        .into_iter()
        .find(|held| held.id == *id))
}
