//! Detects line-wrapped credentials by joining the lines and scanning again.

use std::ops::Range;

use super::value::is_random;
use crate::wall::detectors::Match;
use crate::wall::preprocess::{ScanContext, is_date};

/// The bytes scanned on each side of a line break; enough for a label or a URL.
const CONTEXT_BYTES: usize = 160;

/// The matches of `find` that span a removed line break. `known` is its result on the original
/// text.
pub(super) fn find_wrapped_secrets(
    context: &ScanContext,
    known: &[Match],
    find: fn(&ScanContext) -> Vec<Match>,
) -> Vec<Match> {
    let mut starts: Vec<usize> = known.iter().map(|matched| matched.span.start).collect();
    starts.sort_unstable();
    let breaks: Vec<Range<usize>> = context
        .text
        .match_indices('\n')
        .filter_map(|(offset, _)| match_token_break(context, offset))
        // A credential on each of two lines is two credentials.
        .filter(|gap| starts.binary_search(&gap.end).is_err())
        .collect();
    breaks
        .chunk_by(|a, b| !context.text[a.end..b.start].contains('\n'))
        .flat_map(|breaks| find_across_breaks(context, breaks, find))
        .collect()
}

/// The matches that span any of `breaks`, which end consecutive lines.
fn find_across_breaks(
    context: &ScanContext,
    breaks: &[Range<usize>],
    find: fn(&ScanContext) -> Vec<Match>,
) -> Vec<Match> {
    let head = find_word_start(context, breaks[0].start);
    let start = head - context.text_before(head, CONTEXT_BYTES).len();
    let mut joined = String::new();
    // The start offset of each line, in `joined` and in `context.text`.
    let mut lines = vec![(0, start)];
    let mut offset = start;
    for gap in breaks {
        joined.push_str(&context.text[offset..gap.start]);
        offset = gap.end;
        lines.push((joined.len(), offset));
    }
    let word_end = context.skip_while(offset, |byte| byte.is_ascii_graphic());
    joined.push_str(
        &context.text[offset..word_end + context.text_after(word_end, CONTEXT_BYTES).len()],
    );

    let line_of = |offset: usize| lines[lines.partition_point(|&(begins, _)| begins <= offset) - 1];
    let map_to_context = |offset: usize| {
        let (begins, source) = line_of(offset);
        source + offset - begins
    };
    let mut matches = find(&ScanContext::new(&joined));
    matches.retain(|matched| line_of(matched.span.start) != line_of(matched.span.end - 1));
    for matched in &mut matches {
        matched.span = map_to_context(matched.span.start)..map_to_context(matched.span.end - 1) + 1;
    }
    matches
}

fn find_word_start(context: &ScanContext, end: usize) -> usize {
    let lookbehind = context.text.as_bytes()[..end].iter().rev();
    end - lookbehind
        .take_while(|byte| byte.is_ascii_graphic())
        .count()
}

fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_+/.".contains(&byte)
}

/// The line break at `offset`, with any backslash, indent and quote marks, if it splits a token.
fn match_token_break(context: &ScanContext, offset: usize) -> Option<Range<usize>> {
    let lookbehind = context.text_before(offset, 8);
    let start = offset - (lookbehind.len() - lookbehind.trim_end_matches([' ', '\\']).len());
    let end = context.skip_while(offset + 1, |byte| b" >".contains(&byte));
    let head = &context.text[find_word_start(context, start)..start];
    let is_cut = is_in_token(context.byte_before(start))
        && !is_word(head.trim_end_matches('.'))
        && is_token_continuation(context, end);
    is_cut.then_some(start..end)
}

/// Whether the line starts with the rest of a token, rather than with a word, a setting or a list's mark.
fn is_token_continuation(context: &ScanContext, start: usize) -> bool {
    let run = &context.text[start..context.skip_while(start, is_in_token)];
    let tail = run.trim_end_matches('.');
    let after = context.text_after(start + tail.len(), 2);
    let is_setting = match after.as_bytes() {
        [b'=', next] => !b"= \n\"'`;.".contains(next) || !tail.contains(char::is_lowercase),
        [b':', ..] => !is_random(tail),
        _ => false,
    };
    let is_list_number = tail.parse::<u8>().is_ok() && [". ", ") "].contains(&after);
    if is_setting || is_list_number || is_date(tail) || !tail.contains(char::is_alphanumeric) {
        return false;
    }
    // A short token remainder can resemble a word, but such a word rarely fills a line.
    let is_short_remainder =
        tail.len() <= 3 && tail.starts_with(char::is_lowercase) && !after.starts_with(' ');
    is_short_remainder || !tail.split(['-', '_', '/', '.']).all(is_word)
}

/// Whether `text` is pronounceable, and in one case or capitalised.
fn is_word(text: &str) -> bool {
    const VOWELLESS: [&str; 10] = [
        "ps", "pr", "src", "npm", "ssh", "cd", "ls", "md", "rs", "js",
    ];
    if VOWELLESS.iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return true;
    }
    let is_vowel = |c: char| "aeiouyAEIOUY".contains(c);
    let rest = text.get(1..).unwrap_or_default();
    text.is_empty()
        || text.bytes().all(|byte| byte.is_ascii_alphabetic())
            && (!rest.contains(char::is_uppercase) || !text.contains(char::is_lowercase))
            && text.len() <= 14
            && text.contains(is_vowel)
            && text.split(is_vowel).all(|consonants| consonants.len() <= 3)
}
