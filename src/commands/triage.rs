//! Records a recipient's triage of a letter.

use super::letter_events::{find_letter_for_update, journal_events};
use super::{read, snooze};
use crate::engine::{Actor, Engine};
use crate::error::CommandError;
use crate::mail::{DeliveryProgress, Event, EventKind, Id, Triage};
use crate::query::views::LetterView;
use crate::store::index::IndexedLetter;
use crate::store::spool::Request;
use crate::store::state::records::PrivateTasks;
use crate::{Result, query};

/// A task, or a letter left for a person, stays open until it is closed.
pub(crate) fn triage_letter(
    engine: &Engine,
    actor: &Actor,
    id: &Id,
    verdict: Triage,
) -> Result<LetterView> {
    let letter = find_letter_for_update(engine, id)?;
    if triage_privately(engine, actor, &letter, verdict)? {
        snooze::dismiss_returned(engine, actor, [&letter.header.id])?;
        return query::get_letter(engine, &letter.header.id);
    }
    let progress = DeliveryProgress {
        triage: Some(verdict),
        ..read::require_recipient(&letter, actor)?
    };
    read::require_mailbox_on(engine, &actor.name)?;
    if verdict != Triage::Ignore && progress.pending_triage().is_none() {
        return Err(CommandError::AlreadyEnded {
            id: id.clone(),
            status: progress.status(true),
        }
        .into());
    }
    // The latest triage wins, so this event keeps its fractional seconds.
    let event = Event {
        triage: Some(verdict),
        ..Event::new(EventKind::Triaged, &letter.key, &actor.name, engine.now())
    };
    journal_events(engine, actor, &letter, &[event])?;
    engine.spool_request(|| Request::Triage {
        agent: actor.name.clone(),
        letter: letter.header.id.clone(),
        triage: verdict,
    })?;
    query::get_letter(engine, &letter.header.id)
}

/// Adds or removes a private task where the founder has no open copy of `letter` to triage.
/// Returns whether it did.
fn triage_privately(
    engine: &Engine,
    actor: &Actor,
    letter: &IndexedLetter,
    verdict: Triage,
) -> Result<bool> {
    let has_open_copy = letter.find_copy(&actor.name).is_some_and(|copy| {
        let as_task = DeliveryProgress {
            triage: Some(Triage::Task),
            ..copy.progress
        };
        as_task.pending_triage().is_some()
    });
    let id = &letter.header.id;
    match verdict {
        _ if has_open_copy || !can_have_private_tasks(engine, actor)? => Ok(false),
        Triage::Task => engine.state()?.update(|PrivateTasks(tasks)| {
            tasks.insert(id.clone());
            true
        }),
        Triage::Ignore => remove_private_task(engine, actor, id),
        Triage::Clarify => Ok(false),
    }
}

/// Returns whether the letter with the whole id `id` was a private task of `actor`.
pub(crate) fn remove_private_task(engine: &Engine, actor: &Actor, id: &Id) -> Result<bool> {
    let state = engine.state()?;
    Ok(state.get::<PrivateTasks>()?.0.contains(id)
        && can_have_private_tasks(engine, actor)?
        && state.update(|PrivateTasks(tasks)| tasks.remove(id))?)
}

/// A sandboxed process cannot store the record.
fn can_have_private_tasks(engine: &Engine, actor: &Actor) -> Result<bool> {
    Ok(!engine.is_sandboxed() && actor.name == engine.load_enrolment()?.founder)
}
