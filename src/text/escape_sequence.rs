//! Locates terminal escape sequences, with the state machine of `anstyle-parse`.

use std::borrow::Cow;
use std::ops::Range;

use anstyle_parse::state::{State, state_change};

const ESC: char = '\x1b';
const BEL: char = '\x07';
/// The final bytes of the two-byte sequences that programs emit. After a stray ESC, any other
/// character is more likely the start of a word.
const TWO_BYTE_FINALS: &str = "78=>DEHMc\\";

/// Returns the byte range of each complete escape sequence in `text`, in order.
///
/// A malformed or unterminated sequence has no range, so the text after it is never included. No
/// range spans a line break.
pub(crate) fn find_escape_sequences(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut previous_end = 0;
    text.match_indices(|c| c == ESC || get_c1_final_byte(c).is_some())
        .filter_map(move |(start, _)| {
            if start < previous_end {
                return None;
            }
            previous_end = start + measure_sequence(&text[start..])?;
            Some(start..previous_end)
        })
}

/// Returns `text` without the ranges of [`find_escape_sequences`].
pub(super) fn strip_escape_sequences(text: &str) -> Cow<'_, str> {
    let (mut stripped, mut offset) = (String::new(), 0);
    for range in find_escape_sequences(text) {
        stripped.push_str(&text[offset..range.start]);
        offset = range.end;
    }
    match offset {
        0 => text.into(),
        _ => (stripped + &text[offset..]).into(),
    }
}

/// If `c` is a C1 introducer, returns the byte that follows ESC in its 7-bit form.
fn get_c1_final_byte(c: char) -> Option<u8> {
    matches!(c, '\u{90}' | '\u{98}' | '\u{9b}' | '\u{9d}'..='\u{9f}').then(|| c as u8 - 0x40)
}

/// Returns the length in bytes of the sequence that starts `text`, if it is complete.
fn measure_sequence(text: &str) -> Option<usize> {
    let mut chars = text.char_indices();
    let mut state = match get_c1_final_byte(chars.next()?.1) {
        Some(byte) => state_change(State::Escape, byte).0,
        None => State::Escape,
    };
    for (index, c) in chars {
        let rest = &text[index..];
        if is_control_string(state) {
            match c {
                BEL | '\u{9c}' => return Some(index + c.len_utf8()),
                ESC => return rest.starts_with("\x1b\\").then_some(index + 2),
                '\u{2028}' | '\u{2029}' => return None,
                c if c.is_control() => return None,
                _ => continue,
            }
        }
        // ECMA-48 allows a space in any sequence, but in practice only the cursor style has one.
        if !c.is_ascii_graphic() && !rest.starts_with(" q") {
            return None;
        }
        state = match (state, state_change(state, c as u8).0) {
            (State::Escape, State::Ground) => {
                return TWO_BYTE_FINALS.contains(c).then_some(index + 1);
            }
            (State::Escape, State::EscapeIntermediate) if !"()#%".contains(c) => return None,
            (_, State::CsiIgnore) => return None,
            (_, State::Ground) => return Some(index + 1),
            // `Anywhere` means that the state does not change.
            (current, State::Anywhere) => current,
            (_, next) => next,
        };
    }
    None
}

fn is_control_string(state: State) -> bool {
    matches!(
        state,
        State::OscString | State::DcsEntry | State::SosPmApcString
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn complete_sequences_are_removed_whole() {
        for input in [
            "a\x1b[1;31mb\x1b[0m",
            "a\x1b[38:2::255:0:0mb\x1b(B\x1b[m",
            "\x1b[?25l\x1b[2K\x1b[2 qa\x1b7b\x1b8",
            "a\x1b]8;;https://example.com/ü\x1b\\b\x1b]8;;\x1b\\",
            "a\x1b]0;a title\x07b",
            "a\x1bP1$r0m\x1b\\b\x1b_Gi=1;AAAA\x1b\\",
            "a\u{9b}31mb\u{9d}0;title\u{9c}",
        ] {
            assert_eq!(strip_escape_sequences(input), "ab", "{input:?}");
        }
    }

    #[test]
    fn ranges_are_byte_offsets() {
        let ranges: Vec<_> = find_escape_sequences("é\x1b[1mx\u{9b}0m").collect();
        assert_eq!(ranges, [2..6, 7..11]);
    }

    #[test]
    fn a_malformed_sequence_never_includes_the_following_text() {
        for input in [
            "\x1b]0;no terminator, do not deploy",
            "\x1b]0;title\ndo not deploy\x07",
            "\x1bPdo not deploy",
            "\x1b[31 failed",
            "\x1b[31\nfailed",
            "\x1b[1;é",
            "\x1b[1?5 failed",
            "\x1b then",
            "\x1bword",
            "\x1b-word",
            "â\u{80}\u{9d} he said",
            "\x1b",
        ] {
            assert_eq!(strip_escape_sequences(input), input);
        }
        assert_eq!(
            strip_escape_sequences("\x1b]0;keep \x1b[1mthis\x07"),
            "\x1b]0;keep this\x07"
        );
    }
}
