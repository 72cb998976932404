//! The backoff between pushes while other machines keep moving the tip.
//!
//! A push succeeds unless another lands between this machine's fetch and its own ref update, which
//! is about one round trip. So the delay is measured in round trips, and is followed by a fetch.

use std::time::{Duration, Instant};

use super::fetch;
use super::session::SyncSession;
use crate::Result;
use crate::error::SyncError;

/// With this spacing, about two pushes in three succeed.
const ROUND_TRIPS_PER_CONTENDER: u32 = 2;
/// A longer window saves few pushes, and keeps the last contenders waiting for an idle remote.
const TARGET_WINDOW_ROUND_TRIPS: u32 = 12;
/// A slower attempt is more likely a large fetch than a slow connection.
const MAX_ROUND_TRIP: Duration = Duration::from_secs(1);
/// A tip that was committed longer than this before the attempt was stale, and not a competitor.
const MAX_COMPETITOR_AGE: Duration = Duration::from_secs(3);

/// Waits for a random delay after a rejected push and its fetch, which began at `attempt_start`.
/// Fails with [`SyncError::RemoteBusy`] if the session has no time for another attempt.
pub(super) fn wait_before_retry(session: &SyncSession, attempt_start: Instant) -> Result<()> {
    let attempt_duration = attempt_start.elapsed();
    let rejection_count = session.rejection_count.get() + 1;
    session.rejection_count.set(rejection_count);
    let window = if rejection_count > 1 || is_tip_recent(session, attempt_duration)? {
        let machine_count = session.count_active_machines()?;
        compute_window(attempt_duration / 2, rejection_count, machine_count)
    } else {
        Duration::ZERO
    };
    session.restart_deadline(window);
    let Some(spare_time) = session.get_remaining_time().checked_sub(attempt_duration) else {
        return Err(SyncError::RemoteBusy.into());
    };
    if window.is_zero() {
        return Ok(());
    }
    std::thread::sleep(window.min(spare_time).mul_f64(fastrand::f64()));
    fetch::fetch_without_listing(session, &[])
}

/// A wrong clock changes only the delay.
fn is_tip_recent(session: &SyncSession, attempt_duration: Duration) -> Result<bool> {
    let Some(tip) = session.repo.get_tip()? else {
        return Ok(false);
    };
    let age = session
        .engine
        .now()
        .duration_since(session.repo.get_commit_time(tip)?);
    Ok(age.unsigned_abs() < MAX_COMPETITOR_AGE + attempt_duration)
}

/// The upper bound of the random delay.
fn compute_window(round_trip: Duration, rejection_count: u32, machine_count: u32) -> Duration {
    // Neither this machine nor the winner competes again, but each further rejection suggests
    // writers that the roster does not show.
    let contender_count = machine_count.saturating_sub(2) + 2 * rejection_count.saturating_sub(1);
    let max_round_trips = TARGET_WINDOW_ROUND_TRIPS.max(machine_count / 2);
    round_trip.min(MAX_ROUND_TRIP)
        * max_round_trips.min(ROUND_TRIPS_PER_CONTENDER * contender_count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_scales_with_the_round_trip_and_the_fleet() {
        let compute_windows = |milliseconds, machine_count| {
            let round_trip = Duration::from_millis(milliseconds);
            [1, 2, 3, 50].map(|count| compute_window(round_trip, count, machine_count).as_millis())
        };
        assert_eq!(compute_windows(100, 2), [0, 400, 800, 1_200]);
        assert_eq!(compute_windows(100, 4), [400, 800, 1_200, 1_200]);
        assert_eq!(compute_windows(300, 10), [3_600; 4]);
        assert_eq!(compute_windows(300, 30), [4_500; 4]);
        assert_eq!(compute_windows(60_000, 10), [12_000; 4]);
    }
}
