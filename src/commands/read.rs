//! Explicit reading. A letter is delivered only once [`confirm_letters`] records that it was
//! printed.

use jiff::Timestamp;
use serde::Serialize;

use super::snooze;
use crate::engine::{Actor, Engine, memory};
use crate::error::CommandError;
use crate::indexer::{build_envelope, load_envelope};
use crate::mail::context::ContextBuilder;
use crate::mail::{DeliveryProgress, Envelope, Event, EventKind, Id, Name, context};
use crate::query::views::LetterView;
use crate::store::Index;
use crate::store::index::IndexedLetter;
use crate::store::spool::Request;
use crate::store::state::{Durability, PendingDelivery};
use crate::{Error, Result, indexer, query};

/// A letter on its way to a reader.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct DeliveryItem {
    /// With its body, and as it will stand once it is confirmed.
    #[serde(flatten)]
    pub view: LetterView,
    /// The reader has seen it before, or may have.
    #[serde(rename = "repeat")]
    may_repeat: bool,
    #[serde(skip)]
    pub envelope: Envelope,
    /// It was offered by the hook, or delivered, before now.
    #[serde(skip)]
    pub is_repeat: bool,
    /// The reader is its recipient and has not had it yet.
    #[serde(skip)]
    pub is_new: bool,
}

impl DeliveryItem {
    /// The whole letter, quoted under its heading.
    pub fn format_entry(&self, now: Timestamp) -> String {
        context::render_entry(&self.envelope, self.is_repeat, now)
    }
}

pub(crate) fn read_letter(engine: &Engine, actor: &Actor, id: &Id) -> Result<DeliveryItem> {
    indexer::with_index(engine, |index| {
        let letter = query::find_letter(engine, index, id)?;
        if letter
            .find_copy(&actor.name)
            .is_some_and(|copy| copy.progress.is_recalled())
        {
            return Err(CommandError::Recalled {
                sender: letter.header.from.clone(),
            }
            .into());
        }
        let mut item = build_item(engine, index, &actor.name, letter)?;
        query::annotate_snoozes(engine, index, [&mut item.view]).map(|()| item)
    })
}

/// The actor's pending letters, highest priority first.
pub fn list_pending(engine: &Engine, actor: &Actor) -> Result<Vec<DeliveryItem>> {
    load_items(engine, actor, &load_queue(engine, actor, usize::MAX)?)
}

/// As much waiting mail as the hook would hand over in one turn, in the same words, with the
/// letters in that text, which are offered.
pub(crate) fn take_next_frame(
    engine: &Engine,
    actor: &Actor,
) -> Result<(String, Vec<DeliveryItem>)> {
    // Under the lock, so that of two readers only one gets a letter unmarked.
    let (text, framed) = engine
        .state()?
        .write(Durability::Normal, || offer_frame(engine, actor))?;
    let items = load_items(engine, actor, &framed)?;
    spool_offer(engine, actor, &items)?;
    Ok((text, items))
}

fn offer_frame(engine: &Engine, actor: &Actor) -> Result<(String, Vec<PendingDelivery>)> {
    let (state, mut queue) = (
        engine.state()?,
        load_queue(engine, actor, context::MAX_LETTERS)?,
    );
    let mut frame = ContextBuilder::new(&actor.name, engine.now());
    let fits = |waiting: &&PendingDelivery| {
        let envelope = engine.locate_attachments(waiting.envelope.clone());
        frame.try_add(&envelope, waiting.offers > 0)
    };
    let framed = queue.iter().take_while(fits).count();
    let total = match queue.len() {
        context::MAX_LETTERS => state.count_pending(&actor.name, context::MAX_COUNTED + framed)?,
        all => all,
    };
    queue.truncate(framed);
    for waiting in &queue {
        state.mark_possible_repeat(&actor.name, &waiting.envelope.key)?;
    }
    Ok((frame.finish(total.saturating_sub(framed)), queue))
}

pub(crate) fn load_queue(
    engine: &Engine,
    actor: &Actor,
    max_count: usize,
) -> Result<Vec<PendingDelivery>> {
    require_mailbox_on(engine, &actor.name)?;
    engine.state()?.list_pending(&actor.name, max_count)
}

pub(crate) fn load_items(
    engine: &Engine,
    actor: &Actor,
    queue: &[PendingDelivery],
) -> Result<Vec<DeliveryItem>> {
    if queue.is_empty() {
        return Ok(Vec::new());
    }
    indexer::with_index(engine, |index| {
        let letters = queue
            .iter()
            .filter_map(|waiting| index.find_by_key(&waiting.envelope.key).transpose());
        letters
            .map(|letter| build_item(engine, index, &actor.name, letter?))
            .collect()
    })
}

/// Call it just before writing letters out.
/// If [`confirm_letters`] never follows, they come again as possible repeats.
pub fn offer_letters(engine: &Engine, actor: &Actor, items: &mut [DeliveryItem]) -> Result<()> {
    if !items.iter().any(|reading| reading.is_new) {
        return Ok(());
    }
    let state = engine.state()?;
    state.write(Durability::Normal, || {
        for reading in items.iter_mut().filter(|reading| reading.is_new) {
            // Another reader may have got there since the letter was looked up.
            let key = &reading.envelope.key;
            let is_taken = match state.find_pending(&actor.name, key)? {
                Some(waiting) => waiting.offers > 0 || waiting.envelope.may_repeat,
                None => state.has_receipt(&actor.name, key)?,
            };
            state.mark_possible_repeat(&actor.name, key)?;
            reading.may_repeat |= is_taken;
            reading.envelope.may_repeat |= is_taken;
        }
        Ok(())
    })?;
    spool_offer(engine, actor, items)
}

