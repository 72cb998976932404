//! The composer screen: the fields and the body, beside the preview and above the wall check.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

use super::canvas::{Button, Canvas, get_row, to_cell_count};
use super::input::{self, InputOptions};
use super::{preview, wall_check};
use crate::tui::format;
use crate::tui::layout::LayoutMode;
use crate::tui::lines::{self, Spans, blank_span, plain_span, styled_span};
use crate::tui::state::{Composer, Field, MouseTarget};
use crate::tui::update::list_suggestions;

const LABEL_WIDTH: u16 = 9;
/// Below this height, either the fields or the body are shown, depending on the focus.
const MIN_HEIGHT_FOR_FIELDS_AND_BODY: u16 = 12;

/// Returns the row of the bottom border.
pub(super) fn draw_composer(canvas: &mut Canvas, body: Rect, composer: &Composer) -> u16 {
    let [top, bottom] = body.layout(&Layout::vertical([
        Fill(1),
        Length(wall_check::compute_height(canvas.app)),
    ]));
    if composer.is_reviewing
        || (composer.is_previewing && canvas.app.layout_mode() < LayoutMode::Columns)
    {
        preview::draw_preview(canvas, top, composer, true);
    } else if canvas.app.layout_mode() >= LayoutMode::Columns {
        let [left, right] = top.layout(&Layout::horizontal([Fill(1), Fill(1)]));
        preview::draw_preview(canvas, right, composer, false);
        draw_editor(canvas, left, composer);
    } else {
        draw_editor(canvas, top, composer);
    }
    wall_check::draw_wall_check(canvas, bottom, composer);
    body.bottom() - 1
}

fn draw_editor(canvas: &mut Canvas, area: Rect, composer: &Composer) {
    let (app, theme) = (canvas.app, canvas.theme);
    let title = format!(
        "Write as {}",
        format::format_name(composer.sender(&app.overview.status.founder))
    );
    let inner = canvas.draw_border(area, vec![styled_span(title, theme.strong)], true);
    let mut above = composer.list_fields();
    above.retain(|field| {
        !matches!(
            field,
            Field::Body | Field::Sealed | Field::Memory | Field::Any
        )
    });
    if inner.height < MIN_HEIGHT_FOR_FIELDS_AND_BODY {
        if composer.focused_field == Field::Body {
            return draw_body(canvas, inner, composer);
        }
        let focused_index = above
            .iter()
            .position(|field| *field == composer.focused_field)
            .unwrap_or(above.len() - 1);
        above.drain(..(focused_index + 1).saturating_sub(inner.height.into()));
    } else {
        let below = above.split_off(above.len() - 2);
        let heights = [
            Length(to_cell_count(above.len())),
            Length(1),
            Fill(1),
            Length(1),
            Length(2),
        ];
        let [_, upper_rule, text, lower_rule, options] = inner.layout(&Layout::vertical(heights));
        canvas.draw_rule(upper_rule);
        canvas.draw_rule(lower_rule);
        draw_body(canvas, text, composer);
        below.into_iter().enumerate().for_each(|(index, field)| {
            draw_field(canvas, get_row(options, index), composer, field)
        });
    }
    above
        .into_iter()
        .enumerate()
        .for_each(|(index, field)| draw_field(canvas, get_row(inner, index), composer, field));
    draw_suggestions(canvas, inner, composer);
}

/// `Field::Urgent` represents the whole row of toggles.
fn draw_field(canvas: &mut Canvas, area: Rect, composer: &Composer, field: Field) {
    let (app, theme) = (canvas.app, canvas.theme);
    let (label, placeholder) = match field {
        Field::To => ("To", "a name, a role, a group or all"),
        Field::Subject => ("Subject", ""),
        Field::Kind => ("Kind", ""),
        Field::Origin => ("Origin", ""),
        Field::Due => ("Due", "optional: friday, or 2027-01-08"),
        Field::Options => ("Options", "optional: Friday | Monday"),
        Field::Attachments => ("Files", ""),
        Field::Refs => ("Refs", "optional: pr:112, a path, a link"),
        _ => ("Send as", ""),
    };
    let is_focused = composer.focused_field == field
        || (field == Field::Urgent && composer.get_toggle(composer.focused_field).is_some());
    canvas.draw_line(
        area,
        vec![styled_span(
            label,
            if is_focused { theme.key } else { theme.muted },
        )],
    );
    let value = Rect {
        x: area.x + LABEL_WIDTH,
        width: area.width.saturating_sub(LABEL_WIDTH),
        ..area
    };
    if field == Field::Urgent {
        return canvas.draw_buttons(value, build_toggle_buttons(canvas, composer), 2);
    }
    canvas.add_mouse_target(value, MouseTarget::Field(field));
    let draft = &composer.draft;
    match (field, composer.get_input(field)) {
        (_, Some(text)) => {
            input::draw_input(
                canvas,
                value,
                text,
                &InputOptions {
                    is_focused,
                    placeholder,
                    finding_ranges: &composer.list_finding_ranges(field),
                },
            );
            let machine = draft
                .to
                .parse()
                .ok()
                .and_then(|name| app.find_machine_of(&name))
                .map(format::format_machine);
            let annotation = match field {
                Field::To => machine.map(|machine| format!("on {machine}")),
                Field::Due => draft.due.map(|due| due.strftime("%A %-d %B").to_string()),
                _ => None,
            };
            let text_width = to_cell_count(plain_span(text.text()).width() + 2).min(value.width);
            canvas.draw_line(
                Rect {
                    x: value.x + text_width,
                    width: value.width - text_width,
                    ..value
                },
                vec![styled_span(annotation.unwrap_or_default(), theme.muted)],
            );
        }
        (Field::Attachments, _) => {
            let is_clean = composer.list_finding_ranges(field).is_empty();
            let names = crate::text::join_with_commas(draft.list_files().map(|file| &file.name));
            let style = if is_clean {
                theme.accent
            } else {
                theme.finding
            };
            let spans = vec![styled_span(names, style)];
            canvas.draw_line(value, lines::truncate_spans(spans, value.width.into()));
        }
        (Field::Kind, _) => {
            let (name, description) = format::describe_draft_kind(draft);
            canvas.draw_line(
                value,
                format_choice(canvas, plain_span(name), description, is_focused),
            );
        }
        _ => {
            let origin = match composer.list_finding_ranges(field).is_empty() {
                _ if draft.origin.is_empty() => styled_span("choose one", theme.held),
                true => plain_span(format::format_origin(&draft.origin)),
                false => styled_span(format::format_origin(&draft.origin), theme.finding),
            };
            canvas.draw_line(
                value,
                format_choice(canvas, origin, "whose business it is", is_focused),
            );
        }
    }
}

