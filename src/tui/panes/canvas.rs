//! Drawing primitives shared by all panes: borders, lines, pages and buttons.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};
use unicode_width::UnicodeWidthStr;

use super::{Frame, Page};
use crate::tui::action::Action;
use crate::tui::layout::Pane;
use crate::tui::lines::{self, Spans, blank_span, styled_span};
use crate::tui::state::{App, MouseTarget, Scroll};
use crate::tui::theme::Theme;

/// A pane of at least this height has a blank line under its title.
const MIN_HEIGHT_FOR_PADDING: u16 = 25;

pub(super) struct Canvas<'a> {
    pub app: &'a App,
    pub theme: &'a Theme,
    pub frame: Frame,
    pub mouse_targets: Vec<(Rect, MouseTarget)>,
}

/// A line segment with an optional mouse target.
pub(super) type Button = (Spans, Option<MouseTarget>);

pub(super) fn to_cell_count(width: usize) -> u16 {
    u16::try_from(width).unwrap_or(u16::MAX)
}

/// Returns row `index` of `area`, or an empty area if `index` is out of range.
pub(super) fn get_row(area: Rect, index: usize) -> Rect {
    Rect {
        y: area.y.saturating_add(to_cell_count(index)),
        height: u16::from(index < area.height.into()),
        ..area
    }
}

pub(super) fn measure_buttons(buttons: &[Button], spacing: usize) -> usize {
    let widths = buttons
        .iter()
        .map(|(spans, _)| lines::measure_width(spans) + spacing);
    widths.sum::<usize>().saturating_sub(spacing)
}

impl<'a> Canvas<'a> {
    pub(super) fn new(app: &'a App, screen: Rect) -> Self {
        let mut buffer = Buffer::empty(screen);
        buffer.set_style(screen, app.preferences.theme.text);
        Self {
            app,
            theme: &app.preferences.theme,
            frame: Frame {
                buffer,
                cursor: None,
            },
            mouse_targets: Vec::new(),
        }
    }

    pub(super) fn add_mouse_target(&mut self, area: Rect, target: MouseTarget) {
        self.mouse_targets.push((area, target));
    }

    pub(super) fn set_style(&mut self, area: Rect, style: Style) {
        self.frame.buffer.set_style(area, style);
    }

    pub(super) fn clear_area(&mut self, area: Rect) {
        let area = area.intersection(self.frame.buffer.area);
        for position in area.positions() {
            self.frame.buffer[position].reset();
        }
        self.set_style(area, self.theme.text);
        // A double-width character must not overlap the cleared area.
        for y in (area.top()..area.bottom()).filter(|_| area.x > 0) {
            let cell = &mut self.frame.buffer[(area.x - 1, y)];
            if cell.symbol().width() > 1 {
                cell.set_symbol(" ");
            }
        }
    }

    pub(super) fn draw_line(&mut self, area: Rect, spans: Spans) {
        self.draw_lines(
            area,
            &[Line::from(lines::truncate_spans(spans, area.width.into()))],
        );
    }

    pub(super) fn draw_rule(&mut self, area: Rect) {
        self.draw_line(
            area,
            vec![styled_span(
                "─".repeat(area.width.into()),
                self.theme.border,
            )],
        );
    }

    pub(super) fn draw_lines(&mut self, area: Rect, lines: &[Line]) {
        for (y, line) in (area.top()..area.bottom()).zip(lines) {
            self.frame.buffer.set_line(area.x, y, line, area.width);
        }
    }

    /// Draws a border, and returns the inner area with one column of padding on each side.
    pub(super) fn draw_border(&mut self, area: Rect, title: Spans, is_focused: bool) -> Rect {
        let (kind, style) = match is_focused {
            true => (BorderType::Thick, self.theme.focus),
            false => (BorderType::Rounded, self.theme.border),
        };
        Block::bordered()
            .border_type(kind)
            .border_style(style)
            .render(area, &mut self.frame.buffer);
        let top = get_row(area, 0).inner(Margin::new(1, 0));
        let title = lines::truncate_spans(title, usize::from(top.width).saturating_sub(3));
        self.draw_border_label(Rect { x: top.x, ..top }, vec![(title, None)], false);
        area.inner(Margin::new(2, 1))
    }

    /// Draws the border of a main pane, titled with the key that focuses it. Returns the inner
    /// area.
    pub(super) fn draw_pane(&mut self, area: Rect, pane: Pane, title: impl Into<String>) -> Rect {
        let is_focused = self.app.focus == pane;
        let action = [
            Action::Inboxes,
            Action::List,
            Action::Detail,
            Action::Digest,
        ][pane as usize];
        let key = self.app.get_key_label(action).map(|key| {
            styled_span(
                key + " ",
                if is_focused {
                    self.theme.key
                } else {
                    self.theme.muted
                },
            )
        });
        self.add_mouse_target(area, MouseTarget::Pane(pane));
        let inner = self.draw_border(
            area,
            key.into_iter()
                .chain([styled_span(title, self.theme.strong)])
                .collect(),
            is_focused,
        );
        let padding = u16::from(inner.height >= MIN_HEIGHT_FOR_PADDING && pane != Pane::Digest);
        Rect {
            y: inner.y + padding,
            height: inner.height - padding,
            ..inner
        }
    }

