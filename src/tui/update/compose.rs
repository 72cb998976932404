//! The composer's life cycle: opening, the wall check after each edit, saving and closing.

use jiff::Timestamp;

use crate::engine::Actor;
use crate::mail::{Draft, Id, Name};
use crate::query::views::ThreadFilter;
use crate::tui::command::{Command, DraftSource};
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Composer, offset_clamped};
use crate::wall::{Class, Violation};

pub(super) fn start_draft(app: &mut App, draft: Draft) {
    open_composer(
        app,
        DraftSource::Draft(Id::generate(app.now.instant)),
        draft,
        None,
    );
}

pub(super) fn open_composer(
    app: &mut App,
    source: DraftSource,
    draft: Draft,
    saved: Option<Timestamp>,
) {
    app.composer = Some(Composer::new(source, draft, saved, app.now.today()));
    check_draft(app);
}

/// Reads the fields, and runs the same check as sending does.
pub(super) fn check_draft(app: &mut App) {
    let Some(composer) = &mut app.composer else {
        return;
    };
    composer.read_fields(app.now.today());
    let actor = Actor {
        name: composer.sender(&app.overview.status.founder).clone(),
        by: composer.held().and_then(|held| held.letter.by),
        is_in_person: composer.held().is_none(),
    };
    composer.check = app
        .letter_builder
        .as_ref()
        .map(|builder| builder.build_preview(&actor, &composer.draft, app.now.instant));
    if composer.held().is_none()
        && let Some(check) = &mut composer.check
    {
        let is_unreadable =
            |violation: &mut Violation| violation.finding.class == Class::Unreadable;
        composer.unreadable_parts = check.violations.extract_if(.., is_unreadable).collect();
    }
    composer.finding_index = offset_clamped(composer.finding_index, 0, composer.violations().len());
}

pub(super) fn save_draft(app: &mut App) {
    let Some(composer) = app
        .composer
        .as_mut()
        .filter(|composer| composer.draft != composer.saved_draft)
    else {
        return;
    };
    composer.saved_draft = composer.draft.clone();
    let command = Command::SaveDraft {
        source: composer.source.clone(),
        draft: composer.draft.clone(),
    };
    app.queue_command(command);
}

/// Saves the draft and closes the composer.
pub(super) fn close_composer(app: &mut App) {
    let is_edited = app
        .composer
        .as_ref()
        .is_some_and(|composer| composer.draft != composer.saved_draft);
    save_draft(app);
    let Some(composer) = app
        .composer
        .take()
        .filter(|composer| is_edited || composer.saved_at.is_some())
    else {
        return;
    };
    // Updates the cached copy, so that reopening it before the next reload shows the new text.
    let (overview, id) = (&mut app.overview, composer.source.id());
    let held = overview
        .held
        .iter_mut()
        .filter(|held| held.letter.id == *id)
        .map(|held| &mut held.draft);
    let saved = overview
        .drafts
        .iter_mut()
        .filter(|saved| saved.id == *id)
        .map(|saved| &mut saved.draft);
    held.chain(saved)
        .for_each(|listed| listed.clone_from(&composer.draft));
    app.rebuild_list();
    match composer.source {
        DraftSource::Draft(id)
            if composer.draft.body.trim().is_empty()
                && composer.draft.attachments.is_empty()
                && composer.draft.subject.trim().is_empty() =>
        {
            app.queue_command(Command::Discard {
                drafts: vec![id],
                held: Vec::new(),
            });
        }
        DraftSource::Draft(_) => app.show_toast("Kept under Drafts."),
        DraftSource::Held(_) => app.show_toast("Still held. Your changes are kept."),
    }
}

/// Updates the composer after `command` has succeeded.
pub(super) fn handle_command_success(app: &mut App, command: &Command) {
    let Some(composer) = &mut app.composer else {
        return;
    };
    match command {
        Command::SaveDraft { source, .. } if *source == composer.source => {
            composer.saved_at = Some(app.now.instant)
        }
        _ if command.removes_letter(composer.source.id()) => app.composer = None,
        _ => {}
    }
}

/// Starts a letter addressed to the mailbox selected in the sidebar.
pub(super) fn start_new_letter(app: &mut App) {
    let status = &app.overview.status;
    let to = match &app.sidebar_item {
        SidebarItem::Threads(ThreadFilter::Mailbox(name)) if *name != status.founder => {
            name.to_string()
        }
        SidebarItem::Threads(ThreadFilter::Board) => Name::BOARD.to_owned(),
        _ => String::new(),
    };
    // With several origins there is no default: it would attribute a client's letter to the firm.
    let origin = if let [only] = &status.origins[..] {
        only.to_string()
    } else {
        String::new()
    };
    start_draft(
        app,
        Draft {
            to,
            origin,
            ..Draft::default()
        },
    );
}
