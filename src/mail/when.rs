//! Parses WHEN: any due date, optionally with a time of day.

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::{ValueError, due};

/// The direction in which a weekday or a count of days is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Future,
    Past,
}

/// Parses `input` in the time zone `zone`. A day without a time means its start, except that a
/// count of days keeps the time of `now`. A weekday is always in the future.
pub(crate) fn parse_instant(
    input: &str,
    now: Timestamp,
    zone: &TimeZone,
) -> Result<Timestamp, ValueError> {
    parse_in_direction(input, now, zone, Direction::Future)
}

/// Like [`parse_instant`], except that a weekday and a count of days are in the past. It also
/// accepts "yesterday", and "this week" and "last week" for their Mondays.
pub fn parse_past_instant(
    input: &str,
    now: Timestamp,
    zone: &TimeZone,
) -> Result<Timestamp, ValueError> {
    parse_in_direction(input, now, zone, Direction::Past)
}

fn parse_past_day(input: &str, today: Date) -> Result<Date, ValueError> {
    let days_since_monday = i32::from(today.weekday().to_monday_zero_offset());
    let days_ago = match input {
        "yesterday" => 1,
        "this week" => days_since_monday,
        "last week" => days_since_monday + 7,
        _ if let Some(days) = due::parse_day_count(input) => days.into(),
        _ if let Some(weekday) = due::parse_weekday(input) => today.weekday().since(weekday).into(),
        _ => return due::parse(input, today),
    };
    Ok(today.saturating_sub(days_ago.days()))
}

fn parse_in_direction(
    input: &str,
    now: Timestamp,
    zone: &TimeZone,
    direction: Direction,
) -> Result<Timestamp, ValueError> {
    let now = zone.to_datetime(now);
    if let Ok(instant) = input.trim().parse() {
        return Ok(instant);
    }
    let input = input
        .to_ascii_lowercase()
        .replace(" am", "am")
        .replace(" pm", "pm");
    let mut words: Vec<&str> = input
        .split_whitespace()
        .filter(|word| *word != "at")
        .collect();
    let time = words.last().and_then(|word| parse_time(word));
    words.truncate(words.len() - usize::from(time.is_some()));
    let day = words.join(" ");
    let date = match time {
        Some(_) if day.is_empty() => now.date(),
        _ if direction == Direction::Past => parse_past_day(&day, now.date())?,
        _ => due::parse(&day, now.date())?,
    };
    let default_time = if due::parse_day_count(&day).is_some() {
        now.time()
    } else {
        Time::midnight()
    };
    let mut local = date.to_datetime(time.unwrap_or(default_time));
    if due::parse_weekday(&day).is_some() {
        match direction {
            Direction::Future if local <= now => local = local.saturating_add(1.week()),
            Direction::Past if local > now => local = local.saturating_sub(1.week()),
            _ => {}
        }
    }
    zone.to_timestamp(local)
        .map_err(|_| ValueError::InvalidDate)
}

/// Parses "3pm", "3:30pm" or "15:30".
fn parse_time(word: &str) -> Option<Time> {
    ["%I%p", "%I:%M%p", "%H:%M"]
        .iter()
        .find_map(|format| Time::strptime(format, word).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_days_with_and_without_a_time() {
        let friday = "2027-01-08T12:00:00Z".parse::<Timestamp>().unwrap();
        for (input, expected) in [
            ("tomorrow", "2027-01-09T00:00:00Z"),
            ("Friday", "2027-01-15T00:00:00Z"),
            ("friday 3pm", "2027-01-08T15:00:00Z"),
            ("next week", "2027-01-11T00:00:00Z"),
            ("7d", "2027-01-15T12:00:00Z"),
            ("2027-02-01 at 9:30 am", "2027-02-01T09:30:00Z"),
            ("17:45", "2027-01-08T17:45:00Z"),
        ] {
            assert_eq!(
                parse_instant(input, friday, &TimeZone::UTC)
                    .unwrap()
                    .to_string(),
                expected,
                "{input}"
            );
        }
        for input in ["", "soon", "friday 25:00", "-3d"] {
            assert_eq!(
                parse_instant(input, friday, &TimeZone::UTC),
                Err(ValueError::InvalidDate),
                "{input}"
            );
        }
    }
}
