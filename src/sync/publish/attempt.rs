//! One push attempt: record it, build the commit, and derive the outcome from the tip.

use std::collections::BTreeSet;
use std::time::Duration;

use super::readme;
use super::recheck::{RecheckResult, recheck_entries};
use crate::Result;
use crate::engine::roster_store;
use crate::error::SyncError;
use crate::indexer::{SyncPhase, with_index};
use crate::mail::{Id, Roster};
use crate::platform::failpoint;
use crate::store::index::IndexedLetter;
use crate::store::repo::Commit;
use crate::store::state::{Durability, JournalEntry, PushStatus, Seq, SyncState};
use crate::store::{Oid, OutgoingFile, repo};
use crate::sync::dropped_edit::drop_edit;
use crate::sync::reconcile::in_flight_edits;
use crate::sync::session::SyncSession;
use crate::sync::{fetch, reconcile};
use crate::trust::Pins;
use crate::wall::Gate;

pub(crate) enum PushOutcome {
    Done,
    TipMoved,
    /// The wall stopped an entry, and nothing was pushed.
    OutboxChanged,
    /// The push failed, and the tip is where it was.
    Refused(String),
}

pub(crate) fn attempt_push(
    session: &SyncSession,
    entries: Vec<JournalEntry>,
    with_extras: bool,
) -> Result<PushOutcome> {
    let mut pins = load_writable_pins(session)?;
    let RecheckResult::Passed(entries, gate) = recheck_entries(session, entries)? else {
        return Ok(PushOutcome::OutboxChanged);
    };
    let first_attempts: Vec<Seq> = entries
        .iter()
        .filter(|entry| entry.status == PushStatus::Queued)
        .map(|entry| entry.seq)
        .collect();
    let (entries, roster_files) = mark_attempted(session, entries, &mut pins)?;
    let tip = session.repo.get_tip()?;
    let load = CommitContents {
        entries: &entries,
        roster_files: &roster_files,
        with_extras,
        gate: gate.as_deref(),
    };
    let commit = load.create_commit(session, tip, &pins.roster)?;
    if let Some(commit) = commit {
        in_flight_edits::record_in_flight_edits(session, commit.id(), &entries)?;
        (session.progress)(SyncPhase::Pushing);
        session.restart_deadline(Duration::ZERO);
        if let Err(failure) = session
            .remote()
            .push_mail(commit, tip, session.get_git_timeout())
        {
            fetch::fetch_after_push(session, &failure, &first_attempts)?;
            if session.repo.get_tip()? != tip || session.state.get::<SyncState>()?.branch_is_missing
            {
                return Ok(PushOutcome::TipMoved);
            }
            // The fault may be ours, and no refusal at all.
            session.repo.check_changes(tip, commit.id())?;
            return Ok(PushOutcome::Refused(failure.reason));
        }
        session.was_reached.set(true);
        session.engine.record_push();
        session.repo.set_ref(repo::TIP_REF, commit.id())?;
        failpoint::reach();
    }
    if commit.is_some() || !entries.is_empty() {
        record_pushed(session, &entries, &pins, commit)?;
    }
    Ok(PushOutcome::Done)
}

pub(super) fn load_writable_pins(session: &SyncSession) -> Result<Pins> {
    if session.state.get::<SyncState>()?.branch_is_missing {
        return Err(SyncError::BranchMissing.into());
    }
    let pins = roster_store::load_pins(session.state)?;
    roster_store::require_writable(&pins.roster, session.machine())
        .map_err(|error| SyncError::Unwritable(error.into()))?;
    Ok(pins)
}

/// What one commit carries.
struct CommitContents<'a> {
    entries: &'a [JournalEntry],
    roster_files: &'a [OutgoingFile],
    /// The README is updated, and delivered sealed letters are removed.
    with_extras: bool,
    /// `None` while the private terms are missing, which omits the README.
    gate: Option<&'a Gate>,
}

