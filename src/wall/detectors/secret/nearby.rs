//! Detects a key by a label elsewhere in its sentence: "Please revoke …; that key was stolen".

use std::ops::Range;

use super::value::{is_key_like, is_placeholder, is_reference, is_slug};
use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::detectors::heuristics::{is_letter_id, is_near_label};
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext};

const KEY_LENGTHS: std::ops::RangeInclusive<usize> = 16..=200;
const COMMIT_ID_LENGTH: usize = 40;

pub(super) fn find_keys_near_labels(context: &ScanContext) -> Vec<Match> {
    let match_word = |word: &str| {
        let value = word
            .trim_start_matches(['(', '`', '"'])
            .trim_end_matches(['.', ',', ';', ':', '?', '!', ')', '`', '"']);
        let span: Range<usize> = context.text.substr_range(value)?.into();
        let is_key = is_candidate(value)
            && is_near_label(context, &span, |keyword| is_prose_label(context, keyword));
        is_key.then(|| Match::new(Class::Secret, "secret-in-prose", span))
    };
    let words = context.text.split_ascii_whitespace();
    words.filter_map(match_word).collect()
}

fn is_candidate(value: &str) -> bool {
    let is_commit_id =
        value.len() == COMMIT_ID_LENGTH && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    KEY_LENGTHS.contains(&value.len())
        && (value.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        && is_key_like(value)
        && (value.contains(|c: char| c.is_ascii_digit()) || is_scrambled_letters(value))
        && !["pk_", "0x"].iter().any(|prefix| value.starts_with(prefix))
        && !is_commit_id
        && !is_letter_id(value)
        && !is_slug(value)
        && !is_reference(value)
        && !is_placeholder(value)
}

/// An identifier in camel case has fewer capitals.
fn is_scrambled_letters(value: &str) -> bool {
    let capital_count = value.bytes().filter(u8::is_ascii_uppercase).count();
    (value.len() / 3..value.len() * 3 / 4).contains(&capital_count) && !value.contains('_')
}

/// A word of a sentence, and not a part of an identifier or the name of a field.
fn is_prose_label(context: &ScanContext, keyword: &KeywordMatch) -> bool {
    let name = &context.lower[keyword.span.clone()];
    let is_key = name == "key" && context.byte_at(keyword.span.end) != b':';
    (keyword.has_any_category(&[KeywordCategory::Token, KeywordCategory::Login]) || is_key)
        && b" \n".contains(&context.byte_before(keyword.span.start))
        && b" \n.,;:?!".contains(&context.byte_at(keyword.span.end))
}
