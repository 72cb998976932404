//! Autocompletion of the To field.

use crate::mail::{MailboxState, Name};
use crate::tui::state::{App, Field};
use crate::tui::{format, fuzzy};

const MAX_SUGGESTIONS: usize = 6;

/// Returns the addresses that complete the last one in the To field, each with a description.
pub(crate) fn list_suggestions(app: &App) -> Vec<(String, String)> {
    let Some(composer) = app
        .composer
        .as_ref()
        .filter(|composer| composer.focused_field == Field::To && !composer.is_reviewing)
    else {
        return Vec::new();
    };
    let input = composer.to.text().to_lowercase();
    let mut input: Vec<&str> = input
        .split(',')
        .map(|part| part.trim().trim_start_matches('@'))
        .collect();
    let last = input.pop().unwrap_or_default();
    let sender = composer.sender(&app.overview.status.founder);
    let list_active = || {
        app.overview
            .digest
            .mailboxes
            .iter()
            .filter(|mailbox| mailbox.state == MailboxState::On && mailbox.name != *sender)
    };
    let mut candidates: Vec<(String, String)> = Vec::new();
    for mailbox in list_active() {
        let machine = app.format_machine_of(&mailbox.name);
        let about = if mailbox.about.is_empty() {
            format!("on {machine}")
        } else {
            mailbox.about.clone()
        };
        candidates.push((mailbox.name.to_string(), about));
    }
    for mailbox in list_active() {
        let roles = mailbox.roles.iter().map(|role| {
            (
                role.to_string(),
                format!("role, now {}", format::format_name(&mailbox.name)),
            )
        });
        for address in roles.chain(
            mailbox
                .groups
                .iter()
                .map(|group| (group.to_string(), "group".to_owned())),
        ) {
            if candidates.iter().all(|(name, _)| *name != address.0) {
                candidates.push(address);
            }
        }
    }
    candidates.push((
        Name::BOARD.to_owned(),
        "the board, read by everyone".to_owned(),
    ));
    if candidates.iter().any(|(name, _)| name == last) {
        return Vec::new();
    }
    candidates.retain(|(name, _)| !input.contains(&name.as_str()));
    fuzzy::rank_matches(last, candidates, |(name, _)| name)
        .into_iter()
        .take(MAX_SUGGESTIONS)
        .collect()
}

/// Returns the To field with the selected suggestion applied. A trailing comma alone adds no
/// recipient.
pub(super) fn complete_recipients(app: &App) -> Option<String> {
    let composer = app.composer.as_ref()?;
    let (name, _) = list_suggestions(app)
        .into_iter()
        .nth(composer.suggestion_index)?;
    let input = composer.to.text();
    match input.rsplit_once(',') {
        Some((_, last)) if last.trim().is_empty() && composer.suggestion_index == 0 => None,
        Some((earlier, _)) => Some(format!("{earlier}, {name}")),
        None => Some(name),
    }
}
