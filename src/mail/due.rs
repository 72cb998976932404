//! Due dates. A due date is a civil date, independent of time zone.

use jiff::civil::{Date, Weekday};

use super::ValueError;

const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
const DATE_FORMATS: [&str; 8] = [
    "%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %m %Y", "%m %d %Y", "%Y %b %d",
];

/// Parses a date, "today", "tomorrow", a weekday (the next one, `today` included), "next week"
/// (its Monday) or a count of days such as "7d".
pub fn parse(input: &str, today: Date) -> Result<Date, ValueError> {
    let input = input.trim().to_ascii_lowercase();

    let days_ahead = match (input.as_str(), parse_weekday(&input)) {
        ("today", _) => 0,
        ("tomorrow", _) => 1,
        ("next week", _) => 7 - today.weekday().to_monday_zero_offset(),
        (text, _) if let Some(days) = parse_day_count(text) => {
            return Ok(today.saturating_add(jiff::Span::new().days(i32::from(days))));
        }
        (_, Some(weekday)) => weekday.since(today.weekday()),
        _ => return parse_date(&input),
    };
    Ok(today.saturating_add(jiff::Span::new().days(days_ahead)))
}

/// Returns 7 for "7d".
pub(super) fn parse_day_count(input: &str) -> Option<u16> {
    input.strip_suffix('d')?.parse().ok()
}

/// Parses a date in any common format, provided that it is unambiguous.
pub(crate) fn parse_date(input: &str) -> Result<Date, ValueError> {
    if let Ok(date) = input.parse() {
        return Ok(date);
    }
    let words: Vec<&str> = input
        .split([' ', ',', '-', '/', '.'])
        .filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("of"))
        .map(strip_ordinal_suffix)
        .collect();
    let named_day = words.first().and_then(|word| parse_weekday(word));
    let spaced = words[usize::from(named_day.is_some())..].join(" ");
    let candidates = DATE_FORMATS
        .iter()
        .filter_map(|format| Date::strptime(format, &spaced).ok());
    let mut candidates = candidates
        .filter(|date| date.year() >= 1970 && named_day.is_none_or(|day| day == date.weekday()));
    match candidates.next() {
        Some(date) if candidates.all(|other| other == date) => Ok(date),
        Some(_) => Err(ValueError::AmbiguousDate),
        None => Err(ValueError::InvalidDate),
    }
}

pub(super) fn parse_weekday(word: &str) -> Option<Weekday> {
    let word = word.to_ascii_lowercase();
    let mut days = Weekday::Monday.cycle_forward().zip(WEEKDAYS);
    days.find_map(|(day, name)| (word.len() >= 3 && name.starts_with(&word)).then_some(day))
}

/// Maps "8th" to "8".
fn strip_ordinal_suffix(word: &str) -> &str {
    let digits = word.trim_end_matches(char::is_alphabetic);
    let suffix = word[digits.len()..].to_ascii_lowercase();
    if !digits.is_empty() && ["st", "nd", "rd", "th"].contains(&suffix.as_str()) {
        digits
    } else {
        word
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn parses_unambiguous_date_formats() {
        let monday = date(2027, 1, 4);
        for input in [
            "2027-01-08",
            "2027/1/8",
            "8 Jan 2027",
            "January 8, 2027",
            "8th of January 2027",
            "Fri, Jan 8th 2027",
            "Friday 08/01/2027",
            "Friday",
            "fri",
        ] {
            assert_eq!(parse(input, monday).unwrap(), date(2027, 1, 8), "{input}");
        }
        assert_eq!(
            parse("Monday 8 Jan 2027", monday),
            Err(ValueError::InvalidDate)
        );
        assert_eq!(parse("28.01.2027", monday).unwrap(), date(2027, 1, 28));
        assert_eq!(parse("01/08/2027", monday), Err(ValueError::AmbiguousDate));
    }
}
