//! Modal dialogs: pickers, forms and confirmations.

use crossterm::event::KeyCode;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;

use super::canvas::{Canvas, get_row, to_cell_count};
use super::excerpt::append_excerpt;
use super::help;
use super::input::{self, InputOptions};
use super::page::Page;
use crate::tui::format;
use crate::tui::lines::{self, plain_span, styled_span};
use crate::tui::state::{Confirmation, Dialog, Form, MouseTarget, Picker, Step};

const DIALOG_WIDTH: u16 = 72;
const MAX_VISIBLE_ENTRIES: usize = 14;

pub(super) fn draw_dialog(canvas: &mut Canvas, body: Rect, dialog: &Dialog) {
    // The background is dimmed, and its mouse targets are removed.
    canvas.set_style(
        body,
        Style::reset()
            .patch(canvas.theme.text)
            .patch(canvas.theme.border),
    );
    canvas.mouse_targets.clear();
    canvas.frame.cursor = None;
    match dialog {
        Dialog::Picker(picker) => draw_picker(canvas, body, picker),
        Dialog::Form(form) => draw_form(canvas, body, form),
        Dialog::Confirm(confirmation) => draw_confirmation(canvas, body, confirmation),
        Dialog::Help(scroll) => {
            let width = help::compute_width(body.width);
            let page = help::build_page(canvas.app, compute_text_area(body, width));
            let inner = draw_box(canvas, body, "Help", width, page.lines.len());
            canvas.draw_page(inner, page, scroll, None);
        }
    }
}

/// A dialog takes the full width if its margins would be very narrow.
fn fit_width(body: Rect, width: u16) -> u16 {
    if body.width < width + 12 {
        body.width
    } else {
        width
    }
}

fn compute_text_area(body: Rect, width: u16) -> Rect {
    Rect {
        width: fit_width(body, width) - 4,
        ..body
    }
}

/// Draws a box for `rows` of content, and returns its inner area.
fn draw_box(canvas: &mut Canvas, body: Rect, title: &str, width: u16, rows: usize) -> Rect {
    let (width, height) = (
        fit_width(body, width),
        to_cell_count(rows + 2).min(body.height),
    );
    let y = body.y
        + (body.height / 5)
            .min(body.height - height)
            .min((body.height - height).div_ceil(2));
    let area = Rect {
        x: body.x + (body.width - width) / 2,
        y,
        width,
        height,
    };
    canvas.clear_area(area);
    canvas.add_mouse_target(area, MouseTarget::Dialog);
    canvas.draw_border(area, vec![styled_span(title, canvas.theme.strong)], true)
}

/// Draws the buttons on the border below `inner`.
fn draw_dialog_buttons(canvas: &mut Canvas, inner: Rect, confirm_label: Option<&str>) {
    let confirm_label = confirm_label.map(|confirm_label| {
        canvas.build_key_hint(
            "Enter",
            confirm_label,
            Some(MouseTarget::Key(KeyCode::Enter)),
        )
    });
    let cancel = canvas.build_key_hint(
        "Esc",
        if confirm_label.is_some() {
            "cancel"
        } else {
            "close"
        },
        Some(MouseTarget::Key(KeyCode::Esc)),
    );
    canvas.draw_border_label(
        Rect {
            y: inner.bottom(),
            height: 1,
            ..inner
        },
        confirm_label.into_iter().chain([cancel]).collect(),
        true,
    );
}

