//! The footer, with key hints for the current context.

use crossterm::event::KeyCode;
use ratatui::layout::{Margin, Rect};

use super::canvas::{Button, Canvas, measure_buttons, to_cell_count};
use crate::query::views::{LetterAction, ThreadFilter};
use crate::tui::action::Action;
use crate::tui::layout::{LayoutMode, Pane};
use crate::tui::lines::styled_span;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{Composer, Dialog, Field, Item, MouseTarget};
use crate::tui::update::{get_unavailable_reason, list_suggestions};

const SPACING: usize = 2;

pub(super) fn draw_footer(canvas: &mut Canvas, area: Rect) {
    let app = canvas.app;
    let area = area.inner(Margin::new(1, 0));
    let build_buttons = |actions: &[Action]| -> Vec<Button> {
        actions
            .iter()
            .filter_map(|&action| canvas.build_action_button(action, action.spec().hint))
            .collect()
    };
    let (hints, right) = match (&app.dialog, &app.composer) {
        (Some(dialog), _) => (build_dialog_hints(canvas, dialog), Vec::new()),
        (None, Some(composer)) if composer.is_reviewing => (build_review_hints(canvas), Vec::new()),
        (None, Some(composer)) => (
            build_composer_hints(canvas, composer),
            build_buttons(&[Action::Palette]),
        ),
        (None, None) if area.width >= 108 => (
            build_browse_hints(canvas),
            build_buttons(&[Action::Palette, Action::Help, Action::Quit]),
        ),
        (None, None) => (
            build_browse_hints(canvas),
            build_buttons(&[Action::Help, Action::Quit]),
        ),
    };
    let right_width = measure_buttons(&right, SPACING);
    let spacing = if area.width >= 128 {
        SPACING + 1
    } else {
        SPACING
    };
    // Hints are in priority order; those that do not fit remain in the palette.
    let mut visible = hints;
    while measure_buttons(&visible, spacing) + right_width + SPACING > area.width.into()
        && visible.pop().is_some()
    {}
    canvas.draw_buttons(area, visible, to_cell_count(spacing));
    canvas.draw_buttons_right_aligned(area, right, SPACING);
}

fn build_available_buttons(canvas: &Canvas, hints: &[(Action, &str)]) -> Vec<Button> {
    let available = hints
        .iter()
        .filter(|(action, _)| get_unavailable_reason(canvas.app, *action).is_none());
    available
        .filter_map(|&(action, label)| {
            canvas.build_action_button(
                action,
                if label.is_empty() {
                    action.spec().hint
                } else {
                    label
                },
            )
        })
        .collect()
}

fn build_fixed_key_button(canvas: &Canvas, code: KeyCode, label: &str) -> Button {
    canvas.build_key_hint(
        code.to_string().replace("Return", "Enter"),
        label,
        Some(MouseTarget::Key(code)),
    )
}

fn build_browse_hints(canvas: &Canvas) -> Vec<Button> {
    use Action::*;
    let app = canvas.app;
    let done = match app.list_target_letters()[..] {
        [letter] if letter.permits(LetterAction::Close) => "close",
        _ => "",
    };
    let mark = match app.list.range {
        Some(_) => (MarkRange, "end range"),
        None => (Mark, ""),
    };
    let is_triaging = app.sidebar_item == SidebarItem::Threads(ThreadFilter::NeedsYou);
    let is_reading = app.focus == Pane::Detail;
    let contextual: &[(Action, &str)] = match (app.focus, app.list.selected()) {
        (Pane::Digest, _) => &[(Open, "go to it"), (Back, "")],
        (Pane::Inboxes, _) => &[(Open, "")],
        (_, None) => &[(Back, "inboxes")],
        _ if !app.list.marked.is_empty() => &[
            mark,
            (Done, done),
            (Snooze, ""),
            (Discard, ""),
            (Triage, ""),
            (Resend, ""),
            (Back, "clear"),
        ],
        (_, Some(Item::Thread(_))) if is_reading => &[
            (Reply, ""),
            (Done, done),
            (Back, ""),
            (Snooze, ""),
            (Earlier, ""),
            (Later, ""),
            (Files, ""),
            (OpenLink, ""),
            (More, ""),
            (Copy, ""),
        ],
        (_, Some(Item::Thread(_))) if is_triaging => &[
            (Open, "read"),
            (Reply, ""),
            (Done, done),
            (Snooze, ""),
            (DoneWithFyis, ""),
            (Find, ""),
            (MarkMatching, ""),
            (Triage, ""),
        ],
        (_, Some(Item::Thread(_))) => &[(Open, "read"), (Reply, ""), (Done, done), (Snooze, "")],
        (_, Some(Item::Held(_))) => &[(Open, "fix it"), (Files, ""), (Discard, ""), (More, "")],
        (_, Some(Item::Draft(_))) => &[(Open, "carry on writing"), (Discard, "")],
        (_, Some(Item::Problem(_))) => &[(Accept, ""), (Resend, ""), (Copy, "")],
        (_, Some(Item::Report(_))) => &[(Copy, ""), (Export, "")],
        (_, Some(_)) if is_reading => &[(Open, "change"), (Back, "")],
        (_, Some(_)) => &[(Open, ""), (More, "change")],
    };
    let mut all = contextual.to_vec();
    if app.layout_mode() == LayoutMode::SinglePane
        && app.focus == Pane::List
        && contextual.iter().all(|(action, _)| *action != Back)
    {
        all.insert(1, (Back, "inboxes"));
    }
    let general = [
        (Write, ""),
        (NextPane, ""),
        (Find, ""),
        (More, ""),
        (Mark, ""),
        (Sync, ""),
    ];
    let is_applicable = |action| !matches!(action, More | Mark) || app.focus == Pane::List;
    all.extend(general.into_iter().filter(|&(action, _)| {
        is_applicable(action) && contextual.iter().all(|(listed, _)| *listed != action)
    }));
    let mut hints = build_available_buttons(canvas, &all);
    if let (Some(up), Some(down)) = (app.get_key_label(Up), app.get_key_label(Down)) {
        let arrows =
            canvas.build_key_hint(up + &down, if is_reading { "scroll" } else { "move" }, None);
        hints.insert(
            if app.focus == Pane::List || is_reading {
                hints.len().min(if is_reading { 3 } else { 6 })
            } else {
                0
            },
            arrows,
        );
    }
    hints
}

