//! Matches a value that directly follows its label and an operator: `DB_PASSWORD=…`, `token: …`.

use std::ops::Range;

use super::credential::{LabelConfidence, is_credential};
use super::word::{Word, extend_to_word_end, read_word};
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext};

/// Suffixes with which `TOKEN_…` names metadata rather than the token.
const METADATA_SUFFIXES: [&str; 41] = [
    "timeout",
    "ttl",
    "expiry",
    "expires",
    "length",
    "min",
    "max",
    "count",
    "limit",
    "rounds",
    "hasher",
    "label",
    "file",
    "path",
    "dir",
    "name",
    "id",
    "url",
    "uri",
    "len",
    "hash",
    "type",
    "arn",
    "ref",
    "env",
    "var",
    "policy",
    "field",
    "header",
    "prefix",
    "method",
    "sha",
    "table",
    "error",
    "message",
    "hint",
    "regex",
    "pattern",
    "text",
    "title",
    "placeholder",
];

/// The end of the identifier that contains `keyword`, unless the identifier names metadata.
pub(super) fn find_name_end(context: &ScanContext, keyword: &KeywordMatch) -> Option<usize> {
    let lookahead = context.text_after(keyword.span.end, 48);
    let suffix = &lookahead[..lookahead.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?];
    let is_metadata = suffix
        .split('_')
        .any(|word| METADATA_SUFFIXES.contains(&word));
    (!is_metadata).then_some(keyword.span.end + suffix.len())
}

/// Whether `keyword` is part of `$NAME` or `${NAME}`.
pub(super) fn is_variable_use(context: &ScanContext, keyword: &KeywordMatch) -> bool {
    let before = context
        .text_before(keyword.span.start, 48)
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    ["$", "${", "$env:"]
        .iter()
        .any(|sigil| before.ends_with(sigil))
}

pub(super) fn match_assignment(
    context: &ScanContext,
    keyword: &KeywordMatch,
) -> Option<Range<usize>> {
    let name_end = find_name_end(context, keyword)?;
    let lookahead = context.text_after(name_end, 40);
    let rest = lookahead.trim_start_matches(['"', '\'', '`', ']', ' ']);
    let is_expansion = rest.len() == lookahead.len() && is_variable_use(context, keyword);
    let operator = [":-", ":=", "=>", "?=", "=", ":", "|", ">", ","]
        .into_iter()
        .filter(|&operator| operator != ":-" || is_expansion)
        .find(|operator| rest.starts_with(operator))?;
    let is_tag = context
        .text_before(keyword.span.start, 24)
        .trim_end_matches(|c: char| c.is_ascii_alphabetic() || "_-:".contains(c))
        .ends_with(['<', '"']);
    if rest.starts_with("::")
        || rest.starts_with("==")
        || is_expansion && rest.starts_with(":?")
        || operator == ">" && !is_tag
    {
        return None;
    }
    let from = name_end + lookahead.len() - rest.len() + operator.len();
    let word = read_word(context, from, operator == ":")?;
    let name = &context.text[keyword.span.start..name_end];
    let is_env = ["=", ":-", "?="].contains(&operator)
        && word.span.start <= from + 1
        && !name.contains(char::is_lowercase)
        && name != "PWD";
    let is_on_next_line = context.text[from..word.span.start].contains('\n');
    let confidence = match operator {
        _ if is_on_next_line && context.byte_at(word.span.end) == b':' => return None,
        "|" => LabelConfidence::Adjacent,
        // `define('DB_PASSWORD', '…')`
        "," if word.is_quoted
            && (b"'\"".contains(&context.byte_at(name_end))
                || is_constant_argument(context, keyword))
            && context.byte_at(word.next) != b':' =>
        {
            LabelConfidence::Adjacent
        }
        "," => return None,
        ":" | "=" if is_login_password(context, keyword, &word) => LabelConfidence::Literal,
        "=" if word.span.start == from && is_setting_line(context, keyword, &word) => {
            LabelConfidence::Literal
        }
        _ if is_env
            || operator == ">" && context.text_after(word.span.end, 2) == "</"
            || word.is_quoted && !is_on_next_line =>
        {
            LabelConfidence::Literal
        }
        _ => LabelConfidence::Stated,
    };
    is_credential(context, keyword, &word, confidence)
        .then(|| extend_to_word_end(context, word.span))
}

/// A lower-case word is a password if it ends its line and follows a user name or a network name.
fn is_login_password(context: &ScanContext, keyword: &KeywordMatch, word: &Word) -> bool {
    let before = context.text_before(keyword.span.start, 48);
    context.byte_at(word.span.end) == b'\n'
        && context.text[word.span.clone()]
            .bytes()
            .all(|byte| byte.is_ascii_lowercase())
        && [
            "user:",
            "user =",
            "username =",
            "username:",
            "login:",
            "wi-fi",
            "wifi",
            "ssid",
            "network:",
        ]
        .iter()
        .any(|sign| before.contains(sign))
}

/// Whether the assignment fills a line, as in an INI file. Code would put spaces around `=`, or a
/// comma after a keyword argument.
fn is_setting_line(context: &ScanContext, keyword: &KeywordMatch, value: &Word) -> bool {
    let before = context
        .text_before(keyword.span.start, 48)
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-.".contains(c));
    keyword.has_category(KeywordCategory::Password)
        && (before.is_empty() || before.ends_with('\n'))
        && context.byte_at(value.span.end) == b'\n'
        && !context.text[value.span.clone()].contains('_')
}

/// `CURLOPT_PASSWORD` in `setopt(handle, CURLOPT_PASSWORD, "…")`.
fn is_constant_argument(context: &ScanContext, keyword: &KeywordMatch) -> bool {
    context.byte_before(keyword.span.start) == b'_'
        && !context.text[keyword.span.clone()].contains(char::is_lowercase)
}
