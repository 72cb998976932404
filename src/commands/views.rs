//! Saves and removes named queries. They stay on this machine.

use crate::engine::{Engine, FounderProof};
use crate::mail::query::QueryError;
use crate::store::state::records::SavedView;
use crate::{Result, query, text};

/// Stores `input` as text, so that a relative time in it stays relative.
pub(crate) fn save_view(
    engine: &Engine,
    _: FounderProof,
    name: &str,
    input: &str,
) -> Result<SavedView> {
    let view = SavedView {
        name: text::to_single_line(name),
        query: text::to_single_line(input),
    };
    if text::is_blank(&view.name) || text::is_blank(&view.query) {
        return Err(QueryError::BlankView.into());
    }
    query::parse_query(engine, &view.query)?;
    engine.state()?.update(|views: &mut Vec<SavedView>| {
        match views.iter_mut().find(|saved| saved.has_name(&view.name)) {
            Some(saved) => saved.clone_from(&view),
            None => views.push(view.clone()),
        }
    })?;
    Ok(view)
}

pub(crate) fn remove_view(engine: &Engine, _: FounderProof, name: &str) -> Result<()> {
    let view = query::find_saved_view(engine, name)?;
    engine
        .state()?
        .update(|views: &mut Vec<SavedView>| views.retain(|saved| *saved != view))
}
