//! Renders a table as columns if they fit, and otherwise as one record per row.

use pulldown_cmark::Alignment;

use crate::tui::lines::{self, Spans, blank_span, plain_span, styled_span};
use crate::tui::theme::Theme;

const DIVIDER: &str = " │ ";
/// A column is never shrunk below this width.
const MIN_COLUMN_WIDTH: usize = 8;

pub(super) struct Table {
    alignments: Vec<Alignment>,
    /// In row-major order, starting with the header.
    cells: Vec<Spans>,
}

impl Table {
    pub(super) fn new(alignments: Vec<Alignment>) -> Self {
        Self {
            alignments,
            cells: Vec::new(),
        }
    }

    pub(super) fn add_cell(&mut self, cell: Spans) {
        self.cells.push(cell);
    }

    fn rows(&self) -> impl Iterator<Item = &[Spans]> {
        self.cells.chunks(self.alignments.len().max(1))
    }

    pub(super) fn render_lines(&self, theme: &Theme, max_width: usize) -> Vec<Spans> {
        let Some(widths) = self.compute_column_widths(max_width) else {
            return self.render_records(max_width);
        };
        let mut lines = Vec::new();
        for (index, row) in self.rows().enumerate() {
            let cells: Vec<_> = row
                .iter()
                .zip(&widths)
                .map(|(cell, &width)| lines::wrap_words(cell, width))
                .collect();
            for line_index in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let parts = cells.iter().zip(&widths).zip(&self.alignments).map(
                    |((cell, &width), alignment)| {
                        align_cell(
                            cell.get(line_index).cloned().unwrap_or_default(),
                            width,
                            *alignment,
                        )
                    },
                );
                lines.push(
                    parts
                        .collect::<Vec<_>>()
                        .join(&styled_span(DIVIDER, theme.border)),
                );
            }
            if index == 0 {
                let rules: Vec<String> = widths.iter().map(|&width| "─".repeat(width)).collect();
                lines.push(vec![styled_span(rules.join("─┼─"), theme.border)]);
            }
        }
        lines
    }

    /// Shrinks the widest column until the table fits. Returns `None` if it cannot fit.
    fn compute_column_widths(&self, max_width: usize) -> Option<Vec<usize>> {
        let mut widths = vec![2; self.alignments.len()];
        for row in self.rows() {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = lines::measure_width(cell).min(max_width).max(*width);
            }
        }
        let max_width =
            max_width.checked_sub(widths.len().saturating_sub(1) * DIVIDER.chars().count())?;
        while widths.iter().sum::<usize>() > max_width {
            *widths
                .iter_mut()
                .max()
                .filter(|widest| **widest > MIN_COLUMN_WIDTH)? -= 1;
        }
        Some(widths)
    }

    fn render_records(&self, max_width: usize) -> Vec<Spans> {
        let mut rows = self.rows();
        let header = rows.next().unwrap_or_default();
        let record = |row: &[Spans]| -> Vec<Spans> {
            let fields = header
                .iter()
                .zip(row)
                .map(|(name, cell)| [&name[..], &[plain_span(": ")], cell].concat());
            fields
                .flat_map(|field| lines::wrap_words(&field, max_width))
                .collect()
        };
        let records: Vec<Vec<Spans>> = rows.map(record).collect();
        if records.is_empty() {
            return header
                .iter()
                .flat_map(|name| lines::wrap_words(name, max_width))
                .collect();
        }
        records.join(&Spans::new())
    }
}

fn align_cell(cell: Spans, width: usize, alignment: Alignment) -> Spans {
    let padding = width.saturating_sub(lines::measure_width(&cell));
    let before = match alignment {
        Alignment::Right => padding,
        Alignment::Center => padding / 2,
        Alignment::Left | Alignment::None => 0,
    };
    [
        vec![blank_span(before)],
        cell,
        vec![blank_span(padding - before)],
    ]
    .concat()
}