fn format_choice(
    canvas: &Canvas,
    value: Span<'static>,
    description: &str,
    is_focused: bool,
) -> Spans {
    let theme = canvas.theme;
    let value = if is_focused {
        styled_span(format!("‹ {} ›", value.content), theme.brand)
    } else {
        value
    };
    vec![value, blank_span(2), styled_span(description, theme.muted)]
}

fn build_toggle_buttons(canvas: &Canvas, composer: &Composer) -> Vec<Button> {
    let build_toggle = |(field, name): (Field, &str)| {
        let is_on = composer.get_toggle(field) == Some(true);
        let style = match (composer.focused_field == field, is_on) {
            (true, _) => canvas.theme.brand,
            (false, true) => canvas.theme.strong,
            (false, false) => canvas.theme.muted,
        };
        (
            vec![styled_span(
                format!("[{}] {name}", if is_on { "x" } else { " " }),
                style,
            )],
            Some(MouseTarget::Field(field)),
        )
    };
    [
        (Field::Urgent, "Urgent"),
        (Field::Sealed, "Sealed"),
        (Field::Memory, "Memory"),
    ]
    .into_iter()
    .chain(composer.has_any_toggle().then_some((Field::Any, "Any one")))
    .map(build_toggle)
    .collect()
}

fn draw_body(canvas: &mut Canvas, area: Rect, composer: &Composer) {
    let theme = canvas.theme;
    let digits = composer.body.area.lines().len().to_string().len().max(2);
    let [gutter, text] = area.layout(&Layout::horizontal([
        Length(to_cell_count(digits + 2)),
        Fill(1),
    ]));
    canvas.add_mouse_target(text, MouseTarget::Field(Field::Body));
    let finding_ranges = composer.list_finding_ranges(Field::Body);
    let options = InputOptions {
        is_focused: composer.focused_field == Field::Body,
        placeholder: if composer.focused_field == Field::To {
            ""
        } else {
            "Put the point in the first line."
        },
        finding_ranges: &finding_ranges,
    };
    let in_body = composer
        .violations()
        .iter()
        .filter(|violation| Field::from(violation.field) == Field::Body);
    let held_lines: Vec<usize> = in_body.map(|violation| violation.finding.line).collect();
    for (index, line) in input::draw_input(canvas, text, &composer.body, &options)
        .into_iter()
        .enumerate()
    {
        let Some(number) = line.map(|line| line + 1) else {
            continue;
        };
        let (mark, style) = if held_lines.contains(&number) {
            ("!", theme.stale.bold())
        } else {
            (" ", theme.muted)
        };
        canvas.draw_line(
            get_row(gutter, index),
            vec![styled_span(format!("{mark}{number:digits$}"), style)],
        );
    }
}

fn draw_suggestions(canvas: &mut Canvas, inner: Rect, composer: &Composer) {
    let suggestions = list_suggestions(canvas.app);
    if suggestions.is_empty() {
        return;
    }
    let (x, height) = (
        inner.x + LABEL_WIDTH - 2,
        to_cell_count(suggestions.len() + 2),
    );
    let area = Rect {
        x,
        y: inner.y + 1,
        width: 52,
        height,
    }
    .intersection(inner);
    canvas.clear_area(area);
    let list = canvas.draw_border(area, Vec::new(), false);
    for (index, (name, about)) in suggestions.into_iter().enumerate() {
        let spans = vec![
            styled_span(format!("{name:10}"), Style::new()),
            blank_span(1),
            styled_span(about, canvas.theme.muted),
        ];
        canvas.draw_line(
            get_row(list, index),
            lines::truncate_spans(spans, list.width.into()),
        );
        canvas.add_mouse_target(get_row(list, index), MouseTarget::Entry(index));
        if index == composer.suggestion_index {
            canvas.draw_selection(get_row(list, index), true);
        }
    }
}
