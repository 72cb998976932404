//! Heuristics, shared by several detectors, that identify a number as ordinary business data.

use std::ops::Range;
use std::sync::LazyLock;

use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext, parse_section};

const NAMES: &str = include_str!("../../../assets/wall/names.txt");
const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];

/// Whether a currency or a unit is adjacent to `span`, or decimals follow it.
pub(super) fn is_amount(context: &ScanContext, span: &Range<usize>) -> bool {
    let after = context.text_after(span.end, 5);
    let has_cents = matches!(after.as_bytes(), [b',', b'0'..=b'9', b'0'..=b'9', rest @ ..]
        if !rest.first().is_some_and(u8::is_ascii_digit));
    has_cents
        || after.trim_start_matches(' ').starts_with(CURRENCIES)
        || context
            .text_before(span.start, 5)
            .trim_end_matches(' ')
            .ends_with(CURRENCIES)
        || context
            .find_label_after(span.end, 1, &[KeywordCategory::Unit])
            .is_some()
}

/// Whether `span` is a path segment or part of a URL.
pub(super) fn is_in_link(context: &ScanContext, span: &Range<usize>) -> bool {
    let mut words = context
        .text_before(span.start, 120)
        .rsplit([' ', '\n', '"', '(']);
    words.next().is_some_and(|word| {
        word.contains("://")
            || word.ends_with('/') && !word.starts_with(|c: char| c.is_ascii_digit() || c == '+')
    })
}

/// Whether a keyword that `is_label` accepts is on the line of `span` and close to it, and no
/// directly preceding word names the value as a reference or a quantity instead.
pub(super) fn is_near_label(
    context: &ScanContext,
    span: &Range<usize>,
    is_label: impl Fn(&KeywordMatch) -> bool,
) -> bool {
    const MAX_DISTANCE: usize = 72;
    let before = context
        .text_before(span.start, MAX_DISTANCE)
        .rsplit('\n')
        .next();
    let after = context
        .text_after(span.end, MAX_DISTANCE)
        .split('\n')
        .next();
    let window = span.start - before.map_or(0, str::len)..span.end + after.map_or(0, str::len);
    let others = [KeywordCategory::Reference, KeywordCategory::Quantity];
    let has_other_label = context
        .find_label_before(span.start, 12, &others)
        .is_some_and(|other| {
            !is_label(other)
                && context.is_directly_before(other, span.start)
                && context.byte_at(other.span.end) != b';'
        });
    !has_other_label
        && context
            .keywords_in(&window)
            .iter()
            .any(|keyword| !keyword.span.is_empty() && is_label(keyword))
}

/// The start of the list of numbers that contains `offset`; the list's label precedes it.
pub(super) fn find_list_start(context: &ScanContext, offset: usize) -> usize {
    let mut rest = context.text_before(offset, 96);
    let mut start = offset;
    loop {
        let joined = rest.trim_end_matches([' ', ',', '/', '&']);
        let joined = [" and", " or", " und", " et", " y", " e"]
            .iter()
            .find_map(|word| joined.strip_suffix(word))
            .unwrap_or(joined);
        let earlier = joined
            .trim_end_matches(',')
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
        if joined.len() - earlier.len() < 3 {
            return start;
        }
        start -= rest.len() - earlier.len();
        rest = earlier;
    }
}

/// Whether `value` has the format of a Postbox id, in full or as its last eight characters.
pub(super) fn is_letter_id(value: &str) -> bool {
    let is_base32 =
        |byte: u8| byte.is_ascii_digit() || byte.is_ascii_lowercase() && !b"ilou".contains(&byte);
    (value.len() == 8 || value.len() == 26 && value.starts_with('0'))
        && value.bytes().all(is_base32)
        && value.contains(char::is_alphabetic)
}

pub(super) fn is_nationality(lower_word: &str) -> bool {
    static WORDS: LazyLock<Vec<&str>> =
        LazyLock::new(|| parse_section(NAMES, "nationalities").collect());
    WORDS.contains(&lower_word)
}

/// Whether the word takes a number without being a street, like "March" or "Section".
pub(super) fn is_numbered_noun(lower_word: &str) -> bool {
    static WORDS: LazyLock<Vec<&str>> =
        LazyLock::new(|| parse_section(NAMES, "not-places").collect());
    WORDS.contains(&lower_word)
}
