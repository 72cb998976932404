//! A check for mail: a sync, with the maintenance of local sessions that goes with it.

use super::{binding, reminders, session_summary, snooze};
use crate::Result;
use crate::engine::Engine;
use crate::indexer::ProgressCallback;
use crate::sync::{self, SyncMode, SyncStats};

pub fn check_for_mail(
    engine: &Engine,
    mode: SyncMode,
    progress: ProgressCallback,
) -> Result<SyncStats> {
    // The sync reports and repairs any fault of the database.
    if mode != SyncMode::Push && engine.can_reach_remote() {
        let _ =
            binding::reap_dead_sessions(engine, mode == SyncMode::Tick && !engine.is_in_session());
    }
    let stats = sync::run_sync(engine, mode, progress);
    if matches!(mode, SyncMode::Full | SyncMode::Tick) && engine.has_fleet() {
        session_summary::refresh_summaries(engine).unwrap_or_else(|error| engine.log(error));
        reminders::refresh_reminders(engine).unwrap_or_else(|error| engine.log(error));
    }
    if engine.has_fleet() {
        snooze::refresh_snoozes(engine).unwrap_or_else(|error| engine.log(error));
    }
    stats
}