fn build_composer_hints(canvas: &Canvas, composer: &Composer) -> Vec<Button> {
    use Action::*;
    if composer.is_previewing {
        return build_available_buttons(
            canvas,
            &[
                (Preview, "next view"),
                (Back, "back to writing"),
                (Review, ""),
            ],
        );
    }
    let back_label = if composer.held().is_some() {
        "keep held"
    } else {
        "keep draft"
    };
    let is_suggesting = !list_suggestions(canvas.app).is_empty();
    let mut hints = Vec::new();
    match composer.focused_field {
        Field::To if is_suggesting => hints.push(canvas.build_key_hint("↑↓", "choose", None)),
        Field::Kind | Field::Origin => hints.push(canvas.build_key_hint("←→", "choose", None)),
        field if composer.get_toggle(field).is_some() => {
            hints.push(canvas.build_key_hint("Space", "on or off", None))
        }
        _ => {}
    }
    let next = (NextField, if is_suggesting { "take it" } else { "next" });
    let send = (
        Review,
        if canvas.app.size.width < 100 {
            "send"
        } else {
            ""
        },
    );
    hints.extend(match composer.violations() {
        [] => build_available_buttons(
            canvas,
            &[
                send,
                next,
                (Back, back_label),
                (Attach, ""),
                (Preview, ""),
                (UndoTyping, ""),
                (Editor, ""),
                (Discard, ""),
            ],
        ),
        _ => build_available_buttons(
            canvas,
            &[
                (RemoveFinding, ""),
                (NextFinding, ""),
                (Back, back_label),
                next,
                (Preview, ""),
                (UndoTyping, ""),
                (Editor, ""),
            ],
        ),
    });
    hints
}

fn build_review_hints(canvas: &Canvas) -> Vec<Button> {
    let mut hints = vec![build_fixed_key_button(canvas, KeyCode::Enter, "send")];
    hints.extend(build_available_buttons(
        canvas,
        &[
            (Action::Back, "back to writing"),
            (Action::Preview, "next view"),
        ],
    ));
    hints.push(canvas.build_key_hint("↑↓", "scroll", None));
    hints
}

fn build_dialog_hints(canvas: &Canvas, dialog: &Dialog) -> Vec<Button> {
    let (enter, esc) = (
        |label| build_fixed_key_button(canvas, KeyCode::Enter, label),
        |label| build_fixed_key_button(canvas, KeyCode::Esc, label),
    );
    let hint = |key, label| canvas.build_key_hint(key, label, None);
    match dialog {
        Dialog::Picker(picker) if picker.is_path_picker => {
            vec![
                enter("choose"),
                esc("cancel"),
                hint("Tab", "complete"),
                hint("↑↓", "move"),
            ]
        }
        Dialog::Picker(_) => vec![
            enter("choose"),
            esc("cancel"),
            hint("↑↓", "move"),
            (
                vec![styled_span("Type to narrow the list", canvas.theme.muted)],
                None,
            ),
        ],
        Dialog::Form(form) if form.fields.len() > 1 => {
            vec![enter(form.button), esc("cancel"), hint("Tab", "next field")]
        }
        Dialog::Form(form) => vec![enter(form.button), esc("cancel")],
        Dialog::Confirm(confirm) => confirm.on_confirm.as_ref().map_or_else(
            || vec![esc("close")],
            |(label, _)| vec![enter(label), esc("cancel")],
        ),
        Dialog::Help(_) => vec![hint("↑↓", "scroll"), esc("close")],
    }
}
