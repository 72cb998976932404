//! Detects the tokens of unlisted vendors, which have no label, by their randomness alone.

use std::ops::Range;
use std::sync::LazyLock;

use super::value::{PLACEHOLDER_LISTS, PUBLIC_PREFIXES, is_placeholder, is_random};
use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::preprocess::{ScanContext, parse_section};

/// Most services' object ids are shorter.
const MIN_LENGTH: usize = 30;
/// After a prefix such as `key_`.
const MIN_NAMED_LENGTH: usize = 16;
/// A longer string is encoded data.
const MAX_LENGTH: usize = 200;
const CREDENTIAL_PREFIXES: [&str; 11] = [
    "live", "secret", "key", "auth", "token", "sk", "ak", "pat", "api", "private", "access",
];

static PUBLIC_LABELS: LazyLock<Vec<&str>> =
    LazyLock::new(|| parse_section(PLACEHOLDER_LISTS, "public-labels").collect());

pub(super) fn find_random_strings(context: &ScanContext) -> Vec<Match> {
    // Links are full of random ids. One that holds a credential has a label or a known format.
    let words = (context.text.split_ascii_whitespace())
        .map(|word| word.split_once("://").map_or(word, |(before, _)| before))
        .flat_map(|word| word.split(|c: char| !is_token_character(c)));
    let match_word = |word: &str| {
        let word = word.trim_matches(['.', '-']);
        if !(MIN_NAMED_LENGTH + 3..=MAX_LENGTH).contains(&word.len()) {
            return None;
        }
        let span = context.text.substr_range(word)?;
        let rule = classify_word(word).filter(|_| !is_public_or_data(context, span.into()))?;
        let end = context.skip_while(span.end, |byte| byte == b'=');
        Some(Match::new(Class::Secret, rule, span.start..end))
    };
    words.filter_map(match_word).collect()
}

fn is_token_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.+/".contains(c)
}

fn classify_word(word: &str) -> Option<&'static str> {
    let is_prefix = |part: &&str| {
        let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
        (1..=12).contains(&letters.len())
            && part.len() <= letters.len() + 3
            && (letters.bytes().all(|byte| byte.is_ascii_lowercase())
                || letters.bytes().all(|byte| byte.is_ascii_uppercase()))
    };
    let parts = word.split(['_', '-']);
    let prefixes: Vec<&str> = parts.take(3).take_while(is_prefix).collect();
    let body = word.get(
        prefixes
            .iter()
            .map(|prefix| prefix.len() + 1)
            .sum::<usize>()..,
    )?;
    let has_prefix_in = |list: &[&str]| {
        let mut names = prefixes
            .iter()
            .map(|prefix| prefix.trim_end_matches(char::is_numeric));
        names.any(|name| list.iter().any(|listed| listed.eq_ignore_ascii_case(name)))
    };
    let is_token = if body.len() >= MIN_LENGTH && (is_mixed_case(body) || is_single_case(body)) {
        true
    } else {
        // Names of files and objects often end in a hash, so that needs a telling prefix.
        let is_hex = body
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        body.len() >= MIN_NAMED_LENGTH
            && (is_mixed_case(body) || is_hex && body.len() >= 28 && is_random(body))
            && has_prefix_in(&CREDENTIAL_PREFIXES)
    };
    (is_token
        && !has_prefix_in(&PUBLIC_PREFIXES)
        && !has_public_format(word)
        && !is_placeholder(word))
    .then_some(if prefixes.is_empty() {
        "random-string"
    } else {
        "prefixed-token"
    })
}

fn measure_percentage(value: &str, test: fn(&u8) -> bool) -> usize {
    value.bytes().filter(test).count() * 100 / value.len()
}

/// The percentage of adjacent pairs that differ in being a digit, lower case or upper case.
fn measure_alternation(value: &str) -> usize {
    let get_class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let pairs = value.as_bytes().array_windows();
    let changes = pairs.filter(|[left, right]| get_class(*left) != get_class(*right));
    changes.count() * 100 / value.len()
}

/// Random base62 or base64. An identifier has words in it, and so few capitals.
fn is_mixed_case(value: &str) -> bool {
    let is_separator = |byte: &u8| !byte.is_ascii_alphanumeric();
    let has_word = value
        .split(|c: char| !c.is_ascii_lowercase())
        .any(|run| run.len() >= 9);
    let is_unlike_identifier = measure_percentage(value, u8::is_ascii_uppercase) >= 33
        || measure_percentage(value, u8::is_ascii_lowercase) <= 58
            && value.contains(|c: char| c.is_ascii_digit());
    measure_alternation(value) >= 42
        && is_unlike_identifier
        && measure_percentage(value, u8::is_ascii_lowercase) >= 12
        && measure_percentage(value, u8::is_ascii_uppercase) >= 12
        && measure_percentage(value, is_separator) <= 12
        && !has_word
}

/// Random base32 or base36. Hexadecimal is how hashes are written.
fn is_single_case(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !(value.contains(char::is_lowercase) && value.contains(char::is_uppercase))
        && measure_percentage(value, |byte| !byte.is_ascii_hexdigit()) >= 12
        && measure_alternation(value) >= 20
}

/// Formats that are random but grant nothing.
fn has_public_format(word: &str) -> bool {
    let has_extension = word.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() <= 5 && !extension.contains(char::is_uppercase)
    });
    let is_google_file = word.starts_with('1') && matches!(word.len(), 33 | 44);
    // Keys of ssh, age, PGP, DER and reCAPTCHA; a playlist; IPFS; a wallet; mangled symbols; paths.
    let starts = [
        "AAAA", "age1", "mQ", "MII", "6L", "PL", "Qm", "baf", "bc1", "_Z", "__Z", "_R", "/",
    ];
    has_extension || is_google_file || starts.iter().any(|start| word.starts_with(start))
}

fn is_public_or_data(context: &ScanContext, span: Range<usize>) -> bool {
    let before = context.text_before(span.start, 40);
    let line = before.rsplit('\n').next().unwrap_or_default();
    let words = line.rsplit(|c: char| !c.is_ascii_alphabetic());
    let is_label = |word: &str| word.ends_with("id") || PUBLIC_LABELS.contains(&word);
    let has_label = words.filter(|word| !word.is_empty()).take(3).any(is_label);
    let is_encoded = |text: &str| text.len() >= 24 && text.chars().all(is_token_character);
    let after = context.text_after(span.end, 25);
    let is_in_block = before.strip_suffix('\n').is_some_and(is_encoded)
        || span.len() >= 60 && after.strip_prefix('\n').is_some_and(is_encoded);
    let is_armoured = ["public key", "certificate"]
        .iter()
        .any(|name| before.contains(name));
    has_label || is_in_block || is_armoured
}
