//! Takes a shared ask. The `taken` event is pushed under a lease on a tip where nobody owns the ask,
//! so the remote's ref update admits one winner. It is journalled only after that push: a queued
//! event would be pushed again on a later tip.

use std::time::Instant;

use super::attempt::load_writable_pins;
use super::events::build_event_files;
use crate::Result;
use crate::engine::notices;
use crate::error::SyncError;
use crate::indexer::with_index;
use crate::mail::{Event, EventKind, Id, LetterKey, Name};
use crate::platform::failpoint;
use crate::store::repo;
use crate::store::state::records::PendingClaim;
use crate::store::state::{Durability, SyncState};
use crate::sync::session::SyncSession;
use crate::sync::{contention, fetch, reconcile};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum ClaimOutcome {
    Won,
    LostTo(Name),
    /// The ask was closed, recalled, reassigned or purged.
    Ended,
}

pub(crate) fn push_claim(session: &SyncSession, id: &Id, mailbox: &Name) -> Result<ClaimOutcome> {
    let mut last_attempt_start = None;
    loop {
        let Some(letter) = with_index(session.engine, |index| index.find_by_id(id))? else {
            return Ok(ClaimOutcome::Ended);
        };
        let Some(progress) = letter.find_copy(mailbox).map(|copy| copy.progress) else {
            return Ok(ClaimOutcome::Ended);
        };
        match letter.find_owner(mailbox) {
            Some(owner) if owner != mailbox => return Ok(ClaimOutcome::LostTo(owner.clone())),
            _ if progress.is_transferred() => return Ok(ClaimOutcome::Ended),
            Some(_) if progress.taken.is_some() => return Ok(ClaimOutcome::Won),
            None if !progress.is_open_ask(letter.header.kind) => return Ok(ClaimOutcome::Ended),
            _ => {}
        }
        // The backoff ends with a fetch, so the ask is checked again before each attempt.
        match last_attempt_start.take() {
            Some(attempt_start) => contention::wait_before_retry(session, attempt_start)?,
            None => {
                last_attempt_start = Some(Instant::now());
                attempt_claim(session, &letter.key, mailbox)?;
            }
        }
    }
}

/// Pushes the event, or fetches the tip that was there first. The index then shows the outcome.
fn attempt_claim(session: &SyncSession, key: &LetterKey, mailbox: &Name) -> Result<()> {
    // Other machines would ignore the event of an agent whose registration is not pushed.
    if !load_writable_pins(session)?
        .roster
        .can_sign_for(session.machine(), mailbox)
    {
        return Err(SyncError::RemoteBusy.into());
    }
    let now = session.engine.clock().now_in_whole_seconds();
    let files = build_event_files(session, &[Event::new(EventKind::Taken, key, mailbox, now)])?;
    let tip = session.repo.get_tip()?;
    let Some(commit) =
        session
            .repo
            .create_commit(tip, &Vec::from_iter(&files), &[], session.get_author())?
    else {
        return Ok(());
    };
    session.remove_stale_remote_locks();
    if let Err(failure) = session
        .remote()
        .push_mail(commit, tip, session.get_git_timeout())
    {
        fetch::fetch_after_push(session, &failure, &[])?;
        let is_refused =
            session.repo.get_tip()? == tip && !session.state.get::<SyncState>()?.branch_is_missing;
        return if is_refused {
            Err(SyncError::PushRefused {
                reason: failure.reason,
            }
            .into())
        } else {
            Ok(())
        };
    }
    session.engine.record_push();
    failpoint::reach();
    session.repo.set_ref(repo::TIP_REF, commit.id())?;
    session.state.write(Durability::Normal, || {
        files
            .iter()
            .try_for_each(|file| session.state.journal_pushed(file, None))
    })?;
    reconcile::apply_tip(session, &[])
}

/// Pushes the claims that were made in a sandbox or offline, and tells each agent its outcome.
pub(crate) fn resolve_pending_claims(session: &SyncSession) -> Result<()> {
    for claim in session.state.get::<Vec<PendingClaim>>()? {
        let id = claim.letter.short();
        let notice = match push_claim(session, &claim.letter, &claim.mailbox)? {
            ClaimOutcome::LostTo(owner) => {
                Some(format!("{owner} took ask {id} first, so it is not yours."))
            }
            _ if !claim.is_explicit => None,
            ClaimOutcome::Won => Some(format!("you have taken ask {id}, and it is yours.")),
            ClaimOutcome::Ended => Some(format!("ask {id} ended before you could take it.")),
        };
        session.state.write(Durability::Full, || {
            if let Some(text) = &notice {
                notices::enqueue_immediate_notice(
                    session.engine,
                    &claim.mailbox,
                    &claim.letter,
                    text,
                )?;
            }
            session
                .state
                .update(|claims: &mut Vec<PendingClaim>| claims.retain(|other| *other != claim))
        })?;
    }
    Ok(())
}
