//! Folds letters and events into the index. They may come in any order, and more than once.

mod answers;
mod insert;
mod transfers;

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Index, IndexedLetter, LetterRowId, MailboxCounts, RecipientCopy};
use crate::Result;
use crate::mail::{DeliveryProgress, Event, EventKind, Header, Id, LetterKey, Name, Roster};
use crate::store::db::{Json, get_json};

/// One recipient's copy of a letter, from the tip or from the journal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct IndexInput {
    pub mailbox: Name,
    pub key: LetterKey,
    pub header: Header,
    /// `None` for a sealed letter that this machine cannot open.
    pub body: Option<String>,
    pub is_verified: bool,
}

/// What became of one of a copy's paths on the tip.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileChange {
    Added,
    Removed,
    /// It comes from this machine's own records.
    Unchanged,
}

/// An event with the machine whose valid signature it has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SignedEvent {
    pub machine: Name,
    pub event: Event,
}

#[derive(Default)]
struct LetterTotals {
    sent: i64,
    received: i64,
}

pub(crate) struct IndexWriter<'a> {
    index: &'a Index,
    roster: &'a Roster,
    /// Events are held back, so that a letter in the same batch is written once, in
    /// its final state.
    events: HashMap<Id, Vec<SignedEvent>>,
    has_early_events: bool,
    counts: HashMap<Name, MailboxCounts>,
    changed_mailboxes: HashSet<Name>,
    added_totals: HashMap<Name, LetterTotals>,
    unindexed_rows: Vec<LetterRowId>,
    /// Shared and reassigned asks with a changed copy, from which other copies are derived.
    changed_asks: BTreeSet<LetterRowId>,
}

impl<'a> IndexWriter<'a> {
    pub(crate) fn new(index: &'a Index, roster: &'a Roster) -> Result<Self> {
        Ok(Self {
            index,
            roster,
            events: HashMap::new(),
            has_early_events: index.db.query_count("SELECT 1 FROM early_events", [])? > 0,
            counts: index.get_mailbox_counts()?.into_iter().collect(),
            changed_mailboxes: Default::default(),
            added_totals: HashMap::new(),
            unindexed_rows: Vec::new(),
            changed_asks: BTreeSet::new(),
        })
    }

    pub(crate) fn add_event(&mut self, signed: SignedEvent) -> Result<()> {
        if signed.event.kind == EventKind::Purged {
            return self.index.record_purged(&signed.event.key());
        }
        self.events
            .entry(signed.event.letter.clone())
            .or_insert_with(|| Vec::with_capacity(2))
            .push(signed);
        Ok(())
    }

    pub(crate) fn add_copy(&mut self, input: IndexInput, change: FileChange) -> Result<()> {
        let letter = match self.index.find_by_key(&input.key)? {
            Some(known) => known,
            None => self.insert_letter(&input)?,
        };
        let before = letter.find_copy(&input.mailbox);
        let mut copy = before.cloned().unwrap_or(RecipientCopy {
            mailbox: input.mailbox,
            file_count: 0,
            progress: DeliveryProgress::default(),
        });
        copy.file_count = match change {
            FileChange::Added => copy.file_count + 1,
            FileChange::Removed => (copy.file_count - 1).max(0),
            FileChange::Unchanged => copy.file_count,
        };
        let header = &letter.header;
        // A machine needs no receipt to know of what it wrote itself.
        if letter.is_verified()
            && header
                .machine
                .as_ref()
                .is_some_and(|machine| self.roster.is_hosted_on(&copy.mailbox, machine))
        {
            copy.progress
                .apply_event(EventKind::Arrived, header.sent, None, false, true);
        }
        for signed in self.take_events(&letter.key, &copy.mailbox)? {
            self.record_event(&letter, &mut copy.progress, &signed);
        }
        if before.is_none() {
            let totals = self.added_totals.entry(copy.mailbox.clone());
            totals.or_default().received += 1;
            copy.progress.answered = self.find_first_answer(&letter, &copy.mailbox)?;
        }
        self.save_copy(&letter, before, &copy)?;
        self.refresh_parent(&letter)
    }

