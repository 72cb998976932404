//! Detects credentials that consist of ordinary words, by label and word count.

use std::ops::Range;

use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext};

pub(super) fn find_passphrases(context: &ScanContext) -> Vec<Match> {
    let phrase_after = |keyword: &KeywordMatch| {
        let span = if keyword.has_category(KeywordCategory::SeedPhrase) {
            match_seed_phrase(context, keyword)
        } else if keyword.has_category(KeywordCategory::Password) {
            match_passphrase(context, keyword).or_else(|| match_app_password(context, keyword))
        } else {
            None
        };
        Some(Match::new(Class::Secret, "secret-phrase", span?))
    };
    context.keywords().iter().filter_map(phrase_after).collect()
}

/// Four or more unrelated words that end the line after "passphrase is".
fn match_passphrase(context: &ScanContext, keyword: &KeywordMatch) -> Option<Range<usize>> {
    let line = context.lower[keyword.span.clone()]
        .ends_with("phrase")
        .then(|| context.text_after(keyword.span.end, 100))?
        .split('\n')
        .next()?;
    let (_, stated) = line.split_once(" is ").or(line.split_once(": "))?;
    let phrase = stated.trim_end_matches('.');
    let is_content = |word: &str| {
        word.len() >= 4
            && word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !["ed", "ly", "with", "from", "only", "when", "your"]
                .iter()
                .any(|ending| word.ends_with(ending))
    };
    let start = keyword.span.end + line.len() - stated.len();
    (phrase.split(' ').count() >= 4 && phrase.split(' ').all(is_content))
        .then(|| start..start + phrase.len())
}

/// Google issues these as four groups of four letters.
fn match_app_password(context: &ScanContext, keyword: &KeywordMatch) -> Option<Range<usize>> {
    let lookahead = context.text_after(keyword.span.end, 28);
    let stated = lookahead
        .strip_prefix(" is")
        .unwrap_or(lookahead)
        .trim_start_matches([':', '=', ' ', '"', '`']);
    let groups = stated
        .split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic())
        .take_while(|group| group.len() == 4 && group.is_ascii());
    let start = keyword.span.end + lookahead.len() - stated.len();
    (context
        .text_before(keyword.span.start, 4)
        .starts_with("app")
        && groups.count() >= 4)
        .then_some(start..start + 19)
}

/// Matches a wallet's twelve or more words of 3 to 8 letters; prose would contain a shorter word.
fn match_seed_phrase(context: &ScanContext, keyword: &KeywordMatch) -> Option<Range<usize>> {
    let lookahead = context.text_after(keyword.span.end, 280);
    let (_, stated) = lookahead
        .split_once(':')
        .filter(|(prefix, _)| prefix.len() < 40)
        .or(lookahead.split_once(" is "))?;
    let stated = stated.trim_start_matches([' ', '\n', '"', '`']);
    let phrase = stated[..stated
        .find(|c: char| !c.is_ascii_alphabetic() && c != ' ')
        .unwrap_or(stated.len())]
        .trim_end();
    let is_listed =
        |word: &&str| (3..=8).contains(&word.len()) && !["the", "and", "for"].contains(word);
    let start = keyword.span.end + lookahead.len() - stated.len();
    (phrase.split(' ').take_while(is_listed).count() >= 12).then(|| start..start + phrase.len())
}
