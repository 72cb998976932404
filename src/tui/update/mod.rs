//! Applies an event to the state, and returns the effects to run. This module performs no I/O.

mod agents;
mod asks;
mod attachments;
mod availability;
mod completion;
mod compose;
mod dialogs;
mod done;
mod editing;
mod find;
mod fleet;
mod letters;
mod matching;
mod mouse;
mod navigate;
mod prompts;
mod query_completion;
mod results;
mod selection;
mod settings;
mod snooze;
mod timers;
mod typing;
mod views;

pub(super) use availability::{get_remedy_binding, get_unavailable_reason, list_menu_actions};
pub(super) use completion::list_suggestions;
use crossterm::event::KeyEvent;
use jiff::Timestamp;

use super::action::Action;
use super::event::{CopyOutcome, Effect, Event, SyncReason};
use super::format;
use super::layout::{LayoutMode, Pane};
use super::state::{App, Dialog, Item, Reader, Scroll, Step};
use crate::tui::command::Command;
use crate::tui::query::Query;
use crate::tui::sidebar_item::SidebarItem;

pub fn update(app: &mut App, event: Event, now: Timestamp) -> Vec<Effect> {
    app.now.instant = now;
    let is_input = matches!(event, Event::Key(_) | Event::Mouse(_));
    let previous_index = app.list.index;
    match event {
        Event::Key(key) => handle_key(app, key),
        Event::Paste(text) if app.dialog.is_some() => dialogs::handle_paste(app, &text),
        Event::Paste(text) if attachments::may_be_dropped_file(app, &text) => {
            attachments::start_attaching(app, text, true)
        }
        Event::Paste(text) => typing::handle_paste(app, &text),
        Event::Mouse(mouse) => mouse::handle_mouse(app, mouse),
        Event::Resize(size) => app.size = size,
        Event::Tick => timers::handle_tick(app),
        Event::DataChanged => app.requested_queries.clear(),
        Event::Loaded(_, Ok(result)) => results::handle_query_result(app, result),
        // An obsolete query can fail, for example for the thread of a letter that was just purged.
        Event::Loaded(ref query @ Query::Thread(_), Err(_))
            if !app.requested_queries.contains(query) => {}
        Event::Loaded(_, Err(error)) => app.show_toast(format::format_error(&error.to_report())),
        Event::Highlighted(highlights) => app.reader.add_highlights(highlights),
        Event::CommandFinished(command, result) => {
            results::handle_command_result(app, &command, result)
        }
        Event::ExportProgress(progress) => app.show_toast(progress),
        Event::SyncProgress(progress) => app
            .active_sync
            .iter_mut()
            .for_each(|sync| sync.progress = Some(progress.clone())),
        Event::SyncFinished(result) => timers::handle_sync_result(app, result),
        Event::EditorClosed(text) => editing::handle_editor_result(app, text),
        Event::CopyFinished(CopyOutcome::Copied) => app.show_toast("Copied."),
        Event::CopyFinished(CopyOutcome::SentToTerminal) => {
            app.show_toast("Asked the terminal to copy it. Some, such as Terminal.app, do not.")
        }
        Event::Shutdown => timers::shut_down(app),
    }
    if is_input && app.list.index != previous_index {
        app.list.update_range();
    }
    sync_reader_with_selection(app);
    request_visible_data(app);
    std::mem::take(&mut app.effects)
}

fn handle_key(app: &mut App, key: KeyEvent) {
    let action = app.preferences.keymap.find_action(key.into(), app.scope());
    app.toast = None;
    app.list.waiting_action = None;
    let quits = action == Some(Action::Quit);
    if app.layout_mode() == LayoutMode::TooSmall && !quits {
        return;
    }
    if app.dialog.is_some() && (!quits || key.modifiers.is_empty()) {
        return dialogs::handle_key(app, key, action);
    }
    if let Some(choice) = selection::get_choice_for_key(app, key) {
        return timers::defer_choice(app, choice);
    }
    match action {
        Some(action) => perform_action(app, action),
        None => typing::handle_key(app, key),
    }
}

