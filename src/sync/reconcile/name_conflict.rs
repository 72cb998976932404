//! Two machines added the same agent name, and the other one pushed first.
//!
//! Everything in this outbox that uses the name refers to this machine's agent, so none of it may
//! reach the other machine's agent or appear to come from it.

use std::collections::BTreeSet;

use jiff::SignedDuration;

use crate::engine::{Engine, roster_store, unsent};
use crate::error::{CorruptionError, SyncError};
use crate::indexer::with_index;
use crate::mail::layout::PathKind;
use crate::mail::{
    Draft, Envelope, Handoff, Header, Id, Kind, Letter, Name, Problem, ProblemKind, RosterEdit,
    layout,
};
use crate::store::StateDatabase;
use crate::store::state::{Durability, Incident, Incidents, JournalEntry, SyncState};
use crate::sync::dropped_edit;
use crate::sync::session::SyncSession;
use crate::{Error, Result, text};

/// The sender of a return notice.
const NOTICE_SENDER: &str = "postbox";

/// Whether `entry` is a letter to an agent whose name this machine could still lose.
pub(crate) fn has_unregistered_recipient(
    state: &StateDatabase,
    entry: &JournalEntry,
) -> Result<bool> {
    let edits = state.list_unpushed_edits()?;
    let mut names = edits.iter().filter_map(get_added_name);
    Ok(names.any(|name| get_paths(entry).any(|path| is_in_inbox(path, name))))
}

/// Drops each `AddAgent` that has lost its name, with all that depends on it.
/// Call it after the pins have moved and before any push.
pub(crate) fn resolve_conflicts(session: &SyncSession) -> Result<()> {
    let (state, edits) = (session.state, session.state.list_unpushed_edits()?);
    if !edits.iter().any(|entry| get_added_name(entry).is_some()) {
        return Ok(());
    }
    let (mut pins, mut conflicts) = (roster_store::load_pins(state)?, Vec::new());
    for entry in &edits {
        // After a restore, the edit may have been pushed and the agent moved since: it is the same
        // one.
        if let Some(Err(error)) = entry.as_edit().map(|edit| pins.apply(edit))
            && let Some(name) = get_added_name(entry)
            && !pins.roster.can_sign_for(session.machine(), name)
        {
            conflicts.push((entry, name, error.into()));
        }
    }
    if conflicts.is_empty() {
        return Ok(());
    }
    let names = BTreeSet::from_iter(conflicts.iter().map(|&(_, name, _)| name));
    let mut returned = Vec::new();
    for entry in state.list_outbox()? {
        returned.extend(ReturnedLetter::find(session, entry, &names)?);
    }
    state.write(Durability::Full, || {
        for (entry, _, error) in &conflicts {
            dropped_edit::drop_edit(session, entry, error)?;
        }
        for entry in state.list_outbox()? {
            drop_dependent_entry(session, &entry, &names)?;
        }
        for letter in &returned {
            letter.return_to_sender(session, &names)?;
        }
        roster_store::refresh_roster(state, session.machine())?;
        // The index still lists the removed copies, with this machine's receipts for them.
        state.update(|sync_state: &mut SyncState| {
            sync_state.epoch = Some(Id::generate(session.engine.now()))
        })
    })
}

/// Fails if the push that followed a `send` has returned the letter `id`.
pub(crate) fn require_not_returned(engine: &Engine, id: &Id) -> Result<()> {
    // The letter is stored, so a failed read must not fail the send.
    let incidents = engine.state().and_then(StateDatabase::get::<Incidents>);
    match incidents.unwrap_or_default().remove(&get_incident_key(id)) {
        Some(Incident { problem, .. }) => Err(SyncError::LetterReturned {
            explanation: problem.message,
        }
        .into()),
        None => Ok(()),
    }
}

fn get_incident_key(id: &Id) -> String {
    format!("returned:{id}")
}

fn get_added_name(entry: &JournalEntry) -> Option<&Name> {
    match entry.as_edit()? {
        RosterEdit::AddAgent { name, .. } => Some(name),
        _ => None,
    }
}

fn get_paths(entry: &JournalEntry) -> impl Iterator<Item = &String> {
    entry.as_file().into_iter().flat_map(|file| file.paths())
}

fn is_in_inbox(path: &str, name: &Name) -> bool {
    matches!(layout::classify_path(path), PathKind::Letter(inbox) if inbox.mailbox == *name)
}

/// Drops an edit of one of `names`, and turns a handoff of one into a draft.
fn drop_dependent_entry(
    session: &SyncSession,
    entry: &JournalEntry,
    names: &BTreeSet<&Name>,
) -> Result<()> {
    let is_dependent_edit = match entry.as_edit() {
        Some(
            RosterEdit::Describe { name, .. }
            | RosterEdit::SetAway { name, .. }
            | RosterEdit::Move { name, .. },
        ) => names.contains(name),
        Some(RosterEdit::SetState {
            name, successor, ..
        }) => successor
            .iter()
            .chain([name])
            .any(|name| names.contains(name)),
        _ => false,
    };
    if is_dependent_edit {
        let error = Error::from(SyncError::AgentNameLost);
        return dropped_edit::drop_edit(session, entry, &error);
    }
    let is_handoff = |path: &String| matches!(layout::classify_path(path), PathKind::Handoff(name) if names.contains(&name));
    let handoff = entry.as_file().filter(|_| get_paths(entry).any(is_handoff));
    let Some(handoff) = handoff.and_then(|file| Handoff::parse(file.bytes())) else {
        return Ok(());
    };
    let draft = Draft {
        subject: format!("Handoff of {}", handoff.agent),
        body: handoff.body,
        ..Draft::default()
    };
    unsent::save_draft(session.engine, &handoff.id, &draft)?;
    session.state.remove_entry(entry.seq)
}

