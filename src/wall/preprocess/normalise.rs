//! Normalises equivalent encodings of text, and maps offsets back to the source bytes.

use std::ops::Range;

use unicode_normalization::char::{compose, decompose_compatible};

use super::escapes;
use super::terminal::MASK;

/// Text in NFKC without accents, invisible characters, emphasis or escapes. Digits, dashes, quotes
/// and spaces are ASCII. Only ASCII letters keep their case.
pub(crate) struct NormalisedText {
    pub text: String,
    /// Sorted by offset. Plain text is a single segment, so mapping its offsets is cheap.
    segments: Vec<Segment>,
}

/// Maps the text from `offset` to the next segment onto its `source` range.
struct Segment {
    offset: usize,
    source: Range<usize>,
    /// Whether it maps byte for byte, rather than as a whole.
    is_copy: bool,
}

impl NormalisedText {
    pub(crate) fn new(source: &str) -> Self {
        let mut normalised = Self::with_capacity(source.len());
        // In `C:\Users\nina`, `\n` is not a line break.
        let mut in_windows_path = false;
        let mut offset = 0;
        while let Some(c) = source[offset..].chars().next() {
            let (before, rest) = source.split_at(offset);
            let plain = rest.bytes().take_while(|&byte| is_plain(byte)).count();
            if plain > 0 {
                normalised.push_verbatim(&rest[..plain], offset);
                offset += plain;
                continue;
            }
            let mut decoded = None;
            match c {
                '\n' | '"' | '`' => in_windows_path = false,
                '\\' => {
                    in_windows_path |= is_windows_path_start(before, rest);
                    decoded = escapes::decode_backslash(rest, in_windows_path);
                }
                // Japanese Windows shows its backslash as a yen sign.
                '¥' | '￥' if in_windows_path || is_windows_path_start(before, rest) => {
                    in_windows_path = true;
                    decoded = Some(('\\', c.len_utf8()));
                }
                '%' => decoded = escapes::decode_percent(rest),
                '&' => decoded = escapes::decode_entity(rest),
                '\r' if rest.starts_with("\r\n") => decoded = Some(('\n', 2)),
                '<' => {
                    if let Some(length) = escapes::match_styling_tag(rest) {
                        offset += length;
                        continue;
                    }
                }
                '*' | '_' | '~' => {
                    let after = rest.trim_start_matches(c);
                    let run = &rest[..rest.len() - after.len()];
                    if !is_emphasis(before, run, after) {
                        normalised.push_verbatim(run, offset);
                    }
                    offset += run.len();
                    continue;
                }
                _ => {}
            }
            let (c, length) = decoded.unwrap_or((c, c.len_utf8()));
            normalised.push_folded(c, offset..offset + length);
            offset += length;
        }
        normalised
    }

    /// Normalises characters, but leaves markup and escapes undecoded.
    pub(crate) fn from_literal(source: &str) -> Self {
        let mut normalised = Self::with_capacity(source.len());
        for (offset, c) in source.char_indices() {
            normalised.push_folded(c, offset..offset + c.len_utf8());
        }
        normalised
    }

    /// The source range of a non-empty `span` of the normalised text.
    pub(crate) fn map_to_source(&self, span: &Range<usize>) -> Range<usize> {
        self.map_byte_to_source(span.start).start..self.map_byte_to_source(span.end - 1).end
    }

    fn map_byte_to_source(&self, offset: usize) -> Range<usize> {
        let segment = &self.segments[self
            .segments
            .partition_point(|segment| segment.offset <= offset)
            - 1];
        if segment.is_copy {
            let start = segment.source.start + offset - segment.offset;
            start..start + 1
        } else {
            segment.source.clone()
        }
    }

    fn with_capacity(bytes: usize) -> Self {
        Self {
            text: String::with_capacity(bytes),
            segments: Vec::new(),
        }
    }

    fn push_verbatim(&mut self, text: &str, from: usize) {
        match self.segments.last_mut() {
            Some(last) if last.is_copy && last.source.end == from => last.source.end += text.len(),
            _ => self.segments.push(Segment {
                offset: self.text.len(),
                source: from..from + text.len(),
                is_copy: true,
            }),
        }
        self.text.push_str(text);
    }

    fn push_folded(&mut self, c: char, source: Range<usize>) {
        match c {
            // NFKC would join these to the preceding word.
            '™' | '℠' | '´' => self.push_char(' ', source),
            'º' | 'ª' => self.push_char('°', source),
            c if c.is_ascii() || is_ideograph(c) => self.push_char(c, source),
            c => decompose_compatible(c, |part| self.push_decomposed(part, source.clone())),
        }
    }

    fn push_decomposed(&mut self, c: char, source: Range<usize>) {
        let last = self.text.chars().next_back();
        let is_accent = matches!(c, '\u{300}'..='\u{36f}');
        if let Some(last) = last
            && let Some(joined) = if is_accent {
                Some(last)
            } else {
                compose(last, c)
            }
        {
            let start = self.pop_char(last);
            return self.push_char(joined, start..source.end);
        }
        match c {
            c if c.is_ascii() => self.push_char(c, source),
            c if is_accent || is_invisible(c) => {}
            'ß' | 'ẞ' => "ss".chars().for_each(|s| self.push_char(s, source.clone())),
            // Japanese keyboards give the long-vowel mark for a dash.
            'ー' if last.is_some_and(|last| last.is_ascii_digit()) => self.push_char('-', source),
            c => self.push_char(to_canonical_char(c), source),
        }
    }

