//! The letters under *Needs you*, and their order.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use jiff::ToSpan;
use jiff::civil::Date;

use super::fleet;
use super::snooze::{self, SnoozeStatus};
use super::views::{AttentionReason, PriorityGroup};
use crate::Result;
use crate::engine::Engine;
use crate::mail::Triage;
use crate::store::Index;
use crate::store::index::{LetterList, LetterRowId};

const DUE_SOON_DAYS: i64 = 2;

impl PriorityGroup {
    pub(super) fn classify(is_urgent: bool, is_due: bool, is_ask: bool) -> Self {
        match (is_urgent, is_due, is_ask) {
            (true, ..) => Self::Urgent,
            (_, true, _) => Self::Due,
            (.., true) => Self::Asks,
            _ => Self::Other,
        }
    }
}

/// The last day that counts as due soon.
pub(super) fn get_due_soon_limit(engine: &Engine) -> Date {
    engine.clock().today().saturating_add(DUE_SOON_DAYS.days())
}

/// Open asks whose day is over, longest overdue first.
fn list_overdue(engine: &Engine, index: &Index) -> Result<Vec<LetterRowId>> {
    let last_ended = engine.clock().find_last_ended_day();
    last_ended.map_or(Ok(Vec::new()), |day| {
        index.list(LetterList::DueBy(day), usize::MAX)
    })
}

/// Each letter under *Needs you* with its first reason, in no particular order.
pub(super) fn collect_reasons(
    engine: &Engine,
    index: &Index,
) -> Result<HashMap<LetterRowId, AttentionReason>> {
    let (state, founder) = (engine.state()?, engine.load_enrolment()?.founder);
    let list_all = |list: LetterList| index.list(list, usize::MAX);
    let mut reasons = HashMap::new();
    let mut add = |reason, row_ids: Vec<LetterRowId>| {
        for row_id in row_ids {
            reasons.entry(row_id).or_insert(reason);
        }
    };
    // An ask that the founder has made a task is under Tasks until it is overdue.
    let tasks = HashSet::from_iter(list_all(LetterList::Tasks(&founder))?);
    add(
        AttentionReason::ToYou,
        index.list_excluding(LetterList::Inbox(&founder), &tasks)?,
    );
    add(AttentionReason::Overdue, list_overdue(engine, index)?);
    add(
        AttentionReason::Clarify,
        list_all(LetterList::Triaged(Triage::Clarify))?,
    );
    for (_, id) in state.list_stuck()? {
        let matches = index.list_matching_ids(&id)?.into_iter();
        add(
            AttentionReason::Stuck,
            matches.map(|(row_id, _)| row_id).collect(),
        );
    }
    let local: Vec<_> = state
        .list_local_agents()?
        .into_iter()
        .map(|local_agent| local_agent.name)
        .collect();
    let roster = engine.load_roster()?;
    for fleet::UnboundAgent { name, .. } in fleet::list_unbound_agents(engine, &roster, &local)? {
        add(
            AttentionReason::Unbound,
            list_all(LetterList::Pending(&name))?,
        );
    }
    for ask in index.get_letters(list_all(LetterList::TakenAsks)?)? {
        let takers = Vec::from_iter(ask.find_taker().cloned());
        let unbound = fleet::list_unbound_agents(engine, &roster, &takers)?;
        if unbound.iter().any(|taker| !taker.has_worker) {
            add(AttentionReason::Unbound, vec![ask.row_id]);
        }
    }
    for (letter, status) in snooze::list_snoozes(engine, index)? {
        match status {
            SnoozeStatus::Active(_) => _ = reasons.remove(&letter.row_id),
            SnoozeStatus::Returned => _ = reasons.insert(letter.row_id, AttentionReason::Returned),
            SnoozeStatus::Obsolete => {}
        }
    }
    Ok(reasons)
}

/// Each letter under *Needs you*, highest priority first. It reads only index lists, and no letter.
pub(super) fn list_by_priority(
    engine: &Engine,
    index: &Index,
) -> Result<Vec<(LetterRowId, AttentionReason, PriorityGroup)>> {
    let founder = engine.load_enrolment()?.founder;
    let list_all = |list: LetterList| index.list(list, usize::MAX);
    let mut urgent: HashSet<_> = list_all(LetterList::UrgentAsks)?.into_iter().collect();
    urgent.extend(list_all(LetterList::UrgentInbox(&founder))?);
    let due = list_all(LetterList::DueBy(get_due_soon_limit(engine)))?;
    let due_ranks: HashMap<_, usize> = due.into_iter().zip(0..).collect();
    let asks: HashSet<_> = list_all(LetterList::OpenAsks)?.into_iter().collect();

    let classify = |(row_id, reason)| {
        let group = PriorityGroup::classify(
            urgent.contains(&row_id),
            due_ranks.contains_key(&row_id),
            asks.contains(&row_id) || reason == AttentionReason::Clarify,
        );
        (row_id, reason, group)
    };
    let mut letters: Vec<_> = collect_reasons(engine, index)?
        .into_iter()
        .map(classify)
        .collect();
    letters.sort_by_cached_key(|&(row_id, reason, group)| {
        (
            group,
            !asks.contains(&row_id),
            !matches!(reason, AttentionReason::ToYou | AttentionReason::Returned),
            due_ranks.get(&row_id).copied().unwrap_or(usize::MAX),
            reason != AttentionReason::Returned,
            Reverse(row_id),
        )
    });
    Ok(letters)
}
