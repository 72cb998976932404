use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

/// The system clock, which a demo or a test can shift. Clones share the shift.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    offset_seconds: Arc<AtomicI64>,
    zone: Option<TimeZone>,
}

impl Clock {
    #[cfg(feature = "internals")]
    pub fn in_zone(zone: TimeZone) -> Self {
        Self {
            zone: Some(zone),
            ..Self::default()
        }
    }

    pub fn now(&self) -> Timestamp {
        Timestamp::now() + SignedDuration::from_secs(self.offset_seconds.load(Ordering::Relaxed))
    }

    /// The time as files and letters record it.
    pub fn now_in_whole_seconds(&self) -> Timestamp {
        let now = self.now();
        now - SignedDuration::from_nanos(now.subsec_nanosecond().into())
    }

    pub fn advance(&self, by: SignedDuration) {
        self.offset_seconds
            .fetch_add(by.as_secs(), Ordering::Relaxed);
    }

    /// Finding the system's zone takes longer than most commands, so ask only when it matters.
    pub fn zone(&self) -> TimeZone {
        self.zone.clone().unwrap_or_else(TimeZone::system)
    }

    pub fn today(&self) -> Date {
        self.zone().to_datetime(self.now()).date()
    }

    pub fn next_midnight(&self) -> Timestamp {
        let zone = self.zone();
        let tomorrow = zone.to_datetime(self.now()).date().tomorrow();
        tomorrow
            .and_then(|day| zone.to_timestamp(day.into()))
            .unwrap_or(Timestamp::MAX)
    }

    /// Whether that day is over where this machine is.
    pub fn has_ended(&self, day: Date) -> bool {
        let today_at = |hours| Offset::constant(hours).to_datetime(self.now()).date();
        day < today_at(-12) || (day < today_at(14) && day < self.today())
    }

    /// The latest day for which [`Self::has_ended`] holds.
    pub(crate) fn find_last_ended_day(&self) -> Option<Date> {
        let today = TimeZone::UTC.to_datetime(self.now()).date();
        std::iter::successors(Some(today), |day| day.yesterday().ok())
            .find(|day| self.has_ended(*day))
    }
}

/// A `then` after `now` means that the clock was set back, and counts as outside `interval`.
pub(crate) fn is_within(then: Option<Timestamp>, interval: SignedDuration, now: Timestamp) -> bool {
    then.is_some_and(|then| then <= now && now.duration_since(then) < interval)
}
