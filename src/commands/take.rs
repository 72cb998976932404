//! Takes a shared ask, explicitly or by replying to it.

use super::letter_events::find_letter_for_update;
use super::read;
use crate::engine::{Actor, Engine};
use crate::error::AskError;
use crate::mail::{Id, Name};
use crate::query::views::LetterView;
use crate::store::index::IndexedLetter;
use crate::store::spool::Request;
use crate::store::state::Durability;
use crate::store::state::records::PendingClaim;
use crate::sync::ClaimOutcome;
use crate::{Error, Result, query, sync};

/// Makes `actor` the one owner of the ask `id`. Taking it twice changes nothing.
///
/// A process that cannot use the remote leaves a pending claim, and `taken_by` is then unset.
pub fn take_ask(engine: &Engine, actor: &Actor, id: &Id) -> Result<LetterView> {
    let letter = find_letter_for_update(engine, id)?;
    let (id, name) = (&letter.header.id, &actor.name);
    read::require_mailbox_on(engine, name)?;
    let progress = read::require_recipient(&letter, actor)?;
    require_not_transferred(&letter, name)?;
    if !progress.is_open_ask(letter.header.kind) {
        return Err(AskError::NotOpen { id: id.clone() }.into());
    }
    if letter.header.list_candidates(name).is_empty() {
        return Err(AskError::NotShared { id: id.clone() }.into());
    }
    if engine.can_reach_remote() {
        match push_claim(engine, id, name).map_err(|error| AskError::ClaimFailed {
            source: error.into(),
        })? {
            ClaimOutcome::Won => {}
            ClaimOutcome::LostTo(owner) => return Err(build_taken_error(id, owner)),
            ClaimOutcome::Ended => return Err(AskError::NotOpen { id: id.clone() }.into()),
        }
    } else if progress.taken.is_none() {
        queue_claim(engine, id, name, true)?;
        engine.spool_request(|| Request::Take {
            agent: name.clone(),
            letter: id.clone(),
        })?;
    }
    query::get_letter(engine, id)
}

/// Takes the ask `id` for `name`, who is about to answer or close it, if it is shared. Fails if
/// another recipient owns it. Without the remote, the claim is pushed ahead of the queued reply.
pub(crate) fn take_for_reply(engine: &Engine, name: &Name, id: &Id, may_push: bool) -> Result<()> {
    let letter = find_letter_for_update(engine, id)?;
    if letter.find_copy(name).is_none() || letter.header.list_candidates(name).is_empty() {
        return Ok(());
    }
    match letter.find_owner(name) {
        Some(owner) if owner == name => Ok(()),
        Some(owner) => Err(build_taken_error(id, owner.clone())),
        None => match (may_push && engine.can_reach_remote()).then(|| push_claim(engine, id, name))
        {
            Some(Ok(ClaimOutcome::Won | ClaimOutcome::Ended)) => Ok(()),
            Some(Ok(ClaimOutcome::LostTo(owner))) => Err(build_taken_error(id, owner)),
            Some(Err(_)) | None => queue_claim(engine, id, name, false),
        },
    }
}

/// Fails if the copy of `name` has passed to somebody else.
pub(crate) fn require_not_transferred(letter: &IndexedLetter, name: &Name) -> Result<()> {
    let id = &letter.header.id;
    match letter.find_owner(name) {
        Some(owner) if owner != name => Err(build_taken_error(id, owner.clone())),
        _ if letter
            .find_copy(name)
            .is_some_and(|copy| copy.progress.is_transferred()) =>
        {
            Err(AskError::Reassigned { id: id.clone() }.into())
        }
        _ => Ok(()),
    }
}

/// Pushes any pending claims now, since their agents are waiting.
pub(crate) fn push_pending_claims(engine: &Engine) -> Result<()> {
    if !engine.state()?.get::<Vec<PendingClaim>>()?.is_empty() {
        sync::try_push(engine);
    }
    Ok(())
}

/// Stops offering the local copies of `id` that have passed to somebody else. A sync does this
/// only for changes that it fetches.
pub(crate) fn withdraw_transferred_copies(engine: &Engine, id: &Id) -> Result<()> {
    let (state, letter) = (engine.state()?, find_letter_for_update(engine, id)?);
    let mut transferred = letter
        .copies
        .iter()
        .filter(|copy| copy.progress.is_transferred());
    state.write(Durability::Normal, || {
        transferred.try_for_each(|copy| state.withdraw_delivery(&copy.mailbox, &letter.key))
    })
}

fn push_claim(engine: &Engine, id: &Id, name: &Name) -> Result<ClaimOutcome> {
    if !engine.state()?.list_outbox()?.is_empty() {
        // The ask, or the taker's registration, may still be queued.
        sync::try_push(engine);
    }
    sync::with_fresh_tip(engine, |session| {
        sync::require_private(session)?;
        sync::push_claim(session, id, name)
    })
}

fn queue_claim(engine: &Engine, id: &Id, name: &Name, is_explicit: bool) -> Result<()> {
    let claim = PendingClaim {
        letter: id.clone(),
        mailbox: name.clone(),
        is_explicit,
    };
    let state = engine.state()?;
    state.write(Durability::Full, || {
        state.update(|claims: &mut Vec<PendingClaim>| {
            if !claims.contains(&claim) {
                claims.push(claim);
            }
        })
    })
}

fn build_taken_error(id: &Id, owner: Name) -> Error {
    AskError::Taken {
        id: id.clone(),
        owner,
    }
    .into()
}