fn list_new_ids(items: &[DeliveryItem]) -> Vec<Id> {
    let new = items.iter().filter(|reading| reading.is_new);
    new.map(|reading| reading.view.id.clone()).collect()
}

fn spool_offer(engine: &Engine, actor: &Actor, items: &[DeliveryItem]) -> Result<()> {
    let (agent, letters) = (actor.name.clone(), list_new_ids(items));
    if letters.is_empty() {
        return Ok(());
    }
    engine.spool_request(|| Request::Offer { agent, letters })
}

/// Records that these letters have been written out in full.
pub fn confirm_letters(engine: &Engine, actor: &Actor, items: &[DeliveryItem]) -> Result<()> {
    record_deliveries(engine, actor, items)?;
    let (agent, letters) = (actor.name.clone(), list_new_ids(items));
    if letters.is_empty() {
        return Ok(());
    }
    engine.spool_request(|| Request::Confirm { agent, letters })
}

/// [`confirm_letters`], as part of a larger change.
pub(crate) fn record_deliveries(
    engine: &Engine,
    actor: &Actor,
    items: &[DeliveryItem],
) -> Result<()> {
    snooze::dismiss_returned(engine, actor, items.iter().map(|item| &item.view.id))?;
    let new = || items.iter().filter(|reading| reading.is_new);
    if new().next().is_none() {
        return Ok(());
    }
    engine.state()?.write(Durability::Full, || {
        new().try_for_each(|reading| record_delivery(engine, &actor.name, &reading.envelope))
    })
}

/// Finds the actor's own letters, all or none, to be confirmed without being printed.
pub(crate) fn find_own_letters(
    engine: &Engine,
    actor: &Actor,
    ids: &[Id],
) -> Result<Vec<DeliveryItem>> {
    indexer::with_index(engine, |index| {
        let own = |id| {
            let letter = query::find_letter(engine, index, id)?;
            require_recipient(&letter, actor)?;
            build_item(engine, index, &actor.name, letter)
        };
        ids.iter().map(own).collect()
    })
}

pub fn acknowledge_letters(engine: &Engine, actor: &Actor, ids: &[Id]) -> Result<()> {
    confirm_letters(engine, actor, &find_own_letters(engine, actor, ids)?)
}

/// The delivery progress of the actor's own copy.
pub(crate) fn require_recipient(letter: &IndexedLetter, actor: &Actor) -> Result<DeliveryProgress> {
    let copy = letter.find_copy(&actor.name).ok_or_else(|| {
        Error::from(CommandError::NotRecipient {
            id: letter.header.id.clone(),
            name: actor.name.clone(),
        })
    })?;
    Ok(copy.progress)
}

/// Mail for a mailbox that is off waits until a founder switches it on.
pub(crate) fn require_mailbox_on(engine: &Engine, name: &Name) -> Result<()> {
    match engine.state()?.find_local_agent(name)? {
        Some(local_agent) if local_agent.is_off => {
            Ok(engine.load_roster()?.get_mailbox(name)?.require_enabled()?)
        }
        _ => Ok(()),
    }
}

pub(crate) fn build_item(
    engine: &Engine,
    index: &Index,
    reader: &Name,
    mut letter: IndexedLetter,
) -> Result<DeliveryItem> {
    let waiting = engine.state()?.find_pending(reader, &letter.key)?;
    let is_repeat = waiting.as_ref().is_some_and(|waiting| waiting.offers > 0)
        || letter
            .find_copy(reader)
            .is_some_and(|copy| copy.progress.delivered.is_some());
    let opened = load_envelope(index, &engine.load_roster()?, reader, &letter)?;
    let own = letter
        .copies
        .iter_mut()
        .find(|copy| copy.mailbox == *reader && copy.progress.is_pending() && opened.is_some());
    let is_new = own.is_some();
    if let Some(copy) = own {
        require_mailbox_on(engine, reader)?;
        copy.progress.delivered = Some(engine.clock().now_in_whole_seconds());
    }
    let mut envelope =
        opened.unwrap_or_else(|| build_envelope(&letter, query::SEALED_BODY.to_owned(), false));
    envelope.may_repeat = waiting
        .as_ref()
        .is_some_and(|waiting| waiting.envelope.may_repeat);
    let view = LetterView {
        body: Some(envelope.letter.body.clone()),
        ..query::build_letter_view(engine, letter)
    };
    Ok(DeliveryItem {
        view,
        may_repeat: is_repeat || envelope.may_repeat,
        envelope: engine.locate_attachments(envelope),
        is_repeat,
        is_new,
    })
}

/// The only function that marks a letter as delivered. Call it in a transaction of full durability.
pub(crate) fn record_delivery(engine: &Engine, mailbox: &Name, envelope: &Envelope) -> Result<()> {
    let state = engine.state()?;
    if state.add_receipt(mailbox, envelope)? {
        memory::store_if_requested(engine, mailbox, envelope)?;
        state.journal_event(&Event::new(
            EventKind::Delivered,
            &envelope.key,
            mailbox,
            engine.clock().now_in_whole_seconds(),
        ))?;
    }
    Ok(())
}