    /// Draws `buttons` on `border`, aligned left or right.
    pub(super) fn draw_border_label(
        &mut self,
        border: Rect,
        buttons: Vec<Button>,
        is_right_aligned: bool,
    ) {
        let width = to_cell_count(measure_buttons(&buttons, 2) + 2).min(border.width);
        let area = Rect {
            x: if is_right_aligned {
                border.right() - width
            } else {
                border.x
            },
            width,
            ..border
        };
        if width > 2 {
            self.clear_area(area);
            self.draw_buttons(area.inner(Margin::new(1, 0)), buttons, 2);
        }
    }

    pub(super) fn draw_buttons(&mut self, mut area: Rect, buttons: Vec<Button>, spacing: u16) {
        for (spans, target) in buttons {
            let button_area = Rect {
                width: to_cell_count(lines::measure_width(&spans)).min(area.width),
                ..area
            };
            self.draw_line(button_area, spans);
            self.mouse_targets
                .extend(target.map(|target| (button_area, target)));
            let used = (button_area.width + spacing).min(area.width);
            (area.x, area.width) = (area.x + used, area.width - used);
        }
    }

    pub(super) fn draw_buttons_right_aligned(
        &mut self,
        area: Rect,
        buttons: Vec<Button>,
        spacing: usize,
    ) {
        let width = to_cell_count(measure_buttons(&buttons, spacing)).min(area.width);
        self.draw_buttons(
            Rect {
                x: area.right() - width,
                width,
                ..area
            },
            buttons,
            to_cell_count(spacing),
        );
    }

    pub(super) fn build_key_hint(
        &self,
        key: impl Into<String>,
        label: impl Into<String>,
        target: Option<MouseTarget>,
    ) -> Button {
        (
            vec![
                styled_span(key, self.theme.key),
                blank_span(1),
                lines::plain_span(label),
            ],
            target,
        )
    }

    /// Builds a button from the key of `action` and `label`. Returns `None` if the action is
    /// unbound.
    pub(super) fn build_action_button(&self, action: Action, label: &str) -> Option<Button> {
        Some(self.build_key_hint(
            self.app.get_key_label(action)?,
            label,
            Some(MouseTarget::Action(action)),
        ))
    }

    /// Draws the visible lines of `page`, with a scroll bar on the right border. Returns their
    /// range.
    pub(super) fn draw_page(
        &mut self,
        inner: Rect,
        page: Page,
        scroll: &Scroll,
        required_rows: Option<Range<usize>>,
    ) -> Range<usize> {
        let window = scroll.compute_window(page.lines.len(), inner.height.into(), required_rows);
        self.draw_lines(inner, &page.lines[window.clone()]);
        for (index, target) in page
            .mouse_targets
            .into_iter()
            .filter(|(index, _)| window.contains(index))
        {
            self.add_mouse_target(get_row(inner, index - window.start), target);
        }
        self.draw_scroll_bar(inner, &window, page.lines.len());
        window
    }

    pub(super) fn draw_scroll_bar(&mut self, inner: Rect, window: &Range<usize>, total: usize) {
        let height = usize::from(inner.height);
        if window.len() >= total || height < 3 {
            return;
        }
        let length = (height * window.len() / total).max(1);
        let start = ((height - length) * window.start).div_ceil(total - window.len());
        for index in start..start + length {
            let cell = Rect {
                x: inner.right() + 1,
                width: 1,
                ..get_row(inner, index)
            };
            let is_thin = self
                .frame
                .buffer
                .cell(cell.as_position())
                .is_some_and(|border| border.symbol() == "│");
            self.draw_line(
                cell,
                vec![styled_span(if is_thin { "┃" } else { "█" }, Style::new())],
            );
        }
    }

    /// Draws a selection bar in the margin of `rows`, and a highlight if `is_focused`.
    pub(super) fn draw_selection(&mut self, rows: Rect, is_focused: bool) {
        let padded = Rect {
            x: rows.x.saturating_sub(1),
            width: rows.width + 2,
            ..rows
        };
        if is_focused {
            self.set_style(padded, self.theme.row);
            let mut highlight = self.theme.selected;
            // In reverse video, each span's colour would become a different background.
            if highlight.add_modifier.contains(Modifier::REVERSED) {
                highlight = Style::reset()
                    .patch(self.theme.text)
                    .patch(self.theme.accent)
                    .patch(highlight);
            }
            self.set_style(get_row(padded, 0), highlight);
        }
        let is_filled = is_focused
            && self
                .theme
                .selected
                .add_modifier
                .contains(Modifier::REVERSED);
        for index in usize::from(is_filled)..rows.height.into() {
            let style = if is_focused {
                self.theme.accent
            } else {
                self.theme.muted
            };
            self.draw_line(
                Rect {
                    width: 1,
                    ..get_row(padded, index)
                },
                vec![styled_span("▌", style)],
            );
        }
    }
}