fn draw_picker(canvas: &mut Canvas, body: Rect, picker: &Picker) {
    let theme = canvas.theme;
    let is_find = picker.search_results.is_some();
    let has_notes =
        (is_find || picker.entries.iter().any(|entry| !entry.note.is_empty())) && body.height >= 12;
    let note_rows = if has_notes { 3 } else { 0 };
    let rows = if picker.is_path_picker {
        MAX_VISIBLE_ENTRIES
    } else {
        picker.entries.len().clamp(1, MAX_VISIBLE_ENTRIES)
    };
    let inner = draw_box(
        canvas,
        body,
        &picker.title,
        DIALOG_WIDTH,
        2 + rows + usize::from(note_rows),
    );
    let [query, rule, list, notes] = inner.layout(&Layout::vertical([
        Length(1),
        Length(1),
        Fill(1),
        Length(note_rows),
    ]));

    canvas.draw_line(query, vec![styled_span("› ", theme.key)]);
    let placeholder = if is_find {
        "A name, words, a command, or a filter such as from: or is:"
    } else if picker.is_path_picker {
        "Type a path, or drop a file here"
    } else {
        "Type to narrow the list"
    };
    input::draw_input(
        canvas,
        Rect {
            x: query.x + 2,
            width: query.width - 2,
            ..query
        },
        &picker.query,
        &InputOptions {
            is_focused: true,
            placeholder,
            finding_ranges: &[],
        },
    );
    canvas.draw_rule(rule);
    canvas.draw_rule(get_row(notes, 0));

    let window = picker.scroll.compute_window(
        picker.visible_entries.len(),
        list.height.into(),
        Some(picker.index..picker.index + 1),
    );
    canvas.draw_scroll_bar(list, &window, picker.visible_entries.len());
    for index in window.clone() {
        let (entry, line) = (
            &picker.visible_entries[index],
            get_row(list, index - window.start),
        );
        let style = if matches!(entry.step, Step::Unavailable(_)) {
            theme.muted
        } else {
            Style::new()
        };
        canvas.draw_line(
            line,
            lines::justify_spans(
                append_excerpt(
                    theme,
                    styled_span(&entry.label, style),
                    entry.excerpt.as_ref(),
                ),
                vec![styled_span(&entry.annotation, theme.muted)],
                list.width.into(),
            ),
        );
        canvas.add_mouse_target(line, MouseTarget::Entry(index));
        if index == picker.index {
            canvas.draw_selection(line, true);
        }
    }
    let mut note = Page::new(canvas.app, notes);
    match picker.visible_entries.get(picker.index) {
        Some(entry) if !has_notes && matches!(entry.step, Step::Unavailable(_)) => {
            canvas.draw_border_label(rule, vec![(vec![plain_span(&entry.note)], None)], false)
        }
        Some(entry) => note.add_text(
            &entry.note,
            if is_find { theme.muted } else { Style::new() },
        ),
        None => canvas.draw_line(
            list,
            vec![styled_span(
                "Nothing matches. Try fewer letters.",
                theme.muted,
            )],
        ),
    }
    canvas.draw_lines(
        Rect {
            y: notes.y + 1,
            height: notes.height.saturating_sub(1),
            ..notes
        },
        &note.lines,
    );
}

fn build_paragraph_page<'a>(canvas: &Canvas<'a>, body: Rect, text: &[String]) -> Page<'a> {
    let mut page = Page::new(canvas.app, compute_text_area(body, DIALOG_WIDTH));
    for paragraph in text {
        page.add_blank_line();
        page.add_text(paragraph, Style::new());
    }
    page
}

fn draw_confirmation(canvas: &mut Canvas, body: Rect, confirmation: &Confirmation) {
    let page = build_paragraph_page(canvas, body, &confirmation.paragraphs);
    let inner = draw_box(
        canvas,
        body,
        &confirmation.title,
        DIALOG_WIDTH,
        page.lines.len() + 2,
    );
    canvas.draw_page(
        inner.inner(Margin::new(0, 1)),
        page,
        &confirmation.scroll,
        None,
    );
    draw_dialog_buttons(
        canvas,
        inner,
        confirmation
            .on_confirm
            .as_ref()
            .map(|(confirm_label, _)| *confirm_label),
    );
}

fn draw_form(canvas: &mut Canvas, body: Rect, form: &Form) {
    let theme = canvas.theme;
    let mut page = build_paragraph_page(canvas, body, &form.paragraphs);
    page.add_blank_line();
    let mut status = Page::new(canvas.app, compute_text_area(body, DIALOG_WIDTH));
    match &form.error {
        Some(error) => status.add_text(&format::format_error(error), theme.stale),
        None => status.add_spans(vec![styled_span(
            if form.running_command.is_some() {
                format::WORKING
            } else {
                ""
            },
            theme.accent,
        )]),
    }
    let inner = draw_box(
        canvas,
        body,
        &form.title,
        DIALOG_WIDTH,
        page.lines.len() + form.fields.len() + status.lines.len(),
    );
    let heights = [
        Fill(1),
        Length(to_cell_count(form.fields.len())),
        Length(to_cell_count(status.lines.len())),
    ];
    let [text, fields, status_area] = inner.layout(&Layout::vertical(heights));
    canvas.draw_page(text, page, &form.scroll, None);
    canvas.draw_lines(status_area, &status.lines);
    let label_width = to_cell_count(
        form.fields
            .iter()
            .map(|(label, _)| plain_span(*label).width())
            .max()
            .unwrap_or(0)
            + 3,
    );
    for (index, (label, value)) in form.fields.iter().enumerate() {
        let (line, is_focused) = (get_row(fields, index), index == form.index);
        let label = format!("{label:0$} ›", usize::from(label_width) - 3);
        canvas.draw_line(
            line,
            vec![styled_span(
                label,
                if is_focused { theme.key } else { theme.muted },
            )],
        );
        canvas.add_mouse_target(line, MouseTarget::Entry(index));
        let area = Rect {
            x: line.x + label_width,
            width: line.width.saturating_sub(label_width),
            ..line
        };
        input::draw_input(
            canvas,
            area,
            value,
            &InputOptions {
                is_focused,
                placeholder: "",
                finding_ranges: &[],
            },
        );
    }
    draw_dialog_buttons(canvas, inner, Some(form.button));
}
