//! Detects phone numbers. The lower the confidence in the format, the more context is required.

mod business;
mod plans;
mod position;

pub(super) use business::is_business_line;
use plans::{PhoneConfidence, estimate_confidence};

use super::Match;
use super::heuristics::{find_list_start, is_amount, is_in_link, is_near_label};
use crate::wall::Class;
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, Number, ScanContext};

/// Prefixes of URIs that dial a number or open a chat with it.
const URI_PREFIXES: [&str; 14] = [
    "tel:",
    "tel://",
    "sms:",
    "smsto:",
    "callto:",
    "facetime:",
    "facetime://",
    "facetime-audio:",
    "imessage:",
    "whatsapp:",
    "wa.me/",
    "t.me/",
    "signal.me/#p/",
    "phone=",
];

pub(super) fn match_phone_number(context: &ScanContext, number: &Number) -> Option<Match> {
    let span = &number.span;
    let to_match = |rule| Some(Match::new(Class::Phone, rule, span.clone()));
    if number.digits.len() > 15 {
        return None;
    }
    let before = context.text_before(span.start, 20).trim_end_matches(' ');
    if number.is_whole
        && !number.is_short()
        && URI_PREFIXES.iter().any(|link| before.ends_with(link))
        && !before.ends_with("hotel:")
    {
        return to_match("phone-link");
    }
    let confidence = estimate_confidence(number)?;
    // In "020 7946 0377 24 hours", the shorter candidate without the 24 is preferred.
    if confidence < PhoneConfidence::Certain
        && number
            .without_last_chunk()
            .as_ref()
            .and_then(estimate_confidence)
            > Some(confidence.max(PhoneConfidence::Plausible))
    {
        return None;
    }
    let is_plain_digits =
        !number.text.contains(['-', '.', '(', '+']) && !number.text.starts_with('0');
    if is_amount(context, span)
        && (is_plain_digits
            || number.is_single_group()
            || number.has_thousands_separators()
            || confidence < PhoneConfidence::Typical)
    {
        return None;
    }

    match (confidence, classify_context(context, number, confidence)) {
        (PhoneConfidence::Certain, NumberContext::Amount) if number.has_thousands_separators() => {
            None
        }
        (PhoneConfidence::Certain, _) => to_match("phone-number"),
        _ if is_in_link(context, span) && !number.matches_pattern("###-###-####") => None,
        _ if position::is_log_field(context, number) && !number.text.contains('-') => None,
        (_, NumberContext::Labelled | NumberContext::Dialled)
        | (PhoneConfidence::Plausible | PhoneConfidence::Typical, NumberContext::Contact) => {
            to_match("phone-labelled")
        }
        (_, NumberContext::Named) => to_match("phone-local"),
        (PhoneConfidence::Typical, NumberContext::Unlabelled)
            if !(is_plain_digits && context.is_in_numeric_line(span)) =>
        {
            to_match("phone-local")
        }
        (PhoneConfidence::Plausible, NumberContext::Unlabelled)
            if (number.text.starts_with('+')
                || number.text.starts_with('0') && number.is_single_group())
                && is_isolated(context, number)
                && position::follows_word(context, span.start) =>
        {
            to_match("phone-local")
        }
        (_, NumberContext::Unlabelled | NumberContext::Contact)
            if has_phone_grouping(number)
                && is_isolated(context, number)
                && position::follows_word(context, span.start) =>
        {
            to_match("phone-local")
        }
        _ => None,
    }
}

/// The classification of a number by its surrounding keywords.
enum NumberContext {
    Labelled,
    /// The object of a verb such as "call".
    Dialled,
    /// Someone can be reached on it.
    Contact,
    /// Grouped digits beside a person's name.
    Named,
    Unlabelled,
    Reference,
    Amount,
}

