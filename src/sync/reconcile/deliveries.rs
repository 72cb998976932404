//! Makes each undelivered letter for this machine wait in `state.db`, where the hook can reach it.

use std::collections::HashMap;

use crate::indexer::with_index;
use crate::mail::{
    ContentHash, Event, EventKind, Id, LetterKey, Mailbox, Name, Problem, ProblemKind, Roster,
};
use crate::store::Index;
use crate::store::index::{IndexedLetter, LetterRowId};
use crate::store::state::{Durability, PendingDeliveryKey};
use crate::sync::attachments;
use crate::sync::session::SyncSession;
use crate::{Result, indexer};

/// Letters loaded from the index at a time.
const BATCH_SIZE: usize = 500;
const UNDECRYPTABLE_INCIDENT_PREFIX: &str = "locked:";

/// Returns the mailboxes that are read here now, less any that another machine may share.
pub(crate) fn reconcile_deliveries(
    session: &SyncSession,
    were_local: &[Name],
) -> Result<Vec<Name>> {
    let (state, roster) = (session.state, session.engine.load_roster()?);
    let local: Vec<&Mailbox> = roster.list_mailboxes_on(session.machine()).collect();
    let local_agents = state.list_local_agents()?.into_iter();
    let shared = Vec::from_iter(
        local_agents
            .filter(|local_agent| local_agent.is_shared)
            .map(|local_agent| local_agent.name),
    );
    // Before the index's snapshot, or a letter recalled in between would be made to wait again.
    let waiting = state.list_pending_keys()?;
    state.clear_incidents(UNDECRYPTABLE_INCIDENT_PREFIX)?;
    with_index(session.engine, |index| {
        let mut unmatched: HashMap<(Name, LetterKey), &PendingDeliveryKey> = waiting
            .iter()
            .map(|row| ((row.mailbox.clone(), row.key.clone()), row))
            .collect();
        for mailbox in &local {
            let mut news = Vec::new();
            for (row_id, pending) in index.list_pending_keys(&mailbox.name)? {
                let known = unmatched.remove(&(pending.mailbox.clone(), pending.key.clone()));
                news.extend((known != Some(&pending)).then_some(row_id));
            }
            let has_just_moved = !mailbox.former.is_empty() && !were_local.contains(&mailbox.name);
            let mut endpoint = DeliveryEnqueuer {
                session,
                index,
                roster: &roster,
                mailbox,
                may_be_delivered_elsewhere: has_just_moved || shared.contains(&mailbox.name),
                seen: None,
            };
            news.chunks(BATCH_SIZE)
                .try_for_each(|batch| endpoint.enqueue_batch(batch))?;
        }
        withdraw_deliveries(session, index, &Vec::from_iter(unmatched.into_values()))
    })?;
    // The sync that resolves an ownership conflict can fetch letters that the other machine
    // delivered.
    let mut names: Vec<Name> = local.iter().map(|mailbox| mailbox.name.clone()).collect();
    names.retain(|name| !shared.contains(name));
    Ok(names)
}

/// Queues one mailbox's new letters for delivery.
struct DeliveryEnqueuer<'a> {
    session: &'a SyncSession<'a>,
    index: &'a Index,
    roster: &'a Roster,
    mailbox: &'a Mailbox,
    /// Another machine may have handed over any of them.
    may_be_delivered_elsewhere: bool,
    /// Loaded only for an unverified letter.
    seen: Option<HashMap<ContentHash, Id>>,
}

