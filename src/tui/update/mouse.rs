//! Mouse handling, by hit-testing the targets of the last frame.

use crossterm::event::{KeyCode, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::{editing, handle_key, navigate, perform_action, typing};
use crate::tui::action::Action;
use crate::tui::layout::Pane;
use crate::tui::state::{App, Dialog, Field, MouseTarget};

const LINES_PER_SCROLL_EVENT: isize = 3;

pub(super) fn handle_mouse(app: &mut App, mouse: MouseEvent) {
    let position = Position::new(mouse.column, mouse.row);
    let targets: Vec<(Rect, MouseTarget)> = app
        .mouse_targets
        .iter()
        .rev()
        .filter(|(area, _)| area.contains(position))
        .cloned()
        .collect();
    match mouse.kind {
        MouseEventKind::ScrollUp => handle_scroll(app, &targets, -1),
        MouseEventKind::ScrollDown => handle_scroll(app, &targets, 1),
        MouseEventKind::Down(MouseButton::Left) => match targets.into_iter().next() {
            Some((area, target)) => handle_click(
                app,
                target,
                Position::new(position.x - area.x, position.y - area.y),
            ),
            None if matches!(app.dialog, Some(Dialog::Picker(_) | Dialog::Help(_))) => {
                handle_key(app, KeyCode::Esc.into())
            }
            None => {}
        },
        _ => {}
    }
}

fn handle_scroll(app: &mut App, targets: &[(Rect, MouseTarget)], delta: isize) {
    if app.dialog.is_some() {
        return handle_key(
            app,
            if delta < 0 {
                KeyCode::Up
            } else {
                KeyCode::Down
            }
            .into(),
        );
    }
    for (_, target) in targets {
        match (target, &mut app.composer) {
            (MouseTarget::Pane(Pane::Detail), _) => {
                navigate::move_selection(app, Pane::Detail, delta * LINES_PER_SCROLL_EVENT)
            }
            (MouseTarget::Pane(pane), _) => navigate::move_selection(app, *pane, delta),
            (MouseTarget::Field(Field::Body), Some(composer)) => composer
                .body
                .area
                .scroll(((delta * LINES_PER_SCROLL_EVENT) as i16, 0)),
            (MouseTarget::Original, Some(composer)) => composer
                .original_scroll
                .scroll_by(delta * LINES_PER_SCROLL_EVENT),
            (MouseTarget::Preview(None), Some(composer)) => {
                composer.scroll.scroll_by(delta * LINES_PER_SCROLL_EVENT)
            }
            _ => {}
        }
    }
}

/// A click on the selected row opens it.
fn handle_click(app: &mut App, target: MouseTarget, offset: Position) {
    app.toast = None;
    match (target, &mut app.composer) {
        (MouseTarget::Action(action), _) => perform_action(app, action),
        (MouseTarget::Key(code), _) => handle_key(app, code.into()),
        (MouseTarget::Pane(pane), _) => app.focus = pane,
        (MouseTarget::SidebarItem(sidebar_item), _) => {
            navigate::navigate_to(app, sidebar_item, None)
        }
        (MouseTarget::Row(index), _) if app.focus == Pane::List && index == app.list.index => {
            perform_action(app, Action::Open)
        }
        (MouseTarget::Row(index), _) => (app.focus, app.list.index) = (Pane::List, index),
        (MouseTarget::Letter(index), _) => app.reader.select_letter(index),
        (MouseTarget::DigestEntry(index), _) => {
            (app.focus, app.digest_index) = (Pane::Digest, index);
            perform_action(app, Action::Open);
        }
        (MouseTarget::Entry(index), composer) => match (&mut app.dialog, composer) {
            (Some(Dialog::Form(form)), _) => form.index = index,
            (Some(Dialog::Picker(picker)), _) => {
                picker.index = index;
                handle_key(app, KeyCode::Enter.into());
            }
            (None, Some(composer)) => {
                composer.suggestion_index = index;
                perform_action(app, Action::NextField);
            }
            _ => {}
        },
        (MouseTarget::Field(field), Some(composer)) => {
            composer.focused_field = field;
            let Some(input) = composer.focused_input() else {
                return typing::cycle_choice(app, 1);
            };
            let (top, left) = input.area.scroll_offset();
            let cursor = input
                .area
                .screen_to_data(usize::from(top + offset.y), usize::from(left + offset.x));
            input.move_cursor((cursor.0, cursor.1));
        }
        (MouseTarget::Finding(index), Some(composer)) => editing::go_to_finding(composer, index),
        (MouseTarget::Preview(Some(tab)), Some(composer)) => composer.tab = tab,
        _ => {}
    }
}
