//! The dashboard's calls to the engine. All of them block, and none contains a business rule.

mod attachments;
mod execute;
mod query;
mod settings;

pub use execute::execute_command;
pub(super) use execute::run_export;
pub use query::execute_query;
use ratatui::layout::Size;

use super::event::SyncReason;
use super::format::LocalTime;
use super::preferences::Preferences;
use super::state::App;
use super::theme::ColorDepth;
use crate::Result;
use crate::automation::fast_poll;
use crate::commands::{check, spool};
use crate::engine::Engine;
use crate::indexer::SyncPhase;
use crate::query::{get_last_viewed, get_overview};
use crate::sync::SyncMode;

/// Loads the data for the first frame.
pub fn load_app(engine: &Engine, depth: ColorDepth, size: Size) -> Result<App> {
    let last_viewed = get_last_viewed(engine)?;
    let overview = get_overview(engine, last_viewed)?;
    let now = LocalTime {
        instant: engine.now(),
        zone: engine.clock().zone(),
    };
    Ok(App::new(
        overview,
        last_viewed,
        Preferences::load(engine.directory(), depth)?,
        now,
        size,
    ))
}

/// Calls `on_progress` for the steps that can be slow.
pub fn run_sync(
    engine: &Engine,
    reason: SyncReason,
    on_progress: &(dyn Fn(String) + Sync),
) -> Result<()> {
    const MIN_FILES_FOR_PROGRESS: usize = 200;
    let mode = match reason {
        SyncReason::Periodic if fast_poll::is_watcher_running(engine) => return Ok(()),
        SyncReason::Periodic => SyncMode::Tick,
        SyncReason::AfterSend => SyncMode::Push,
        SyncReason::Manual => SyncMode::Full,
    };
    let progress = |phase| match phase {
        SyncPhase::Indexing { done, total } if total >= MIN_FILES_FOR_PROGRESS => {
            on_progress(format!("Filing mail {}%", 100 * done / total))
        }
        SyncPhase::Pushing => on_progress("Sending".to_owned()),
        SyncPhase::Fetching | SyncPhase::Indexing { .. } => {}
    };
    check::check_for_mail(&spool::open_engine(engine)?, mode, &progress).map(drop)
}
