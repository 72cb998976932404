//! Checks queued entries again just before a push, since the wall may have changed.

use jiff::SignedDuration;

use super::hold;
use crate::engine::policy;
use crate::error::SyncError;
use crate::mail::layout::PathKind;
use crate::mail::{
    ContentHash, Handoff, Letter, Problem, ProblemKind, Roster, RosterEdit, layout, parser,
};
use crate::store::state::{Durability, JournalEntry, JournalPayload, PushStatus};
use crate::store::{OutgoingFile, OutgoingFileKind};
use crate::sync::dropped_edit::drop_edit;
use crate::sync::session::SyncSession;
use crate::sync::{attachments, fetch};
use crate::wall::{Gate, Release, Scannable as _};
use crate::{Error, Result, text, wall};

const HANDOFF_PROBLEM_DURATION: SignedDuration = SignedDuration::from_hours(72);
/// Each sync renews the Problem while the entry is queued.
const UNREADABLE_PROBLEM_DURATION: SignedDuration = SignedDuration::from_mins(30);

pub(crate) enum RecheckResult {
    /// The entries that may be pushed, and the gate, which is `None` while terms are missing.
    Passed(Vec<JournalEntry>, Option<Box<Gate>>),
    /// The outbox or the roster has changed, so the caller must select entries again.
    Changed,
}

/// What the wall now stops.
enum RejectedEntry {
    Letter(Box<Letter>),
    Handoff(Box<Handoff>),
    Edit(Error),
}

pub(crate) fn recheck_entries(
    session: &SyncSession,
    mut entries: Vec<JournalEntry>,
) -> Result<RecheckResult> {
    let roster = session.engine.load_roster()?;
    let Some(gate) = policy::build_push_gate(session.engine, &roster)? else {
        // An edit may depend on an earlier one, so none overtakes an edit that waits.
        let edits = session.state.list_unpushed_edits()?;
        let first_waiting = edits.iter().find(|edit| needs_private_terms(session, edit));
        entries.retain(|entry| match (entry.as_edit(), first_waiting) {
            (Some(_), Some(first)) => entry.seq < first.seq,
            _ => !needs_private_terms(session, entry),
        });
        return Ok(RecheckResult::Passed(entries, None));
    };
    let (mut checked, mut violations) = (Vec::new(), Vec::new());
    for entry in entries {
        match find_violation(session, &gate, &roster, &entry) {
            Ok(None) => checked.push(entry),
            Ok(Some(violation)) => violations.push((entry, violation)),
            Err(error) => report_unreadable(session, &entry, &error)?,
        }
    }
    if violations.is_empty() {
        return Ok(RecheckResult::Passed(checked, Some(gate.into())));
    }
    if violations
        .iter()
        .any(|(entry, _)| entry.status == PushStatus::Attempted)
    {
        // An earlier push may have succeeded; the fetch marks the entry as pushed or queued.
        fetch::fetch_tip(session)?;
    } else {
        withdraw_entries(session, violations)?;
    }
    Ok(RecheckResult::Changed)
}

/// Returns the reason as an error if queued entries wait for missing private terms.
pub(crate) fn require_nothing_waiting(session: &SyncSession) -> Result<()> {
    if session
        .state
        .list_outbox()?
        .iter()
        .any(|entry| needs_private_terms(session, entry))
    {
        policy::require_private_terms(session.engine)?;
    }
    Ok(())
}

/// Whether the entry has free text. The names that a founder passes to `init` are exempt, since
/// the machine could not join otherwise.
fn needs_private_terms(session: &SyncSession, entry: &JournalEntry) -> bool {
    match &entry.payload {
        JournalPayload::File(file) => file.kind() != OutgoingFileKind::Events,
        JournalPayload::Edit(edit) => {
            !edit.list_text_fields().is_empty() && session.engine.has_fleet()
        }
        JournalPayload::Event(_) => false,
    }
}

