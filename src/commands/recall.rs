//! Withdraws a letter that has not been delivered.

use serde::Serialize;

use super::letter_events::{build_event, find_letter_for_update};
use crate::engine::{Actor, Engine};
use crate::error::CommandError;
use crate::mail::{EventKind, Header, Id, Name, Roster};
use crate::query::views::{LetterView, RecipientStatus};
use crate::store::index::IndexedLetter;
use crate::store::spool::Request;
use crate::store::state::{Durability, JournalEntry, PushEvent, PushStatus};
use crate::{Result, query, sync};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RecallOutcome {
    /// It has not been handed over, and never will be.
    InTime,
    /// No receipt so far. If it was handed over before the recall got there, its state will say so.
    Requested,
    TooLate,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RecipientRecall {
    pub mailbox: Name,
    pub outcome: RecallOutcome,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RecallResult {
    #[serde(flatten)]
    pub letter: LetterView,
    pub recall: Vec<RecipientRecall>,
    /// It was pushed, or may have been.
    pub in_history: bool,
}

impl RecipientRecall {
    fn describe(&self) -> String {
        let mailbox = &self.mailbox;
        match self.outcome {
            RecallOutcome::InTime => {
                format!("Recalled in time: {mailbox} will never be handed it.")
            }
            RecallOutcome::Requested => format!(
                "Recalled: {mailbox} had not read it when last heard from, \
                 and is not offered it once that machine has synced. If it \
                 was read first, `postbox sent` will say delivered."
            ),
            RecallOutcome::TooLate => format!("Too late: it has been delivered to {mailbox}."),
        }
    }
}

impl RecallResult {
    /// What happened, in sentences.
    pub fn describe(&self) -> Vec<String> {
        let history = if self.in_history {
            "It may stay in git's history and on other machines; a founder can erase it with \
             `postbox purge`."
        } else {
            "It never left this machine."
        };
        let each = self.recall.iter().map(RecipientRecall::describe);
        each.chain([history.to_owned()]).collect()
    }
}

/// Withdraws each copy that is not known to be delivered, and reports the outcome for each.
pub fn recall_letter(engine: &Engine, actor: &Actor, id: &Id) -> Result<RecallResult> {
    let (roster, machine) = (engine.load_roster()?, engine.load_enrolment()?.machine);
    let letter = find_letter_for_update(engine, id)?;
    let header = &letter.header;
    if header.from != actor.name {
        return Err(CommandError::NotSender {
            sender: header.from.clone(),
        }
        .into());
    }
    let (unseen, was_queued) = engine.state()?.write(Durability::Full, || {
        Ok((
            withdraw_copies(engine, &roster, &letter)?,
            drop_if_unsent(engine, &letter)?,
        ))
    })?;
    engine.spool_request(|| Request::Recall {
        agent: actor.name.clone(),
        letter: header.id.clone(),
    })?;
    if !was_queued {
        // If the push is turned away, its fetch brings any receipt that came first.
        sync::try_push(engine);
    }
    // From a sandbox the recall takes effect later, and a push or a hook may come first.
    let is_certain = !engine.is_sandboxed();
    let in_history = !is_certain
        || find_journal_entry(engine, header)?
            .is_none_or(|entry| entry.status != PushStatus::Dropped);
    let outcome = |RecipientStatus {
                       mailbox, progress, ..
                   }: &RecipientStatus| {
        let never_got_there = !in_history && !roster.is_hosted_on(mailbox, &machine);
        let outcome = if !progress.is_recalled() {
            RecallOutcome::TooLate
        } else if never_got_there || (is_certain && unseen.contains(&mailbox)) {
            RecallOutcome::InTime
        } else {
            RecallOutcome::Requested
        };
        RecipientRecall {
            mailbox: mailbox.clone(),
            outcome,
        }
    };
    let view = query::get_letter(engine, &header.id)?;
    Ok(RecallResult {
        recall: view.recipients.iter().map(outcome).collect(),
        letter: view,
        in_history,
    })
}

fn find_journal_entry(engine: &Engine, header: &Header) -> Result<Option<JournalEntry>> {
    engine
        .state()?
        .find_sent_letter(&header.from, header.sent, &header.id)
}

/// Recalls the undelivered copies.
/// Returns the agents on this machine that were never offered theirs.
fn withdraw_copies<'a>(
    engine: &Engine,
    roster: &Roster,
    letter: &'a IndexedLetter,
) -> Result<Vec<&'a Name>> {
    let (state, mut unseen) = (engine.state()?, Vec::new());
    for copy in letter
        .copies
        .iter()
        .filter(|copy| copy.progress.is_pending())
    {
        let mailbox = &copy.mailbox;
        let waiting = state.find_pending(mailbox, &letter.key)?;
        let is_unseen =
            waiting.is_some_and(|waiting| waiting.offers == 0 && !waiting.envelope.may_repeat);
        // A founder may have read it on another of their machines.
        if roster.is_agent(mailbox) && is_unseen {
            unseen.push(mailbox);
        }
        state.withdraw_delivery(mailbox, &letter.key)?;
        state.journal_event(&build_event(engine, EventKind::Recalled, letter, mailbox))?;
    }
    Ok(unseen)
}

/// Keeps a letter that nobody has had, or that has gone from the remote, from being pushed.
/// Returns whether it was still waiting for its first push.
fn drop_if_unsent(engine: &Engine, letter: &IndexedLetter) -> Result<bool> {
    let (state, Some(entry)) = (engine.state()?, find_journal_entry(engine, &letter.header)?)
    else {
        return Ok(false);
    };
    state.clear_fingerprint(entry.seq)?;
    let is_unread = letter.copies.iter().all(|copy| copy.progress.is_pending());
    let status = state.apply_push_event(&entry, PushEvent::Recalled { is_unread })?;
    Ok(status == Some(PushStatus::Dropped))
}
