//! A normalised text, with the queries that detectors make about a value's context.

use std::cell::OnceCell;
use std::ops::Range;

use super::tables::propagate_column_headings;
use super::vocabulary::{KeywordCategory, KeywordMatch, find_keywords};

pub(crate) struct ScanContext<'a> {
    pub text: &'a str,
    /// The same offsets, in lower case.
    pub lower: String,
    keywords: OnceCell<Vec<KeywordMatch>>,
}

/// Every lookaround is bounded, which keeps a scan linear on any input.
impl<'a> ScanContext<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text,
            lower: text.to_ascii_lowercase(),
            keywords: OnceCell::new(),
        }
    }

    pub(crate) fn keywords(&self) -> &[KeywordMatch] {
        self.keywords.get_or_init(|| {
            let mut keywords = find_keywords(self.text, &self.lower);
            propagate_column_headings(self.text, &mut keywords);
            keywords
        })
    }

    /// The keywords that start within `span`.
    pub(crate) fn keywords_in(&self, span: &Range<usize>) -> &[KeywordMatch] {
        let keywords = self.keywords();
        let index = |offset| keywords.partition_point(|keyword| keyword.span.start < offset);
        &keywords[index(span.start)..index(span.end)]
    }

    /// The byte at `offset`, or a line break past the end.
    pub(crate) fn byte_at(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(b'\n')
    }

    /// The byte before `offset`, or a line break at the start.
    pub(crate) fn byte_before(&self, offset: usize) -> u8 {
        self.byte_at(offset.wrapping_sub(1))
    }

    /// Up to `max_distance` bytes of lower-case text that end at `offset`.
    pub(crate) fn text_before(&self, offset: usize, max_distance: usize) -> &str {
        &self.lower[self
            .lower
            .ceil_char_boundary(offset.saturating_sub(max_distance))..offset]
    }

    /// Up to `max_distance` bytes of lower-case text that start at `offset`.
    pub(crate) fn text_after(&self, offset: usize, max_distance: usize) -> &str {
        &self.lower[offset..self.lower.floor_char_boundary(offset + max_distance)]
    }

    /// The end of the run of bytes from `offset` that satisfy `predicate`.
    pub(crate) fn skip_while(&self, offset: usize, predicate: impl Fn(u8) -> bool) -> usize {
        let rest = self.text.as_bytes()[offset..].iter();
        offset + rest.take_while(|&&byte| predicate(byte)).count()
    }

    /// The nearest keyword in `categories` that ends within `max_distance` before `offset`, in the
    /// same sentence.
    pub(crate) fn find_label_before(
        &self,
        offset: usize,
        max_distance: usize,
        categories: &[KeywordCategory],
    ) -> Option<&KeywordMatch> {
        self.find_keyword_before(offset, max_distance, categories)
            .filter(|keyword| self.is_one_sentence(keyword.span.end..offset))
    }

    /// Like [`Self::find_label_before`], but ignores sentence boundaries.
    pub(crate) fn find_keyword_before(
        &self,
        offset: usize,
        max_distance: usize,
        categories: &[KeywordCategory],
    ) -> Option<&KeywordMatch> {
        let keywords = self.keywords();
        keywords[..keywords.partition_point(|keyword| keyword.span.end <= offset)]
            .iter()
            .rev()
            .take_while(|keyword| offset - keyword.span.end <= max_distance)
            .find(|keyword| keyword.has_any_category(categories))
    }

    /// The nearest keyword in `categories` that starts within `max_distance` after `offset`, on the
    /// same line.
    pub(crate) fn find_label_after(
        &self,
        offset: usize,
        max_distance: usize,
        categories: &[KeywordCategory],
    ) -> Option<&KeywordMatch> {
        let keywords = self.keywords();
        keywords[keywords.partition_point(|keyword| keyword.span.start < offset)..]
            .iter()
            .take_while(|keyword| keyword.span.start - offset <= max_distance)
            .find(|keyword| keyword.has_any_category(categories))
            .filter(|keyword| {
                let gap = &self.text[offset..keyword.span.start];
                !gap.contains(['\n', ';', '。']) && !gap.contains(". ")
            })
    }

    /// Whether only filler words such as "is" and "number" lie between `label` and `offset`.
    pub(crate) fn is_directly_before(&self, label: &KeywordMatch, offset: usize) -> bool {
        let mut words =
            self.lower[label.span.end..offset].split(|c: char| !c.is_ascii_alphanumeric());
        words.all(|word| {
            word.len() <= 3
                || [
                    "number", "numero", "nummer", "lautet", "unter", "perso", "privat", "home",
                    "work", "dela", "dele",
                ]
                .contains(&word)
        })
    }

    /// Whether `gap` contains no sentence boundary. A full stop directly after a label ends an
    /// abbreviation, and a colon continues into the next paragraph or list.
    pub(crate) fn is_one_sentence(&self, gap: Range<usize>) -> bool {
        let text = &self.text[gap.clone()];
        !text.char_indices().any(|(index, c)| {
            let offset = gap.start + index;
            match c {
                '.' | '!' => {
                    index > 0
                        && offset + 2 < gap.end
                        && self.byte_at(offset + 1).is_ascii_whitespace()
                        && self.byte_at(offset + 2).is_ascii_uppercase()
                }
                '\n' => {
                    let next = self.text_after(offset + 1, 12).trim_start_matches(' ');
                    let starts_new_item = next.starts_with(['\n', '#']) && index > 0
                        || next.starts_with("- ")
                        || next.starts_with("* ");
                    starts_new_item && !self.text_before(offset, 2).contains(':')
                }
                c => c == '。',
            }
        })
    }

    /// Whether only digits and table delimiters share a line with `span`.
    pub(crate) fn is_in_numeric_line(&self, span: &Range<usize>) -> bool {
        let before = self.text_before(span.start, 40).rsplit('\n').take(1);
        let after = self.text_after(span.end, 40).split('\n').take(1);
        !before
            .chain(after)
            .any(|side| side.contains(char::is_alphabetic))
    }
}
