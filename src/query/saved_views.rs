//! The founder's named queries.

use crate::Result;
use crate::engine::Engine;
use crate::mail::query::QueryError;
use crate::store::state::records::SavedView;

pub(crate) fn list_saved_views(engine: &Engine) -> Result<Vec<SavedView>> {
    engine.state()?.get()
}

pub(crate) fn find_saved_view(engine: &Engine, name: &str) -> Result<SavedView> {
    let mut views = list_saved_views(engine)?.into_iter();
    views.find(|view| view.has_name(name)).ok_or_else(|| {
        let name = name.to_owned();
        QueryError::UnknownView { name }.into()
    })
}