impl DeliveryEnqueuer<'_> {
    fn enqueue_batch(&mut self, letters: &[LetterRowId]) -> Result<()> {
        let (session, name) = (self.session, &self.mailbox.name);
        let mut envelopes = Vec::new();
        for letter in self.index.get_letters(letters.iter().copied())? {
            let Some(mut envelope) =
                indexer::load_envelope(self.index, self.roster, name, &letter)?
            else {
                report_undecryptable(session, &letter, name)?;
                continue;
            };
            // It is not waiting here, so a receipt that it arrived is another computer's, or from
            // before a restore.
            let had_arrived = letter
                .find_copy(name)
                .is_some_and(|copy| copy.progress.arrived.is_some());
            envelope.may_repeat = self.is_renamed(&letter)?
                || (self.mailbox.is_agent() && (self.may_be_delivered_elsewhere || had_arrived));
            envelopes.push((envelope, had_arrived));
        }
        let (state, now) = (session.state, session.engine.clock().now_in_whole_seconds());
        let store = session.engine.open_attachment_store();
        state.write_in_batches(
            Durability::Normal,
            envelopes,
            |(envelope, _)| envelope.letter.body.len(),
            |(envelope, had_arrived)| {
                if !state.enqueue_delivery(name, &envelope)? {
                    return state.relabel_delivery(name, &envelope);
                }
                session.arrived.update(|arrived| arrived + 1);
                let (header, is_missing) = (&envelope.letter.header, |file: &_| {
                    !store.locate(file).is_present
                });
                attachments::enqueue_downloads(session.engine, &envelope.key, header, is_missing)?;
                if had_arrived {
                    return Ok(());
                }
                state.journal_event(&Event::new(EventKind::Arrived, &envelope.key, name, now))
            },
        )
    }

    /// A manual letter's id derives from its path, so the same bytes can arrive under another id.
    fn is_renamed(&mut self, letter: &IndexedLetter) -> Result<bool> {
        if letter.is_verified() {
            return Ok(false);
        }
        let (name, version) = (&self.mailbox.name, &letter.key.version);
        let seen = match &mut self.seen {
            Some(seen) => seen,
            unread => unread.insert(HashMap::from_iter(
                self.session.state.list_seen_letters(name)?,
            )),
        };
        let Some(id) = seen.get(version) else {
            return Ok(false);
        };
        let earlier = self.index.find_by_key(&LetterKey {
            letter: id.clone(),
            version: version.clone(),
        })?;
        // With the earlier file still there, the same words were written again.
        Ok(earlier.is_none_or(|earlier| {
            earlier
                .find_copy(name)
                .is_none_or(|copy| copy.file_count == 0)
        }))
    }
}

/// Removes what was delivered elsewhere, recalled or moved away.
/// A letter that the index lacks stays.
fn withdraw_deliveries(
    session: &SyncSession,
    index: &Index,
    rows: &[&PendingDeliveryKey],
) -> Result<()> {
    let mut indexed_rows: Vec<&PendingDeliveryKey> = Vec::new();
    for row in rows {
        indexed_rows.extend(index.find_by_key(&row.key)?.map(|_| *row));
    }
    let state = session.state;
    state.write_in_batches(
        Durability::Normal,
        indexed_rows,
        |_| 0,
        |row| state.withdraw_delivery(&row.mailbox, &row.key),
    )
}

fn report_undecryptable(
    session: &SyncSession,
    letter: &IndexedLetter,
    mailbox: &Name,
) -> Result<()> {
    if letter
        .find_copy(mailbox)
        .is_some_and(|copy| copy.file_count == 0)
    {
        return Ok(());
    }
    let (id, from, short) = (
        &letter.header.id,
        &letter.header.from,
        letter.header.id.short(),
    );
    let remedy = match session.engine.load_seal_key() {
        Err(error) => error.to_report().to_string(),
        Ok(_) => format!(
            "Ask {from}'s founder to run `postbox resend {short}`, which seals \
             it again, or to recall it. If nobody sent it, delete the file."
        ),
    };
    let problem = Problem::new(
        ProblemKind::UnreadableFile,
        format!("Sealed letter {short} for {mailbox} cannot be opened on this machine."),
        remedy,
    );
    session.state.record_incident(
        &format!("{UNDECRYPTABLE_INCIDENT_PREFIX}{id}"),
        problem.with_letter(id),
        None,
    )
}
