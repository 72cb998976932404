//! Detects credentials by label: `DB_PASSWORD=…`, `"api_key": "…"`, "the password is …".

use std::ops::Range;

use super::assignment::{is_variable_use, match_assignment};
use super::credential::{LabelConfidence, is_credential};
use super::expression::match_expression;
use super::value::{is_key_like, is_strong_password};
use super::word::{MAX_INSPECTED_BYTES, extend_to_word_end, read_word};
use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext};

const LABELS: [KeywordCategory; 5] = [
    KeywordCategory::Password,
    KeywordCategory::Pin,
    KeywordCategory::Token,
    KeywordCategory::Key,
    KeywordCategory::Login,
];
/// Words that link a label to its value.
const LINKING_WORDS: [&str; 31] = [
    "er", "je", "ar", "jest", "adalah", "este", "is", "are", "was", "s", "to", "now", "be", "as",
    "still", "remains", "ist", "lautet", "auf", "est", "c'est", "es", "e", "eh", "hai", "-", "--",
    "->", "→", "=", ":",
];
/// Words that start a qualifier between a label and its value: "the password for the staging site
/// is".
const QUALIFIERS: [&str; 22] = [
    "for", "of", "on", "to", "has", "will", "changed", "set", "fur", "vom", "von", "zum", "de",
    "du", "des", "pour", "del", "para", "do", "da", "di", "voor",
];

pub(super) fn find_labelled_secrets(context: &ScanContext) -> Vec<Match> {
    let mut matches: Vec<Match> = Vec::new();
    for (index, keyword) in context.keywords().iter().enumerate() {
        if !keyword.has_any_category(&LABELS)
            || matches
                .last()
                .is_some_and(|matched| keyword.span.start < matched.span.end)
        {
            continue;
        }
        // Each search stops at the next label, which keeps the scan linear.
        let next = context.keywords()[index + 1..]
            .iter()
            .take(8)
            .find(|later| later.has_common_category(keyword));
        let limit = next.map_or(usize::MAX, |next| next.span.start);
        let stated = || {
            match_in_prose(context, keyword, limit).or_else(|| match_before_label(context, keyword))
        };
        let bound = match_expression(context, keyword);
        // `N'…'` and `PASSWORD('…')` are one word, of which only the string is the value.
        let assigned = match_assignment(context, keyword).filter(|word| {
            bound
                .as_ref()
                .is_none_or(|string| !(string.end..=string.end + 2).contains(&word.end))
        });
        let spans = [assigned, bound].into_iter().flatten();
        let mut found: Vec<_> = spans.map(|span| ("secret-assigned", span)).collect();
        if found.is_empty() {
            found.extend(stated().map(|span| ("secret-in-prose", span)));
        }
        matches.extend(
            found
                .into_iter()
                .map(|(rule, span)| Match::new(Class::Secret, rule, span)),
        );
    }
    matches
}

fn match_in_prose(
    context: &ScanContext,
    keyword: &KeywordMatch,
    limit: usize,
) -> Option<Range<usize>> {
    let mut offset = keyword.span.end;
    let is_in_name = context.byte_at(offset).is_ascii_graphic()
        && !b",)'\"`".contains(&context.byte_at(offset))
        && !keyword.span.is_empty();
    let is_in_url = context.text_after(offset, 2) == "\"@";
    if is_in_name || is_in_url || is_variable_use(context, keyword) || is_verb(context, keyword) {
        return None;
    }
    let (mut confidence, mut is_same_subject) = (LabelConfidence::Adjacent, true);
    for position in 0..10 {
        let word = read_word(context, offset, true)
            .filter(|word| word.span.start < limit && word.span.start < keyword.span.end + 80)?;
        let gap = &context.text[offset..word.span.start];
        let effective_confidence = match confidence {
            _ if !is_same_subject => LabelConfidence::SameSentence,
            _ if gap.contains(['は', 'が', ':']) => LabelConfidence::Stated,
            LabelConfidence::Stated
                if word.is_quoted
                    && position > 0
                    && !context.text[word.span.clone()].contains('_') =>
            {
                LabelConfidence::Literal
            }
            confidence => confidence,
        };
        if is_credential(context, keyword, &word, effective_confidence)
            && context.is_one_sentence(keyword.span.end..word.span.start)
        {
            let has_other_label = context
                .find_label_before(word.span.start, 12, &[KeywordCategory::Reference])
                .is_some_and(|other| other.span.start > keyword.span.start);
            return (!has_other_label).then(|| extend_to_word_end(context, word.span));
        }
        let text = &context.lower[word.span.clone()];
        let is_link = LINKING_WORDS.contains(&text);
        let is_adjective =
            context.byte_before(word.next) == b':' || context.text_after(word.next, 2) == " :";
        is_same_subject &= position > 0
            || is_adjective
            || is_link
            || QUALIFIERS.contains(&text)
            || gap.contains(['(', 'は']);
        confidence = if is_link
            || context.byte_before(word.next) == b':'
            || text == "/" && keyword.has_category(KeywordCategory::Login)
        {
            LabelConfidence::Stated
        } else {
            LabelConfidence::SameSentence
        };
        is_same_subject |= text == "/" && keyword.has_category(KeywordCategory::Login);
        offset = word.next;
    }
    None
}

/// "Pass -O2 to the compiler", unlike "the pass is" or a header's `Basic`.
fn is_verb(context: &ScanContext, keyword: &KeywordMatch) -> bool {
    let is_stated = [" is ", " ist ", " es ", " est ", " e ", " del ", " de "]
        .iter()
        .any(|link| context.text_after(keyword.span.end, 5).starts_with(link));
    let name = &context.text[keyword.span.clone()];
    keyword.has_category(KeywordCategory::AlsoVerb)
        && !is_stated
        && !["PIN", "Basic", ""].contains(&name)
}

/// "Use … as the password", "… is the API key".
fn match_before_label(context: &ScanContext, keyword: &KeywordMatch) -> Option<Range<usize>> {
    let before = context.text_before(keyword.span.start, 48);
    let link = [" as ", " is ", " als ", " ist ", " comme ", " como "]
        .iter()
        .filter_map(|link| before.rfind(link))
        .max()?;
    let end = keyword.span.start - before.len() + link;
    let start = end
        - context
            .text_before(end, MAX_INSPECTED_BYTES)
            .rsplit(|c: char| !c.is_ascii_graphic())
            .next()?
            .len();
    let word = read_word(context, start, false).filter(|word| word.next <= end)?;
    let ends_phrase = !context.byte_at(keyword.span.end + 1).is_ascii_alphabetic()
        || context.byte_at(keyword.span.end) != b' '
        || context.text_after(keyword.span.end, 5) == " for ";
    let value = &context.text[word.span.clone()];
    let lead_in = &context.lower[end..keyword.span.start];
    // "X as the token" names X, whereas in "X is the commit of the token" it may be anything.
    let is_role = lead_in.starts_with(" as ");
    let is_lead_in = lead_in.split_whitespace().count() <= if is_role { 5 } else { 3 };
    let is_distinctive = value.len() > 8
        && (is_strong_password(value)
            || value.contains(char::is_uppercase)
            || is_role && is_key_like(value));
    (ends_phrase
        && is_lead_in
        && is_distinctive
        && is_credential(context, keyword, &word, LabelConfidence::Adjacent))
    .then_some(word.span)
}