    /// Applies the events whose letters were indexed earlier, and writes what was held back.
    pub(crate) fn finish(mut self) -> Result<()> {
        for signed in std::mem::take(&mut self.events).into_values().flatten() {
            let letter = self.index.find_by_key(&signed.event.key())?;
            let Some((letter, before)) = letter
                .as_ref()
                .and_then(|letter| Some((letter, letter.find_copy(&signed.event.mailbox)?)))
            else {
                self.index.db.execute(
                    "INSERT OR IGNORE INTO early_events VALUES (?, ?)",
                    (&signed.event.letter, Json(&signed)),
                )?;
                continue;
            };
            let mut copy = before.clone();
            self.record_event(letter, &mut copy.progress, &signed);
            self.save_copy(letter, Some(before), &copy)?;
            if copy.progress.is_recalled() != before.progress.is_recalled() {
                self.refresh_parent(letter)?;
            }
        }
        self.refresh_transfers()?;
        self.index.add_documents(&mut self.unindexed_rows)?;
        for (mailbox, added) in &self.added_totals {
            let sql = "INSERT INTO totals VALUES (?1, ?2, ?3)
                       ON CONFLICT DO UPDATE SET sent = sent + ?2, received = received + ?3";
            let values = (mailbox, added.sent, added.received);
            self.index.db.execute(sql, values)?;
        }
        for (mailbox, counts) in self
            .counts
            .iter()
            .filter(|(mailbox, _)| self.changed_mailboxes.contains(mailbox))
        {
            let values = (
                mailbox,
                counts.waiting as i64,
                counts.open_asks as i64,
                counts.last_delivery.map(|at| at.as_second()),
            );
            self.index
                .db
                .execute("INSERT OR REPLACE INTO tallies VALUES (?, ?, ?, ?)", values)?;
        }
        Ok(())
    }

    fn take_events(&mut self, key: &LetterKey, mailbox: &Name) -> Result<Vec<SignedEvent>> {
        let is_for_copy = |signed: &SignedEvent| {
            signed.event.version == key.version && signed.event.mailbox == *mailbox
        };
        let mut taken = Vec::new();
        if let Some(held) = self.events.get_mut(&key.letter) {
            taken.extend(held.extract_if(.., |signed| is_for_copy(signed)));
            if held.is_empty() {
                self.events.remove(&key.letter);
            }
        }
        if self.has_early_events {
            let early = self.index.db.query_rows(
                "SELECT event FROM early_events WHERE letter = ?",
                [&key.letter],
                |row| get_json(row, 0),
            )?;
            taken.extend(early.into_iter().filter(is_for_copy));
        }
        Ok(taken)
    }

    fn record_event(
        &self,
        letter: &IndexedLetter,
        progress: &mut DeliveryProgress,
        SignedEvent { machine, event }: &SignedEvent,
    ) {
        let senders = [&letter.header.from, letter.header.get_asker()];
        let by_sender = senders
            .iter()
            .any(|sender| self.roster.can_sign_for(machine, sender));
        progress.apply_event(
            event.kind,
            event.at,
            event.triage,
            by_sender,
            self.roster.can_sign_for(machine, &event.mailbox),
        );
    }

    fn save_copy(
        &mut self,
        letter: &IndexedLetter,
        before: Option<&RecipientCopy>,
        copy: &RecipientCopy,
    ) -> Result<()> {
        if before == Some(copy) {
            return Ok(());
        }
        let workflow = &letter.header.workflow;
        if workflow.is_shared() || workflow.get_reassigned_id().is_some() {
            self.changed_asks.insert(letter.row_id);
        }
        let (kind, progress) = (letter.header.kind, &copy.progress);
        let due = letter.header.due.map(|day| day.to_string());
        self.index.db.execute(
            "INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                letter.row_id.0,
                &copy.mailbox,
                copy.file_count,
                progress.is_pending(),
                progress.is_open_ask(kind),
                due,
                progress.pending_triage().map(Json),
                Json(progress),
            ),
        )?;

        let counts = self.counts.entry(copy.mailbox.clone()).or_default();
        let recount = |count: usize, counts: &dyn Fn(&DeliveryProgress) -> bool| {
            (count + usize::from(counts(progress)))
                .saturating_sub(before.is_some_and(|before| counts(&before.progress)).into())
        };
        counts.waiting = recount(counts.waiting, &DeliveryProgress::is_pending);
        counts.open_asks = recount(counts.open_asks, &|progress| progress.is_open_ask(kind));
        counts.last_delivery = counts.last_delivery.max(progress.delivered);
        self.changed_mailboxes.insert(copy.mailbox.clone());
        Ok(())
    }
}
