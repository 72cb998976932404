//! The words that must never leave this machine, in a list that a founder may write by hand.

use std::path::Path;

use crate::error::ConfigError;
use crate::platform::files;
use crate::{Result, text};

/// After a comma these belong to the preceding name; as terms they would match ordinary text.
const NAME_SUFFIXES: [&str; 10] = [
    "inc", "ltd", "llc", "llp", "plc", "co", "corp", "gmbh", "jr", "sr",
];

/// Before a colon these describe the terms that follow, in the singular or the plural.
const LIST_LABELS: [&str; 12] = [
    "client", "customer", "name", "term", "word", "family", "people", "project", "company",
    "place", "private", "other",
];
const SEPARATORS: [char; 11] = [
    ',', ';', '\t', '|', '，', '、', '；', '\u{b}', '\u{c}', '\u{2028}', '\u{2029}',
];
/// Between words, these separate two terms, or a term and a remark.
const SPACED_SEPARATORS: [&str; 5] = [": ", " - ", " – ", " — ", " / "];

/// An unreadable list is an error: sending without it could leak.
pub(crate) fn read_lines(path: &Path) -> Result<Vec<String>> {
    let bytes = files::read_if_present(path)?.unwrap_or_default();
    let list = text::decode(&bytes).map_err(|reason| ConfigError::UndecodablePrivateTerms {
        path: path.to_owned(),
        reason: reason.to_string(),
    })?;
    // TextEdit's default, whose control words would become part of the terms.
    if list.starts_with(r"{\rtf") {
        return Err(ConfigError::RichTextPrivateTerms {
            path: path.to_owned(),
        }
        .into());
    }
    Ok(text::normalise_newlines(&list)
        .lines()
        .map(str::to_owned)
        .collect())
}

pub(crate) fn read_terms(path: &Path) -> Result<Vec<String>> {
    Ok(read_lines(path)?
        .iter()
        .flat_map(|line| parse_line(line))
        .collect())
}

/// Strips any list marker and comment, which would stop the terms from matching.
pub(crate) fn parse_line(line: &str) -> Vec<String> {
    let line = line.trim();
    let starts_comment = |&(index, _): &(usize, &str)| {
        let (before, after) = (&line[..index], &line[index + 1..]);
        (before.is_empty() || before.ends_with(char::is_whitespace))
            && after.starts_with([' ', '#'])
            && !after.trim_start().starts_with(|c: char| c.is_ascii_digit())
    };
    let comment = line.match_indices('#').find(starts_comment);
    let line = comment.map_or(line, |(index, _)| &line[..index]);
    let marker_end = line.find(|c: char| c.is_whitespace() || c.is_alphabetic());
    match line.split_at(marker_end.unwrap_or(0)) {
        (marker, rest) if is_list_marker(marker) => split_terms(rest),
        _ => split_terms(line),
    }
}

/// The terms between separators, each without any label or remark.
pub(crate) fn split_terms(input: &str) -> Vec<String> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_separator = |&(index, mark): &(usize, &str)| {
        let (before, after) = (&input[..index], &input[index + mark.len()..]);
        let is_in_remark = before.rfind('(') > before.rfind(')') && after.contains(')');
        let is_in_number = mark == "," && before.ends_with(is_digit) && after.starts_with(is_digit);
        !is_in_remark && !is_in_number
    };
    let separators = input.match_indices(SEPARATORS).filter(is_separator);
    let (mut terms, mut start) = (Vec::new(), 0);
    for (end, mark) in separators.chain([(input.len(), "")]) {
        let item = text::to_single_line(strip_remark(&input[start..end]));
        let is_ending =
            start > 0 && NAME_SUFFIXES.contains(&&*item.trim_end_matches('.').to_lowercase());
        if !is_ending {
            split_item(&item, &mut terms);
        }
        start = end + mark.len();
    }
    terms
}

/// Appends the terms in `item`. Where either side of a separator could be private, both are terms.
fn split_item(item: &str, terms: &mut Vec<String>) {
    let splits = SPACED_SEPARATORS
        .iter()
        .filter_map(|mark| item.split_once(mark));
    let Some((first, rest)) = splits.min_by_key(|(first, _)| first.len()) else {
        let is_table_rule = item.chars().all(|c| matches!(c, '-' | ':'));
        terms.extend((!is_table_rule).then(|| item.to_owned()));
        return;
    };
    let label = first.to_lowercase();
    let is_label = item[first.len()..].starts_with(':')
        && LIST_LABELS.contains(&label.strip_suffix('s').unwrap_or(&label));
    let is_remark = first.starts_with(char::is_uppercase)
        && rest.contains(' ')
        && !rest.contains(char::is_uppercase);
    if !is_label {
        split_item(first, terms);
    }
    if is_label || !is_remark {
        split_item(rest, terms);
    }
}

fn is_list_marker(word: &str) -> bool {
    let is_number = |digits: &str| digits.parse::<u8>().is_ok();
    matches!(word, "-" | "*" | "•") || word.strip_suffix(['.', ')']).is_some_and(is_number)
}

fn strip_remark(term: &str) -> &str {
    match term.trim().split_once(" (") {
        Some((term, remark)) if remark.ends_with(')') => term.trim_end(),
        _ => term.trim(),
    }
}

pub(crate) fn write_lines(path: &Path, lines: &[String]) -> Result<()> {
    let list: String = lines.iter().map(|line| format!("{line}\n")).collect();
    files::write_atomically(path, list.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_terms_from_hand_edited_lines() {
        for (line, terms) in [
            (
                "Blue Heron, Acme Labs;Zoë",
                &["Blue Heron", "Acme Labs", "Zoë"][..],
            ),
            ("Blue Heron # my side business", &["Blue Heron"]),
            ("12.\tBlue Heron (side business, sold)", &["Blue Heron"]),
            ("Unit # 4, Bluebell", &["Unit # 4", "Bluebell"]),
            ("Heron (old, Bluebell", &["Heron (old", "Bluebell"]),
            ("- Acme, Inc.", &["Acme"]),
            ("1,000 Cranes", &["1,000 Cranes"]),
            ("#heron", &["#heron"]),
            ("# Clients", &[]),
            ("| Blue Heron | Acme |", &["Blue Heron", "Acme"]),
            ("|---|:--|", &[]),
            ("Clients: Blue Heron, Acme", &["Blue Heron", "Acme"]),
            ("Blue Heron: Acme / zoe", &["Blue Heron", "Acme", "zoe"]),
            ("Blue Heron - my shop", &["Blue Heron"]),
            (
                "青鷺、赤鳶，Acme\u{2028}Zoë",
                &["青鷺", "赤鳶", "Acme", "Zoë"],
            ),
            ("1.Blue Heron", &["Blue Heron"]),
            ("3M", &["3M"]),
        ] {
            assert_eq!(parse_line(line), terms);
        }
    }

    #[test]
    fn rejects_rich_text() {
        let list = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&list, r"{\rtf1\ansi \cf0 Blue Heron}").unwrap();
        let error = read_terms(list.path()).unwrap_err();
        assert!(error.to_string().contains("Rich Text"), "{error}");
    }
}
