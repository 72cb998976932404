//! Extracts a candidate credential from a sentence, a configuration line or a URL.

use std::ops::Range;

use crate::wall::preprocess::ScanContext;

pub(super) const MAX_INSPECTED_BYTES: usize = 96;

pub(super) struct Word {
    pub span: Range<usize>,
    pub is_quoted: bool,
    /// The offset from which to read the next word.
    pub next: usize,
}

/// The next run of printable ASCII, or what is between quotes, without its sentence's punctuation.
pub(super) fn read_word(context: &ScanContext, from: usize, may_wrap: bool) -> Option<Word> {
    let lookahead = context.text_after(from, 32);
    let rest = lookahead.trim_start_matches(|c: char| {
        c == ' ' || c == '\n' && may_wrap || !c.is_ascii() && c != '→'
    });
    let rest = rest
        .strip_prefix("```\n")
        .or(rest.strip_prefix(['(', ',']))
        .unwrap_or(rest)
        .trim_start_matches(' ');
    let start = from + lookahead.len() - rest.len();
    let is_prefixed = context.byte_at(start + 1) == b'\'' && has_string_prefix(context, start + 1);
    let start = start + usize::from(is_prefixed);
    let text = &context.text[start
        ..context
            .text
            .floor_char_boundary(start + MAX_INSPECTED_BYTES)];
    let first = text.chars().next().filter(|&c| c != '\n')?;
    let is_apostrophe = first == '\''
        && context.byte_before(start).is_ascii_alphabetic()
        && !has_string_prefix(context, start);
    let opening = usize::from("\"'`".contains(first));
    if opening == 1
        && !is_apostrophe
        && let Some(length) = text[1..].find([first, '\n'])
        && text[1 + length..].starts_with(first)
    {
        let span = start + 1..start + 1 + length;
        return Some(Word {
            next: span.end + 1,
            span,
            is_quoted: true,
        });
    }
    let text = &text[opening..];
    let length = if first == '→' {
        first.len_utf8()
    } else {
        text.find(|c| !is_in_word(c)).unwrap_or(text.len())
    };
    let mut word = &text[..length];
    // What follows is a closing tag, or the next parameter of a link or a connection string.
    if let Some(end) = word.find("</").or(word
        .find([';', '&'])
        .filter(|&end| word[end..].contains('=')))
    {
        word = &word[..end];
    }
    let trimmed = word.trim_end_matches(['.', ',', ';', ':', ')', ']', '}', '\'', '?']);
    let word = if trimmed.is_empty() || word.ends_with("...") {
        word
    } else {
        trimmed
    };
    let start = start + opening;
    Some(Word {
        span: start..start + word.len(),
        is_quoted: false,
        next: start + length,
    })
}

/// Python's `b'…'` and SQL's `N'…'`.
fn has_string_prefix(context: &ScanContext, quote: usize) -> bool {
    b"bruEN".contains(&context.byte_before(quote))
        && b" =(,".contains(&context.byte_before(quote - 1))
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_graphic() && !"\"`".contains(c)
}

/// Only the prefix of a long value is inspected, but the match must cover all of it.
pub(super) fn extend_to_word_end(context: &ScanContext, span: Range<usize>) -> Range<usize> {
    if span.len() + 4 < MAX_INSPECTED_BYTES {
        return span;
    }
    span.start..context.skip_while(span.end, |byte| is_in_word(byte.into()))
}
