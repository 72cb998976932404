use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::diff::{QUOTE_PREFIX, classify_hunk_lines};
use super::escape_sequence::strip_escape_sequences;

/// Control codes, direction overrides, and the tag characters that hide text from
/// people but not from models.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

fn is_line_break(c: char) -> bool {
    matches!(
        c,
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}'
    )
}

/// Returns text that is safe for a terminal or a model: escape sequences and control characters
/// other than tabs are removed, and every line break is `\n`.
///
/// A line of a diff also keeps a leading BOM and trailing carriage returns and form feeds, without
/// which the diff would not apply. In those positions they cannot hide text or start a line.
pub(crate) fn to_printable(text: &str) -> String {
    let text = strip_escape_sequences(text);
    let mut printable = String::with_capacity(text.len());
    for (line, is_in_hunk) in classify_hunk_lines(&text) {
        let content = match is_in_hunk {
            true => line.trim_end_matches(['\n', '\r', '\u{c}']),
            false => line,
        };
        let mut chars = content.char_indices().peekable();
        while let Some((index, c)) = chars.next() {
            match c {
                '\r' if matches!(chars.peek(), Some((_, '\n'))) => {}
                '\t' => printable.push(c),
                '\u{feff}'
                    if is_in_hunk && line[..index].trim_start_matches(QUOTE_PREFIX).len() == 1 =>
                {
                    printable.push(c)
                }
                c if is_line_break(c) => printable.push('\n'),
                c if is_unprintable(c) => {}
                c => printable.push(c),
            }
        }
        printable.push_str(&line[content.len()..]);
    }
    printable
}

/// Replaces each character that [`to_printable`] would remove with a visible escape such as
/// `\u{202e}`, for messages that quote invalid input.
pub(crate) fn escape_unprintable(text: &str) -> String {
    replace_unprintable(text, |c| c.escape_default().to_string())
}

/// Escapes the unprintable characters that JSON allows in a string. The parsed value is unchanged.
pub(crate) fn escape_json_controls(json: &str) -> String {
    replace_unprintable(json, |c| {
        let mut buffer = [0; 2];
        let units = c.encode_utf16(&mut buffer).iter();
        units.map(|unit| format!("\\u{unit:04x}")).collect()
    })
}

fn replace_unprintable(text: &str, escape: impl Fn(char) -> String) -> String {
    let needs_escape = |c| !matches!(c, '\n' | '\t') && (is_unprintable(c) || is_line_break(c));
    let (mut escaped, mut offset) = (String::with_capacity(text.len()), 0);
    for (index, c) in text.char_indices().filter(|&(_, c)| needs_escape(c)) {
        escaped.push_str(&text[offset..index]);
        escaped.push_str(&escape(c));
        offset = index + c.len_utf8();
    }
    escaped + &text[offset..]
}

/// Returns `text` with LF for each CRLF or bare CR, except in a diff of a file with CRLF endings.
pub(crate) fn normalise_newlines(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    let mut normalised = String::with_capacity(text.len());
    for (line, is_in_hunk) in classify_hunk_lines(text) {
        if is_in_hunk {
            normalised.push_str(line);
        } else {
            normalised.push_str(&line.trim_end_matches(['\r', '\n']).replace('\r', "\n"));
            normalised.extend(line.ends_with('\n').then_some('\n'));
        }
    }
    normalised.into()
}

/// [`to_printable`] text on one trimmed line, with spaces for tabs.
pub fn to_single_line(text: &str) -> String {
    let text = strip_escape_sequences(text);
    let spaced = text.chars().map(|c| {
        if c == '\t' || is_line_break(c) {
            ' '
        } else {
            c
        }
    });
    let clean: String = spaced.filter(|&c| !is_unprintable(c)).collect();
    clean.trim().to_owned()
}

/// Whether `text` has no visible characters.
pub(crate) fn is_blank(text: &str) -> bool {
    text.split_whitespace().all(|word| word.width() == 0)
}

/// The longest prefix of `text` that fits in `limit` bytes.
pub(crate) fn truncate_bytes(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// The first `limit` characters of `text`.
pub(crate) fn truncate_chars(text: &str, limit: usize) -> String {
    text.chars().take(limit).collect()
}

/// Truncates one line to `columns` at a grapheme boundary, appending `…` if it was shortened.
pub(crate) fn truncate_width(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    if columns == 0 {
        return String::new();
    }
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used < columns
    };
    text.graphemes(true).take_while(fits).chain(["…"]).collect()
}

/// Lower-case ASCII words joined by dashes, at most `limit` bytes. Accents are stripped, and other
/// scripts are dropped.
pub(crate) fn slugify(text: &str, limit: usize) -> String {
    let folded: String = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let words: Vec<&str> = folded
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    truncate_bytes(&words.join("-"), limit)
        .trim_end_matches('-')
        .to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_control_codes_and_normalises_line_breaks() {
        assert_eq!(
            to_printable("a\x1b[2J\r\nb\rc\u{2028}d\te\u{202e}"),
            "a\nb\nc\nd\te"
        );
        assert_eq!(to_single_line(" a\n\x1b[1mb\x07 "), "a b");
    }

    #[test]
    fn a_hunk_keeps_the_control_characters_of_its_file() {
        let diff = "@@ -1,2 +1,2 @@\n-\u{feff}a\r\n+b\r\n \u{c}\n";
        assert_eq!(to_printable(diff), diff);
        assert_eq!(normalise_newlines(diff), diff);
        let quoted: String = diff
            .split_inclusive('\n')
            .flat_map(|line| ["> ", line])
            .collect();
        assert_eq!(to_printable(&quoted), quoted);
        assert_eq!(
            to_printable("@@ -1 +1 @@\n+a\u{c}b\u{feff}\n+c\rd\r\n"),
            "@@ -1 +1 @@\n+a\nb\n+c\nd\n"
        );
        assert_eq!(
            normalise_newlines("@@ -1 +1 @@\r\n-a\r\n+b\r\n"),
            "@@ -1 +1 @@\n-a\n+b\n"
        );
    }

    #[test]
    fn escaping_makes_unprintable_characters_visible() {
        let input = "é\u{9b}\u{202e}\u{e0041}\r";
        assert_eq!(escape_unprintable(input), r"é\u{9b}\u{202e}\u{e0041}\r");
        let json = escape_json_controls(&serde_json::to_string(input).unwrap());
        assert_eq!(json, r#""é\u009b\u202e\udb40\udc41\r""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), input);
    }

    #[test]
    fn truncates_wide_text_by_columns() {
        assert_eq!(truncate_width("日本語です", 6), "日本…");
        assert_eq!(truncate_width("short", 5), "short");
    }

    #[test]
    fn slugs_fold_accents() {
        assert_eq!(slugify("Re: Café déjà vu!", 12), "re-cafe-deja");
        assert_eq!(slugify("日本語", 12), "");
    }
}
