//! Holds letters that the wall stops after they were queued, which a local recipient may have read.

use std::collections::BTreeMap;

use crate::engine::{Engine, attachments, unsent};
use crate::mail::{Draft, Id, Letter, Name};
use crate::store::index::IndexedLetter;
use crate::store::state::{Durability, PriorDelivery, PushStatus, Seq, SyncState, UnsentLetter};
use crate::{Result, indexer, text};

/// Moves letters from the journal to the held list, under their own ids.
/// Call it with the sync lock held.
pub(crate) fn hold_queued_letters(engine: &Engine, letters: &[(Seq, Letter)]) -> Result<()> {
    let (state, roster, machine) = (
        engine.state()?,
        engine.load_roster()?,
        engine.load_enrolment()?.machine,
    );
    let gate = engine.build_gate(&roster)?;
    // Read them all first: each hold invalidates the index.
    let indexed = indexer::with_index(engine, |index| {
        let found = letters
            .iter()
            .map(|(_, letter)| index.find_by_id(&letter.header.id));
        found.collect::<Result<Vec<_>>>()
    })?;
    for ((seq, letter), indexed) in letters.iter().zip(indexed) {
        let (header, indexed) = (&letter.header, indexed.as_ref());
        let mut draft = Draft::from_letter(header, letter.body.clone());
        attachments::scan_attachments(engine, &gate, &mut draft.attachments);
        state.write(Durability::Full, || {
            // Its sender may have recalled it since the outbox was read.
            if state
                .get_entry(*seq)?
                .is_none_or(|entry| entry.status != PushStatus::Queued)
            {
                return Ok(());
            }
            if indexed.is_some_and(IndexedLetter::is_recalled) {
                return state.set_status(*seq, PushStatus::Dropped, None);
            }
            let needs_copy = |name: &&Name| {
                indexed
                    .and_then(|indexed| indexed.find_copy(name))
                    .is_none_or(|copy| {
                        copy.progress.is_pending()
                            || (roster.is_hosted_on(name, &machine) && !copy.progress.is_recalled())
                    })
            };
            let remaining: Vec<&Name> = header.to.iter().filter(needs_copy).collect();
            let to = match remaining.len() {
                0 => text::join_with_commas(&header.to),
                count if count == header.to.len() && header.is_board() => Name::BOARD.to_owned(),
                _ => text::join_with_commas(remaining),
            };
            let prior_deliveries = indexed.map(|indexed| find_prior_deliveries(engine, indexed));
            let prior_deliveries = prior_deliveries.transpose()?.unwrap_or_default();
            let draft = Draft { to, ..draft };
            let unsent = UnsentLetter::new_held(header, draft, prior_deliveries);
            unsent::save_held_letter(engine, &unsent)?;
            state.erase_letters(std::slice::from_ref(&header.id))?;
            // The index cannot delete a letter; a new epoch rebuilds it without this one.
            state.update(|sync_state: &mut SyncState| {
                sync_state.epoch = Some(Id::generate(engine.now()))
            })
        })?;
    }
    Ok(())
}

fn find_prior_deliveries(
    engine: &Engine,
    letter: &IndexedLetter,
) -> Result<BTreeMap<Name, PriorDelivery>> {
    let (state, mut deliveries) = (engine.state()?, BTreeMap::new());
    for copy in &letter.copies {
        let (mailbox, key) = (&copy.mailbox, &letter.key);
        let waiting = state.find_pending(mailbox, key)?;
        if copy.progress.delivered.is_some() || state.has_receipt(mailbox, key)? {
            deliveries.insert(mailbox.clone(), PriorDelivery::Confirmed);
        } else if waiting.is_some_and(|waiting| waiting.offers > 0 || waiting.envelope.may_repeat) {
            deliveries.insert(mailbox.clone(), PriorDelivery::Unconfirmed);
        }
    }
    Ok(deliveries)
}