fn perform_action(app: &mut App, action: Action) {
    use Action::*;
    if let Some(reason) = get_unavailable_reason(app, action) {
        return app.show_toast(reason);
    }
    let needs_all_rows = matches!(action, DoneWithFyis | MarkMatching)
        || action == Bottom && app.list.range.is_some();
    if needs_all_rows && !app.list.request_all_rows() {
        return app.list.waiting_action = Some(action);
    }
    let is_repeat = app.previous_action.replace(action) == Some(action);
    match action {
        Open | Back if app.composer.is_none() => navigate::perform_action(app, action),
        Open | Up | Down | Left | Right | PageUp | PageDown | Top | Bottom | NextPane
        | PreviousPane | Inboxes | List | Detail | Digest | Earlier | Later | Unfold | Mark
        | MarkRange => navigate::perform_action(app, action),
        Back | Write | Review | NextField | PreviousField | NextFinding | RemoveFinding
        | Preview | UndoTyping | RedoTyping | Editor => editing::perform_action(app, action),
        Attach => attachments::open_path_picker(app, ""),
        Files => attachments::open_file_menu(app),
        Source => app.reader.toggle_source(),
        Done => {
            if let Some(step) = done::build_done_step(app, is_repeat) {
                apply_step(app, step);
            }
        }
        DoneWithFyis => apply_step(app, done::build_fyi_step(app)),
        Snooze => apply_step(app, snooze::build_snooze_picker(app)),
        MarkMatching => apply_step(app, matching::build_matching_picker(app)),
        OneLineRows => {
            let is_compact = !app.has_one_line_rows();
            app.preferences.is_compact = Some(is_compact);
            app.queue_command(Command::SavePreference {
                key: "compact",
                value: if is_compact { "on" } else { "off" }.to_owned(),
            });
        }
        Undo => timers::undo_pending(app),
        Sync => timers::request_sync(app, SyncReason::Manual),
        Reply | ReplyAll => {
            let reply = app.current_letter().map(|letter| Query::Reply {
                to: letter.id.clone(),
                all: action == ReplyAll,
            });
            app.effects.extend(reply.map(Effect::Load));
        }
        Triage | Recall | Resend | Copy | OpenLink | Redact | Release | Return | Discard
        | PurgeLetter => {
            compose::save_draft(app);
            if let Some(step) = letters::build_step(app, action) {
                apply_step(app, step);
            }
        }
        Accept | AddAgent | Describe | Delivery | Worker | KeepAlive | Limits | Switch
        | MoveAgent | RetireAgent | AddOrigin | RemoveOrigin | AddTerm | RemoveTerm
        | RetireMachine | SetRemote | PurgeOrigin => {
            if let Some(step) = fleet::build_step(app, action) {
                apply_step(app, step);
            }
        }
        Take | Nudge | Forward | Reassign | Away => {
            if let Some(step) = asks::build_step(app, action) {
                apply_step(app, step);
            }
        }
        SaveView | RemoveView | Report | Export => {
            if let Some(step) = views::build_step(app, action) {
                apply_step(app, step);
            }
        }
        Find => find::open_find(app, ""),
        More => {
            app.dialog =
                Some(find::build_action_picker(app, "What next?", list_menu_actions(app)).into())
        }
        Palette => {
            app.dialog = Some(
                find::build_action_picker(app, "Commands", availability::list_palette_actions(app))
                    .into(),
            )
        }
        Theme => app.dialog = Some(find::build_theme_picker(app).into()),
        Help => app.dialog = Some(Dialog::Help(Scroll::default())),
        Mouse => {
            let on = !app.preferences.mouse;
            app.preferences.mouse = on;
            app.effects.push(Effect::CaptureMouse(on));
            app.queue_command(Command::SavePreference {
                key: "mouse",
                value: if on { "on" } else { "off" }.to_owned(),
            });
            app.show_toast(if on {
                "The mouse now clicks and scrolls."
            } else {
                "The mouse now selects text."
            });
        }
        Suspend => app.effects.push(Effect::Suspend),
        Quit => timers::shut_down(app),
    }
}

fn apply_step(app: &mut App, step: Step) {
    match step {
        Step::Perform(action) => perform_action(app, action),
        Step::Navigate(sidebar_item, row) => navigate::navigate_to(app, sidebar_item, row),
        Step::Run(command) => {
            app.list.clear_marks();
            if command.may_be_slow() {
                app.show_toast(format::WORKING);
            }
            app.queue_command(command);
        }
        Step::Defer(change) => timers::defer_change(app, *change),
        Step::MarkRows(keys) => {
            app.list.clear_marks();
            app.list.marked.extend(keys);
            app.focus = Pane::List;
        }
        Step::ShowDialog(dialog) => app.dialog = Some(*dialog),
        Step::SetTheme(name) => {
            dialogs::apply_theme(app, &name);
            app.preferences.theme_name.clone_from(&name);
            app.queue_command(Command::SavePreference {
                key: "theme",
                value: name,
            });
        }
        Step::Copy(text) => app.effects.push(Effect::Copy(text)),
        Step::Complete(input) => find::open_find(app, &input),
        Step::CompletePath(input) => attachments::open_path_picker(app, &input),
        Step::Attach(input) => attachments::start_attaching(app, input, false),
        Step::Detach(index) => attachments::remove_attachment(app, index),
        Step::Unavailable(reason) => app.show_toast(reason),
    }
}

fn sync_reader_with_selection(app: &mut App) {
    if app.reader.row_key.as_ref() != app.list.selected_key() {
        let letter = app
            .list
            .selected()
            .and_then(Item::letter)
            .map(|letter| letter.id.clone());
        app.reader = Reader::new(app.list.selected_key().cloned(), letter);
        app.requested_queries
            .retain(|query| !matches!(query, Query::Thread(_)));
    }
}

/// Computes the queries that the screen needs, and loads those not requested yet.
fn request_visible_data(app: &mut App) {
    let limit = app.list.row_limit();
    let mut required = vec![Query::Overview(app.last_viewed)];
    match &app.sidebar_item {
        item if item.has_letter_rows() => {
            required.push(Query::Rows(app.sidebar_item.clone(), limit))
        }
        SidebarItem::Settings => required.push(Query::PrivateTerms),
        _ => required.extend(app.get_report_query()),
    }
    match app.list.selected() {
        Some(Item::Thread(row)) => required.push(Query::Thread(row.letter.id.clone())),
        Some(Item::Agent(name)) => required.push(Query::Agent(name.clone())),
        _ => {}
    }
    if app.composer.is_some() {
        required.push(Query::LetterBuilder);
    }
    required.extend(find::list_queries(app));
    let new = required
        .iter()
        .filter(|query| !app.requested_queries.contains(query));
    app.effects.extend(new.cloned().map(Effect::Load));
    app.requested_queries = required;
}