fn classify_context(
    context: &ScanContext,
    number: &Number,
    confidence: PhoneConfidence,
) -> NumberContext {
    const CATEGORIES: [KeywordCategory; 4] = [
        KeywordCategory::Phone,
        KeywordCategory::Contact,
        KeywordCategory::Reference,
        KeywordCategory::Quantity,
    ];
    let span = &number.span;
    let start = find_list_start(context, span.start);
    let lead_in = context.text_before(start, 8);
    let is_sender = lead_in.ends_with(" from ")
        && !number.is_short()
        && context.text_after(span.end, 4) != " to ";
    let has_preposition = position::follows_preposition(context, start);
    let is_isolated = is_isolated(context, number);
    if is_isolated && position::follows_owned_number(context, start) {
        return NumberContext::Labelled;
    }
    if let Some(keyword) = context.find_label_before(start, 48, &CATEGORIES) {
        let distance = start - keyword.span.end;
        let is_direct = context.is_directly_before(keyword, start);
        if keyword.has_category(KeywordCategory::Phone)
            && (confidence > PhoneConfidence::Possible
                || is_direct && is_dialable(keyword, number)
                || is_isolated
                    && !keyword.span.is_empty()
                    && (is_direct
                        || has_preposition
                        || lead_in.ends_with(" is ")
                            && context.text_after(keyword.span.end, 5) == " for "))
        {
            return NumberContext::Labelled;
        } else if keyword.has_category(KeywordCategory::Contact)
            && context.byte_before(keyword.span.start) != b'_'
            && distance <= 32
            && (!number.is_single_group() || is_direct || has_preposition || is_sender)
        {
            let is_object = has_preposition || is_sender || is_direct && !number.is_short();
            return if is_isolated && is_object {
                NumberContext::Dialled
            } else {
                NumberContext::Contact
            };
        } else if keyword.has_category(KeywordCategory::Quantity) && distance <= 24 {
            return NumberContext::Amount;
        } else if keyword.has_category(KeywordCategory::Reference) && distance <= 24 {
            return NumberContext::Reference;
        }
    }
    if context.byte_before(span.start) == b'#' {
        return NumberContext::Reference;
    }
    let is_labelled_after = context
        .find_label_after(span.end, 16, &[KeywordCategory::Phone])
        .is_some();
    let is_for_calling = position::precedes_purpose_of_calling(context, span.end);
    let is_near_phone_label = || {
        number.digits.len() >= 9
            && !number.has_thousands_separators()
            && position::follows_word_or_colon(context, span.start)
            && is_near_label(context, span, |keyword| {
                keyword.has_category(KeywordCategory::Phone)
            })
    };
    if is_isolated
        && (is_near_phone_label()
            || is_labelled_after && !number.is_single_group()
            || is_for_calling)
    {
        return NumberContext::Dialled;
    }
    let is_contact = is_labelled_after
        || context
            .find_label_after(span.end, 12, &[KeywordCategory::Contact])
            .is_some()
        || context
            .find_keyword_before(start, 32, &CATEGORIES)
            .is_some_and(|keyword| keyword.has_category(KeywordCategory::Phone))
        || !number.is_single_group()
            && !number.has_thousands_separators()
            && (has_preposition || lead_in.ends_with("number "));
    let has_person_label = !number.has_thousands_separators()
        && (context
            .find_label_before(start, 20, &[KeywordCategory::Person])
            .is_some()
            || context
                .find_label_after(span.end, 3, &[KeywordCategory::Person])
                .is_some());
    if is_isolated
        && (!number.is_single_group() || confidence > PhoneConfidence::Possible)
        && !number.is_short()
        && position::follows_name(context, start)
    {
        NumberContext::Named
    } else if is_contact || has_person_label {
        NumberContext::Contact
    } else {
        NumberContext::Unlabelled
    }
}

/// Whether `number` stands by itself, and is not a count, a time or another notation.
fn is_isolated(context: &ScanContext, number: &Number) -> bool {
    number.is_whole
        && (position::ends_phrase(context, number) || has_phone_grouping(number))
        && !is_timestamp(number)
        && !number.is_notation()
        && !is_round(number)
        && !is_time_range(number)
}

/// Uneven groups with spaces between them, unlike an amount or a list of like values.
fn has_phone_grouping(number: &Number) -> bool {
    let (first, later) = (number.groups[0], &number.groups[1..]);
    (8..=12).contains(&number.digits.len())
        && number
            .text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b' ')
        && first <= 4
        && later.iter().all(|&length| length >= 2)
        && later.iter().any(|&length| length != first)
        && (later.len() >= 2 || later[0] >= 6)
        && !number.has_thousands_separators()
}

/// For a number of no known plan, a column heading is insufficient: "Mobile" may label visit
/// counts.
fn is_dialable(label: &KeywordMatch, number: &Number) -> bool {
    let is_count =
        number.digits.len() < 8 && (number.is_single_group() || number.has_thousands_separators());
    !is_timestamp(number) && !number.is_short() && !is_count && !label.span.is_empty()
}

/// Seconds or milliseconds since 1970.
fn is_timestamp(number: &Number) -> bool {
    number.is_single_group()
        && matches!(number.digits.len(), 10 | 13)
        && number.digits.starts_with('1')
}

fn is_round(number: &Number) -> bool {
    number.digits.ends_with("000")
}

/// `0900-1730`
fn is_time_range(number: &Number) -> bool {
    let is_time = |time: &str| time <= "2400" && &time[2..] < "60" && time.ends_with(['0', '5']);
    number.matches_pattern("####-####") && number.text.split('-').all(is_time)
}
