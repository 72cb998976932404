//! Who is in the fleet, and how each of them is doing.

use std::collections::{BTreeMap, HashSet};

use jiff::ToSpan;

use super::views::{AgentPage, MachineView, MailboxView};
use super::{handoff, snooze, usage};
use crate::clients::Session;
use crate::engine::{Engine, activity};
use crate::error::CommandError;
use crate::indexer::with_index;
use crate::mail::{AgentPresence, HeldSummary, MailboxKind, Name, Roster, staleness};
use crate::store::Index;
use crate::store::index::LetterList;
use crate::{Error, Result, sync, text, trust};

const SPARKLINE_DAYS: i64 = 14;

/// Each agent's presence: current for local agents, and as last fetched for the others.
pub(crate) fn get_agent_presence(
    engine: &Engine,
    roster: &Roster,
) -> Result<BTreeMap<Name, AgentPresence>> {
    let mut agents = get_remote_agent_presence(engine, roster)?;
    for local_agent in engine.state()?.list_local_agents()? {
        let (bound, worker) = (local_agent.is_bound(), local_agent.settings.worker.is_on);
        let activity = activity::get_activity(&local_agent);
        // A note that a founder set with `--as` belongs to no session, so no
        // session's end clears it.
        let working = local_agent
            .working
            .filter(|_| bound || local_agent.binding.is_none_or(|binding| binding.ended));
        agents.insert(
            local_agent.name,
            AgentPresence {
                bound,
                worker,
                working,
                activity,
            },
        );
    }
    Ok(agents)
}

fn get_remote_agent_presence(
    engine: &Engine,
    roster: &Roster,
) -> Result<BTreeMap<Name, AgentPresence>> {
    let mut agents = BTreeMap::new();
    for (machine, presence) in sync::load_peer_presence(engine)? {
        let is_recent = !staleness::is_machine_stale(presence.at, engine.now());
        let own = presence
            .agents
            .into_iter()
            .filter(|(name, _)| roster.is_hosted_on(name, &machine));
        agents.extend(own.map(|(name, agent)| {
            (
                name,
                AgentPresence {
                    bound: agent.bound && is_recent,
                    worker: agent.worker && is_recent,
                    activity: agent.activity.filter(|_| is_recent),
                    ..agent
                },
            )
        }));
    }
    Ok(agents)
}

/// An agent with no live session.
pub(crate) struct UnboundAgent {
    pub name: Name,
    pub has_worker: bool,
}

pub(crate) fn list_unbound_agents(
    engine: &Engine,
    roster: &Roster,
    names: &[Name],
) -> Result<Vec<UnboundAgent>> {
    let (heard, mut unbound) = (get_remote_agent_presence(engine, roster)?, Vec::new());
    for name in names.iter().filter(|name| roster.is_agent(name)) {
        let (is_held, has_worker) = match (engine.state()?.find_local_agent(name)?, heard.get(name))
        {
            (Some(local_agent), _) => (local_agent.is_bound(), local_agent.settings.worker.is_on),
            (None, Some(agent)) => (agent.bound, agent.worker),
            (None, None) => (false, false),
        };
        unbound.extend((!is_held).then(|| UnboundAgent {
            name: name.clone(),
            has_worker,
        }));
    }
    Ok(unbound)
}

/// The roster, founders first. `you` is whoever is asking.
pub(crate) fn list_mailboxes(engine: &Engine, you: Option<&Name>) -> Result<Vec<MailboxView>> {
    with_index(engine, |index| build_mailbox_views(engine, index, you))
}