struct ReturnedLetter {
    entry: JournalEntry,
    letter: Letter,
    /// The recipients whose copies are not pushed. The other copies go as usual.
    recipients: Vec<Name>,
}

impl ReturnedLetter {
    /// `None` unless `entry` is a letter to or from one of `names`.
    fn find(
        session: &SyncSession,
        entry: JournalEntry,
        names: &BTreeSet<&Name>,
    ) -> Result<Option<Self>> {
        let (Some(id), Some(sender)) = (&entry.id, &entry.sender) else {
            return Ok(None);
        };
        let get_recipient = |path: &String| match layout::classify_path(path) {
            PathKind::Letter(inbox) => Some(inbox.mailbox),
            _ => None,
        };
        let mut recipients = Vec::from_iter(get_paths(&entry).filter_map(get_recipient));
        recipients.retain(|recipient| names.contains(recipient) || names.contains(sender));
        if recipients.is_empty() {
            return Ok(None);
        }
        let letter = with_index(session.engine, |index| {
            let indexed = index
                .find_by_id(id)?
                .ok_or(CorruptionError::MissingIndexRow)?;
            Ok(Letter {
                body: index.get_body(indexed.row_id)?.unwrap_or_default(),
                header: indexed.header,
            })
        })?;
        Ok(Some(Self {
            entry,
            letter,
            recipients,
        }))
    }

    fn return_to_sender(&self, session: &SyncSession, names: &BTreeSet<&Name>) -> Result<()> {
        let (engine, state, header) = (session.engine, session.state, &self.letter.header);
        let is_returned = |path: &str| self.recipients.iter().any(|name| is_in_inbox(path, name));
        let kept_paths = Vec::from_iter(get_paths(&self.entry).filter(|path| !is_returned(path)));
        let is_fully_returned = kept_paths.is_empty();
        if is_fully_returned {
            state.erase_letters(std::slice::from_ref(&header.id))?;
        } else {
            state.set_entry_paths(self.entry.seq, &kept_paths)?;
            for recipient in &self.recipients {
                state.erase_copy(recipient, &header.id)?;
            }
        }
        unsent::save_draft(engine, &Id::generate(engine.now()), &self.build_draft())?;

        let lost_names = names
            .iter()
            .filter(|&&name| *name == header.from || self.recipients.contains(name));
        let explanation = format!(
            "Letter {} from {} to {} was returned and not pushed: another machine registered the \
             name {} first, so it now means a different agent.{}",
            header.id.short(),
            header.from,
            text::join_with_commas(&self.recipients),
            text::join_with_commas(lost_names),
            if is_fully_returned {
                ""
            } else {
                " Its other recipients still get it."
            },
        );
        if engine.load_roster()?.is_agent(&header.from) && !names.contains(&header.from) {
            state.enqueue_delivery(&header.from, &self.build_notice(session, &explanation)?)?;
        }
        let problem = Problem::new(
            ProblemKind::EditDropped,
            explanation,
            "Add this machine's agent under another name. The text is in the dashboard's drafts.",
        );
        let expiry = engine.now() + SignedDuration::from_hours(72);
        state.record_incident(&get_incident_key(&header.id), problem, Some(expiry))
    }

    fn build_draft(&self) -> Draft {
        Draft {
            to: text::join_with_commas(&self.recipients),
            // The parent or the forwarded letter may have been returned too.
            reply_to: None,
            choice: None,
            forwards: None,
            is_reassignment: false,
            is_nudge: false,
            ..Draft::from_letter(&self.letter.header, self.letter.body.clone())
        }
    }

    /// A letter that exists only on this machine, and wakes the sender as an answer would.
    fn build_notice(&self, session: &SyncSession, explanation: &str) -> Result<Envelope> {
        let Letter { header, body } = &self.letter;
        let notice = Letter {
            header: Header {
                id: Id::generate(session.engine.now()),
                from: NOTICE_SENDER.parse()?,
                to: vec![header.from.clone()],
                kind: Kind::Fyi,
                subject: format!("Returned: {}", header.subject),
                sent: session.engine.clock().now_in_whole_seconds(),
                via: Vec::new(),
                reply_to: None,
                thread: None,
                due: None,
                persist: None,
                by: None,
                released_by: None,
                sealed: false,
                workflow: Default::default(),
                attachments: Vec::new(),
                ..header.clone()
            },
            body: format!("{explanation} Tell your user. Its text was:\n\n{body}"),
        };
        let file = notice.to_file();
        Ok(Envelope::from_local_letter(notice, file.as_bytes(), true))
    }
}
