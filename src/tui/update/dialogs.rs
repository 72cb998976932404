//! Key handling in dialogs. Arrows, Tab, Enter and Esc cannot be rebound here.

use crossterm::event::{KeyCode, KeyEvent};

use super::{apply_step, find};
use crate::tui::action::Action;
use crate::tui::state::{App, Dialog, Form, Picker, Scroll, Step, offset_clamped};

/// `action` is the binding of `key` outside the dialog.
pub(super) fn handle_key(app: &mut App, key: KeyEvent, action: Option<Action>) {
    let Some(dialog) = app.dialog.take() else {
        return;
    };
    match (dialog, key.code) {
        (_, KeyCode::Esc) => {}
        (Dialog::Picker(picker), _) => handle_picker_key(app, picker, key),
        (Dialog::Form(form), _) => handle_form_key(app, form, key),
        (Dialog::Confirm(confirmation), KeyCode::Enter) => confirmation
            .on_confirm
            .into_iter()
            .for_each(|(_, step)| apply_step(app, step)),
        (Dialog::Confirm(confirmation), _) => {
            scroll_dialog(&confirmation.scroll, key, action);
            app.dialog = Some(Dialog::Confirm(confirmation));
        }
        (Dialog::Help(_), code)
            if code == KeyCode::Enter || matches!(action, Some(Action::Help | Action::Quit)) => {}
        (Dialog::Help(position), _) => {
            scroll_dialog(&position, key, action);
            app.dialog = Some(Dialog::Help(position));
        }
    }
    // The selected theme is applied as a preview before it is confirmed.
    let selected = match &app.dialog {
        Some(Dialog::Picker(picker)) => picker
            .visible_entries
            .get(picker.index)
            .map(|entry| &entry.step),
        _ => None,
    };
    let name = if let Some(Step::SetTheme(name)) = selected {
        name
    } else {
        &app.preferences.theme_name
    };
    apply_theme(app, &name.clone());
}

pub(super) fn apply_theme(app: &mut App, name: &str) {
    if let Some(theme) = app
        .preferences
        .themes
        .get(name)
        .filter(|theme| **theme != app.preferences.theme)
    {
        app.preferences.theme = theme.clone();
        app.reader.clear_render_cache();
    }
}

fn get_row_delta(code: KeyCode, page: isize) -> Option<isize> {
    match code {
        KeyCode::Up | KeyCode::BackTab => Some(-1),
        KeyCode::Down | KeyCode::Tab => Some(1),
        KeyCode::PageUp => Some(-page),
        KeyCode::PageDown => Some(page),
        _ => None,
    }
}

fn scroll_dialog(position: &Scroll, key: KeyEvent, action: Option<Action>) {
    let code = match action {
        Some(Action::Up) => KeyCode::Up,
        Some(Action::Down) => KeyCode::Down,
        _ => key.code,
    };
    position.scroll_by(get_row_delta(code, position.page_size()).unwrap_or(0));
}

fn handle_picker_key(app: &mut App, mut picker: Box<Picker>, key: KeyEvent) {
    if key.code == KeyCode::Enter {
        match picker
            .visible_entries
            .get(picker.index)
            .map(|entry| entry.step.clone())
        {
            None | Some(Step::Unavailable(_)) => {}
            Some(step) => return apply_step(app, step),
        }
    }
    if key.code == KeyCode::Tab
        && let Some(step) = find::find_completion(&picker)
    {
        return apply_step(app, step);
    }
    let previous_query = picker.query.text();
    let selected = picker
        .visible_entries
        .get(picker.index)
        .map(|entry| &entry.step);
    if key.code == KeyCode::Tab
        && let Some(Step::CompletePath(path) | Step::Attach(path)) = selected
    {
        return apply_step(app, Step::CompletePath(path.clone()));
    }
    match get_row_delta(key.code, picker.scroll.page_size()) {
        Some(delta) => {
            picker.index = offset_clamped(picker.index, delta, picker.visible_entries.len())
        }
        None => picker.query.handle_key(key),
    }
    let has_query_changed = picker.query.text() != previous_query;
    if has_query_changed {
        picker.index = 0;
    }
    app.dialog = Some(Dialog::Picker(picker));
    if has_query_changed {
        find::filter_entries(app);
    }
}

fn handle_form_key(app: &mut App, mut form: Box<Form>, key: KeyEvent) {
    match (key.code, get_row_delta(key.code, 0)) {
        _ if form.running_command.is_some() => {}
        (KeyCode::Enter, _) => {
            let values: Vec<String> = form
                .fields
                .iter()
                .map(|(_, input)| input.text().trim().to_owned())
                .collect();
            match (form.submit)(&values) {
                Ok(command) => {
                    (form.running_command, form.error) = (Some(command.clone()), None);
                    app.queue_command(command);
                }
                Err(error) => form.error = Some(error.to_report()),
            }
        }
        (KeyCode::PageUp | KeyCode::PageDown, _) => scroll_dialog(&form.scroll, key, None),
        (_, Some(delta)) if form.fields.len() == 1 => form.scroll.scroll_by(delta),
        (_, Some(delta)) => form.index = offset_clamped(form.index, delta, form.fields.len()),
        _ => form.fields[form.index].1.handle_key(key),
    }
    app.dialog = Some(Dialog::Form(form));
}

pub(super) fn handle_paste(app: &mut App, text: &str) {
    match &mut app.dialog {
        Some(Dialog::Picker(picker)) => picker.query.insert_text(text),
        Some(Dialog::Form(form)) => form.fields[form.index].1.insert_text(text),
        _ => {}
    }
    find::filter_entries(app);
}
