//! Hides a letter from the founder's inbox until a time or a reply. Nothing is sent, and no ask ends.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::{Actor, Engine, FounderProof};
use crate::mail::{Id, SnoozeEnd};
use crate::query::SnoozeStatus;
use crate::store::state::Durability;
use crate::store::state::records::Snoozes;
use crate::{Result, indexer, query, text};

/// Snoozes all of `ids` or none, replacing any earlier snooze.
pub(crate) fn snooze_letters(
    engine: &Engine,
    _: FounderProof,
    ids: &[Id],
    until: SnoozeEnd,
) -> Result<()> {
    let added: Vec<_> = indexer::with_index(engine, |index| {
        let build_entry = |id| {
            let letter = query::find_letter(engine, index, id)?;
            let snooze = query::build_snooze(engine, index, &letter, until)?;
            Ok((letter.header.id, snooze))
        };
        ids.iter().map(build_entry).collect()
    })?;
    engine
        .state()?
        .update(|Snoozes(snoozes)| snoozes.extend(added))
}

/// Ends the snoozes of `ids`, which are whole ids, with no notification.
pub(crate) fn clear_snoozes(engine: &Engine, _: FounderProof, ids: &[Id]) -> Result<()> {
    engine.state()?.update(|Snoozes(snoozes)| {
        for id in ids {
            snoozes.remove(id);
        }
    })
}

/// Removes the snoozes of those `ids` that have returned, if `actor` is the founder.
pub(super) fn dismiss_returned<'a>(
    engine: &Engine,
    actor: &Actor,
    ids: impl IntoIterator<Item = &'a Id>,
) -> Result<()> {
    let (state, now) = (engine.state()?, engine.now());
    let Snoozes(snoozes) = state.get()?;
    let is_returned = |id: &&Id| {
        snoozes
            .get(*id)
            .is_some_and(|snooze| snooze.has_returned || snooze.until.has_passed(now))
    };
    let returned: BTreeSet<&Id> = ids.into_iter().filter(is_returned).collect();
    if returned.is_empty() || actor.name != engine.load_enrolment()?.founder {
        return Ok(());
    }
    state.update(|Snoozes(snoozes)| snoozes.retain(|id, _| !returned.contains(id)))
}

/// Queues one notification for the letters that have just returned, and removes obsolete snoozes.
pub(super) fn refresh_snoozes(engine: &Engine) -> Result<()> {
    let state = engine.state()?;
    let Snoozes(before) = state.get()?;
    if before.is_empty() || engine.is_in_session() {
        return Ok(());
    }
    let statuses: BTreeMap<_, _> =
        indexer::with_index(engine, |index| query::list_snoozes(engine, index))?
            .into_iter()
            .map(|(letter, status)| (letter.header.id, (letter.header.from, status)))
            .collect();
    state.write(Durability::Normal, || {
        let mut senders = Vec::new();
        state.update(|Snoozes(snoozes)| {
            snoozes.retain(|id, snooze| match statuses.get(id) {
                // Another process has changed it since its status was derived.
                _ if before.get(id) != Some(&*snooze) => true,
                None | Some((_, SnoozeStatus::Obsolete)) => false,
                Some((sender, SnoozeStatus::Returned)) if !snooze.has_returned => {
                    snooze.has_returned = true;
                    senders.push(sender);
                    true
                }
                Some(_) => true,
            })
        })?;
        if senders.is_empty() {
            return Ok(());
        }
        state.enqueue_notification(format!(
            "Back under Needs you: {} from {}.",
            text::format_count(senders.len(), "snoozed letter"),
            text::join_with_commas(BTreeSet::from_iter(senders))
        ))
    })
}
