//! Applies query and command results to the state.

use super::{
    apply_step, attachments, compose, find, fleet, perform_action, settings, timers, typing, views,
};
use crate::Result;
use crate::query::views::ThreadFilter;
use crate::tui::command::{Command, CommandResult};
use crate::tui::event::{Effect, SyncReason};
use crate::tui::format;
use crate::tui::query::QueryResult;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Dialog, Item, PendingStage, Step, UndoState, offset_clamped};

pub(super) fn handle_query_result(app: &mut App, result: QueryResult) {
    match result {
        QueryResult::Overview(overview) => {
            app.overview = *overview;
            app.digest_index = offset_clamped(app.digest_index, 0, app.list_digest_entries().len());
            // If the list has a row query, its result arrives next and refreshes the list once for
            // both.
            if app.list.rows.is_none() {
                refresh_list(app);
            }
        }
        QueryResult::Rows(sidebar_item, rows) if sidebar_item == app.sidebar_item => {
            app.list.omitted_count = rows.omitted_count;
            app.list.is_count_capped = rows.is_count_capped;
            app.list.rows = Some(rows.items);
            refresh_list(app);
            if let Some(action) = app.list.waiting_action.take() {
                perform_action(app, action);
                app.list.update_range();
            }
        }
        QueryResult::Thread(id, letters)
            if app
                .list
                .selected()
                .and_then(Item::letter)
                .is_some_and(|letter| letter.id == id) =>
        {
            let blocks = app.reader.replace_letters(letters);
            if !blocks.is_empty() {
                app.effects.push(Effect::Highlight(blocks));
            }
        }
        QueryResult::Rows(..) | QueryResult::Thread(..) => {}
        QueryResult::Agent(page) => app.agent_page = Some(*page),
        QueryResult::PrivateTerms(terms) => app.private_terms = terms,
        QueryResult::LetterBuilder(builder) => {
            app.letter_builder = Some(*builder);
            compose::check_draft(app);
        }
        QueryResult::Reply(draft) if app.composer.is_none() => compose::start_draft(app, *draft),
        QueryResult::Reply(_) => {}
        QueryResult::Recent(rows) => {
            app.recent_threads = rows;
            find::filter_entries(app);
        }
        QueryResult::Report(query, report) => app.report = Some((query, report)),
        QueryResult::Paths(input, completions) => {
            attachments::show_completions(app, &input, completions)
        }
        QueryResult::Matches(rows) => find::show_matches(app, rows),
    }
}

fn refresh_list(app: &mut App) {
    app.pending
        .retain(|pending| pending.stage != PendingStage::Finished);
    app.rebuild_list();
}

pub(super) fn handle_command_result(
    app: &mut App,
    command: &Command,
    result: Result<CommandResult>,
) {
    if command.may_be_slow() {
        app.toast.take_if(|toast| toast.text == format::WORKING);
    }
    if matches!(command, Command::Export(_)) {
        app.toast = None;
    }
    if let (Command::Attach { .. }, Some(composer)) = (command, &mut app.composer) {
        composer.is_attaching = false;
    }
    let pending = app
        .pending
        .iter()
        .position(|pending| pending.stage == PendingStage::Running && pending.command == *command);
    let form = match &mut app.dialog {
        Some(Dialog::Form(form)) if form.running_command.as_ref() == Some(command) => Some(form),
        _ => None,
    };
    let result = match (result, form) {
        (Err(error), Some(form)) => {
            return (form.running_command, form.error) = (None, Some(error.to_report()));
        }
        (Err(error), None) => {
            if let Some(UndoState::Send(composer)) =
                pending.map(|index| app.pending.remove(index).undo_state)
            {
                // If another composer is open, this letter remains under Drafts.
                app.composer.get_or_insert(*composer);
            }
            app.requested_queries.clear();
            return show_command_error(app, command, format::format_error(&error.to_report()));
        }
        (Ok(result), form) => {
            if form.is_some() {
                app.dialog = None;
            }
            result
        }
    };
    if let Some(index) = pending {
        app.pending[index].stage = PendingStage::Finished;
    }
    // Receipts are pushed by the next periodic sync.
    if command.needs_push() && matches!(command, Command::Send { .. }) {
        timers::request_sync(app, SyncReason::AfterSend);
    }
    compose::handle_command_success(app, command);
    if app.composer.is_none() || !matches!(command, Command::SaveDraft { .. }) {
        app.requested_queries.clear();
    }
    match result {
        CommandResult::NoOutput => {}
        CommandResult::Toast(text) => app.show_toast(text),
        CommandResult::Report { title, text } => app.dialog = Some(Dialog::notice(title, text)),
        CommandResult::Settings(agent, action, settings) => {
            apply_step(app, settings::build_step(app, action, &agent, &settings))
        }
        CommandResult::ExportSelection(selection) => {
            apply_step(app, views::build_export_picker(app, &selection))
        }
        CommandResult::ViewSaved(view) => {
            apply_step(app, Step::Navigate(SidebarItem::View(view), None))
        }
        CommandResult::ViewRemoved => apply_step(
            app,
            Step::Navigate(SidebarItem::Threads(ThreadFilter::All), None),
        ),
        CommandResult::Attached(id, files) => attachments::finish_attaching(app, &id, files),
        CommandResult::PastedText(text) => typing::handle_paste(app, &text),
        CommandResult::Terms(terms) => apply_step(app, fleet::build_term_picker(terms)),
        CommandResult::PurgePreview(target, preview) => {
            apply_step(app, fleet::confirm_purge(target, preview))
        }
    }
}

fn show_command_error(app: &mut App, command: &Command, message: String) {
    match command {
        // A dialog after every keystroke would prevent the user from copying the text out.
        Command::SaveDraft { .. } if app.composer.is_some() => {
            app.show_toast(format!("The draft is not saved. {message}"))
        }
        Command::Send { .. } => {
            app.dialog = Some(Dialog::notice(
                "The letter was not sent",
                [message, "Your text is kept.".to_owned()],
            ))
        }
        _ => app.dialog = Some(Dialog::notice("That did not work", [message])),
    }
}
