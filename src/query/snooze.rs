//! Derives the status of each snooze from the clock and the index, so that no read waits for a tick.

use super::views::LetterView;
use crate::Result;
use crate::engine::Engine;
use crate::mail::{Id, SnoozeEnd};
use crate::store::Index;
use crate::store::index::{IndexedLetter, LetterRowId};
use crate::store::state::records::{Snooze, Snoozes};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SnoozeStatus {
    Active(SnoozeEnd),
    /// It stays under *Needs you* until the founder deals with it.
    Returned,
    /// The founder has answered or closed the ask, or its sender has recalled it.
    Obsolete,
}

/// Empty in a client session, since snoozes are the founder's own state.
fn load_snoozes(engine: &Engine) -> Result<Snoozes> {
    if engine.is_in_session() {
        return Ok(Snoozes::default());
    }
    engine.state()?.get()
}

/// Captures the state of `letter` that later changes are compared with.
pub(crate) fn build_snooze(
    engine: &Engine,
    index: &Index,
    letter: &IndexedLetter,
    until: SnoozeEnd,
) -> Result<Snooze> {
    let founder = engine.load_enrolment()?.founder;
    let is_open = letter
        .copies
        .iter()
        .any(|copy| copy.progress.is_unresolved(letter.header.kind));
    Ok(Snooze {
        until,
        reply_count: index.count_letters_from_others(&letter.thread, &founder)?,
        was_open: is_open,
        has_returned: false,
    })
}

fn get_snooze_status(
    engine: &Engine,
    index: &Index,
    letter: &IndexedLetter,
    snooze: &Snooze,
) -> Result<SnoozeStatus> {
    let current = build_snooze(engine, index, letter, snooze.until)?;
    Ok(if current.reply_count > snooze.reply_count {
        SnoozeStatus::Returned
    } else if snooze.was_open && !current.was_open || letter.is_recalled() {
        SnoozeStatus::Obsolete
    } else if snooze.has_returned || snooze.until.has_passed(engine.now()) {
        SnoozeStatus::Returned
    } else {
        SnoozeStatus::Active(snooze.until)
    })
}

/// Every letter that has a snooze, with its status. A purged letter is omitted.
pub(crate) fn list_snoozes(
    engine: &Engine,
    index: &Index,
) -> Result<Vec<(IndexedLetter, SnoozeStatus)>> {
    let mut snoozes = Vec::new();
    for (id, snooze) in load_snoozes(engine)?.0 {
        if let Some(letter) = index.find_by_id(&id)? {
            let status = get_snooze_status(engine, index, &letter, &snooze)?;
            snoozes.push((letter, status));
        }
    }
    Ok(snoozes)
}

/// The row ids of the founder's snoozed letters, in the order in which they return.
pub(crate) fn list_snoozed(engine: &Engine, index: &Index) -> Result<Vec<LetterRowId>> {
    let active =
        list_snoozes(engine, index)?
            .into_iter()
            .filter_map(|(letter, status)| match status {
                SnoozeStatus::Active(until) => {
                    Some((until == SnoozeEnd::Reply, until, letter.row_id))
                }
                SnoozeStatus::Returned | SnoozeStatus::Obsolete => None,
            });
    let mut active: Vec<_> = active.collect();
    active.sort_unstable();
    Ok(active.into_iter().map(|(.., row_id)| row_id).collect())
}

/// Sets `snoozed_until` and `has_returned` in each of `views`.
pub(crate) fn annotate_snoozes<'a>(
    engine: &Engine,
    index: &Index,
    views: impl IntoIterator<Item = &'a mut LetterView>,
) -> Result<()> {
    let Snoozes(snoozes) = load_snoozes(engine)?;
    let find_status = |id: &Id| {
        let Some(snooze) = snoozes.get(id) else {
            return Ok(None);
        };
        let letter = index.find_by_id(id)?;
        let status = letter.map(|letter| get_snooze_status(engine, index, &letter, snooze));
        status.transpose()
    };
    for view in views {
        match find_status(&view.id)? {
            Some(SnoozeStatus::Active(until)) => view.snoozed_until = Some(until),
            Some(SnoozeStatus::Returned) => view.has_returned = true,
            Some(SnoozeStatus::Obsolete) | None => {}
        }
    }
    Ok(())
}
