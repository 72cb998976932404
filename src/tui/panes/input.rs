//! Draws text fields, with the cursor and the wall findings.

use std::ops::Range;

use ratatui::layout::{Position, Rect};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthChar;

use super::canvas::{Canvas, get_row, to_cell_count};
use crate::tui::lines::styled_span;
use crate::tui::state::Input;

pub(super) struct InputOptions<'a> {
    pub is_focused: bool,
    pub placeholder: &'a str,
    /// Byte ranges of the wall findings in the text.
    pub finding_ranges: &'a [Range<usize>],
}

/// Returns, for each screen row, the index of the text line that starts on it, if any.
pub(super) fn draw_input(
    canvas: &mut Canvas,
    area: Rect,
    input: &Input,
    options: &InputOptions,
) -> Vec<Option<usize>> {
    if area.is_empty() {
        return Vec::new();
    }
    let editor = &input.area;
    editor.render(area, &mut canvas.frame.buffer);
    if editor.is_empty() {
        canvas.draw_line(
            get_row(area, 0),
            vec![styled_span(options.placeholder, canvas.theme.muted)],
        );
    }
    let (top, left) = editor.scroll_offset();
    if options.is_focused {
        let cursor = editor.screen_cursor();
        let (x, y) = (
            to_cell_count(cursor.col).saturating_sub(left),
            to_cell_count(cursor.row).saturating_sub(top),
        );
        canvas.frame.cursor = Some(Position::new(
            area.x + x.min(area.width),
            area.y + y.min(area.height - 1),
        ));
    }

    let marks: Vec<Range<(usize, usize)>> = options
        .finding_ranges
        .iter()
        .map(|mark| input.locate_offset(mark.start)..input.locate_offset(mark.end))
        .collect();
    let get_row_start = |index: usize| {
        let start = editor.screen_to_data(usize::from(top) + index, 0);
        (start.0, start.1)
    };
    let tab_width = u16::from(editor.tab_length().max(1));
    let mut numbers = Vec::new();
    for index in 0..usize::from(area.height) {
        let (start, next) = (get_row_start(index), get_row_start(index + 1));
        numbers.push((start.1 == 0).then_some(start.0));
        let length = if next.0 == start.0 && next != start {
            next.1 - start.1
        } else {
            usize::MAX
        };
        let on_line: Vec<_> = marks
            .iter()
            .filter(|mark| (mark.start.0..=mark.end.0).contains(&start.0))
            .collect();
        let characters = editor.lines()[start.0]
            .chars()
            .enumerate()
            .skip(start.1)
            .take(length);
        let mut x = 0_u16;
        for (column, character) in characters.take_while(|_| !on_line.is_empty()) {
            let width = match character {
                '\t' => tab_width - x % tab_width,
                _ => to_cell_count(character.width().unwrap_or(0)),
            };
            if x >= left && on_line.iter().any(|mark| mark.contains(&(start.0, column))) {
                let cell = Rect {
                    x: area.x.saturating_add(x - left),
                    width,
                    ..get_row(area, index)
                };
                canvas.set_style(cell.intersection(area), canvas.theme.finding);
            }
            x = x.saturating_add(width);
        }
        if next == start {
            break;
        }
    }
    numbers
}
