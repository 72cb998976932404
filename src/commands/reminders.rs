//! Queues one notice for an agent whose ask is late, or has passed to somebody else.

use std::collections::BTreeMap;

use jiff::SignedDuration;

use crate::engine::{Engine, notices};
use crate::mail::{Id, Kind, Name};
use crate::store::Index;
use crate::store::index::{IndexedLetter, LetterList};
use crate::store::state::records::TrackedAsks;
use crate::store::state::{Durability, LocalAgent};
use crate::{Result, indexer, text};

/// For an ask without a due day.
const REMINDER_DELAY: SignedDuration = SignedDuration::from_hours(24);
/// For an ask that is read on its due day.
const DUE_DAY_REMINDER_DELAY: SignedDuration = SignedDuration::from_hours(1);
/// For each agent, newest first.
const MAX_TRACKED_ASKS: usize = 100;
/// The hook parses an agent's notices on every event, so further reminders wait.
const MAX_QUEUED_NOTICES: usize = 5;

/// The asks to track from now on, and the notices to set. A notice without text is removed.
type Changes = (BTreeMap<Id, bool>, Vec<(Id, Option<String>)>);

pub(crate) fn refresh_reminders(engine: &Engine) -> Result<()> {
    let state = engine.state()?;
    let TrackedAsks(tracked) = state.get()?;
    for local_agent in state.list_local_agents()? {
        let name = &local_agent.name;
        let before = tracked.get(name).cloned().unwrap_or_default();
        let (after, changes) = indexer::with_index(engine, |index| {
            compute_changes(engine, index, &local_agent, &before)
        })?;
        if after == before {
            continue;
        }
        state.write(Durability::Normal, || {
            for (id, text) in &changes {
                match text {
                    Some(text) => notices::enqueue_notice(engine, name, id, text)?,
                    None => notices::remove_notice(engine, name, id)?,
                }
            }
            state.update(|TrackedAsks(tracked)| drop(tracked.insert(name.clone(), after)))
        })?;
    }
    Ok(())
}

fn compute_changes(
    engine: &Engine,
    index: &Index,
    local_agent: &LocalAgent,
    before: &BTreeMap<Id, bool>,
) -> Result<Changes> {
    let (name, mut after, mut changes) = (&local_agent.name, BTreeMap::new(), Vec::new());
    for ask in index.get_letters(index.list(LetterList::OpenAsksTo(name), MAX_TRACKED_ASKS)?)? {
        let was_reminded = before.get(&ask.header.id) == Some(&true);
        let has_capacity = local_agent.notices.len() + changes.len() < MAX_QUEUED_NOTICES;
        let should_remind = !was_reminded && has_capacity && is_late(engine, &ask, name);
        if should_remind {
            changes.push((ask.header.id.clone(), Some(format_reminder(&ask))));
        }
        after.insert(ask.header.id, was_reminded || should_remind);
    }
    for (id, was_reminded) in before.iter().filter(|(id, _)| !after.contains_key(*id)) {
        let text = index
            .find_by_id(id)?
            .and_then(|ask| format_transfer(&ask, name));
        // The outcome of the agent's own claim says the same, and sooner.
        let has_outcome = local_agent
            .notices
            .iter()
            .any(|notice| notice.letter == *id && notice.is_immediate);
        if !has_outcome && (text.is_some() || *was_reminded) {
            changes.push((id.clone(), text));
        }
    }
    Ok((after, changes))
}

fn is_late(engine: &Engine, ask: &IndexedLetter, name: &Name) -> bool {
    let Some(delivered) = ask.find_copy(name).and_then(|copy| copy.progress.delivered) else {
        return false;
    };
    let elapsed = engine.now().duration_since(delivered);
    match ask.header.due {
        Some(day) => elapsed >= DUE_DAY_REMINDER_DELAY && day <= engine.clock().today(),
        None => elapsed >= REMINDER_DELAY,
    }
}

fn format_reminder(ask: &IndexedLetter) -> String {
    let (header, id) = (&ask.header, ask.header.id.short());
    let command = if header.kind == Kind::Question {
        "reply"
    } else {
        "close"
    };
    format!(
        "{} {id} from {} ({:?}) is still open{}; `postbox {command} {id} --body TEXT` ends it.",
        header.kind,
        header.get_asker(),
        text::truncate_width(&header.subject, 60),
        header
            .due
            .map(|day| format!(", due {day}"))
            .unwrap_or_default(),
    )
}

/// `None` unless `name` has read `ask`, and no longer owns it.
fn format_transfer(ask: &IndexedLetter, name: &Name) -> Option<String> {
    let progress = ask.find_copy(name)?.progress;
    let cause = match ask.find_owner(name) {
        _ if progress.delivered.or(progress.taken).is_none() || !progress.is_transferred() => {
            return None;
        }
        Some(owner) if owner != name => format!("was taken by {owner}"),
        _ => "was reassigned".to_owned(),
    };
    Some(format!(
        "ask {} {cause}, so it needs nothing more from you.",
        ask.header.id.short()
    ))
}
