//! When the watcher starts its next sync, and of which kind. It does no I/O.

use std::time::{Duration, Instant};

use crate::platform::RateLimiter;

/// Signals cause this many fetches at once, and then one every `SIGNAL_FETCH_INTERVAL`.
const SIGNAL_FETCH_BURST: u32 = 5;
const SIGNAL_FETCH_INTERVAL: Duration = Duration::from_secs(2);
/// Leaves the sync lock to other processes after a fetch that took a whole poll interval.
const MIN_POLL_GAP: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SyncTrigger {
    /// Mail is queued, and its sender could not push it.
    Outbox,
    /// A LAN peer has pushed.
    Signal,
    Poll,
}

pub(super) struct SyncSchedule {
    pub poll_interval: Option<Duration>,
    pub has_queued_mail: bool,
    pub is_signalled: bool,
    last_fetch_start: Option<Instant>,
    last_sync_end: Option<Instant>,
    signal_limiter: RateLimiter,
}

impl SyncSchedule {
    pub(super) fn new(now: Instant) -> Self {
        Self {
            poll_interval: None,
            has_queued_mail: false,
            is_signalled: false,
            last_fetch_start: None,
            last_sync_end: None,
            signal_limiter: RateLimiter::new(SIGNAL_FETCH_BURST, SIGNAL_FETCH_INTERVAL, now),
        }
    }

    /// The next sync, with the time from `now` until it is due.
    pub(super) fn find_next_sync(&self, now: Instant) -> Option<(SyncTrigger, Duration)> {
        let get_remaining = |since: Option<Instant>, interval: Duration| {
            since.map_or(Duration::ZERO, |since| {
                (since + interval).saturating_duration_since(now)
            })
        };
        let poll_delay = self.poll_interval.map(|interval| {
            get_remaining(self.last_fetch_start, interval)
                .max(get_remaining(self.last_sync_end, MIN_POLL_GAP))
        });
        let signal_delay = self.signal_limiter.get_delay(now);
        [
            (
                SyncTrigger::Outbox,
                self.has_queued_mail.then_some(Duration::ZERO),
            ),
            (
                SyncTrigger::Signal,
                self.is_signalled.then_some(signal_delay),
            ),
            (SyncTrigger::Poll, poll_delay),
        ]
        .into_iter()
        .filter_map(|(trigger, delay)| Some((trigger, delay?)))
        .min_by_key(|&(_, delay)| delay)
    }

    pub(super) fn record_start(&mut self, trigger: SyncTrigger, now: Instant) {
        if trigger == SyncTrigger::Outbox {
            self.has_queued_mail = false;
            return;
        }
        if trigger == SyncTrigger::Signal {
            self.signal_limiter.take_token(now);
        }
        (self.is_signalled, self.last_fetch_start) = (false, Some(now));
    }

    pub(super) fn record_end(&mut self, now: Instant) {
        self.last_sync_end = Some(now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The start of each sync in the first `seconds`, if each takes `sync_seconds`.
    fn simulate(seconds: u64, sync_seconds: u64, prepare: impl Fn(&mut SyncSchedule)) -> Vec<u64> {
        let start = Instant::now();
        let (mut schedule, mut now, mut starts) = (SyncSchedule::new(start), start, Vec::new());
        loop {
            prepare(&mut schedule);
            let Some((trigger, delay)) = schedule.find_next_sync(now) else {
                return starts;
            };
            now += delay;
            if (now - start).as_secs() > seconds {
                return starts;
            }
            starts.push((now - start).as_secs());
            schedule.record_start(trigger, now);
            now += Duration::from_secs(sync_seconds);
            schedule.record_end(now);
        }
    }

    fn poll_every(seconds: u64) -> impl Fn(&mut SyncSchedule) {
        move |schedule| schedule.poll_interval = Some(Duration::from_secs(seconds))
    }

    #[test]
    fn nothing_is_scheduled_when_idle() {
        assert!(simulate(60, 0, |_| {}).is_empty());
    }

    #[test]
    fn the_poll_interval_includes_the_duration_of_a_fetch() {
        assert_eq!(simulate(30, 2, poll_every(10)), [0, 10, 20, 30]);
    }

    #[test]
    fn slow_fetches_leave_a_gap() {
        assert_eq!(simulate(18, 5, poll_every(3)), [0, 6, 12, 18]);
    }

    #[test]
    fn constant_signals_are_rate_limited() {
        let starts = simulate(6, 0, |schedule| schedule.is_signalled = true);
        assert_eq!(starts, [0, 0, 0, 0, 0, 2, 4, 6]);
    }

    #[test]
    fn queued_mail_precedes_a_fetch_and_does_not_cancel_it() {
        let now = Instant::now();
        let mut schedule = SyncSchedule::new(now);
        (schedule.has_queued_mail, schedule.is_signalled) = (true, true);
        for expected in [SyncTrigger::Outbox, SyncTrigger::Signal] {
            assert_eq!(
                schedule.find_next_sync(now),
                Some((expected, Duration::ZERO))
            );
            schedule.record_start(expected, now);
        }
        assert_eq!(schedule.find_next_sync(now), None);
    }
}
