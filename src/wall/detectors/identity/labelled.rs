//! Detects ID numbers of any country by an adjacent label.

use std::ops::Range;

use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::detectors::heuristics::{
    is_amount, is_in_link, is_letter_id, is_nationality, is_near_label,
};
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext, is_date};

const MAX_DISTANCE_AFTER: usize = 72;
/// Beyond this distance, the value must follow "is" or a colon.
const MAX_UNLINKED_DISTANCE: usize = 24;
const MAX_DISTANCE_BEFORE: usize = 48;

pub(super) fn find_labelled_ids(context: &ScanContext) -> Vec<Match> {
    let mut matches = Vec::new();
    let mut consumed_until = 0;
    for keyword in context
        .keywords()
        .iter()
        .filter(|keyword| is_id_label(context, keyword))
    {
        let after = consumed_until.max(keyword.span.end)..keyword.span.end + MAX_DISTANCE_AFTER;
        let before = consumed_until.max(keyword.span.start.saturating_sub(MAX_DISTANCE_BEFORE))
            ..keyword.span.start;

        let found = find_candidates(context, after.clone())
            .next()
            .filter(|id| is_labelled_before(context, keyword, id))
            .or_else(|| {
                find_candidates(context, before.clone())
                    .last()
                    .filter(|id| is_labelled_after(context, id, keyword))
            })
            .or_else(|| {
                let mut candidates = find_candidates(context, before.start..after.end);
                candidates.find(|id| {
                    is_subject_or_stated(context, id)
                        && is_near_label(context, id, |label| label.span == keyword.span)
                })
            });
        if let Some(id) = found {
            consumed_until = id.end;
            matches.push(Match::new(Class::NationalId, "id-labelled", id));
        }
    }
    matches
}

/// "SIN" and "PAN" name an ID only in capitals.
fn is_id_label(context: &ScanContext, keyword: &KeywordMatch) -> bool {
    keyword.has_category(KeywordCategory::Identity)
        || keyword.has_category(KeywordCategory::IdentityInitials)
            && context.byte_before(keyword.span.start) != b'_'
            && !context.text[keyword.span.clone()].contains(char::is_lowercase)
        || context.lower[keyword.span.clone()] == *"id" && is_personal_id(context, keyword)
}

/// "South African ID" and "her ID number", unlike "her Slack ID" and "customer ID number".
fn is_personal_id(context: &ScanContext, keyword: &KeywordMatch) -> bool {
    let before = context.text_before(keyword.span.start, 20);
    let Some(before) = before
        .strip_suffix([' ', '\n'])
        .or(before.is_empty().then_some(""))
    else {
        return false;
    };
    let qualifier = before
        .rsplit(|c: char| !c.is_ascii_alphanumeric())
        .next()
        .unwrap_or_default();
    let after = context.text_after(keyword.span.end, 7);
    let is_unqualified = ["", "s", "my", "your", "their"].contains(&qualifier);
    is_unqualified && (after == " number" || after.starts_with(" no.")) || is_nationality(qualifier)
}

fn is_labelled_before(context: &ScanContext, keyword: &KeywordMatch, id: &Range<usize>) -> bool {
    let follows = |words: &[&str]| {
        words
            .iter()
            .any(|word| context.text_before(id.start, 8).ends_with(word))
    };
    let is_stated = follows(&[": ", " is ", " was ", " reads ", " says ", " shows "]);
    // In "the ID on her contract is …", the second label only says where the first is found.
    let qualifier = context
        .text_after(keyword.span.end, 13)
        .trim_start_matches(" number");
    let is_qualified = is_stated
        && [" on ", " in ", " from ", " for the "]
            .iter()
            .any(|word| qualifier.starts_with(word));
    // In "Landed in 4821773", the number is a location, not the label's value.
    !follows(&[
        " in ",
        " at ",
        " by ",
        " from ",
        " of ",
        " reached ",
        " see ",
    ]) && (id.start - keyword.span.end <= MAX_UNLINKED_DISTANCE
        || is_stated
        || follows(&[
            " as ", " ist ", " lautet ", " est ", " le ", " es ", " el ", " e ", "は", ", ", "(",
        ]))
        && (context.is_directly_before(keyword, id.start) || !is_quantity(context, id))
        && context.is_one_sentence(keyword.span.end..id.start)
        && (is_qualified || !has_other_label(context, id, keyword.span.end))
}

/// "… is the number on his licence", "it ought to be …": the sentence is about the value.
fn is_subject_or_stated(context: &ScanContext, id: &Range<usize>) -> bool {
    const LEAD_INS: [&str; 15] = [
        " is ",
        "'s ",
        " be ",
        ": ",
        " down ",
        " written ",
        " wrote ",
        "use ",
        "type in ",
        "enter ",
        "does ",
        " to ",
        " number ",
        " numbered ",
        "redact ",
    ];
    let (before, after) = (
        context.text_before(id.start, 12),
        context.text_after(id.end, 10),
    );
    let is_stated = LEAD_INS.iter().any(|words| before.ends_with(words));
    (is_stated
        || after.starts_with(" is ")
        || after.starts_with(" as ")
        || after.starts_with(", which is"))
        && !is_quantity(context, id)
}

