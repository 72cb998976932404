//! Drops a queued roster edit that no longer applies, and reports it.

use jiff::SignedDuration;

use super::session::SyncSession;
use crate::engine::roster_store;
use crate::mail::{Problem, ProblemKind, RosterEdit};
use crate::store::state::{JournalEntry, PushStatus, Seq};
use crate::{Error, Result};

pub(crate) fn format_dropped_edit_key(seq: Seq) -> String {
    format!("edit:{seq}:")
}

pub(super) fn drop_edit(
    session: &SyncSession,
    entry: &JournalEntry,
    conflict: &Error,
) -> Result<()> {
    session
        .state
        .set_status(entry.seq, PushStatus::Dropped, Some(&conflict.to_string()))?;
    roster_store::refresh_roster(session.state, session.machine())?;
    if matches!(entry.as_edit(), Some(RosterEdit::Register { .. })) {
        return Ok(());
    }
    let problem = Problem::new(
        ProblemKind::EditDropped,
        format!("A roster change made here was undone: {}.", conflict),
        conflict.to_report().hint.unwrap_or_default(),
    );
    session.state.record_incident(
        &format_dropped_edit_key(entry.seq),
        problem,
        Some(session.engine.now() + SignedDuration::from_hours(72)),
    )
}
