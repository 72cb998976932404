//! Bank accounts: an IBAN anywhere, and a domestic account number where its bank's code is named.

use super::Match;
use super::heuristics::is_amount;
use crate::wall::Class;
use crate::wall::preprocess::{KeywordCategory, Number, ScanContext};

const IBAN_LENGTHS: std::ops::RangeInclusive<usize> = 15..=34;

pub(super) fn find_ibans(context: &ScanContext) -> Vec<Match> {
    let openings = context
        .lower
        .as_bytes()
        .windows(4)
        .enumerate()
        .filter(|&(offset, opening)| {
            matches!(
                opening,
                [b'a'..=b'z', b'a'..=b'z', b'0'..=b'9' | b' ', b'0'..=b'9']
            ) && (!context.byte_before(offset).is_ascii_alphanumeric()
                || context.text_before(offset, 4) == "iban")
        });
    openings
        .filter_map(|(offset, _)| match_iban(context, offset))
        .collect()
}

fn match_iban(context: &ScanContext, start: usize) -> Option<Match> {
    let mut compact = String::new();
    let mut mistyped = None;
    let mut offset = start;
    loop {
        let max_length = IBAN_LENGTHS.end() + 1 - compact.len();
        let group = context.text[offset..]
            .bytes()
            .take(max_length)
            .take_while(u8::is_ascii_alphanumeric)
            .count();
        if group == 0 || group == max_length {
            break;
        }
        compact.extend(
            context.text[offset..offset + group]
                .chars()
                .map(|c| c.to_ascii_uppercase()),
        );
        offset += group;
        match iban_validation_rs::validate_iban_str(&compact) {
            Ok(true) => return Some(Match::new(Class::Iban, "iban", start..offset)),
            Err(iban_validation_rs::ValidationError::ModuloIncorrect) => mistyped = Some(offset),
            Err(iban_validation_rs::ValidationError::InvalidCountry) => break,
            _ => {}
        }
        offset += context
            .text_after(offset, 4)
            .bytes()
            .take_while(|byte| b" \n>-.".contains(byte))
            .count();
    }
    // An IBAN with one wrong digit still discloses the account.
    let end = mistyped.filter(|_| {
        context
            .find_label_before(start, 24, &[KeywordCategory::Bank])
            .is_some()
    })?;
    let is_blank = compact.contains("00000000") || compact.contains("XXXX");
    (!is_blank).then(|| Match::new(Class::Iban, "iban-labelled", start..end))
}

pub(super) fn match_account_number(context: &ScanContext, number: &Number) -> Option<Match> {
    let span = &number.span;
    if !number.is_whole || number.is_short() || number.text.contains(['+', '(', '.']) {
        return None;
    }
    // A British sort code and account number, named only afterwards.
    if number.groups == [2, 2, 2, 8]
        && context
            .find_label_after(span.end, 24, &[KeywordCategory::Bank])
            .is_some()
    {
        return Some(Match::new(Class::Iban, "bank-account", span.clone()));
    }
    let nearest = context.find_label_before(
        span.start,
        20,
        &[
            KeywordCategory::Bank,
            KeywordCategory::Account,
            KeywordCategory::Reference,
            KeywordCategory::Quantity,
            KeywordCategory::Phone,
        ],
    )?;
    let has_bank = || {
        context
            .find_label_before(span.start, 60, &[KeywordCategory::Bank])
            .or_else(|| context.find_label_after(span.end, 24, &[KeywordCategory::Bank]))
            .is_some()
    };
    let is_account = nearest.has_category(KeywordCategory::Bank)
        && context.is_directly_before(nearest, span.start)
        || nearest.has_category(KeywordCategory::Account) && has_bank();
    (is_account && !number.is_notation() && !is_amount(context, span))
        .then(|| Match::new(Class::Iban, "bank-account", span.clone()))
}
