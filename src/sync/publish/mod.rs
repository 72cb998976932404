//! Pushes the outbox as one commit on the last fetched tip, or singly if the host refuses that.

pub(super) mod attempt;
pub(crate) mod claim;
pub(super) mod events;
pub(super) mod hold;
pub(super) mod readme;
pub(super) mod recheck;

use std::time::Instant;

use jiff::SignedDuration;

use self::attempt::{PushOutcome, attempt_push, list_removable_sealed_paths};
use self::events::bundle_events;
use super::reconcile::name_conflict;
use super::session::{SyncMode, SyncSession};
use super::{contention, remote_health};
use crate::Result;
use crate::engine::roster_store;
use crate::error::SyncError;
use crate::mail::EventKind;
use crate::platform::clock;
use crate::store::OutgoingFileKind;
use crate::store::state::{JournalEntry, JournalPayload};

/// After this many refusals in a row, the host is refusing everything, and the rest can wait.
const MAX_REFUSALS: usize = 5;
/// How long a watcher keeps new receipts for a reply, or the next receipt, to carry them.
const RECEIPT_DELAY: SignedDuration = SignedDuration::from_secs(20);

pub(crate) fn publish_outbox(session: &SyncSession) -> Result<()> {
    let state = session.state;
    let outbox = state.list_outbox()?;
    if outbox.is_empty()
        && (session.mode == SyncMode::Push || list_removable_sealed_paths(session)?.is_empty())
    {
        return Ok(());
    }
    if outbox.iter().all(can_wait)
        && (are_receipts_delayed(session, &outbox)
            || !remote_health::reserve_receipt_push(session)?)
    {
        return Ok(());
    }
    // With the key lost, what is signed already can still go.
    let bundled = bundle_events(session);
    session.remove_stale_remote_locks();

    let mut refused_before = state.list_refused()?;
    // Otherwise a few permanently refused entries would starve the others.
    fastrand::shuffle(&mut refused_before);
    let fresh = |entry: &JournalEntry| {
        entry.refusal.is_none() && entry.as_file().is_some() || entry.as_edit().is_some()
    };
    // A refusal may only mean that another machine held the ref for a moment, so
    // the whole is tried twice.
    let mut outcome = push_until_decided(session, &fresh, true)?;
    if outcome.is_some() {
        outcome = push_until_decided(session, &fresh, true)?;
    }
    let mut individual_entries = if outcome.is_some() {
        state.list_outbox()?
    } else {
        Vec::new()
    };
    individual_entries.retain(fresh);
    if session.mode != SyncMode::Push {
        individual_entries.extend(
            refused_before
                .into_iter()
                .filter(|entry| entry.as_file().is_some()),
        );
    }
    push_individually(session, &individual_entries).and(bundled)?;
    recheck::require_nothing_waiting(session)
}

/// Hosts limit pushes per minute, and a refused entry has no higher priority than a receipt.
fn can_wait(entry: &JournalEntry) -> bool {
    let is_receipt = match &entry.payload {
        JournalPayload::Event(event) => event.kind != EventKind::Recalled,
        JournalPayload::File(file) => file.kind() == OutgoingFileKind::Events,
        JournalPayload::Edit(_) => false,
    };
    is_receipt || entry.refusal.is_some()
}

fn are_receipts_delayed(session: &SyncSession, outbox: &[JournalEntry]) -> bool {
    let is_new = |entry: &JournalEntry| {
        matches!(&entry.payload, JournalPayload::Event(event)
            if clock::is_within(Some(event.at), RECEIPT_DELAY, session.engine.now()))
    };
    matches!(session.mode, SyncMode::Watch(_) | SyncMode::Poll(_))
        && outbox.first().is_some_and(is_new)
}

/// Pushes each entry alone, so that one which the host refuses blocks no other.
fn push_individually(session: &SyncSession, entries: &[JournalEntry]) -> Result<()> {
    let (mut refusal_count, mut last_reason) = (0, None);
    for entry in entries {
        if refusal_count == MAX_REFUSALS {
            break;
        }
        // A letter from an agent whose own registration is stuck would arrive unverified.
        let is_registered = entry.sender.as_ref().is_none_or(|sender| {
            roster_store::load_pins(session.state)
                .is_ok_and(|pins| pins.roster.can_sign_for(session.machine(), sender))
        });
        if !is_registered && !session.state.list_unpushed_edits()?.is_empty() {
            continue;
        }
        if name_conflict::has_unregistered_recipient(session.state, entry)? {
            continue;
        }
        match push_until_decided(session, &|other| other.seq == entry.seq, false)? {
            None => refusal_count = 0,
            Some(reason) => {
                session.state.record_refusal(entry.seq, &reason)?;
                (refusal_count, last_reason) = (refusal_count + 1, Some(reason));
            }
        }
    }
    last_reason.map_or(Ok(()), |reason| {
        Err(SyncError::PushRefused { reason }.into())
    })
}

/// Pushes the chosen entries, and retries while other machines move the tip. Returns the host's
/// reason if it refuses.
fn push_until_decided(
    session: &SyncSession,
    is_chosen: &dyn Fn(&JournalEntry) -> bool,
    with_extras: bool,
) -> Result<Option<String>> {
    loop {
        let mut entries = session.state.list_outbox()?;
        entries.retain(is_chosen);
        let is_background = !matches!(session.mode, SyncMode::Full | SyncMode::Push);
        let yields_to_mail = is_background && entries.iter().all(can_wait);
        let attempt_start = Instant::now();
        match attempt_push(session, entries, with_extras)? {
            PushOutcome::Done => return Ok(None),
            PushOutcome::Refused(reason) => return Ok(Some(reason)),
            PushOutcome::OutboxChanged if session.get_remaining_time().is_zero() => {
                return Err(SyncError::RemoteBusy.into());
            }
            PushOutcome::OutboxChanged => {}
            // The outbox is empty if the push landed, but was reported as failed.
            PushOutcome::TipMoved if yields_to_mail || session.state.list_outbox()?.is_empty() => {
                return Ok(None);
            }
            PushOutcome::TipMoved => {
                contention::wait_before_retry(session, attempt_start)?;
                // Receipts for what was fetched meanwhile. `publish_outbox` reports a lost key.
                let _ = bundle_events(session);
            }
        }
    }
}
