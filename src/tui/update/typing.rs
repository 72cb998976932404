//! Handles the composer keys that are not bound to an action: text, arrows and choices.

use crossterm::event::{KeyCode, KeyEvent};
use strum::VariantArray;

use super::attachments::open_path_picker;
use super::completion::list_suggestions;
use super::compose::check_draft;
use super::editing::{move_focus, perform_action};
use super::timers;
use crate::mail::{Kind, Persist};
use crate::tui::action::Action;
use crate::tui::state::{App, Composer, Field, offset_clamped, offset_wrapped};

pub(super) fn handle_key(app: &mut App, key: KeyEvent) {
    let suggestion_count = list_suggestions(app).len();
    let Some(composer) = &mut app.composer else {
        return;
    };
    let delta = if matches!(key.code, KeyCode::Up | KeyCode::Left | KeyCode::PageUp) {
        -1
    } else {
        1
    };
    match (key.code, composer.focused_field) {
        (KeyCode::Enter, _) if composer.is_reviewing => timers::defer_send(app),
        (code, _) if composer.is_reviewing || composer.is_previewing => {
            for scroll in [&composer.scroll, &composer.original_scroll] {
                match code {
                    KeyCode::Up | KeyCode::Down => scroll.scroll_by(delta),
                    KeyCode::PageUp | KeyCode::PageDown => {
                        scroll.scroll_by(delta * scroll.page_size())
                    }
                    _ => {}
                }
            }
        }
        (KeyCode::Up | KeyCode::Down, Field::To) if suggestion_count > 0 => {
            composer.suggestion_index =
                offset_clamped(composer.suggestion_index, delta, suggestion_count)
        }
        (KeyCode::Char(' ') | KeyCode::Backspace | KeyCode::Delete, Field::Attachments) => {
            open_path_picker(app, "")
        }
        (KeyCode::Up, Field::Body) if composer.body.area.screen_cursor().row == 0 => {
            move_focus(composer, -1)
        }
        (KeyCode::Enter, field) if field != Field::Body && composer.get_toggle(field).is_none() => {
            perform_action(app, Action::NextField)
        }
        (KeyCode::Up | KeyCode::Down, field) if field != Field::Body => move_focus(composer, delta),
        (KeyCode::Left | KeyCode::Right, field) if composer.get_toggle(field).is_some() => {
            move_focus(composer, delta)
        }
        (code, _) => match composer.focused_input() {
            Some(input) => {
                input.handle_key(key);
                composer.suggestion_index = 0;
                check_draft(app);
            }
            None if matches!(
                code,
                KeyCode::Left | KeyCode::Right | KeyCode::Enter | KeyCode::Char(' ')
            ) =>
            {
                cycle_choice(app, delta)
            }
            None => app.show_toast("Use Space or the arrows here. Tab goes on to the text."),
        },
    }
}

/// Advances the focused choice by `delta`, or inverts the focused toggle.
pub(super) fn cycle_choice(app: &mut App, delta: isize) {
    let Some(Composer {
        draft,
        focused_field: field,
        ..
    }) = &mut app.composer
    else {
        return;
    };
    let next = |index: Option<usize>, len: usize| {
        index.map_or(0, |index| offset_wrapped(index, delta, len))
    };
    match field {
        Field::Kind => {
            draft.kind = Kind::VARIANTS[next(Some(draft.kind as usize), Kind::VARIANTS.len())]
        }
        Field::Origin => {
            let origins = &app.overview.status.origins;
            let index = origins
                .iter()
                .position(|origin| draft.origin.parse().ok().as_ref() == Some(origin));
            draft.origin = origins
                .get(next(index, origins.len()))
                .map(ToString::to_string)
                .unwrap_or_default();
        }
        Field::Urgent => draft.urgent ^= true,
        Field::Sealed => draft.sealed ^= true,
        Field::Any => draft.any ^= true,
        Field::Memory => draft.persist = draft.persist.xor(Some(Persist::Memory)),
        _ => {}
    }
    check_draft(app);
}

pub(super) fn handle_paste(app: &mut App, text: &str) {
    let composer = app
        .composer
        .as_mut()
        .filter(|composer| !composer.is_reviewing && !composer.is_previewing);
    match composer.and_then(Composer::focused_input) {
        Some(input) => input.insert_text(text),
        None => app.show_toast("There is nowhere to paste that here."),
    }
    check_draft(app);
}
