//! Sanitises, wraps and truncates styled text, by grapheme and display width.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::text;

pub(super) type Spans = Vec<Span<'static>>;

/// All displayed text passes through this function, which removes control codes.
pub(super) fn styled_span(text: impl Into<String>, style: Style) -> Span<'static> {
    let text = text.into();
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return Span::styled(text, style);
    }
    let printable = text::to_printable(text.trim_end_matches('\r'));
    Span::styled(
        printable
            .replace(['\n', '\r', '\u{c}'], " ")
            .replace('\t', "    "),
        style,
    )
}

pub(super) fn plain_span(text: impl Into<String>) -> Span<'static> {
    styled_span(text, Style::new())
}

pub(super) fn blank_span(columns: usize) -> Span<'static> {
    Span::raw(" ".repeat(columns))
}

pub(super) fn measure_width(spans: &[Span]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// Truncates `spans` to `columns`, with a trailing `…` if anything was removed.
pub(super) fn truncate_spans(spans: Spans, columns: usize) -> Spans {
    if measure_width(&spans) <= columns {
        return spans;
    }
    let (mut result, mut remaining) = (Vec::new(), columns);
    for span in spans {
        if span.width() >= remaining {
            let truncated = text::truncate_width(&format!("{}…", span.content), remaining);
            result.push(Span::styled(truncated, span.style));
            break;
        }
        remaining -= span.width();
        result.push(span);
    }
    result
}

/// Builds one line with `right` right-aligned. `left` is truncated if both do not fit.
pub(super) fn justify_spans(left: Spans, right: Spans, columns: usize) -> Spans {
    let right = truncate_spans(right, columns);
    let remaining = columns.saturating_sub(measure_width(&right));
    let mut line = truncate_spans(
        left,
        remaining.saturating_sub(usize::from(remaining < columns)),
    );
    line.push(blank_span(remaining.saturating_sub(measure_width(&line))));
    line.extend(right);
    line
}

/// Wraps at word boundaries, or inside a word wider than `columns`. Returns at least one line.
pub(super) fn wrap_words(spans: &[Span<'static>], columns: usize) -> Vec<Spans> {
    let mut lines = LineWrapper::new(columns);
    // A word can consist of several spans, as in "**bold**,".
    let mut word: Vec<(&str, Style)> = Vec::new();
    for span in spans {
        for piece in span.content.split_inclusive(' ') {
            word.push((piece, span.style));
            if piece.ends_with(' ') {
                lines.add_word(&word);
                word.clear();
            }
        }
    }
    lines.add_word(&word);
    lines.finish()
}

/// Wraps at exactly `columns` and preserves whitespace, for code.
pub(super) fn wrap_graphemes(spans: &[Span<'static>], columns: usize) -> Vec<Spans> {
    let mut lines = LineWrapper::new(columns);
    spans
        .iter()
        .for_each(|span| lines.add_graphemes(&span.content, span.style));
    lines.finish()
}

/// Prefixes the first line with `first`, and indents the other lines by its width.
pub(super) fn indent_hanging(
    first: Spans,
    lines: Vec<Spans>,
) -> impl Iterator<Item = Line<'static>> {
    let indent = measure_width(&first);
    let prefixes = [first]
        .into_iter()
        .chain(std::iter::repeat(vec![blank_span(indent)]));
    prefixes
        .zip(lines)
        .map(|(prefix, line)| Line::from([prefix, line].concat()))
}

struct LineWrapper {
    max_width: usize,
    finished_lines: Vec<Spans>,
    current_line: Spans,
    current_width: usize,
}

impl LineWrapper {
    fn new(columns: usize) -> Self {
        Self {
            max_width: columns.max(1),
            finished_lines: Vec::new(),
            current_line: Vec::new(),
            current_width: 0,
        }
    }

    fn add_word(&mut self, word: &[(&str, Style)]) {
        let word_width: usize = word
            .iter()
            .map(|(piece, _)| piece.trim_end_matches(' ').width())
            .sum();
        if word_width > 0
            && self.current_width + word_width > self.max_width
            && word_width <= self.max_width
        {
            self.break_line();
        }
        for &(piece, style) in word {
            let trimmed = piece.trim_end_matches(' ');
            self.add_graphemes(trimmed, style);
            if trimmed.len() < piece.len() && self.current_width < self.max_width {
                self.add_text(" ", 1, style);
            }
        }
    }

    fn add_graphemes(&mut self, text: &str, style: Style) {
        let text_width = text.width();
        if self.current_width + text_width <= self.max_width {
            return self.add_text(text, text_width, style);
        }
        for grapheme in text.graphemes(true) {
            if self.current_width > 0 && self.current_width + grapheme.width() > self.max_width {
                self.break_line();
            }
            self.add_text(grapheme, grapheme.width(), style);
        }
    }

    fn add_text(&mut self, text: &str, columns: usize, style: Style) {
        self.current_width += columns;
        match self.current_line.last_mut() {
            Some(last) if last.style == style => last.content.to_mut().push_str(text),
            _ => self.current_line.push(Span::styled(text.to_owned(), style)),
        }
    }

    fn break_line(&mut self) {
        self.finished_lines
            .push(std::mem::take(&mut self.current_line));
        self.current_width = 0;
    }

    fn finish(mut self) -> Vec<Spans> {
        self.break_line();
        self.finished_lines
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn to_strings(lines: Vec<Spans>) -> Vec<String> {
        lines
            .into_iter()
            .map(|line| Line::from(line).to_string().trim_end().to_owned())
            .collect()
    }

    #[test]
    fn a_word_is_not_split_at_a_style_boundary() {
        let spans = [
            plain_span("one two "),
            styled_span("bold", Style::new().bold()),
            plain_span(", 日本語日本語日本語"),
        ];
        assert_eq!(
            to_strings(wrap_words(&spans, 12)),
            ["one two", "bold, 日本語", "日本語日本語"]
        );
    }

    proptest! {
        #[test]
        fn wrapping_respects_the_width_and_preserves_the_text(text in "[a-z 日é👍]{0,80}", columns in 2..30_usize) {
            let lines = wrap_words(&[plain_span(&text)], columns);
            prop_assert!(lines.iter().all(|line| measure_width(line) <= columns));
            prop_assert_eq!(to_strings(lines).concat().replace(' ', ""), text.replace(' ', ""));
            prop_assert_eq!(measure_width(&justify_spans(vec![plain_span(&text)], vec![plain_span("x")], columns)), columns);
        }
    }
}
