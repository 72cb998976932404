//! The match of a search, in a row of limited width.

use ratatui::text::Span;

use crate::query::views::Excerpt;
use crate::tui::lines::{self, Spans, blank_span, styled_span};
use crate::tui::theme::Theme;

/// Little enough that the match itself is in view in a narrow pane.
const MAX_BYTES_BEFORE: usize = 14;
const MAX_LABEL_COLUMNS: usize = 22;

/// `label`, shortened and followed by `excerpt` if there is one.
pub(super) fn append_excerpt(
    theme: &Theme,
    label: Span<'static>,
    excerpt: Option<&Excerpt>,
) -> Spans {
    let Some(excerpt) = excerpt else {
        return vec![label];
    };
    let mut spans = lines::truncate_spans(vec![label], MAX_LABEL_COLUMNS);
    spans.push(blank_span(2));
    spans.extend(build_excerpt_spans(theme, excerpt));
    spans
}

pub(super) fn build_excerpt_spans(theme: &Theme, excerpt: &Excerpt) -> Spans {
    let [before, matched, after] = excerpt.split();
    let before = match before.ceil_char_boundary(before.len().saturating_sub(MAX_BYTES_BEFORE)) {
        0 => before.to_owned(),
        start => {
            let tail = &before[start..];
            format!("…{}", tail.split_once(' ').map_or(tail, |(_, rest)| rest))
        }
    };
    vec![
        styled_span(before, theme.muted),
        styled_span(matched, theme.key),
        styled_span(after, theme.muted),
    ]
}
