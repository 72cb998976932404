//! Fetches the remote's refs, and applies the result.

use std::time::Duration;

use jiff::SignedDuration;

use super::reconcile::journal;
use super::session::{SyncMode, SyncSession, acquire_sync_lock};
use super::{default_branch, peer_presence, reconcile};
use crate::Result;
use crate::engine::Engine;
use crate::error::GitError;
use crate::indexer::SyncPhase;
use crate::store::state::records::RemoteHealth;
use crate::store::state::{Seq, SyncState};

/// Longer than the interval between a watcher's checks.
const MAX_FRESH_TIP_AGE: SignedDuration = SignedDuration::from_secs(15);

/// Runs `work` on a freshly fetched tip, under the lock, for a person who is waiting.
pub(crate) fn with_fresh_tip<T>(
    engine: &Engine,
    work: impl FnOnce(&SyncSession) -> Result<T>,
) -> Result<T> {
    engine.state()?;
    let _lock = acquire_sync_lock(engine, SyncMode::Full)?;
    let session = SyncSession::begin(engine, SyncMode::Full, &|_| {})?;
    fetch_tip(&session)?;
    work(&session)
}

/// Brings the tip up to date, and applies it.
pub(crate) fn fetch_tip(session: &SyncSession) -> Result<()> {
    if needs_listing(session)? {
        list_then_fetch(session, &[])
    } else {
        (session.progress)(SyncPhase::Fetching);
        fetch_without_listing(session, &[])
    }
}

/// A fetch takes one connection whether or not anything has changed. A listing adds only the
/// default branch and the reason for a failure, but is less work where connections are free.
fn needs_listing(session: &SyncSession) -> Result<bool> {
    let is_fetch_likely_to_fail = session.repo.get_tip()?.is_none()
        || session.state.get::<SyncState>()?.branch_is_missing
        || session.state.get::<RemoteHealth>()?.failures > 0;
    Ok(is_fetch_likely_to_fail
        || session.is_local_remote()
        || default_branch::is_listing_due(session)?)
}

/// Whether a send should fetch first. A push on a stale tip costs three connections and a fetch
/// first two, so it should if the tip has gone unchecked for longer than it had stayed unchanged.
pub(super) fn is_tip_probably_stale(session: &SyncSession) -> Result<bool> {
    let Some(tip) = session.repo.get_tip()? else {
        return Ok(true);
    };
    let last_answer = session.state.get::<RemoteHealth>()?.last_answer;
    let Some(checked) = last_answer.filter(|_| !session.is_local_remote()) else {
        return Ok(false);
    };
    let unchanged_duration = checked.duration_since(session.repo.get_commit_time(tip)?);
    let unchecked_duration = session.engine.now().duration_since(checked);
    Ok(
        unchecked_duration > unchanged_duration.max(MAX_FRESH_TIP_AGE)
            && session.count_active_machines()? > 1,
    )
}

/// Fetches the tip that shows what became of a push that failed.
pub(super) fn fetch_after_push(
    session: &SyncSession,
    failure: &GitError,
    just_attempted: &[Seq],
) -> Result<()> {
    if failure.timed_out {
        return Err(session.build_unreachable_error(failure.clone()));
    }
    // Only the deadline depends on this wording, which git does not translate.
    if failure.reason.contains("rejected]") {
        session.restart_deadline(Duration::ZERO);
    }
    fetch_without_listing(session, just_attempted)
}

/// Lists the refs only if the fetch fails, since the branch may be missing.
pub(super) fn fetch_without_listing(session: &SyncSession, just_attempted: &[Seq]) -> Result<()> {
    match session.remote().fetch_mail(session.get_git_timeout()) {
        Ok(()) => apply_fetch_result(session, false, just_attempted),
        Err(failure) if failure.timed_out => Err(session.build_unreachable_error(failure)),
        Err(_) => list_then_fetch(session, just_attempted),
    }
}

fn list_then_fetch(session: &SyncSession, just_attempted: &[Seq]) -> Result<()> {
    (session.progress)(SyncPhase::Fetching);
    let listing = session
        .remote()
        .list_refs(session.get_git_timeout())
        .map_err(|failure| session.build_unreachable_error(failure))?;
    default_branch::record_listing(session, &listing)?;
    let has_changed = listing.tip != session.repo.get_tip()?
        || listing.presence != session.repo.list_presence_refs()?;
    if listing.tip.is_some()
        && has_changed
        && let Err(failure) = session.remote().fetch_mail(session.get_git_timeout())
    {
        if !failure.timed_out {
            session.repo.check_integrity()?;
        }
        return Err(session.build_unreachable_error(failure));
    }
    apply_fetch_result(session, listing.tip.is_none(), just_attempted)
}

fn apply_fetch_result(
    session: &SyncSession,
    has_no_branch: bool,
    just_attempted: &[Seq],
) -> Result<()> {
    session.was_reached.set(true);
    session.restart_deadline(Duration::ZERO);
    let sync_state: SyncState = session.state.get()?;
    let branch_is_missing = has_no_branch && sync_state.tip.is_some();
    if sync_state.branch_is_missing != branch_is_missing {
        session.state.set(&SyncState {
            branch_is_missing,
            ..sync_state.clone()
        })?;
    }
    reconcile::apply_tip(session, just_attempted)?;
    peer_presence::record_private_terms_reports(session)?;
    if sync_state.needs_recovery_sync {
        session
            .state
            .update(|sync_state: &mut SyncState| sync_state.needs_recovery_sync = false)?;
    }
    journal::requeue_absent(session, branch_is_missing.then_some(just_attempted))
}