pub(super) fn build_mailbox_views(
    engine: &Engine,
    index: &Index,
    you: Option<&Name>,
) -> Result<Vec<MailboxView>> {
    let (roster, enrolment, mailbox_counts) = (
        engine.load_roster()?,
        engine.load_enrolment()?,
        index.get_mailbox_counts()?,
    );
    let agents = get_agent_presence(engine, &roster)?;
    let snoozed = HashSet::from_iter(snooze::list_snoozed(engine, index)?);
    let notes: Vec<_> = agents
        .iter()
        .filter_map(|(name, agent)| Some((name, agent.working.as_ref()?)))
        .collect();
    let mut views = Vec::new();
    for mailbox in roster.mailboxes.into_values() {
        let name = &mailbox.name;
        let (counts, agent) = (
            mailbox_counts.get(name).copied().unwrap_or_default(),
            agents.get(name).cloned().unwrap_or_default(),
        );
        let (waiting, oldest_waiting) = match counts.waiting {
            0 => (0, None),
            // A snoozed letter must not make its inbox stale.
            _ if *name == enrolment.founder && !snoozed.is_empty() => {
                let pending = index.list_excluding(LetterList::Pending(name), &snoozed)?;
                (pending.len(), pending.last().map(|row_id| row_id.sent()))
            }
            count => (count, index.get_oldest_pending(name)?),
        };
        let overlaps = notes.iter().filter(|(other, note)| {
            *other != name && agent.working.as_ref().is_some_and(|own| own.overlaps(note))
        });
        views.push(MailboxView {
            away: mailbox.get_away(engine.now()).cloned(),
            you: Some(name) == you,
            local: mailbox.is_hosted_on(&enrolment.machine),
            overlaps: overlaps.map(|(other, _)| (*other).clone()).collect(),
            bound: agent.bound,
            activity: agent.activity.map(|activity| activity.state),
            activity_since: agent.activity.map(|activity| activity.since),
            working: agent.working,
            last_collected: counts.last_delivery,
            waiting,
            oldest_waiting,
            stale: oldest_waiting
                .is_some_and(|sent| staleness::is_letter_stale(sent, engine.now())),
            about: text::to_single_line(&mailbox.about),
            name: mailbox.name,
            kind: mailbox.kind,
            machines: mailbox.machines,
            state: mailbox.state,
            successor: mailbox.successor,
            roles: mailbox.roles,
            groups: mailbox.groups,
        });
    }
    views.sort_by_key(|view| view.kind == MailboxKind::Agent);
    Ok(views)
}

/// This machine first.
pub fn list_machines(engine: &Engine) -> Result<Vec<MachineView>> {
    let (this, presences, last_sync) = (
        engine.load_enrolment()?.machine,
        sync::load_peer_presence(engine)?,
        sync::get_last_sync(engine)?,
    );
    let held_letters = engine.state()?.list_held_letters()?;
    let views = engine.load_roster()?.machines.into_values().map(|machine| {
        let this_machine = machine.name == this;
        let (heard, held) = if this_machine {
            let held_times = held_letters.iter().map(|held| held.saved);
            (last_sync, HeldSummary::from_times(held_times))
        } else {
            let presence = presences.get(&machine.name);
            let held = presence.and_then(|presence| presence.held);
            (
                presence.map(|presence| presence.at),
                held.filter(|_| machine.is_active()),
            )
        };
        MachineView {
            stale: machine.is_active()
                && heard.is_some_and(|heard| staleness::is_machine_stale(heard, engine.now())),
            fingerprint: machine
                .keys
                .last()
                .map(|key| trust::format_fingerprint(key))
                .unwrap_or_default(),
            name: machine.name,
            founder: machine.founder,
            state: machine.state,
            this_machine,
            heard,
            held,
        }
    });
    let mut views: Vec<MachineView> = views.collect();
    views.sort_by_key(|view| !view.this_machine);
    Ok(views)
}

pub fn get_agent_page(engine: &Engine, name: &Name) -> Result<AgentPage> {
    engine.load_roster()?.get_mailbox(name)?;
    let (zone, today) = (engine.clock().zone(), engine.clock().today());
    let midnight = |days_ago: i64| {
        zone.to_timestamp(today.saturating_sub(days_ago.days()).into())
            .map_err(Error::from)
    };
    let (mailbox, daily_letters) = with_index(engine, |index| {
        let days = (0..SPARKLINE_DAYS).rev().map(|days_ago| {
            Ok(index.count_traffic(name, midnight(days_ago)?, midnight(days_ago - 1)?)? as u64)
        });
        Ok((
            build_mailbox_views(engine, index, None)?
                .into_iter()
                .find(|view| view.name == *name),
            days.collect::<Result<_>>()?,
        ))
    })?;
    let local_agent = engine.state()?.find_local_agent(name)?;
    Ok(AgentPage {
        mailbox: mailbox
            .ok_or_else(|| Error::from(CommandError::MailboxRemoved { name: name.clone() }))?,
        client: local_agent
            .as_ref()
            .and_then(|local_agent| local_agent.binding.as_ref())
            .filter(|binding| !Session::is_mcp_server_id(&binding.session))
            .map(|binding| binding.client),
        injected_bytes_today: local_agent.as_ref().map_or(0, |local_agent| {
            local_agent.get_injected_today(engine.now())
        }),
        usage: local_agent
            .as_ref()
            .map(|_| usage::get_agent_usage(engine, name))
            .transpose()?,
        settings: local_agent.map(|local_agent| local_agent.settings),
        handoff: handoff::get_latest_handoff(engine, name)?,
        daily_letters,
    })
}
