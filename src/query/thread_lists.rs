//! The dashboard's lists of threads.

use std::collections::{HashMap, HashSet};

use super::actions::ActionResolver;
use super::views::{
    AttentionReason, FilterCounts, Listing, PriorityGroup, ThreadFilter, ThreadRow,
};
use super::{attention, letter_view, letters, snooze};
use crate::engine::Engine;
use crate::indexer::with_index;
use crate::store::Index;
use crate::store::index::{LetterList, LetterRowId};
use crate::{Result, text};

const PREVIEW_BYTES: usize = 300;

/// A letter to make a row for, with its reason if the filter is *Needs you*.
type RowSource = (LetterRowId, Option<AttentionReason>);

/// One row for each of the first `limit` threads of `filter`. `omitted_count` has the unit of the
/// filter's count: threads for *Needs you*, and letters for the others.
pub fn list_threads(
    engine: &Engine,
    filter: &ThreadFilter,
    limit: usize,
) -> Result<Listing<ThreadRow>> {
    with_index(engine, |index| {
        let scan = |first: &[LetterList], list| scan_threads(index, first, list, limit);
        let list_page = |row_ids: Vec<LetterRowId>| -> Result<_> {
            let threads = group_by_thread(index, row_ids, |row_id| *row_id)?;
            let entries = threads.into_iter().map(|(row_id, _)| (row_id, None));
            Ok(letters::split_page(entries.collect(), limit))
        };
        let (entries, omitted_count) = match filter {
            ThreadFilter::NeedsYou => {
                let needs = attention::list_by_priority(engine, index)?.into_iter();
                let needs = needs.map(|(row_id, need, group)| ((row_id, Some(need)), Some(group)));
                return list_with_related(engine, index, needs, limit);
            }
            ThreadFilter::Snoozed => {
                let snoozed = snooze::list_snoozed(engine, index)?.into_iter();
                let snoozed = snoozed.map(|row_id| ((row_id, None), None));
                return list_with_related(engine, index, snoozed, limit);
            }
            ThreadFilter::NotSent => list_page(list_unpushed(engine, index)?)?,
            ThreadFilter::All => scan(&[], LetterList::All)?,
            ThreadFilter::Awaiting => scan(&[LetterList::UrgentAsks], LetterList::OpenAsks)?,
            ThreadFilter::Board => scan(&[], LetterList::Board)?,
            ThreadFilter::Tasks => list_page(letters::list_fleet_tasks(engine, index)?)?,
            ThreadFilter::Mailbox(name) => scan(
                &[LetterList::UrgentInbox(name), LetterList::Inbox(name)],
                LetterList::To(name),
            )?,
        };
        Ok(Listing {
            items: build_thread_rows(engine, index, entries)?,
            omitted_count,
            is_count_capped: false,
        })
    })
}

/// The first letter of each of `limit` threads, and the number of letters of `list` that the scan
/// did not reach. The lists in `first` are subsets of `list` that sort before the rest of it.
fn scan_threads(
    index: &Index,
    first: &[LetterList],
    list: LetterList,
    limit: usize,
) -> Result<(Vec<RowSource>, usize)> {
    let (mut threads, mut visited, mut entries) = (HashSet::new(), HashSet::new(), Vec::new());
    for part in first.iter().chain([&list]) {
        let mut is_truncated = false;
        index.scan(*part, |row_id| {
            if threads.insert(index.get_thread_id(row_id)?) {
                is_truncated = entries.len() == limit;
                if is_truncated {
                    return Ok(false);
                }
                entries.push((row_id, None));
            }
            visited.insert(row_id);
            Ok(true)
        })?;
        if is_truncated {
            return Ok((entries, index.count(list)?.saturating_sub(visited.len())));
        }
    }
    Ok((entries, 0))
}

