//! Finds terminal colour and cursor codes, raw or spelled out as logs and source code print them.

use std::iter::repeat_n;
use std::ops::Range;

use crate::text::find_escape_sequences;

/// Spellings of the escape character, in lower case.
const ESCAPE_SPELLINGS: [&str; 17] = [
    "\\x1b",
    "\\033",
    "\\33",
    "\\u001b",
    "\\u{1b}",
    "\\u{001b}",
    "\\e",
    "`e",
    "^[",
    "<esc>",
    "<0x1b>",
    "esc",
    "␛",
    "#033",
    "%1b",
    "&#27;",
    "&#x1b;",
];
const MAX_PARAMETER_BYTES: usize = 48;
/// Replaces the bytes of a sequence. Normalisation drops it, like any control character.
pub(crate) const MASK: char = '\u{1}';

/// Copies of a text, with the same offsets, in which its sequences are masked.
pub(crate) struct MaskedText {
    /// Each sequence joins its neighbours, as a colour does on screen.
    pub(crate) joined: String,
    /// Each sequence separates them, as a cursor movement does.
    pub(crate) separated: String,
}

impl MaskedText {
    /// `None` if `text` has no sequence.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let mut spans: Vec<_> = find_escape_sequences(text)
            .chain(find_spelled_sequences(text))
            .collect();
        if spans.is_empty() {
            return None;
        }
        spans.sort_unstable_by_key(|span| span.start);
        spans.dedup_by(|later, earlier| later.start < earlier.end);
        let (mut joined, mut separated) = (String::new(), String::new());
        for span in spans {
            let (plain, sequence) = (&text[joined.len()..span.start], &text[span]);
            joined.push_str(plain);
            joined.extend(repeat_n(MASK, sequence.len()));
            separated.push_str(plain);
            // A hyperlink's target or a window title is invisible, but is stored like any text.
            let payload = find_payload(sequence).unwrap_or_default();
            separated.extend(repeat_n(MASK, payload.start.saturating_sub(1)));
            separated.extend((payload.start > 0).then_some(' '));
            separated.push_str(&sequence[payload.clone()]);
            separated.push(' ');
            separated.extend(repeat_n(MASK, sequence.len() - payload.end - 1));
        }
        let rest = &text[joined.len()..];
        Some(Self {
            joined: joined + rest,
            separated: separated + rest,
        })
    }

    pub(crate) fn has_sequence_in(&self, span: Range<usize>) -> bool {
        self.joined.as_bytes()[span].contains(&(MASK as u8))
    }
}

/// The text of a control string, between its two-byte introducer and its terminator.
fn find_payload(sequence: &str) -> Option<Range<usize>> {
    let body = ["\x1b\\", "\x07", "\u{9c}"]
        .iter()
        .find_map(|terminator| sequence.strip_suffix(terminator))?;
    (body.len() > 2).then_some(2..body.len())
}

/// Sequences whose escape character is spelled out or missing, which no terminal parser reads.
fn find_spelled_sequences(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (offset, opener) in text.match_indices(['[', '(', '%']) {
        let consumed_until = spans.last().map_or(0, |span| span.end);
        if offset >= consumed_until {
            let span = match_sequence(&text[consumed_until..], offset - consumed_until, opener);
            spans.extend(span.map(|span| consumed_until + span.start..consumed_until + span.end));
        }
    }
    spans
}

/// The sequence whose parameters follow the `opener` at `offset`.
fn match_sequence(text: &str, offset: usize, opener: &str) -> Option<Range<usize>> {
    let escape_start = find_escape_start(&text[..offset]);
    let rest = &text[offset + opener.len()..];
    let rest = match opener {
        // `tput sgr0` also selects the ASCII character set.
        "(" => return Some(escape_start.filter(|_| rest.starts_with('B'))?..offset + 2),
        "%" => rest.strip_prefix("5B").or(rest.strip_prefix("5b"))?,
        _ => rest,
    };
    let parameter_length = rest
        .bytes()
        .take(MAX_PARAMETER_BYTES)
        .take_while(|byte| byte.is_ascii_digit() || b";:?".contains(byte))
        .count();
    let command = *rest.as_bytes().get(parameter_length)?;
    let end = text.len() - rest.len() + parameter_length + 1;
    // Copying from a terminal often drops the escape character and keeps `[31m`.
    let is_sequence = if escape_start.is_some() {
        command.is_ascii_alphabetic()
    } else {
        command == b'm' && parameter_length > 0 && !text[end..].starts_with(']')
    };
    is_sequence.then(|| escape_start.unwrap_or(offset)..end)
}

/// The start of the escape character that ends `before`, with any backslashes that quoting added.
fn find_escape_start(before: &str) -> Option<usize> {
    let start = ESCAPE_SPELLINGS.iter().find_map(|spelling| {
        let start = before.len().checked_sub(spelling.len())?;
        let found = before.get(start..)?;
        let is_match = match *spelling {
            "esc" => found == "ESC",
            _ => found.eq_ignore_ascii_case(spelling),
        };
        is_match.then_some(start)
    })?;
    Some(before[..start].trim_end_matches('\\').len())
}
