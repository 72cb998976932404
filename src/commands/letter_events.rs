//! Journals the events with which a letter is closed, recalled or triaged.

use super::read;
use crate::engine::{Actor, Engine, roster_store};
use crate::mail::{Event, EventKind, Id, Name};
use crate::store::index::IndexedLetter;
use crate::store::state::Durability;
use crate::{Result, indexer, query};

pub(crate) fn find_letter_for_update(engine: &Engine, id: &Id) -> Result<IndexedLetter> {
    roster_store::require_writable(&engine.load_roster()?, &engine.load_enrolment()?.machine)?;
    indexer::with_index(engine, |index| query::find_letter(engine, index, id))
}

pub(crate) fn build_event(
    engine: &Engine,
    kind: EventKind,
    letter: &IndexedLetter,
    mailbox: &Name,
) -> Event {
    Event::new(
        kind,
        &letter.key,
        mailbox,
        engine.clock().now_in_whole_seconds(),
    )
}

/// Journals the actor's events about a letter, which counts as delivered to a recipient that acts.
pub(crate) fn journal_events(
    engine: &Engine,
    actor: &Actor,
    letter: &IndexedLetter,
    events: &[Event],
) -> Result<()> {
    let read = indexer::with_index(engine, |index| {
        read::build_item(engine, index, &actor.name, letter.clone())
    })?;
    let state = engine.state()?;
    state.write(Durability::Full, || {
        read::record_deliveries(engine, actor, &[read])?;
        events
            .iter()
            .try_for_each(|event| state.journal_event(event))
    })
}
