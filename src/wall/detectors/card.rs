//! Payment cards: an issuer's prefix, its length and grouping, and the check digit.

use super::heuristics::{is_amount, is_in_link};
use super::{Match, checksum};
use crate::wall::Class;
use crate::wall::preprocess::{KeywordCategory, Number, ScanContext};

pub(super) fn match_card_number(context: &ScanContext, number: &Number) -> Option<Match> {
    let (digits, span) = (number.digits.as_str(), &number.span);
    if digits.len() < 12 || number.text.contains(['+', '(']) || !checksum::is_valid_luhn(digits) {
        return None;
    }
    let is_grouped = matches!(
        number.groups[..],
        [4, 4, 4, 4] | [4, 6, 4 | 5] | [4, 4, 4, 4, 3] | [4, 4, 4, 1..=3]
    );
    let label = context.find_label_before(
        span.start,
        48,
        &[
            KeywordCategory::Card,
            KeywordCategory::Reference,
            KeywordCategory::Quantity,
        ],
    );
    let is_named = label.is_some_and(|keyword| keyword.has_category(KeywordCategory::Card));
    let is_card = if is_named {
        (is_grouped || number.is_whole && number.groups.len() <= 2)
            && (has_issuer(digits)
                || has_rare_issuer(digits)
                || is_grouped
                    && digits.len() == 16
                    && label.is_some_and(|keyword| context.is_directly_before(keyword, span.start)))
            || number.is_whole
                && has_issuer(digits)
                && !number.is_notation()
                && !number.text.contains('.')
    } else {
        let is_charged = [
            " on ", " with ", " to ", " use ", " using ", " nimm ", " mit ", " avec ", " con ",
            " com ",
        ]
        .iter()
        .any(|word| context.text_before(span.start, 8).ends_with(word));
        let is_business = label.is_some_and(|keyword| {
            if is_grouped || is_charged {
                context.is_directly_before(keyword, span.start)
            } else {
                span.start - keyword.span.end <= 24
            }
        }) || is_in_link(context, span)
            || is_amount(context, span);
        let is_plain = !is_business
            && (is_grouped && number.is_whole || number.is_single_group() && digits.len() <= 16);
        has_issuer(digits)
            && (is_plain
                || (is_grouped || number.is_single_group())
                    && context
                        .find_label_after(span.end, 32, &[KeywordCategory::Card])
                        .is_some())
    };
    (is_card && !is_test_card(context, number))
        .then(|| Match::new(Class::Card, "card-number", span.clone()))
}

fn has_issuer(digits: &str) -> bool {
    let Ok(prefix) = digits[..4].parse::<u32>() else {
        return false;
    };
    matches!(
        (prefix, digits.len()),
        // Visa, and Elo's share of its range
        (4000..=4999, 13 | 16 | 19)
        // Mastercard, Mir and Maestro
        | (2200..=2204 | 2221..=2720 | 5000..=5899, 16)
        // American Express and Diners Club
        | (3400..=3499 | 3700..=3799, 15)
        | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16)
        // JCB, Discover, UnionPay, RuPay, Hipercard, Maestro and Troy
        | (3528..=3589 | 6000..=6799 | 8100..=8299 | 9792, 16 | 19)
    )
}

/// Ranges so wide that other numbers often fit them, so they count only beside a card label.
fn has_rare_issuer(digits: &str) -> bool {
    matches!(
        (digits[..4].parse::<u32>(), digits.len()),
        // Maestro
        (Ok(604 | 5000..=5099 | 5600..=6999), 12..=19)
        // JCB's older ranges
        | (Ok(3500..=3599), 16)
        | (Ok(1800 | 2131), 15)
    )
}

/// A gateway's published number, such as 4242…, in a sentence about testing.
fn is_test_card(context: &ScanContext, number: &Number) -> bool {
    let distinct = (b'0'..=b'9')
        .filter(|digit| number.digits.as_bytes().contains(digit))
        .count();
    let around = [
        context.text_before(number.span.start, 60),
        context.text_after(number.span.end, 60),
    ];
    (distinct <= 4 || number.digits.contains("000000"))
        && around
            .iter()
            .flat_map(|side| side.split(|c: char| !c.is_ascii_alphabetic()))
            .any(|word| word.starts_with("test") || word == "sandbox")
}
