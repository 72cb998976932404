//! Staggers the wakes for a shared ask, so that its candidates are woken one at a time.

use jiff::SignedDuration;

use super::wake_status::{WakeBlocker, find_wake_blocker};
use super::{fleet, letter_view};
use crate::config::DeliveryMode;
use crate::engine::Engine;
use crate::mail::{Id, Name};
use crate::platform::clock::is_within;
use crate::store::index::IndexedLetter;
use crate::store::state::LocalAgent;
use crate::{Result, indexer};

/// How long each candidate has to take the ask before the next is woken.
const WAKE_INTERVAL: SignedDuration = SignedDuration::from_secs(60);

/// Whether `agent` must leave the letter `id` to a candidate who precedes it in the header.
pub(crate) fn is_wake_deferred(engine: &Engine, agent: &Name, id: &Id) -> Result<bool> {
    let letter = indexer::with_index(engine, |index| letter_view::find_letter(engine, index, id))?;
    let candidates = letter.header.list_candidates(agent);
    if candidates.is_empty() || letter.find_owner(agent).is_some() {
        return Ok(false);
    }
    let presence = fleet::get_agent_presence(engine, &engine.load_roster()?)?;
    let mut delay = SignedDuration::ZERO;
    for name in candidates.into_iter().take_while(|name| *name != agent) {
        let is_available = match engine.state()?.find_local_agent(name)? {
            Some(local_agent) => is_available(engine, &local_agent, &letter)?,
            None => presence.get(name).is_some_and(|agent| agent.bound),
        };
        if is_available {
            delay += WAKE_INTERVAL;
        }
    }
    let arrived = letter
        .find_copy(agent)
        .and_then(|copy| copy.progress.arrived);
    Ok(is_within(arrived, delay, engine.now()))
}

/// Whether `local_agent` has been offered `letter`, or can be woken for it.
fn is_available(engine: &Engine, local_agent: &LocalAgent, letter: &IndexedLetter) -> Result<bool> {
    let Some(binding) = local_agent
        .binding
        .as_ref()
        .filter(|binding| binding.is_live() && !local_agent.is_off)
    else {
        return Ok(false);
    };
    let pending = engine
        .state()?
        .find_pending(&local_agent.name, &letter.key)?;
    Ok(pending.is_none_or(|pending| pending.offers > 0)
        || local_agent.settings.delivery == DeliveryMode::Wake
            && matches!(
                find_wake_blocker(engine, local_agent, binding)?,
                None | Some(WakeBlocker::Outstanding(_))
            ))
}
