//! Formats the roster and working notes.

use jiff::Timestamp;

use super::table::format_table;
use crate::commands::working::WorkingNoteView;
use crate::mail::{Away, MailboxKind, MailboxState, Name, WorkingNote};
use crate::query::views::MailboxView;
use crate::text;
use crate::text::age;

/// A line for each mailbox.
pub(crate) fn format_roster(mailboxes: &[MailboxView], now: Timestamp) -> String {
    format_table(&Vec::from_iter(
        mailboxes.iter().map(|mailbox| row(mailbox, now)),
    ))
}

/// Formats an agent's own working note.
pub(crate) fn format_own_note(note: Option<&WorkingNoteView>, now: Timestamp) -> String {
    note.map_or_else(
        || "No working note.".to_owned(),
        |note| working(&note.working, &note.overlaps, now),
    )
}

fn row(mailbox: &MailboxView, now: Timestamp) -> [String; 7] {
    let you = if mailbox.you { " (you)" } else { "" };
    let roles = mailbox.roles.iter().map(Name::to_string);
    let groups = mailbox.groups.iter().map(|group| format!("in {group}"));
    let note = mailbox
        .working
        .as_ref()
        .map(|note| format!("[{}]", working(note, &mailbox.overlaps, now)));
    [
        format!("{}{you}", mailbox.name),
        text::join_with_commas(&mailbox.machines),
        text::join_with_commas(roles.chain(groups)),
        status(mailbox, now),
        mailbox.last_collected.map_or_else(
            || "never collected".to_owned(),
            |at| format!("collected {}", age::format_ago(at, now)),
        ),
        match mailbox.waiting {
            0 => String::new(),
            waiting => format!("{waiting} waiting"),
        },
        format!("{} {}", mailbox.about, note.unwrap_or_default())
            .trim()
            .to_owned(),
    ]
}

/// Returns text such as "blocked for 12m".
pub(crate) fn format_activity(mailbox: &MailboxView, now: Timestamp) -> Option<String> {
    let (state, since) = mailbox.activity.zip(mailbox.activity_since)?;
    Some(format!("{state} for {}", age::format_short(since, now)))
}

fn status(mailbox: &MailboxView, now: Timestamp) -> String {
    match (mailbox.state, mailbox.kind, &mailbox.successor) {
        (MailboxState::Off, ..) => "off".to_owned(),
        (MailboxState::Retired, _, Some(successor)) => format!("retired, see {successor}"),
        (MailboxState::Retired, ..) => "retired".to_owned(),
        _ if let Some(away) = &mailbox.away => away.to_string(),
        (_, MailboxKind::Founder, _) => "founder".to_owned(),
        _ if let Some(activity) = format_activity(mailbox, now) => format!("bound, {activity}"),
        _ if mailbox.bound => "bound".to_owned(),
        _ => "not bound".to_owned(),
    }
}

fn working(working: &WorkingNote, overlaps: &[Name], now: Timestamp) -> String {
    let WorkingNote {
        note,
        paths,
        branch,
        since,
    } = working;
    let parts = [
        (!note.is_empty()).then(|| format!(": \"{note}\"")),
        (!paths.is_empty()).then(|| format!(" in {}", text::join_with_commas(paths))),
        branch.as_ref().map(|branch| format!(" on {branch}")),
        Some(format!(", {}", age::format_ago(*since, now))),
        (!overlaps.is_empty())
            .then(|| format!("; OVERLAPS with {}", text::join_with_commas(overlaps))),
    ];
    format!("working{}", parts.into_iter().flatten().collect::<String>())
}

/// The result of `away`.
pub(crate) fn format_away(name: &Name, away: Option<&Away>) -> String {
    away.map_or_else(
        || format!("{name} is not away."),
        |away| format!("{name} is {away}."),
    )
}
