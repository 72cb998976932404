//! Recognises the lines that organisations publish, which are nobody's personal number.

use phonelib::PhoneNumberType;

use crate::wall::preprocess::{KeywordCategory, Number, ScanContext};

/// Words that may lie between "front desk" and its number.
const LINKING_WORDS: [&str; 24] = [
    "",
    "s",
    "is",
    "on",
    "at",
    "number",
    "phone",
    "tel",
    "telephone",
    "line",
    "no",
    "can",
    "be",
    "reached",
    "call",
    "ist",
    "unter",
    "est",
    "au",
    "le",
    "es",
    "el",
    "e",
    "free",
];
const PERSONAL_WORDS: [&str; 9] = [
    "her", "his", "my", "mobile", "cell", "home", "personal", "private", "whatsapp",
];

pub(crate) fn is_business_line(context: &ScanContext, number: &Number) -> bool {
    let is_called_personal = context
        .text_before(number.span.start, 24)
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| PERSONAL_WORDS.contains(&word));
    !is_called_personal
        && (is_service_number(number) || has_business_label(context, number) && !is_mobile(number))
}

fn detect_type(calling_code: &str, national_digits: &str) -> Option<PhoneNumberType> {
    phonelib::detect_phone_number_type(&format!("+{calling_code}{national_digits}"))
}

/// Freephone and shared-cost ranges. A national form counts only if no country's mobiles share it.
fn is_service_number(number: &Number) -> bool {
    let digits = number.digits.as_str();
    let number_type = match number.groups[..] {
        _ if number.text.starts_with('+') => {
            phonelib::detect_phone_number_type(&number.text.replace("(0)", "").replace('\n', " "))
        }
        [1, 3, 3, 4] | [4, 3, 4] if digits.starts_with('1') => detect_type("", digits),
        [3, 3, 4] if !digits.starts_with('0') => detect_type("1", digits),
        // Australia and Ireland
        [4, 3, 3] | [4, 2, 2, 2] if digits.starts_with("1800") || digits.starts_with("1300") => {
            return true;
        }
        // Japan
        [4, _, _] if digits.len() == 10 && digits.starts_with("0120") => return true,
        [4, ..] | [1, 3, ..] | [10 | 11] => return digits.starts_with("0800"),
        _ => None,
    };
    matches!(
        number_type,
        Some(PhoneNumberType::TollFree | PhoneNumberType::SharedCost | PhoneNumberType::Uan)
    )
}

fn has_business_label(context: &ScanContext, number: &Number) -> bool {
    let (span, categories) = (&number.span, [KeywordCategory::BusinessLine]);
    let is_before = context
        .find_label_before(span.start, 32, &categories)
        .is_some_and(|label| {
            context.lower[label.span.end..span.start]
                .split(|c: char| !c.is_ascii_alphanumeric())
                .all(|word| LINKING_WORDS.contains(&word))
        });
    is_before
        || context.text_after(span.end, 2) == " ("
            && context.find_label_after(span.end, 2, &categories).is_some()
}

/// A number with a trunk prefix is tried as British, French and Australian.
fn is_mobile(number: &Number) -> bool {
    let is_mobile_in = |code, digits| detect_type(code, digits) == Some(PhoneNumberType::Mobile);
    match number.digits.strip_prefix('0') {
        Some(national) => ["44", "33", "61"]
            .iter()
            .any(|code| is_mobile_in(code, national)),
        None => number.text.starts_with('+') && is_mobile_in("", &number.digits),
    }
}
