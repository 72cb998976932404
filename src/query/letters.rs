//! Letters, singly and in lists.

use std::collections::HashSet;

use super::actions::ActionResolver;
use super::letter_view::{SEALED_BODY, build_letter_view, build_letter_views, find_letter};
use super::views::{LetterView, Listing};
use super::{next_step, snooze, unsent};
use crate::Result;
use crate::engine::Engine;
use crate::indexer::with_index;
use crate::mail::{Id, Name, Triage, thread};
use crate::store::Index;
use crate::store::index::{LetterList, LetterRowId};
use crate::store::state::records::PrivateTasks;

fn load_listing(
    engine: &Engine,
    index: &Index,
    (row_ids, omitted_count): (Vec<LetterRowId>, usize),
) -> Result<Listing<LetterView>> {
    Ok(Listing {
        items: build_letter_views(engine, index, row_ids)?,
        omitted_count,
        is_count_capped: false,
    })
}

/// The first `limit` of `entries`, and the number of entries after them.
pub(super) fn split_page<T>(mut entries: Vec<T>, limit: usize) -> (Vec<T>, usize) {
    let omitted_count = entries.len().saturating_sub(limit);
    entries.truncate(limit);
    (entries, omitted_count)
}

/// Every position of `urgent`, then those of `others` until there are `limit`, without duplicates.
pub(super) fn prioritise_urgent(
    mut urgent: Vec<LetterRowId>,
    others: impl IntoIterator<Item = LetterRowId>,
    limit: usize,
) -> Vec<LetterRowId> {
    let mut seen: HashSet<LetterRowId> = urgent.iter().copied().collect();
    let free_count = limit.saturating_sub(urgent.len());
    let others = others.into_iter().filter(|row_id| seen.insert(*row_id));
    urgent.extend(others.take(free_count));
    urgent
}

/// One letter, without its body.
pub fn get_letter(engine: &Engine, id: &Id) -> Result<LetterView> {
    with_index(engine, |index| {
        let mut view = build_letter_view(engine, find_letter(engine, index, id)?);
        snooze::annotate_snoozes(engine, index, [&mut view]).map(|()| view)
    })
}

/// Undelivered letters and open asks that are not snoozed; with `all`, the rest too.
/// Urgent letters that still wait are always listed, even if there are more of them than `limit`.
pub(crate) fn list_inbox(
    engine: &Engine,
    name: &Name,
    all: bool,
    limit: usize,
) -> Result<Listing<LetterView>> {
    let list = if all {
        LetterList::To(name)
    } else {
        LetterList::Inbox(name)
    };
    with_index(engine, |index| {
        let mut snoozed = snooze::list_snoozed(engine, index)?;
        if all || !snoozed.is_empty() && *name != engine.load_enrolment()?.founder {
            snoozed.clear();
        }
        let snoozed = HashSet::from_iter(snoozed);
        let (mut row_ids, mut omitted_count) = if snoozed.is_empty() {
            index.list_page(list, limit)?
        } else {
            split_page(index.list_excluding(list, &snoozed)?, limit)
        };
        if omitted_count > 0 {
            let total = row_ids.len() + omitted_count;
            let urgent = index.list_excluding(LetterList::UrgentInbox(name), &snoozed)?;
            row_ids = prioritise_urgent(urgent, row_ids, limit);
            row_ids.sort_unstable_by(|a, b| b.cmp(a));
            omitted_count = total.saturating_sub(row_ids.len());
        }
        load_listing(engine, index, (row_ids, omitted_count))
    })
}

/// With the sender's held letters.
pub(crate) fn list_sent(engine: &Engine, name: &Name, limit: usize) -> Result<Listing<LetterView>> {
    let held = unsent::list_held(engine)?
        .into_iter()
        .map(|held| held.letter)
        .filter(|letter| letter.from == *name);
    let mut listing = with_index(engine, |index| {
        load_listing(
            engine,
            index,
            index.list_page(LetterList::From(name), limit)?,
        )
    })?;
    let letters = &mut listing.items;
    for held in held {
        letters.insert(
            letters.partition_point(|letter| (letter.sent, &letter.id) > (held.sent, &held.id)),
            held,
        );
    }
    listing.omitted_count += letters.len().saturating_sub(limit);
    letters.truncate(limit);
    Ok(listing)
}

/// The open tasks of one mailbox, or of the whole fleet.
pub fn list_tasks(
    engine: &Engine,
    name: Option<&Name>,
    limit: usize,
) -> Result<Listing<LetterView>> {
    with_index(engine, |index| {
        let page = match name {
            Some(name) => index.list_page(LetterList::Tasks(name), limit)?,
            None => split_page(list_fleet_tasks(engine, index)?, limit),
        };
        load_listing(engine, index, page)
    })
}

/// Every mailbox's open tasks and the founder's private ones, newest first.
pub(super) fn list_fleet_tasks(engine: &Engine, index: &Index) -> Result<Vec<LetterRowId>> {
    let mut row_ids = index.list(LetterList::Triaged(Triage::Task), usize::MAX)?;
    for id in engine.state()?.get::<PrivateTasks>()?.0 {
        row_ids.extend(index.find_by_id(&id)?.map(|letter| letter.row_id));
    }
    row_ids.sort_unstable_by(|a, b| b.cmp(a));
    row_ids.dedup();
    Ok(row_ids)
}

/// The whole thread that a letter is in, in reading order, with bodies and what happens next.
pub fn get_thread(engine: &Engine, id: &Id) -> Result<Vec<LetterView>> {
    let mut views: Vec<LetterView> = with_index(engine, |index| {
        let newest_first = index.list(
            LetterList::Thread(&find_letter(engine, index, id)?.thread),
            usize::MAX,
        )?;
        let letters = index.get_letters(newest_first.into_iter().rev())?;
        let in_order = thread::sort_topologically(letters, |letter| {
            (&letter.header.id, letter.header.reply_to.as_ref())
        });
        let full = in_order.into_iter().map(|letter| {
            let body = index
                .get_body(letter.row_id)?
                .unwrap_or_else(|| SEALED_BODY.to_owned());
            Ok(LetterView {
                body: Some(body),
                ..build_letter_view(engine, letter)
            })
        });
        let mut views = full.collect::<Result<Vec<_>>>()?;
        snooze::annotate_snoozes(engine, index, &mut views).map(|()| views)
    })?;
    let resolver = next_step::NextStepResolver::load(
        engine,
        &Vec::from_iter(views.iter().map(|view| &view.id)),
    )?;
    let action_resolver = ActionResolver::load(engine)?;
    for view in &mut views {
        resolver.annotate_letter(view);
        action_resolver.annotate_letter(view);
    }
    Ok(views)
}
