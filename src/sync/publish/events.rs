//! Bundles events into signed files.

use crate::Result;
use crate::mail::Event;
use crate::store::OutgoingFile;
use crate::store::state::{Durability, JournalPayload, Seq};
use crate::sync::session::SyncSession;

/// Keeps a file of events well under the size limit.
const EVENTS_PER_FILE: usize = 800;

/// Signs the events that the hook and other commands have left in the journal.
pub(crate) fn bundle_events(session: &SyncSession) -> Result<()> {
    let state = session.state;
    let unbundled = state
        .list_outbox()?
        .into_iter()
        .filter_map(|entry| match entry.payload {
            JournalPayload::Event(event) => Some((entry.seq, event)),
            _ => None,
        });
    let (seqs, events): (Vec<Seq>, Vec<Event>) = unbundled.unzip();
    if events.is_empty() {
        return Ok(());
    }
    let bundles = seqs
        .chunks(EVENTS_PER_FILE)
        .zip(build_event_files(session, &events)?);
    state.write_in_batches(
        Durability::Normal,
        bundles,
        // The events are deleted as well as written.
        |(_, file)| 2 * file.bytes().len(),
        |(seqs, file)| {
            state.journal_file(&file, None)?;
            seqs.iter().try_for_each(|&seq| state.remove_entry(seq))
        },
    )
}

pub(crate) fn build_event_files(
    session: &SyncSession,
    events: &[Event],
) -> Result<Vec<OutgoingFile>> {
    let (fleet, signer) = (
        session.engine.load_roster()?.fleet.id,
        session.engine.load_signer()?,
    );
    events
        .chunks(EVENTS_PER_FILE)
        .map(|events| {
            OutgoingFile::from_events(
                events,
                session.machine(),
                session.engine.now(),
                &fleet,
                &signer,
            )
        })
        .collect()
}
