//! The result of the wall check on the composer's draft.

use crossterm::event::KeyCode;
use ratatui::layout::{Margin, Rect};

use super::canvas::{Button, Canvas, get_row, measure_buttons};
use super::page::Page;
use crate::text;
use crate::tui::action::Action;
use crate::tui::format;
use crate::tui::lines::{plain_span, styled_span};
use crate::tui::state::{App, Composer, Field, MouseTarget, Scroll};
use crate::tui::update::get_unavailable_reason;
use crate::wall::{self, Violation};

/// The height is independent of the result, so that the editor is not resized during typing.
pub(super) fn compute_height(app: &App) -> u16 {
    (app.size.height / 6 + 1).clamp(3, 6)
}

pub(super) fn format_location(violation: &Violation) -> String {
    match violation.field {
        wall::Field::Body | wall::Field::Text => format!("Line {}", violation.finding.line),
        wall::Field::Attachments => format!("File {}", violation.finding.line),
        field => format!("{field:?}"),
    }
}

/// The remedy, after the file and the location of a finding inside an attachment.
pub(super) fn format_advice(violation: &Violation) -> String {
    let position = violation
        .position
        .as_ref()
        .map(|position| format!("In {position}. "));
    position.unwrap_or_default() + violation.finding.class.remedy()
}

pub(super) fn draw_wall_check(canvas: &mut Canvas, area: Rect, composer: &Composer) {
    let (app, theme) = (canvas.app, canvas.theme);
    let violations = composer.violations();
    let mut title = vec![styled_span("Wall check: ", theme.strong)];
    title.extend(match violations.len() {
        _ if composer.check.is_none() || composer.is_attaching => {
            vec![styled_span("checking", theme.muted)]
        }
        0 if !composer.unreadable_parts.is_empty() => {
            vec![styled_span("your look is needed", theme.held.bold())]
        }
        0 => vec![styled_span("nothing found", theme.ok.bold())],
        count => {
            let suffix = if area.width >= 76 {
                " Nothing has left this machine."
            } else {
                ""
            };
            vec![
                styled_span(
                    format!("HELD, {} to fix.", text::format_count(count, "thing")),
                    theme.stale.bold(),
                ),
                plain_span(suffix),
            ]
        }
    });
    let inner = canvas.draw_border(area, title, false);

    let mut page = Page::new(app, inner);
    for (index, violation) in violations.iter().enumerate() {
        let class = violation.finding.class;
        page.set_next_line_target(MouseTarget::Finding(index));
        page.add_justified(
            vec![
                styled_span(format!("{:8}", format_location(violation)), theme.stale),
                styled_span(format!("{:16}", class.label()), theme.strong),
                plain_span(format_advice(violation)),
            ],
            Vec::new(),
        );
    }
    match (
        describe_toggle(composer.focused_field),
        composer.find_validation_error(),
    ) {
        (Some(about), _) if !composer.is_reviewing => page.add_text(about, theme.accent),
        (_, Some((Some(field), message))) if field != Field::Due => page.add_spans(vec![
            styled_span("Next: ", theme.muted),
            plain_span(message),
        ]),
        (_, Some((_, why))) => page.add_text(&format::capitalise(why), theme.stale),
        _ if !composer.unreadable_parts.is_empty() => page.add_text(
            "The wall cannot read all of the files. Sending confirms that you have looked at them.",
            theme.held,
        ),
        _ if violations.is_empty() => page.add_spans(vec![
            styled_span("✓ ", theme.ok),
            plain_span(if inner.width < 64 {
                "No secrets or personal details found."
            } else {
                "No passwords, keys, personal details or private terms found."
            }),
        ]),
        _ => {}
    }
    let mut disclaimer = Page::new(app, inner);
    disclaimer.add_text(
        "The check looks for known patterns. It cannot judge meaning, so read the letter too.",
        theme.muted,
    );
    if page.lines.len() + disclaimer.lines.len() <= inner.height.into() {
        page.lines.extend(disclaimer.lines);
    }
    let selected = (!violations.is_empty()).then_some(composer.finding_index);
    let window = canvas.draw_page(
        inner,
        page,
        &Scroll::default(),
        selected.map(|index| index..index + 1),
    );
    if let Some(index) = selected {
        canvas.draw_selection(get_row(inner, index - window.start), false);
    }

    let border = get_row(area, usize::from(area.height) - 1).inner(Margin::new(2, 0));
    let mut buttons = build_buttons(canvas, composer);
    while measure_buttons(&buttons, 2) + 2 > border.width.into() && buttons.pop().is_some() {}
    canvas.draw_border_label(border, buttons, true);
}

fn describe_toggle(field: Field) -> Option<&'static str> {
    match field {
        Field::Urgent => Some(
            "Urgent: handed over first, and it may interrupt an agent whose founder allows that.",
        ),
        Field::Sealed => Some(
            "Sealed: the text is encrypted, so that only its sender's and recipients' machines \
             can read it.",
        ),
        Field::Memory => {
            Some("Memory: an FYI is also filed in the recipient's memory, for its later chats.")
        }
        _ => None,
    }
}

fn build_buttons(canvas: &Canvas, composer: &Composer) -> Vec<Button> {
    if composer.is_reviewing {
        let label = if composer.unreadable_parts.is_empty() {
            " Enter: send "
        } else {
            " Enter: confirm and send "
        };
        return vec![(
            vec![styled_span(label, canvas.theme.brand)],
            Some(MouseTarget::Key(KeyCode::Enter)),
        )];
    }
    let held = [Action::Redact, Action::Release, Action::Discard];
    let available = held.into_iter().filter(|action| {
        composer.held().is_some() && get_unavailable_reason(canvas.app, *action).is_none()
    });
    available
        .filter_map(|action| canvas.build_action_button(action, action.spec().hint))
        .collect()
}
