//! The digest as the host shows it. It has absolute dates, so it changes only when the tree does.

use std::collections::BTreeSet;
use std::fmt::Write;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::indexer::with_index;
use crate::mail::{Id, MailboxState, Name, Roster, layout};
use crate::store::index::LetterList;
use crate::store::{Index, Oid, OutgoingFile};
use crate::sync::session::SyncSession;
use crate::text::age;
use crate::wall::{Gate, Readme};
use crate::{Result, text};

const MAX_ASKS: usize = 20;

/// `committed_ids` are the letters in the same commit as this README, and `parent` is its parent.
pub(crate) fn build_readme(
    session: &SyncSession,
    gate: &Gate,
    roster: &Roster,
    committed_ids: &BTreeSet<&Id>,
    parent: Option<Oid>,
) -> Result<OutgoingFile> {
    let branch = &session.enrolment.remote.branch;
    let text = with_index(session.engine, |index| {
        let title = format_cell(gate, &roster.fleet.name);
        let (asks, mailboxes) = (
            format_open_asks(index, gate, committed_ids)?,
            format_mailboxes(index, gate, roster, |name| {
                format_compose_link(name, branch, parent)
            })?,
        );
        Ok(format!(
            "# {title}: fleet digest\n\nPostbox writes this page; edits to it are lost.\n\n\
             ## Open asks\n\n{asks}\n## Mailboxes\n\n{mailboxes}\n\
             A letter typed here skips the wall, so check it yourself for \
             personal details and secrets. It arrives marked as unverified.\n"
        ))
    })?;
    Ok(OutgoingFile::from_readme(
        &gate.require_checked(Readme(text), "the README")?,
    ))
}

fn format_open_asks(index: &Index, gate: &Gate, committed_ids: &BTreeSet<&Id>) -> Result<String> {
    let (mut rows, mut shown) = (String::new(), 0);
    let urgent = index.list(LetterList::UrgentAsks, usize::MAX)?;
    let mut visited = BTreeSet::new();
    let mut add_row = |row_id| {
        if !visited.insert(row_id) {
            return Ok(shown);
        }
        let letter = index.get_letter(row_id)?;
        let header = &letter.header;
        let is_in_tree = |files| files > 0 || committed_ids.contains(&header.id);
        let owing: Vec<&Name> = letter
            .copies
            .iter()
            .filter(|copy| copy.progress.is_open_ask(header.kind) && is_in_tree(copy.file_count))
            .map(|copy| &copy.mailbox)
            .collect();
        if !owing.is_empty() {
            shown += 1;
            let due = header.due.map(|day| day.to_string()).unwrap_or_default();
            let mark = if letter.is_verified() {
                ""
            } else {
                " (unverified)"
            };
            let _ = writeln!(
                rows,
                "| {} | {}{mark} | {} | {} | {due} |",
                text::join_with_commas(owing),
                header.from,
                format_cell(gate, &header.subject),
                age::format_absolute(header.sent)
            );
        }
        Result::<usize>::Ok(shown)
    };
    let mut row_count = 0;
    for row_id in urgent {
        row_count = add_row(row_id)?;
    }
    if row_count < MAX_ASKS {
        index.scan(LetterList::OpenAsks, |row_id| {
            Ok(add_row(row_id)? < MAX_ASKS)
        })?;
    }
    Ok(match shown {
        0 => "None.\n".to_owned(),
        _ => {
            let more = match index
                .count(LetterList::OpenAsks)?
                .saturating_sub(visited.len())
            {
                0 => String::new(),
                count => format!("\nAnd {count} more: the dashboard lists all.\n"),
            };
            format!("| Owed by | To | Subject | Sent | Due |\n|---|---|---|---|---|\n{rows}{more}")
        }
    })
}

fn format_mailboxes(
    index: &Index,
    gate: &Gate,
    roster: &Roster,
    format_link: impl Fn(&Name) -> String,
) -> Result<String> {
    let mailbox_counts = index.get_mailbox_counts()?;
    let mut table = String::from(
        "| Name | Machine | About | Waiting | Oldest | Last collected | Handoff | |\n\
         |---|---|---|---|---|---|---|---|\n",
    );
    for mailbox in roster
        .mailboxes
        .values()
        .filter(|mailbox| mailbox.state != MailboxState::Retired)
    {
        let name = &mailbox.name;
        let counts = mailbox_counts.get(name).copied().unwrap_or_default();
        let oldest = if counts.waiting > 0 {
            index.get_oldest_pending(name)?
        } else {
            None
        };
        let [oldest, collected, handoff] = [
            oldest,
            counts.last_delivery,
            index.get_handoff(name)?.map(|handoff| handoff.written),
        ]
        .map(|at| at.map(age::format_absolute).unwrap_or_default());
        let health = if mailbox.state == MailboxState::Off {
            "off".to_owned()
        } else {
            format_link(name)
        };
        let _ = writeln!(
            table,
            "| {name} | {} | {} | {} | {oldest} | {collected} | {handoff} | {health} |",
            text::join_with_commas(&mailbox.machines),
            format_cell(gate, &mailbox.about),
            counts.waiting
        );
    }
    Ok(table)
}

/// A relative link to GitHub's new-file page, so that the README need not know where it is hosted.
///
/// The whole path is in `filename`, with which GitHub drops the last directory of the URL's path.
/// A typed letter's id derives from its path, so the file name must be one that was never used,
/// even by a letter since deleted; it derives from `parent`.
fn format_compose_link(name: &Name, branch: &str, parent: Option<Oid>) -> String {
    let suffix = Id::derive_from(&[&parent.map(|id| id.to_string()).unwrap_or_default()]);
    let up = "../".repeat(3 + branch.matches('/').count());
    let template = utf8_percent_encode("---\nfrom: \nsubject: \n---\n", NON_ALPHANUMERIC);
    format!(
        "[Write to {name}]({up}new/{branch}?filename={}/{name}/letter-{}.md&value={template})",
        layout::INBOX,
        suffix.short()
    )
}

/// Escapes a table cell. Text that this machine's wall would stop is omitted, so that the README
/// passes.
fn format_cell(gate: &Gate, words: &str) -> String {
    // Scanned with its delimiters, since some text passes only on a line of its own.
    if !gate.scan(&format!("| {words} |")).is_empty() {
        return "(withheld)".to_owned();
    }
    let escape = |c| {
        if "\\`*_[]<>|&~#!@".contains(c) {
            vec!['\\', c]
        } else {
            vec![c]
        }
    };
    text::to_single_line(words)
        .chars()
        .flat_map(escape)
        .collect()
}
