//! Detects armoured private keys, even when truncated at either end. An armour line alone passes.

use std::ops::Range;

use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::preprocess::ScanContext;

const HEADERS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];
/// Shorter runs of base64 are words, unless they end a key.
const MIN_LINE_LENGTH: usize = 16;

pub(super) fn find_private_keys(context: &ScanContext) -> Vec<Match> {
    let mut matches: Vec<Match> = Vec::new();
    for (offset, marker) in context
        .text
        .match_indices("PRIVATE KEY")
        .chain(context.text.match_indices("Private-Lines:"))
    {
        if matches
            .last()
            .is_some_and(|matched| matched.span.contains(&offset))
        {
            continue;
        }
        let span = match find_armour_line(context, offset) {
            _ if marker.ends_with(':') => find_body_end(
                context,
                context.skip_while(offset + marker.len(), |b| b == b' ' || b.is_ascii_digit()),
            )
            .map(|end| offset..end),
            Some((line, true)) => find_body_end(context, line.end).map(|end| line.start..end),
            Some((line, false)) => {
                find_body_start(context, line.start).map(|start| start..line.end)
            }
            None => None,
        };
        matches.extend(span.map(|span| Match::new(Class::Secret, "private-key", span)));
    }
    matches
}

/// The BEGIN or END line around the words at `offset`, and whether it is the BEGIN.
fn find_armour_line(context: &ScanContext, offset: usize) -> Option<(Range<usize>, bool)> {
    let before = context.text_before(offset, 32);
    let (word, begins) = [("begin ", true), ("end ", false)]
        .into_iter()
        .filter_map(|(word, begins)| Some((before.rfind(word)?, begins)))
        .max()?;
    let start = offset - before.len() + before[..word].trim_end_matches('-').len();
    let words = offset + "PRIVATE KEY".len();
    let words = words
        + if context.text[words..].starts_with(" BLOCK") {
            " BLOCK".len()
        } else {
            0
        };
    let dashes = context
        .text_after(words, 5)
        .bytes()
        .take_while(|&byte| byte == b'-')
        .count();
    Some((start..words + dashes, begins))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
}

/// Bytes that separate a key's lines in a quotation, a comment, a diff or a string literal.
fn is_line_separator(byte: u8) -> bool {
    b" \n>\"',\\#+/!*".contains(&byte)
}

fn find_body_end(context: &ScanContext, mut offset: usize) -> Option<usize> {
    let mut end = None;
    let mut headers = 0;
    loop {
        let start = context
            .skip_while(offset, is_line_separator)
            .min(context.text.len());
        let rest = &context.text[start..];
        if end.is_none()
            && headers < HEADERS.len()
            && HEADERS.iter().any(|header| rest.starts_with(header))
        {
            offset = start + context.text_after(start, 120).find('\n')?;
            headers += 1;
            continue;
        }
        if end.is_some()
            && let Some(words) = context.text_after(start, 44).find("private key")
            && rest.starts_with('-')
            && let Some((line, false)) = find_armour_line(context, start + words)
        {
            return Some(line.end);
        }
        offset = context.skip_while(start, is_base64);
        let is_last_line = end.is_some()
            && offset > start
            && !context.text[end.unwrap_or(start)..start].contains("\n\n")
            && (b"\n\"`-".contains(&context.byte_at(offset))
                || context.text[offset..].starts_with("...")
                || context.byte_before(offset) == b'=');
        if offset - start < MIN_LINE_LENGTH && !is_last_line {
            return end;
        }
        end = Some(offset);
    }
}

fn find_body_start(context: &ScanContext, end_line: usize) -> Option<usize> {
    let bytes = context.text.as_bytes();
    let back = |offset: usize, predicate: fn(u8) -> bool| {
        offset
            - bytes[..offset]
                .iter()
                .rev()
                .take_while(|&&byte| predicate(byte))
                .count()
    };
    let (mut start, mut offset) = (None, end_line);
    for line in 0.. {
        let end = back(offset, is_line_separator);
        offset = back(end, is_base64);
        if end - offset >= 2 * MIN_LINE_LENGTH {
            start = Some(offset);
        } else if line > 0 {
            break;
        }
    }
    start
}