    /// Removes the `last` character, and returns the start offset of its source.
    fn pop_char(&mut self, last: char) -> usize {
        let offset = self.text.len() - last.len_utf8();
        let start = self.map_byte_to_source(offset).start;
        self.text.truncate(offset);
        match self.segments.last_mut() {
            Some(segment) if segment.offset < offset => segment.source.end = start,
            _ => drop(self.segments.pop()),
        }
        start
    }

    fn push_char(&mut self, c: char, source: Range<usize>) {
        let c = match c {
            '\r' | '\u{b}' | '\u{c}' => '\n',
            '\t' => ' ',
            c if c.is_ascii_control() && c != '\n' => return,
            c => c,
        };
        if c.len_utf8() == source.len() {
            return self.push_verbatim(c.encode_utf8(&mut [0; 4]), source.start);
        }
        self.segments.push(Segment {
            offset: self.text.len(),
            source,
            is_copy: false,
        });
        self.text.push(c);
    }
}

fn is_plain(byte: u8) -> bool {
    matches!(byte, b' '..=b'}')
        && !matches!(byte, b'\\' | b'%' | b'&' | b'<' | b'*' | b'_' | b'"' | b'`')
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}')
}

fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{80}'..='\u{84}' | '\u{86}'..='\u{9f}' | '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}'
        | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{20e3}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}

fn to_canonical_char(c: char) -> char {
    /// The zeros of the Arabic, Persian, Indian and Thai digits.
    const ZEROS: [u32; 12] = [
        0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50,
    ];
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2043}' | '\u{2212}' => '-',
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => '"',
        '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        'ı' => 'i',
        'ς' => 'σ',
        c => ZEROS
            .iter()
            .find_map(|&zero| char::from_digit(u32::from(c).checked_sub(zero)?, 10))
            .or_else(|| c.to_lowercase().next())
            .unwrap_or(c),
    }
}

/// Whether a run of `*`, `_` or `~` is styling, rather than a mask, a product or part of a name.
fn is_emphasis(before: &str, run: &str, after: &str) -> bool {
    let (before, after) = (
        before.trim_end_matches(MASK),
        after.trim_start_matches(MASK),
    );
    let sides = [before.chars().next_back(), after.chars().next()];
    let is_inside_word = sides
        .iter()
        .all(|side| side.is_some_and(|c| c.is_ascii_alphanumeric()));
    let is_isolated = sides
        .iter()
        .all(|side| side.is_none_or(char::is_whitespace));
    match run {
        _ if is_isolated => false,
        "_" if is_wrapped_identifier(before, after) => false,
        "**" | "***" | "~~" => true,
        "*" | "_" | "__" | "___" => !is_inside_word,
        _ => false,
    }
}

/// An underscore that ends a line and closes nothing, as where `ghp_…` is wrapped after its prefix.
fn is_wrapped_identifier(before: &str, after: &str) -> bool {
    let lookbehind = &before.as_bytes()[before.len().saturating_sub(200)..];
    let opens = |pair: &[u8]| !pair[0].is_ascii_alphanumeric() && pair[1] == b'_';
    before.ends_with(|c: char| c.is_ascii_alphabetic())
        && after
            .trim_start_matches([' ', '\\'])
            .starts_with(['\n', '\r'])
        && !lookbehind.starts_with(b"_")
        && !lookbehind.windows(2).any(opens)
}

fn is_windows_path_start(before: &str, rest: &str) -> bool {
    let is_drive = match before.as_bytes() {
        [.., edge, letter, b':'] => letter.is_ascii_alphabetic() && !edge.is_ascii_alphanumeric(),
        [letter, b':'] => letter.is_ascii_alphabetic(),
        _ => false,
    };
    is_drive
        || ["~", "PROFILE%", "PROFILE", "HOME", "HOMEPATH%", "Drive%"]
            .iter()
            .any(|root| before.ends_with(root))
        || rest.starts_with("\\Users\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalises_equivalent_encodings() {
        for (source, plain) in [
            ("＋４９\u{a0}３０–１２", "+49 30-12"),
            ("**bo**ld _it_ snake_case 2*3", "bold it snake_case 2*3"),
            ("a\u{200b}b Cafe\u{301} Straße", "ab Cafe Strasse"),
            (r"a\nb\_c%40d&#64;e\u0041", "a\nb_c@d@eA"),
            (r"C:\Users\nina\taxes", r"C:\Users\nina\taxes"),
            ("ｶﾞｽ ९८ ПРИВЕТ", "ガス 98 привет"),
        ] {
            assert_eq!(NormalisedText::new(source).text, plain);
        }
    }

    #[test]
    fn maps_spans_to_source_bytes() {
        let source = "é **４1**%35e\u{301} z";
        let normalised = NormalisedText::new(source);
        assert_eq!(normalised.text, "e 415e z");
        assert_eq!(
            &source[normalised.map_to_source(&(2..6))],
            "４1**%35e\u{301}"
        );
    }
}