impl CommitContents<'_> {
    /// `None` if the tip has all of it already.
    fn create_commit(
        &self,
        session: &SyncSession,
        tip: Option<Oid>,
        roster: &Roster,
    ) -> Result<Option<Commit>> {
        let mut files: Vec<&OutgoingFile> = self
            .entries
            .iter()
            .filter_map(JournalEntry::as_file)
            .chain(self.roster_files)
            .collect();
        let removals = if self.with_extras {
            list_removable_sealed_paths(session)?
        } else {
            Vec::new()
        };
        if files.is_empty() && removals.is_empty() {
            return Ok(None);
        }
        let ids: BTreeSet<&Id> = self
            .entries
            .iter()
            .filter_map(|entry| entry.id.as_ref())
            .collect();
        // The README is left out rather than hold up a commit.
        let readme = self
            .gate
            .filter(|_| self.with_extras)
            .and_then(|gate| readme::build_readme(session, gate, roster, &ids, tip).ok());
        files.extend(&readme);
        let removals: Vec<&str> = removals.iter().map(String::as_str).collect();
        session
            .repo
            .create_commit(tip, &files, &removals, session.get_author())
    }
}

fn record_pushed(
    session: &SyncSession,
    entries: &[JournalEntry],
    pins: &Pins,
    commit: Option<Commit>,
) -> Result<()> {
    let state = session.state;
    let mark_pushed = |entry: &JournalEntry| state.set_status(entry.seq, PushStatus::Pushed, None);
    let (edits, files): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| entry.as_edit().is_some());
    let has_edits = !edits.is_empty();
    state.write_in_batches(
        Durability::Normal,
        files,
        |entry| entry.count_bytes(),
        mark_pushed,
    )?;
    state.write(Durability::Normal, || {
        edits.into_iter().try_for_each(mark_pushed)?;
        if has_edits {
            return roster_store::store_pins(state, pins, session.machine());
        }
        // A commit of only this machine's letters and receipts needs no reconciliation.
        let tip = commit.map(|commit| commit.id().to_string());
        state.update(|sync_state: &mut SyncState| {
            if tip.is_some() {
                (sync_state.tip, sync_state.reconciled_commit) = (tip.clone(), tip)
            }
        })
    })?;
    session
        .pushed
        .update(|pushed| pushed + entries.iter().filter(|entry| entry.is_letter()).count());
    if has_edits {
        reconcile::apply_tip(session, &[])
    } else {
        Ok(())
    }
}

/// Records the attempt, dropping recalled letters and edits that no longer apply. Returns the
/// roster files to write.
fn mark_attempted(
    session: &SyncSession,
    mut entries: Vec<JournalEntry>,
    pins: &mut Pins,
) -> Result<(Vec<JournalEntry>, Vec<OutgoingFile>)> {
    if entries.is_empty() {
        return Ok((entries, Vec::new()));
    }
    let state = session.state;
    let recalled: Vec<Seq> = with_index(session.engine, |index| {
        let mut recalled = Vec::new();
        for (entry, id) in entries
            .iter()
            .filter(|entry| entry.status == PushStatus::Queued)
            .filter_map(|entry| Some((entry, entry.id.as_ref()?)))
        {
            recalled.extend(
                index
                    .find_by_id(id)?
                    .filter(IndexedLetter::is_recalled)
                    .map(|_| entry.seq),
            );
        }
        Ok(recalled)
    })?;
    let mut files = BTreeSet::new();
    let candidates = std::mem::take(&mut entries);
    state.write_in_batches(
        Durability::Full,
        candidates,
        JournalEntry::count_bytes,
        |entry| {
            match entry.as_edit().map(|edit| pins.apply(edit)) {
                Some(Err(conflict)) => drop_edit(session, &entry, &conflict.into())?,
                _ if recalled.contains(&entry.seq) => {
                    state.set_status(entry.seq, PushStatus::Dropped, None)?
                }
                applied if state.mark_attempted(entry.seq)? => {
                    files.extend(applied.into_iter().flatten().flatten());
                    entries.push(entry);
                }
                _ => {}
            }
            Ok(())
        },
    )?;
    let signer = (!files.is_empty())
        .then(|| session.engine.load_signer())
        .transpose()?;
    let files = signer.iter().flat_map(|signer| {
        files
            .iter()
            .map(|file| OutgoingFile::from_roster_file(file, pins, signer))
    });
    Ok((entries, files.collect::<Result<_>>()?))
}

/// The paths of sealed letters that every recipient has, and that this machine had a part in.
pub(crate) fn list_removable_sealed_paths(session: &SyncSession) -> Result<Vec<String>> {
    with_index(session.engine, |index| {
        let mut spent = Vec::new();
        for (path, key) in index.list_sealed()? {
            if let Some(letter) = index
                .find_by_key(&key)?
                .filter(|letter| letter.is_sealed_and_delivered())
            {
                spent.extend(index.get_body(letter.row_id)?.map(|_| path));
            }
        }
        Ok(spent)
    })
}