/// The first entry of each thread with its other entries, in the order of `entries`.
fn group_by_thread<T>(
    index: &Index,
    entries: impl IntoIterator<Item = T>,
    get_row_id: impl Fn(&T) -> LetterRowId,
) -> Result<Vec<(T, Vec<T>)>> {
    let (mut positions, mut threads) = (HashMap::new(), Vec::<(T, Vec<T>)>::new());
    for entry in entries {
        let thread = index.get_thread_id(get_row_id(&entry))?;
        let position = *positions.entry(thread).or_insert(threads.len());
        match threads.get_mut(position) {
            Some((_, others)) => others.push(entry),
            None => threads.push((entry, Vec::new())),
        }
    }
    Ok(threads)
}

/// One row for each of the first `limit` threads, which carries all of that thread's `entries`.
fn list_with_related(
    engine: &Engine,
    index: &Index,
    entries: impl IntoIterator<Item = (RowSource, Option<PriorityGroup>)>,
    limit: usize,
) -> Result<Listing<ThreadRow>> {
    let threads = group_by_thread(index, entries, |((row_id, _), _)| *row_id)?;
    let (threads, omitted_count) = letters::split_page(threads, limit);
    let mut items = build_thread_rows(engine, index, threads.iter().map(|(first, _)| first.0))?;
    let others = threads.iter().flat_map(|(_, others)| others);
    let mut related = build_thread_rows(engine, index, others.map(|other| other.0))?.into_iter();
    for (row, ((_, group), others)) in items.iter_mut().zip(threads) {
        row.group = group;
        let related = related.by_ref().take(others.len());
        row.related = related.map(|other| other.letter).collect();
    }
    Ok(Listing {
        items,
        omitted_count,
        is_count_capped: false,
    })
}

/// One row for each entry.
pub(super) fn build_thread_rows(
    engine: &Engine,
    index: &Index,
    entries: impl IntoIterator<Item = RowSource>,
) -> Result<Vec<ThreadRow>> {
    let action_resolver = ActionResolver::load(engine)?;
    let (mut thread_sizes, mut rows) = (HashMap::new(), Vec::new());
    for (row_id, need) in entries {
        let letter = index.get_letter(row_id)?;
        let body = index
            .get_body(row_id)?
            .unwrap_or_else(|| letter_view::SEALED_BODY.to_owned());
        let thread_size = match thread_sizes.get(&letter.thread) {
            Some(size) => *size,
            None => index.count(LetterList::Thread(&letter.thread))?,
        };
        thread_sizes.insert(letter.thread.clone(), thread_size);
        let mut letter = letter_view::build_letter_view(engine, letter);
        action_resolver.annotate_letter(&mut letter);
        rows.push(ThreadRow {
            letters: thread_size,
            letter,
            preview: text::to_single_line(text::truncate_bytes(&body, PREVIEW_BYTES)),
            need,
            group: None,
            related: Vec::new(),
        });
    }
    snooze::annotate_snoozes(engine, index, rows.iter_mut().map(|row| &mut row.letter))?;
    Ok(rows)
}

fn list_unpushed(engine: &Engine, index: &Index) -> Result<Vec<LetterRowId>> {
    let found = engine
        .state()?
        .list_queued_letters()?
        .into_iter()
        .map(|id| index.list_matching_ids(&id))
        .collect::<Result<Vec<_>>>()?;
    Ok(found
        .into_iter()
        .flatten()
        .map(|(row_id, _)| row_id)
        .collect())
}

pub(super) fn count_threads(engine: &Engine, index: &Index) -> Result<FilterCounts> {
    let count = |row_ids: Vec<LetterRowId>| {
        group_by_thread(index, row_ids, |row_id| *row_id).map(|threads| threads.len())
    };
    Ok(FilterCounts {
        needs_you: count(
            attention::collect_reasons(engine, index)?
                .into_keys()
                .collect(),
        )?,
        snoozed: count(snooze::list_snoozed(engine, index)?)?,
        all: index.count(LetterList::All)?,
        awaiting: index.count(LetterList::OpenAsks)?,
        not_sent: engine.state()?.list_queued_letters()?.len(),
        board: index.count(LetterList::Board)?,
        tasks: letters::list_fleet_tasks(engine, index)?.len(),
    })
}
