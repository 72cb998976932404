//! Decides whether a word is the value of a credential label.

use super::value::{
    is_encoded_login, is_key_like, is_password_like, is_placeholder, is_random, is_reference,
    is_scrambled, is_slug, is_strong_password,
};
use super::word::Word;
use crate::wall::detectors::heuristics::is_letter_id;
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext, is_date};

/// The confidence that a word is the label's value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LabelConfidence {
    /// Later in the sentence.
    SameSentence,
    /// The next word.
    Adjacent,
    /// After "is" or a colon.
    Stated,
    /// `NAME=value`, or stated and in quotes.
    Literal,
}

pub(super) fn is_credential(
    context: &ScanContext,
    keyword: &KeywordMatch,
    word: &Word,
    confidence: LabelConfidence,
) -> bool {
    let value = &context.text[word.span.clone()];
    let is_digits = value
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'-')
        && !is_date(value);
    let is_hash = value
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_mixed_case = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    let is_upper_case_label = !context.text[keyword.span.clone()].contains(char::is_lowercase);
    // A short id could also be a password, but only if the label states it explicitly.
    let is_id = is_letter_id(value) && (value.len() > 8 || confidence < LabelConfidence::Stated);
    let is_short_token = || {
        value.len() >= 12
            && !is_hash
            && !value.starts_with("0x")
            && value.contains(|c: char| c.is_ascii_digit())
            && (is_random(value) || is_scrambled(value))
            && !is_slug(value)
            && value
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let is_plausible = if value.len() < 4 || !value.is_ascii() || is_id {
        false
    } else if keyword.has_category(KeywordCategory::Pin) {
        // A keypad's code may end in its `#`; an Indian address ends in a "PIN" of six digits.
        let code = value.trim_end_matches(['#', '*']);
        let is_postcode = code.len() == 6
            && context
                .find_label_before(
                    keyword.span.start,
                    40,
                    &[KeywordCategory::StreetLast, KeywordCategory::Workplace],
                )
                .is_some();
        (is_digits || code.parse::<u32>().is_ok())
            && code.len() <= 8
            && !is_postcode
            && (confidence >= LabelConfidence::Stated
                || confidence == LabelConfidence::Adjacent && is_upper_case_label)
    } else if keyword.has_category(KeywordCategory::Password) {
        match confidence {
            LabelConfidence::Literal => {
                value.len() >= 6
                    && (!value.contains(' ')
                        || is_passphrase(value)
                        || is_strong_password(value) && value.matches(' ').count() == 1)
            }
            LabelConfidence::Stated => is_password_like(value) || is_digits && value.len() >= 6,
            LabelConfidence::Adjacent => {
                is_password_like(value) && value.contains(|c: char| c.is_ascii_digit()) && !is_hash
            }
            LabelConfidence::SameSentence => is_strong_password(value),
        }
    } else if keyword.has_category(KeywordCategory::Login) {
        is_strong_password(value)
            || confidence >= LabelConfidence::Stated
                && value.len() >= 32
                && is_key_like(value)
                && !value.contains(['@', '-', '/'])
            || keyword.has_category(KeywordCategory::Token)
                && confidence >= LabelConfidence::Stated
                && (is_key_like(value)
                    || confidence == LabelConfidence::Literal && is_chosen_secret(value))
            || context.text_before(word.span.start, 3).contains("/ ") && is_password_like(value)
    } else if value.contains(' ') {
        false
    } else if confidence > LabelConfidence::SameSentence && is_encoded_login(value) {
        true
    } else if keyword.has_category(KeywordCategory::Token) {
        match confidence {
            LabelConfidence::Literal if is_chosen_secret(value) => true,
            LabelConfidence::Literal if is_upper_case_label => {
                is_key_like(value) || value.len() >= 10 && is_password_like(value)
            }
            LabelConfidence::Stated
                if context.lower[keyword.span.clone()].contains("secret")
                    && context.byte_before(keyword.span.start) != b':'
                    && is_chosen_secret(value) =>
            {
                true
            }
            LabelConfidence::Literal | LabelConfidence::Stated => {
                is_key_like(value) || is_strong_password(value) || is_short_token()
            }
            LabelConfidence::Adjacent => {
                is_key_like(value) || value.len() >= 12 && is_scrambled(value)
            }
            LabelConfidence::SameSentence => {
                value.len() >= 32
                    && is_mixed_case
                    && is_key_like(value)
                    && !value.contains(['/', ':', '.'])
            }
        }
    } else {
        // A bare "key" often means a map or cache key, so hashes and slugs are excluded.
        confidence > LabelConfidence::SameSentence
            && (value.len() >= 20
                || confidence >= LabelConfidence::Stated && is_qualified_key(context, keyword))
            && is_key_like(value)
            && (is_mixed_case
                || confidence >= LabelConfidence::Stated
                    && value.len() >= 24
                    && !is_hash
                    && !is_slug(value)
                    && !value.contains([':', '/', '.'])
                || confidence == LabelConfidence::Literal && is_upper_case_label
                || confidence >= LabelConfidence::Stated && is_qualified_key(context, keyword))
    };
    is_plausible
        && !is_reference(value)
        && !is_placeholder(value)
        // Publishable keys
        && !["pk_live_", "pk_test_"].iter().any(|prefix| value.starts_with(prefix))
        // SSH public keys
        && !["AAAAB3", "AAAAC3", "AAAAE2", "AAAAGn", "AAAAIn"].iter().any(|prefix| value.starts_with(prefix))
}

/// A signing secret or the like that a person made up, unlike the name of a stored one.
fn is_chosen_secret(value: &str) -> bool {
    value.len() >= 8 && is_password_like(value) && !is_slug(value) && !is_letter_id(value)
}

/// A setting such as `mailgun_key`. The vocabulary's neutral phrases exclude `cache_key` and the like.
fn is_qualified_key(context: &ScanContext, keyword: &KeywordMatch) -> bool {
    let name = &context.lower[keyword.span.clone()];
    let before = context.byte_before(keyword.span.start);
    (name.ends_with("key") || name == "pat")
        && (name.len() > 3 || before.is_ascii_alphabetic() || b"_-.".contains(&before))
}

/// Several plain words, unlike a form's "Enter your password".
fn is_passphrase(value: &str) -> bool {
    value.split(' ').count() >= 3
        && value.split(' ').all(|word| {
            (2..=12).contains(&word.len())
                && word != "postbox"
                && (word.len() < 3 || !is_placeholder(word))
        })
}
