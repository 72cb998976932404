//! Estimates from numbering plans alone how likely a number is to be a phone number.

use crate::wall::preprocess::Number;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PhoneConfidence {
    /// Only the length matches.
    Possible,
    /// Fits a numbering plan, as many other numbers do.
    Plausible,
    /// Grouped as only phone numbers usually are.
    Typical,
    /// Has a country code or a bracketed area code.
    Certain,
}

pub(super) fn estimate_confidence(number: &Number) -> Option<PhoneConfidence> {
    let digits = number.digits.as_str();
    let international = if number.text.trim_start_matches('(').starts_with('+') {
        Some((digits, PhoneConfidence::Certain))
    } else {
        let confidence = if number.is_single_group() {
            PhoneConfidence::Plausible
        } else {
            PhoneConfidence::Typical
        };
        let from_america = digits
            .strip_prefix("011")
            .filter(|_| number.groups[0] == 3 && digits.len() > 12);
        digits
            .strip_prefix("00")
            .or(from_america)
            .map(|rest| (rest, confidence))
    };
    if let Some((digits, confidence)) = international {
        // `+44 (0)20` shows a trunk prefix that is not dialled.
        let dialled = match number.text.split_once("(0)") {
            Some((code, _)) => {
                let national = number.text[code.len() + 3..]
                    .matches(|c: char| c.is_ascii_digit())
                    .count();
                let (code, national) = digits.split_at(digits.len().saturating_sub(national));
                format!("+{}{national}", code.strip_suffix('0').unwrap_or(code))
            }
            None => format!("+{digits}"),
        };
        let min_digit_count = if confidence == PhoneConfidence::Certain
            && !number.is_single_group()
            && number.is_whole
            && !number.has_thousands_separators()
            && !number.is_notation()
        {
            7
        } else {
            9
        };
        let is_valid = digits.len() >= min_digit_count && phonelib::is_valid_phone_number(&dialled);
        let is_decimal = number.groups.len() == 2 && number.text.contains('.');
        return match (is_valid, is_decimal) {
            (true, false) if number.is_whole || confidence == PhoneConfidence::Certain => {
                Some(confidence)
            }
            _ if !number.is_whole || digits.starts_with('0') => None,
            (false, false)
                if confidence == PhoneConfidence::Certain
                    && digits.len() >= 11
                    && number.groups.len() > 2
                    && !number.has_thousands_separators()
                    && !number.is_notation() =>
            {
                Some(PhoneConfidence::Typical)
            }
            (false, false) if confidence == PhoneConfidence::Certain && digits.len() >= 10 => {
                Some(PhoneConfidence::Plausible)
            }
            _ => Some(PhoneConfidence::Possible),
        };
    }
    if digits.len() > 13
        || number.text.ends_with(')')
        || number.is_notation()
        || is_trivial_sequence(number)
    {
        return None;
    }
    if number.is_short() {
        return number.is_whole.then_some(PhoneConfidence::Possible);
    }
    let confidence = estimate_national_confidence(number);
    match confidence {
        _ if number.is_whole => Some(confidence),
        PhoneConfidence::Typical | PhoneConfidence::Certain => Some(PhoneConfidence::Plausible),
        _ => None,
    }
}

