//! The one step that brings `state.db` into line with the last fetched tip: the pins, the status of
//! each journal entry, and the pending deliveries.

pub(super) mod deliveries;
pub(super) mod delivery_times;
pub(super) mod in_flight_edits;
pub(super) mod journal;
pub(super) mod name_conflict;
pub(super) mod restored_journal;

use super::session::SyncSession;
use super::{attachments, erase, update_pins};
use crate::store::state::{Seq, SyncState};
use crate::{Result, indexer};

/// Each part commits its own cursor, so a crash between two is repaired by the next call.
pub(super) fn apply_tip(session: &SyncSession, just_attempted: &[Seq]) -> Result<()> {
    let sync_state: SyncState = session.state.get()?;
    let tip = session.repo.get_tip()?;
    if let Some(tip) = tip.filter(|tip| Some(tip.to_string()) != sync_state.tip) {
        in_flight_edits::apply_pushed_edits(session, tip)?;
        update_pins::update_pins(session, sync_state, tip)?;
    }
    name_conflict::resolve_conflicts(session)?;
    reconcile_state(session, just_attempted)?;
    if session.state.get::<SyncState>()?.needs_recovery_sync {
        session.state.mark_possible_repeats(None)?;
        attachments::enqueue_restores(session.engine)?;
    }
    Ok(())
}

/// `just_attempted` were first tried a moment ago and turned away, so a rewrite
/// cannot have removed them.
pub(super) fn reconcile_state(session: &SyncSession, just_attempted: &[Seq]) -> Result<()> {
    let sync_state: SyncState = session.state.get()?;
    if sync_state.reconciled_commit == sync_state.tip
        && sync_state.reconciled_epoch == sync_state.epoch
    {
        return Ok(());
    }
    let Some(tip) = session.repo.find_commit(sync_state.tip.as_deref()) else {
        return Ok(());
    };
    let purged = indexer::with_index_reporting(session.engine, session.progress, |index| {
        let purged = erase::list_unerased(session.engine, index)?;
        let reconciler = journal::JournalReconciler {
            session,
            index,
            tip,
            is_purge: !purged.is_empty(),
            just_attempted,
        };
        reconciler.run(sync_state.reconciled_commit.as_deref())?;
        if sync_state.needs_recovery_sync {
            restored_journal::recover_journal(session, index, tip)?;
        }
        Ok(purged)
    })?;
    erase::erase_copies(session, &purged)?;
    let local = deliveries::reconcile_deliveries(session, &sync_state.local_mailboxes)?;
    session.state.update(|sync_state: &mut SyncState| {
        sync_state.reconciled_commit = sync_state.tip.clone();
        sync_state.reconciled_epoch = sync_state.epoch.clone();
        sync_state.local_mailboxes = local;
    })
}
