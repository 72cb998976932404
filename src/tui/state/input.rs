//! A single-line or multi-line text field.

use std::ops::Range;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Style;
use ratatui_textarea::{CursorMove, TextArea, WrapMode};

use crate::text;

const MAX_UNDO_STEPS: usize = 5_000;

/// The text area draws its text unfiltered, so even a diff can keep no control character but tab.
fn to_editable(text: &str) -> String {
    text::to_printable(text).replace(['\r', '\u{c}', '\u{feff}'], "")
}

#[derive(Debug, Clone)]
pub(crate) struct Input {
    pub area: TextArea<'static>,
    is_single_line: bool,
}

impl Input {
    pub(crate) fn single_line(text: &str) -> Self {
        let mut input = Self::new(&text::to_single_line(text), true);
        input.area.move_cursor(CursorMove::End);
        input
    }

    pub(crate) fn multi_line(text: &str) -> Self {
        Self::new(&to_editable(text), false)
    }

    fn new(text: &str, is_one_line: bool) -> Self {
        let mut area = TextArea::new(text.split('\n').map(str::to_owned).collect());
        // The terminal's own cursor is used.
        area.set_cursor_style(Style::new());
        area.set_cursor_line_style(Style::new());
        area.set_selection_style(Style::new().reversed());
        area.set_max_histories(MAX_UNDO_STEPS);
        area.set_wrap_mode(if is_one_line {
            WrapMode::None
        } else {
            WrapMode::WordOrGlyph
        });
        Self {
            area,
            is_single_line: is_one_line,
        }
    }

    pub(crate) fn text(&self) -> String {
        self.area.lines().join("\n")
    }

    pub(crate) fn handle_key(&mut self, key: KeyEvent) {
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            // A terminal without bracketed paste sends each line feed as Ctrl+J.
            KeyCode::Char('j' | 'm') if is_control => self.handle_key(KeyCode::Enter.into()),
            KeyCode::Enter | KeyCode::Tab if self.is_single_line => {}
            KeyCode::Char('u') if is_control => drop(self.area.delete_line_by_head()),
            KeyCode::Char(c) if text::to_printable(&c.to_string()) != c.to_string() => {}
            _ => drop(self.area.input(key)),
        }
    }

    pub(crate) fn insert_text(&mut self, pasted: &str) {
        self.area.insert_str(if self.is_single_line {
            text::to_single_line(pasted)
        } else {
            to_editable(pasted)
        });
    }

    /// Replaces the text as an undoable edit.
    pub(crate) fn set_text(&mut self, text: &str) {
        self.area.select_all();
        self.area.cut();
        self.insert_text(text);
    }

    /// Converts a byte `offset` in [`Self::text`] to a line index and a character index.
    pub(crate) fn locate_offset(&self, mut offset: usize) -> (usize, usize) {
        let lines = self.area.lines();
        for (row, line) in lines.iter().enumerate() {
            if offset <= line.len() || row + 1 == lines.len() {
                return (
                    row,
                    line[..line.floor_char_boundary(offset)].chars().count(),
                );
            }
            offset -= line.len() + 1;
        }
        (0, 0)
    }

    pub(crate) fn move_cursor(&mut self, (row, column): (usize, usize)) {
        let to_u16 = |n| u16::try_from(n).unwrap_or(u16::MAX);
        self.area.cancel_selection();
        self.area
            .move_cursor(CursorMove::Jump(to_u16(row), to_u16(column)));
    }

    pub(crate) fn remove_range(&mut self, bytes: Range<usize>) {
        let characters = self
            .text()
            .get(bytes.clone())
            .map_or(0, |text| text.chars().count());
        self.move_cursor(self.locate_offset(bytes.start));
        self.area.delete_str(characters);
    }

    /// Undoes or redoes one word of keystrokes, or one larger edit.
    pub(crate) fn step_history(&mut self, step: fn(&mut TextArea<'static>) -> bool) {
        loop {
            let before = self.area.cursor();
            if !step(&mut self.area) {
                return;
            }
            let after = self.area.cursor();
            let previous = after
                .1
                .checked_sub(1)
                .and_then(|index| self.area.lines()[after.0].chars().nth(index));
            let was_one_key = before.0 == after.0 && before.1.abs_diff(after.1) == 1;
            if !was_one_key || previous.is_none_or(char::is_whitespace) {
                return;
            }
        }
    }
}
