//! A token bucket.

use std::time::{Duration, Instant};

pub(crate) struct RateLimiter {
    refill_interval: Duration,
    burst: u32,
    /// When the bucket is full again.
    full_at: Instant,
}

impl RateLimiter {
    /// Allows `burst` events at once, and then one every `refill_interval`.
    pub(crate) fn new(burst: u32, refill_interval: Duration, now: Instant) -> Self {
        Self {
            refill_interval,
            burst,
            full_at: now,
        }
    }

    /// The time from `now` until a token is available.
    pub(crate) fn get_delay(&self, now: Instant) -> Duration {
        let tolerance = self.refill_interval * self.burst.saturating_sub(1);
        self.full_at.saturating_duration_since(now + tolerance)
    }

    pub(crate) fn take_token(&mut self, now: Instant) {
        self.full_at = self.full_at.max(now) + self.refill_interval;
    }

    /// Blocks until a token is available, and takes it.
    pub(crate) fn wait_for_token(&mut self) {
        std::thread::sleep(self.get_delay(Instant::now()));
        self.take_token(Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_free_and_idle_time_does_not_enlarge_it() {
        let (start, interval) = (Instant::now(), Duration::from_secs(2));
        let mut limiter = RateLimiter::new(3, interval, start);
        for now in [start, start + Duration::from_hours(1)] {
            let delays = [(); 5].map(|()| {
                let delay = limiter.get_delay(now);
                limiter.take_token(now + delay);
                delay.as_secs()
            });
            assert_eq!(delays, [0, 0, 0, 2, 4]);
        }
    }
}
