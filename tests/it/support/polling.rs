//! Waiting for other processes.

use std::time::{Duration, Instant};

/// Only a failing test reaches this timeout.
pub(super) const TIMEOUT: Duration = Duration::from_secs(90);

/// Polls `condition`, which another process makes true, until it holds.
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < TIMEOUT,
            "timed out waiting until {description}"
        );
        std::thread::sleep(Duration::from_millis(25));
    }
}
