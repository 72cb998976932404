//! Determines whether a roster edit was pushed when the push's result is unknown.
//!
//! The tip's files cannot show that: another machine may have changed them since, and applying the
//! edit again would undo its change.

use crate::Result;
use crate::engine::roster_store;
use crate::store::Oid;
use crate::store::state::records::InFlightEdits;
use crate::store::state::{Durability, JournalEntry, PushStatus, Seq};
use crate::sync::session::SyncSession;

/// Call it before the push.
pub(crate) fn record_in_flight_edits(
    session: &SyncSession,
    commit: Oid,
    entries: &[JournalEntry],
) -> Result<()> {
    let edits = entries.iter().filter(|entry| entry.as_edit().is_some());
    let edits: Vec<Seq> = edits.map(|entry| entry.seq).collect();
    if edits.is_empty() {
        return Ok(());
    }
    let state = session.state;
    state.write(Durability::Full, || {
        state.update(|InFlightEdits(attempts)| attempts.push((commit.to_string(), edits)))
    })
}

/// Call it before the pins move to a new tip. Every attempt had a lease on the old tip, so none can
/// succeed later.
pub(crate) fn apply_pushed_edits(session: &SyncSession, tip: Oid) -> Result<()> {
    let (state, repo) = (session.state, &session.repo);
    let InFlightEdits(attempts) = state.get()?;
    if attempts.is_empty() {
        return Ok(());
    }
    let mut pushed_edits = Vec::new();
    for (commit, edits) in attempts {
        if let Some(commit) = repo.find_commit(Some(&commit))
            && repo.is_descendant(tip, commit)?
        {
            pushed_edits = edits;
        }
    }
    state.write(Durability::Normal, || {
        let mut pins = roster_store::load_pins(state)?;
        for entry in state.list_unpushed_edits()? {
            if let Some(edit) = entry
                .as_edit()
                .filter(|_| pushed_edits.contains(&entry.seq))
            {
                // One that a founder's agreement has overtaken is read from the tip instead.
                let _ = pins.apply(edit);
                state.set_status(entry.seq, PushStatus::Pushed, None)?;
            }
        }
        roster_store::store_pins(state, &pins, session.machine())?;
        state.set(&InFlightEdits::default())
    })
}
