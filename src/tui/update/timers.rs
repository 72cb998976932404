//! Time-driven updates: undo windows, autosave and periodic sync.

use jiff::{SignedDuration, Timestamp};

use super::compose;
use crate::automation::fast_poll::IN_USE_POLL_INTERVAL;
use crate::mail::{Id, Kind};
use crate::query::views::ThreadFilter;
use crate::tui::command::Command;
use crate::tui::event::{Effect, SyncReason};
use crate::tui::format;
use crate::tui::layout::Pane;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{
    ActiveSync, App, Dialog, ItemKey, LetterChange, PendingCommand, PendingStage, UndoState,
};
use crate::{Result, text};

const DONE_UNDO_WINDOW: SignedDuration = SignedDuration::from_secs(10);
const SEND_UNDO_WINDOW: SignedDuration = SignedDuration::from_secs(3);

pub(super) fn handle_tick(app: &mut App) {
    let now = app.now.instant;
    app.toast.take_if(|toast| toast.expires_at <= now);
    compose::save_draft(app);
    commit_pending(app, |deadline| deadline <= now);
    let last_sync = app.overview.status.last_sync.max(app.last_sync_ended);
    let elapsed = last_sync.map(|last_sync| now.duration_since(last_sync).unsigned_abs());
    if elapsed.is_none_or(|elapsed| elapsed >= IN_USE_POLL_INTERVAL) {
        request_sync(app, SyncReason::Periodic);
    }
}

/// Saves the draft and commits every pending command before quitting.
pub(super) fn shut_down(app: &mut App) {
    compose::close_composer(app);
    commit_pending(app, |_| true);
    app.queue_command(Command::MarkViewed);
    app.effects.push(Effect::Quit);
}

fn commit_pending(app: &mut App, is_due: impl Fn(Timestamp) -> bool) {
    for pending in &mut app.pending {
        if matches!(pending.stage, PendingStage::UndoableUntil(deadline) if is_due(deadline)) {
            pending.stage = PendingStage::Running;
            app.effects
                .push(Effect::Run(Box::new(pending.command.clone())));
        }
    }
}

fn defer_command(
    app: &mut App,
    undo_state: UndoState,
    command: Command,
    label: String,
    hidden_rows: Vec<ItemKey>,
) {
    let undo_window = match command {
        Command::Send { .. } | Command::Choose(..) => SEND_UNDO_WINDOW,
        _ => DONE_UNDO_WINDOW,
    };
    app.pending.push(PendingCommand {
        undo_state,
        command,
        label,
        stage: PendingStage::UndoableUntil(app.now.instant + undo_window),
        hidden_rows,
        sidebar_item: app.sidebar_item.clone(),
    });
    app.list.clear_marks();
    app.rebuild_list();
}

/// The rows for which every letter `is_affected`, or has a pending command already.
fn list_affected_rows(app: &App, is_affected: impl Fn(&Id) -> bool) -> Vec<ItemKey> {
    let rows = app.list.items.iter().filter(|(_, item)| {
        let list_ids = || item.list_letters().map(|letter| &letter.id);
        list_ids().any(&is_affected)
            && list_ids().all(|id| is_affected(id) || app.has_pending_command(id))
    });
    rows.map(|(key, _)| key.clone()).collect()
}

pub(super) fn defer_change(app: &mut App, change: LetterChange) {
    let rows = list_affected_rows(app, |id| change.hides_rows && change.letters.contains(id));
    let undo_state = UndoState::Letters {
        letters: change.letters,
        tag: change.tag,
    };
    defer_command(app, undo_state, change.command, change.label, rows);
}

/// Answers the current letter with the option `choice`, after the undo window.
pub(super) fn defer_choice(app: &mut App, choice: usize) {
    let Some(letter) = app.current_letter() else {
        return;
    };
    let change = LetterChange {
        command: Command::Choose(letter.id.clone(), choice),
        label: format!(
            "Chose “{}”",
            text::truncate_width(&letter.options[choice - 1], 24)
        ),
        tag: "done",
        letters: [letter.id.clone()].into(),
        hides_rows: app.sidebar_item == SidebarItem::Threads(ThreadFilter::NeedsYou),
    };
    // Otherwise a repeated digit would answer the next question.
    if change.hides_rows {
        app.focus = Pane::List;
    }
    defer_change(app, change);
}

pub(super) fn defer_send(app: &mut App) {
    compose::save_draft(app);
    let Some(mut composer) = app.composer.take() else {
        return;
    };
    composer.is_reviewing = false;
    let command = Command::Send {
        source: composer.source.clone(),
        draft: composer.draft.clone(),
    };
    let label = format!(
        "Sending to {}",
        text::truncate_width(&format::capitalise(&composer.draft.to), 24)
    );
    // A reply that asks nothing back removes a letter to the founder from *Needs you*.
    let answered = app.current_letter().filter(|letter| {
        app.sidebar_item == SidebarItem::Threads(ThreadFilter::NeedsYou)
            && composer.draft.reply_to.as_ref() == Some(&letter.id)
            && composer.draft.kind != Kind::Question
            && letter.kind != Kind::Delegate
            && letter.to.contains(&app.overview.status.founder)
    });
    let rows = list_affected_rows(app, |id| answered.is_some_and(|letter| letter.id == *id));
    defer_command(
        app,
        UndoState::Send(Box::new(composer)),
        command,
        label,
        rows,
    );
}

pub(super) fn undo_pending(app: &mut App) {
    let Some((index, _)) = app.find_undoable() else {
        return;
    };
    let pending = app.pending.remove(index);
    let first_row = pending.hidden_rows.into_iter().next();
    app.list.pending_selection = first_row.filter(|_| pending.sidebar_item == app.sidebar_item);
    match pending.undo_state {
        UndoState::Letters { .. } => app.show_toast("Undone."),
        UndoState::Send(composer) => {
            app.composer = Some(*composer);
            app.show_toast("Stopped. Nothing was sent.");
        }
    }
    app.rebuild_list();
}

pub(super) fn request_sync(app: &mut App, reason: SyncReason) {
    match &mut app.active_sync {
        None => {
            app.active_sync = Some(ActiveSync {
                reason,
                started: app.now.instant,
                progress: None,
                needs_rerun: false,
            });
            app.effects.push(Effect::Sync(reason));
        }
        Some(_) if reason == SyncReason::Periodic => {}
        Some(running) => (running.reason, running.needs_rerun) = (reason, true),
    }
}

pub(super) fn handle_sync_result(app: &mut App, result: Result<()>) {
    let Some(ended) = app.active_sync.take() else {
        return;
    };
    app.last_sync_ended = Some(app.now.instant);
    app.requested_queries.clear();
    match (ended.reason, result) {
        (reason, _) if ended.needs_rerun => request_sync(app, reason),
        (SyncReason::Manual, Ok(())) => app.show_toast("Checked for mail."),
        (SyncReason::Manual, Err(error)) if app.dialog.is_none() && app.composer.is_none() => {
            app.dialog = Some(Dialog::notice(
                "Could not check for mail",
                [format::format_error(&error.to_report())],
            ));
        }
        (SyncReason::AfterSend, Err(_)) => app.show_toast(format::NOT_SENT_YET),
        // The header and the Problems view report a failed periodic sync.
        _ => {}
    }
}