/// Fails if the entry's text cannot be read.
fn find_violation(
    session: &SyncSession,
    gate: &Gate,
    roster: &Roster,
    entry: &JournalEntry,
) -> Result<Option<RejectedEntry>> {
    match &entry.payload {
        JournalPayload::File(file) if file.kind() == OutgoingFileKind::Letter => {
            if was_just_checked(session, gate, file) {
                return Ok(None);
            }
            let letter = read_letter(session, file)?;
            let header = &letter.header;
            let release = Release::from_header(header);
            // The wall may have dropped the edit that added one of these names.
            let has_stopped_name = header.to.iter().chain([&header.from]).any(|name| {
                !roster.mailboxes.contains_key(name) && !gate.scan(name.as_str()).is_empty()
            });
            let is_stopped = has_stopped_name
                || gate.check(letter.clone(), release).is_err()
                || !attachments::recheck_uploads(session.engine, gate, header)?;
            Ok(is_stopped.then(|| RejectedEntry::Letter(letter.into())))
        }
        JournalPayload::File(file) if file.kind() == OutgoingFileKind::Handoff => {
            let handoff = Handoff::parse(file.bytes()).ok_or_else(|| {
                Error::from(SyncError::UnreadableEntry {
                    reason: "its front matter is malformed".to_owned(),
                })
            })?;
            let is_stopped = !gate.find_violations(&handoff).is_empty();
            Ok(is_stopped.then(|| RejectedEntry::Handoff(handoff.into())))
        }
        JournalPayload::Edit(edit) => {
            let release = match **edit {
                RosterEdit::Allow { .. } => Release::PersonalData,
                _ => Release::Nothing,
            };
            let violations = gate.check(RosterEdit::clone(edit), release).err();
            Ok(violations.map(|found| {
                RejectedEntry::Edit(wall::WallError::new("it while it was queued", found).into())
            }))
        }
        JournalPayload::File(_) | JournalPayload::Event(_) => Ok(None),
    }
}

/// Spares `send` a second scan of its own letter under an unchanged policy.
fn was_just_checked(session: &SyncSession, gate: &Gate, file: &OutgoingFile) -> bool {
    session
        .engine
        .last_checked_letter
        .borrow()
        .as_ref()
        .is_some_and(|(version, policy)| {
            policy == gate.policy() && *version == ContentHash::from_bytes(file.bytes())
        })
}

/// Parses the bytes that would be pushed, and decrypts a sealed body.
fn read_letter(session: &SyncSession, file: &OutgoingFile) -> Result<Letter> {
    let Some(PathKind::Letter(inbox)) =
        file.paths().first().map(|path| layout::classify_path(path))
    else {
        return Err(SyncError::UnreadableEntry {
            reason: "its path is not in an inbox".to_owned(),
        }
        .into());
    };
    let parsed =
        parser::parse_letter(file.bytes(), &inbox, || session.engine.now()).map_err(|why| {
            Error::from(SyncError::UnreadableEntry {
                reason: why.to_string(),
            })
        })?;
    let mut letter = parsed.letter;
    if letter.header.sealed {
        let text = (session.engine.load_seal_key()?.decrypt(&letter.body)).ok_or_else(|| {
            Error::from(SyncError::UnreadableEntry {
                reason: "this machine's seal.key does not decrypt it".to_owned(),
            })
        })?;
        letter.body = letter.header.extract_body(text, parsed.attachment_count);
    }
    Ok(letter)
}

fn withdraw_entries(
    session: &SyncSession,
    violations: Vec<(JournalEntry, RejectedEntry)>,
) -> Result<()> {
    let mut letters = Vec::new();
    for (entry, violation) in violations {
        match violation {
            RejectedEntry::Letter(letter) => letters.push((entry.seq, *letter)),
            RejectedEntry::Handoff(handoff) => drop_handoff(session, &entry, &handoff)?,
            RejectedEntry::Edit(error) => session
                .state
                .write(Durability::Full, || drop_edit(session, &entry, &error))?,
        }
    }
    hold::hold_queued_letters(session.engine, &letters)
}

/// A dropped handoff is still indexed from the journal, so its agent can read it here.
fn drop_handoff(session: &SyncSession, entry: &JournalEntry, handoff: &Handoff) -> Result<()> {
    let (state, agent) = (session.state, &handoff.agent);
    let problem = Problem::new(
        ProblemKind::HandoffStopped,
        format!("The wall stopped a queued handoff of {agent}, so it stays on this machine."),
        format!("{agent} can still read it here. For other machines, have it write a new one."),
    );
    state.write(Durability::Full, || {
        state.set_status(entry.seq, PushStatus::Dropped, None)?;
        let until = session.engine.now() + HANDOFF_PROBLEM_DURATION;
        state.record_incident(&format!("handoff:{agent}:"), problem, Some(until))
    })
}

fn report_unreadable(session: &SyncSession, entry: &JournalEntry, error: &Error) -> Result<()> {
    let id = text::join_with_commas(entry.id.iter().map(|id| id.short()));
    let problem = Problem::new(
        ProblemKind::PushRefused,
        format!(
            "{id} stays queued, since the wall cannot read it: {}.",
            error
        ),
        format!("Restore that file from a backup, or run `postbox recall {id}` and send it again."),
    );
    let until = session.engine.now() + UNREADABLE_PROBLEM_DURATION;
    session
        .state
        .record_incident(&format!("unreadable:{}:", entry.seq), problem, Some(until))
}