fn estimate_national_confidence(number: &Number) -> PhoneConfidence {
    let digits = number.digits.as_bytes();
    let is_bracketed = number.text.contains('(');
    let is_american = || {
        let national = number.digits.strip_prefix('1').unwrap_or(&number.digits);
        national.len() == 10 && phonelib::is_valid_phone_number(&format!("+1{national}"))
    };
    let has_trunk_prefix = matches!(digits, [b'0', b'1'..=b'9', ..]);
    match (&number.groups[..], digits) {
        // North America
        ([3, 3, 4] | [1, 3, 3, 4], _) if is_bracketed => PhoneConfidence::Certain,
        ([3, 3, 4] | [1, 3, 3, 4], _) if is_american() => PhoneConfidence::Typical,
        ([3, 4], [b'2'..=b'9', ..]) if !digits.ends_with(b"00") => PhoneConfidence::Plausible,
        // Brazil
        ([2, 5, 4] | [2, 1, 4, 4], [_, _, b'9', ..]) | ([2, 4, 4], _) if is_bracketed => {
            PhoneConfidence::Certain
        }
        ([2, 5, 4] | [2, 1, 4, 4], [b'1'..=b'9', b'1'..=b'9', b'9', ..]) => {
            PhoneConfidence::Typical
        }
        ([5, 4], [b'9', ..]) | ([2, 4, 4], [b'1'..=b'9', ..]) => PhoneConfidence::Plausible,
        // Most of Europe, Australia, Japan, and India's landlines
        ([2..=6, later @ ..], _) if has_trunk_prefix && !later.is_empty() => match digits.len() {
            9..=12 if is_bracketed => PhoneConfidence::Certain,
            _ if later.contains(&1) => PhoneConfidence::Possible,
            10 | 11 => PhoneConfidence::Typical,
            12 if later.len() == 1 || matches!(digits, [_, b'1', b'5'..=b'7', ..]) => {
                PhoneConfidence::Typical
            }
            9 | 12 => PhoneConfidence::Plausible,
            _ => PhoneConfidence::Possible,
        },
        // A mobile prefix is recognisable without separators.
        ([11], [b'0', b'7', ..] | [b'0', b'8' | b'9', b'0', ..])
        | ([10], [b'0', b'6' | b'7', ..])
        | ([11 | 12], [b'0', b'1', b'5'..=b'7', ..]) => PhoneConfidence::Typical,
        ([1, 2..=5, _, ..], _)
            if has_trunk_prefix && digits.len() >= 10 && !number.text.contains('-') =>
        {
            PhoneConfidence::Plausible
        }
        ([10..=12], _) if has_trunk_prefix => PhoneConfidence::Plausible,
        // A subtraction or a range
        ([_, _], _) if number.text.contains(" - ") => PhoneConfidence::Possible,
        // India, Spain and China
        ([5, 5] | [3, 2, 2, 2], [b'6'..=b'9', ..]) | ([3, 4, 4], [b'1', b'3'..=b'9', ..]) => {
            PhoneConfidence::Typical
        }
        ([3, 3, 3] | [2, 3, 2, 2] | [3, 6] | [9] | [10], [b'6'..=b'9', ..]) => {
            PhoneConfidence::Plausible
        }
        ([11], [b'1'..=b'9', b'1'..=b'9', b'9', ..]) => PhoneConfidence::Plausible,
        ([10 | 11], _) if is_american() => PhoneConfidence::Plausible,
        // Messaging apps print an international number without its plus sign.
        ([11..=13], [b'2'..=b'9', ..])
            if phonelib::is_mobile_number(&format!("+{}", number.digits)) =>
        {
            PhoneConfidence::Plausible
        }
        // Denmark, Norway, Singapore and Hong Kong; round numbers are sizes or hours.
        ([2, 2, 2, 2] | [3, 2, 3] | [4, 4], [b'2'..=b'9', .., last])
            if *last != b'0' && !number.text.contains('/') =>
        {
            PhoneConfidence::Plausible
        }
        // Russia, and the rest of the world
        ([1..=3, 2..=8, ..], _) if number.text.starts_with('(') && digits.len() >= 8 => {
            PhoneConfidence::Typical
        }
        ([1, 3, 3, 2, 2], [b'7' | b'8', ..]) => PhoneConfidence::Typical,
        ([2..=4, _, _, ..] | [3, 7], [b'2'..=b'9', ..])
            if (9..=11).contains(&digits.len()) && !number.has_thousands_separators() =>
        {
            PhoneConfidence::Plausible
        }
        _ => PhoneConfidence::Possible,
    }
}

/// `01 02 03 04 05`, `0123456789`, `000-000-0000` and the limits of integer types.
fn is_trivial_sequence(number: &Number) -> bool {
    let values: Vec<i64> = number
        .text
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|group| group.parse().ok())
        .collect();
    match values[..] {
        _ if number
            .digits
            .as_bytes()
            .windows(2)
            .all(|pair| pair[0] == pair[1]) =>
        {
            true
        }
        [n] => {
            "01234567890".contains(&number.digits) || (n - 1..=n + 1).any(|n| n.count_ones() <= 1)
        }
        [_, _] => false,
        _ => values
            .windows(3)
            .all(|w| w[1] - w[0] == w[2] - w[1] && (w[1] - w[0] <= 10 || (w[1] - w[0]) % 5 == 0)),
    }
}
