//! Reports each block of an agent once, to the founder who can answer its prompt.

use jiff::{SignedDuration, Timestamp};

use crate::engine::Engine;
use crate::mail::{AgentActivity, Name};
use crate::store::state::records::NotificationState;
use crate::{Result, query};

/// The watcher sees a prompt at once, while a person who is present has yet to answer it.
pub(super) const WATCHER_DELAY: SignedDuration = SignedDuration::from_secs(30);

/// The agents on any of this founder's machines that have been blocked for at least `min_age`, each
/// with the start of its block.
pub(super) fn list_blocked_agents(
    engine: &Engine,
    min_age: SignedDuration,
) -> Result<Vec<(Name, Timestamp)>> {
    let (roster, founder) = (engine.load_roster()?, engine.load_enrolment()?.founder);
    let is_own = |name: &Name| {
        let mut machines = roster.machines.values();
        machines
            .any(|machine| machine.founder == founder && roster.is_hosted_on(name, &machine.name))
    };
    let agents = query::get_agent_presence(engine, &roster)?.into_iter();
    let blocked = agents.filter_map(|(name, agent)| {
        let since = agent.activity.filter(AgentActivity::is_blocked)?.since;
        (is_own(&name) && engine.now().duration_since(since) >= min_age).then_some((name, since))
    });
    Ok(blocked.collect())
}

/// The agents of `blocked` whose block is not in `notified` yet. Adds them to it.
pub(super) fn take_unreported(
    blocked: Vec<(Name, Timestamp)>,
    notified: &mut NotificationState,
) -> Vec<Name> {
    let unreported = blocked
        .into_iter()
        .filter(|(name, since)| notified.blocked.insert(name.clone(), *since) != Some(*since));
    unreported.map(|(name, _)| name).collect()
}
