//! One sync: fetch, check the visibility, publish, and exchange presence.

use super::reconcile::delivery_times;
use super::session::{SyncMode, SyncSession, SyncStats};
use super::{
    default_branch, fetch, presence, publish, reconcile, recovery, remote_health, rewrite, session,
    transfers, visibility,
};
use crate::Result;
use crate::engine::{Engine, Marker};
use crate::error::SyncError;
use crate::indexer::{self, ProgressCallback};
use crate::trust::Pins;

/// A failure loses nothing: what was not pushed stays queued.
pub(crate) fn run_sync(
    engine: &Engine,
    mode: SyncMode,
    progress: ProgressCallback,
) -> Result<SyncStats> {
    if !engine.has_fleet() {
        engine.state()?;
    }
    let lock = if engine.can_reach_remote() {
        session::acquire_sync_lock(engine, mode)?
    } else {
        None
    };
    let Some(lock) = lock else {
        return Ok(SyncStats::default());
    };
    let report = if mode == SyncMode::Push {
        exchange_mail(engine, mode, progress)
    } else {
        recovery::run_with_repairs(engine, |engine, was_repaired| {
            exchange_mail(
                engine,
                if was_repaired { SyncMode::Full } else { mode },
                progress,
            )
        })
    };
    drop(lock);
    // An answer ends an ask even if its push failed. The sync reports any fault of the index.
    let _ = indexer::store_open_ask_counts(engine);
    let error = report.as_ref().err().and_then(|error| error.as_sync());
    if !matches!(error, Some(SyncError::Unreachable { .. })) {
        transfers::start_transfers(engine, mode).unwrap_or_else(|error| engine.log(error));
    }
    // After the mail and outside its lock, so that a large default branch delays no letter.
    if report.is_ok() && matches!(mode, SyncMode::Full | SyncMode::Tick) {
        default_branch::refresh_mirror(engine, mode).unwrap_or_else(|error| engine.log(error));
    }
    report
}

/// Pushes the outbox if that can be done quickly. What is not pushed goes with the next sync.
pub(crate) fn try_push(engine: &Engine) {
    let _ = run_sync(engine, SyncMode::Push, &|_| {});
}

fn exchange_mail(engine: &Engine, mode: SyncMode, progress: ProgressCallback) -> Result<SyncStats> {
    let session = SyncSession::begin(engine, mode, progress)?;
    if remote_health::is_backing_off(&session)? {
        return session.get_stats();
    }
    let exchanged = (|| {
        if mode == SyncMode::Push && !fetch::is_tip_probably_stale(&session)? {
            reconcile::apply_tip(&session, &[])
        } else {
            fetch::fetch_tip(&session)
        }?;
        if session.arrived.get() > 0 {
            // So that the watcher's wakes do not wait for the pushes below.
            let _ = Marker::Change.touch(engine);
        }
        require_roster(&session)?;
        visibility::require_private(&session)?;
        // Before the replies that depend on them. A claim that fails stays pending.
        publish::claim::resolve_pending_claims(&session).unwrap_or_else(|error| engine.log(error));
        let published = publish::publish_outbox(&session);
        // One letter that the host refuses must not make this machine look dead.
        let is_remote_reachable = published
            .as_ref()
            .err()
            .is_none_or(|error| error.as_sync().is_some_and(SyncError::is_push_rejection));
        if mode != SyncMode::Push && is_remote_reachable {
            presence::exchange_presence(&session)?;
            delivery_times::store_last_delivery_times(engine)?;
        }
        published
    })();
    remote_health::record_outcome(&session, &exchanged)?;
    if session.was_reached.get() {
        rewrite::remove_abandoned_history(&session).unwrap_or_else(|error| engine.log(error));
    }
    if matches!(mode, SyncMode::Full | SyncMode::Tick) {
        session
            .repo
            .repack_if_due()
            .unwrap_or_else(|error| engine.log(error));
    }
    exchanged.and_then(|()| session.get_stats())
}

/// Without one, nothing can be signed or verified.
fn require_roster(session: &SyncSession) -> Result<()> {
    if session.repo.get_tip()?.is_some() || session.state.find::<Pins>()?.is_some() {
        return Ok(());
    }
    Err(SyncError::NoRoster.into())
}