/// "3618204 flyers".
fn is_quantity(context: &ScanContext, id: &Range<usize>) -> bool {
    let next = context
        .text_after(id.end, 20)
        .strip_prefix(' ')
        .and_then(|rest| rest.split(|c: char| !c.is_alphabetic()).next());
    context.text[id.clone()]
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        && next.is_some_and(|word| word.len() > 4 && word.ends_with('s') && word != "expires")
}

fn has_other_label(context: &ScanContext, id: &Range<usize>, since: usize) -> bool {
    context
        .find_label_before(
            id.start,
            20,
            &[
                KeywordCategory::Reference,
                KeywordCategory::Quantity,
                KeywordCategory::Phone,
            ],
        )
        .is_some_and(|other| {
            other.span.start > since + 1 || other.span.start >= since && other.span.len() > 2
        })
}

/// "078-05-1120 as her social", "C03005988 (passport)".
fn is_labelled_after(context: &ScanContext, id: &Range<usize>, keyword: &KeywordMatch) -> bool {
    let Some(gap) = context.lower.get(id.end..keyword.span.start) else {
        return false;
    };
    let is_possessive = |word| {
        [
            "her", "his", "my", "their", "ihre", "seine", "son", "su", "seu",
        ]
        .contains(&word)
    };
    gap.len() <= 16
        && (gap.trim() == "("
            || context.lower[id.end..keyword.span.end]
                .split(' ')
                .any(is_possessive))
        && !gap
            .trim_start_matches(", that")
            .trim_start_matches(", which")
            .contains(['.', ',', '\n'])
        && !has_other_label(context, id, 0)
}

fn find_candidates<'a>(
    context: &'a ScanContext,
    range: Range<usize>,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let mut offset = range.start;
    std::iter::from_fn(move || {
        while offset < range.end.min(context.text.len()) {
            let start = offset;
            offset += 1;
            let before = context.byte_before(start);
            let is_inside = before.is_ascii_alphanumeric()
                || b"-./_".contains(&before) && context.byte_before(start - 1).is_ascii_digit();
            if !is_inside && let Some(id) = match_candidate(context, start) {
                offset = id.end;
                return Some(id);
            }
        }
        None
    })
}

/// Matches groups of digits and capitals with too many digits to be a word, a date or a price.
fn match_candidate(context: &ScanContext, start: usize) -> Option<Range<usize>> {
    let (mut offset, mut end, mut digits, mut letters) = (start, start, 0, 0);
    while digits + letters <= 20 {
        let length = context.text.as_bytes()[offset.min(context.text.len())..]
            .iter()
            .take(24)
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count();
        let group = context
            .text
            .get(offset..offset + length)
            .filter(|group| !group.is_empty());
        let Some(group) = group else { break };
        let group_digits = group.bytes().filter(u8::is_ascii_digit).count();
        let is_prefix = length <= 2 || length == 3 && context.byte_at(offset + length) == b'-';
        if group_digits == 0 && (!is_prefix || group.contains(char::is_lowercase)) {
            break;
        }
        (digits, letters, end) = (
            digits + group_digits,
            letters + length - group_digits,
            offset + length,
        );
        let wraps = context.byte_at(end) == b'\n' && digits < 9;
        if !wraps && !b" -./".contains(&context.byte_at(end)) {
            break;
        }
        offset = end + 1;
    }
    let text = context.text.get(start..end)?;
    let is_nino = letters == 3 && digits == 6 && !context.byte_at(start).is_ascii_digit();
    let has_letter_prefix =
        letters == 2 && text.bytes().take(2).all(|byte| byte.is_ascii_alphabetic());
    let is_hash = letters > 1
        && !is_nino
        && !has_letter_prefix
        && !text.contains(char::is_uppercase)
        && text.contains(char::is_lowercase)
        && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_long_enough = if letters == 0 {
        digits >= 7
    } else {
        // German and Belgian passport numbers mix capitals and digits freely.
        digits >= 6
            || digits >= 2
                && (8..=9).contains(&text.len())
                && text
                    .bytes()
                    .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            || digits >= 4
                && digits + letters >= 9
                && (digits + letters == 10 || !text.contains(char::is_lowercase))
    };
    let is_decimal = letters == 0 && text.matches('.').count() == 1 && !text.contains(['-', ' ']);
    let is_blank = text
        .bytes()
        .filter(u8::is_ascii_digit)
        .all(|digit| digit == b'0');
    let is_ticket = text.split_once('-').is_some_and(|(project, _)| {
        project.len() > 1 && project.bytes().all(|byte| byte.is_ascii_uppercase())
    }) && digits < 7;
    let span = start..end;
    let is_id = is_long_enough
        && digits + letters <= 20
        && !is_decimal
        && !is_hash
        && !is_letter_id(text)
        && !text.starts_with("0x")
        && !is_blank
        && !is_ticket
        && context.byte_before(start) != b'+';
    (is_id && !is_date(text) && !is_amount(context, &span) && !is_in_link(context, &span))
        .then_some(span)
}
