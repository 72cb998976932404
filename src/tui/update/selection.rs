//! Reads the letter, Problem or text that an action applies to.

use crossterm::event::KeyEvent;

use crate::commands::attachments::AttachmentTarget;
use crate::commands::binding::format_claim_prompt;
use crate::mail::{Attachment, RemedyAction};
use crate::query::views::{HeldView, LetterAction};
use crate::tui::layout::Pane;
use crate::tui::state::{App, Item, SettingsPage};
use crate::wall::Violation;
use crate::{present, text};

pub(super) fn get_held_letter(app: &App) -> Option<&HeldView> {
    match (&app.composer, app.list.selected()) {
        (Some(composer), _) => composer.held(),
        (None, Some(Item::Held(held))) => Some(held),
        _ => None,
    }
}

/// Returns the remedy of the selected Problem, if the dashboard can apply it.
pub(super) fn get_remedy_action(app: &App) -> Option<RemedyAction> {
    match app.list.selected()? {
        Item::Problem(problem) => problem.action(),
        _ => None,
    }
}

/// Returns the wall violations in the current text of the held letter.
pub(super) fn list_violations(app: &App) -> &[Violation] {
    match &app.composer {
        Some(composer) => composer.violations(),
        None => get_held_letter(app).map_or(&[], |held| &held.findings),
    }
}

/// Returns the files of the composer's letter, or else of the selected one.
pub(super) fn list_attachment_targets(app: &App) -> Vec<AttachmentTarget> {
    let (letter, files) = match (&app.composer, app.list.selected(), app.current_letter()) {
        (Some(composer), ..) => (None, Vec::from_iter(composer.draft.list_files())),
        (_, Some(Item::Held(held)), _) => (None, held.draft.list_files().collect()),
        (_, Some(Item::Draft(saved)), _) => (None, saved.draft.list_files().collect()),
        (.., Some(letter)) => (
            Some(&letter.id),
            letter
                .attachments
                .iter()
                .map(|view| &view.attachment)
                .collect(),
        ),
        _ => (None, Vec::new()),
    };
    let build_target = |file: &Attachment| AttachmentTarget {
        letter: letter.cloned(),
        file: file.clone(),
    };
    files.into_iter().map(build_target).collect()
}

pub(super) fn get_text_to_copy(app: &App) -> Option<String> {
    let text = match app.list.selected()? {
        Item::Thread(_) => app.current_letter()?.body.clone()?,
        Item::Held(held) => held.draft.body.clone(),
        Item::Draft(saved) => saved.draft.body.clone(),
        Item::Problem(problem) => format!("{}\n{}", problem.message, problem.remedy),
        Item::Agent(name) => format_claim_prompt(name),
        Item::Settings(SettingsPage::Remote) => app.overview.status.remote.clone(),
        Item::Report(_) => present::format_report(&app.report.as_ref()?.1),
        Item::Settings(_) => return None,
    };
    Some(text::to_printable(&text))
}

/// A heuristic that is cheap enough for every frame; it can return false positives.
pub(super) fn may_have_links(app: &App) -> bool {
    app.current_letter().is_some_and(|letter| {
        let body = letter.body.as_deref().unwrap_or_default();
        !letter.refs.is_empty() || ["](", "]:", "://"].iter().any(|sign| body.contains(sign))
    })
}

/// Returns the option that `key` chooses. Digits choose only while an open question has the focus,
/// and otherwise select a pane.
pub(super) fn get_choice_for_key(app: &App, key: KeyEvent) -> Option<usize> {
    let is_reading =
        app.focus == Pane::Detail && app.composer.is_none() && key.modifiers.is_empty();
    let letter = app.current_letter().filter(|_| is_reading)?;
    let choice = key.code.as_char()?.to_digit(10)? as usize;
    let can_choose = letter.permits(LetterAction::Choose) && !app.has_pending_command(&letter.id);
    (can_choose && (1..=letter.options.len()).contains(&choice)).then_some(choice)
}
