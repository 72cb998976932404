//! How the remote has been answering, and how often the background may ask.

use jiff::{SignedDuration, Timestamp};

use super::session::{SyncMode, SyncSession};
use crate::Result;
use crate::engine::Engine;
use crate::error::SyncError;
use crate::mail::{Problem, ProblemKind};
use crate::platform::Backoff;
use crate::platform::clock::is_within;
use crate::store::state::records::RemoteHealth;

/// This many consecutive failures cause no delay.
const FREE_RETRIES: u32 = 2;
const BACKOFF: Backoff = Backoff {
    initial: SignedDuration::from_mins(1),
    factor: 2,
    max: SignedDuration::from_mins(15),
};
/// The whole fleet pushes receipts three times a minute at most: half of what GitHub advises.
const RECEIPT_INTERVAL_PER_MACHINE: SignedDuration = SignedDuration::from_secs(20);
const MIN_RECEIPT_INTERVAL: SignedDuration = SignedDuration::from_mins(1);
const MAX_RECEIPT_INTERVAL: SignedDuration = SignedDuration::from_mins(10);
/// Ticks are not punctual.
const TICK_TOLERANCE: SignedDuration = SignedDuration::from_secs(5);
const INCIDENT: &str = "remote";

/// When the remote last answered.
pub(crate) fn get_last_sync(engine: &Engine) -> Result<Option<Timestamp>> {
    Ok(engine.state()?.get::<RemoteHealth>()?.last_answer)
}

pub(super) fn is_backing_off(session: &SyncSession) -> Result<bool> {
    if matches!(session.mode, SyncMode::Full | SyncMode::Push) || session.is_local_remote() {
        return Ok(false);
    }
    let health: RemoteHealth = session.state.get()?;
    let wait = BACKOFF.get_delay(health.failures.saturating_sub(FREE_RETRIES));
    Ok(is_within(health.last_failure, wait, session.engine.now()))
}

pub(crate) fn record_outcome(session: &SyncSession, outcome: &Result<()>) -> Result<()> {
    let (state, now) = (session.state, session.engine.clock().now_in_whole_seconds());
    let (error, kind) = match outcome {
        Err(error) if error.as_sync().is_some_and(SyncError::is_remote_failure) => {
            (error, ProblemKind::RemoteUnreachable)
        }
        // Corruption is repaired next, and a rejected push has its own Problem.
        Err(error) if error.is_transient() && !error.is_corruption() => {
            (error, ProblemKind::SyncFailed)
        }
        _ if session.was_reached.get() => {
            state.update(|health: &mut RemoteHealth| {
                (health.failures, health.last_answer) = (0, Some(now))
            })?;
            return state.clear_incidents(INCIDENT);
        }
        _ => return Ok(()),
    };
    // In a session, the fault may be a sandbox's.
    if session.engine.is_in_session() {
        return Ok(());
    }
    let is_background = matches!(session.mode, SyncMode::Tick | SyncMode::Watch(_));
    if kind == ProblemKind::RemoteUnreachable && is_background {
        state.update(|health: &mut RemoteHealth| {
            (health.failures, health.last_failure) = (health.failures.saturating_add(1), Some(now))
        })?;
    }
    session.engine.log(error);
    let remedy = error
        .to_report()
        .hint
        .unwrap_or_else(|| "Run `postbox doctor`.".to_owned());
    let problem = Problem::new(kind, format!("The last sync failed: {error}"), remedy);
    state.record_incident(INCIDENT, problem, None)
}

fn compute_receipt_interval(machine_count: u32) -> SignedDuration {
    let interval = RECEIPT_INTERVAL_PER_MACHINE.saturating_mul(machine_count.cast_signed());
    interval.clamp(MIN_RECEIPT_INTERVAL, MAX_RECEIPT_INTERVAL) - TICK_TOLERANCE
}

/// Whether receipts or presence may be pushed with no mail beside them. Hosts limit
/// pushes a minute.
pub(super) fn reserve_receipt_push(session: &SyncSession) -> Result<bool> {
    let now = session.engine.now();
    if !session.may_push_receipts.get()
        && !is_within(
            session.state.get::<RemoteHealth>()?.last_receipt_push,
            compute_receipt_interval(session.count_active_machines()?),
            now,
        )
    {
        session
            .state
            .update(|health: &mut RemoteHealth| health.last_receipt_push = Some(now))?;
        session.may_push_receipts.set(true);
    }
    Ok(session.may_push_receipts.get())
}
