//! Formats ages and timestamps.

use jiff::Timestamp;

/// "20s", "12m", "3h", "2d". A time in the future, from a skewed clock, reads as "0s".
pub(crate) fn format_short(timestamp: Timestamp, now: Timestamp) -> String {
    format_duration(now.as_second() - timestamp.as_second())
}

/// [`format_short`] for a number of seconds.
pub(crate) fn format_duration(seconds: i64) -> String {
    match seconds.max(0) {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3_600 => format!("{}m", seconds / 60),
        seconds @ ..86_400 => format!("{}h", seconds / 3_600),
        seconds => format!("{}d", seconds / 86_400),
    }
}

/// "3h ago".
pub(crate) fn format_ago(timestamp: Timestamp, now: Timestamp) -> String {
    format!("{} ago", format_short(timestamp, now))
}

/// "3h ago" or "never".
pub(crate) fn format_ago_or_never(timestamp: Option<Timestamp>, now: Timestamp) -> String {
    timestamp.map_or_else(
        || "never".to_owned(),
        |timestamp| format_ago(timestamp, now),
    )
}

/// "2027-01-02 11:02 UTC": the same for every reader, whenever they read it.
pub(crate) fn format_absolute(timestamp: Timestamp) -> String {
    timestamp.strftime("%Y-%m-%d %H:%M UTC").to_string()
}
