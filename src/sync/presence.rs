//! Presence: one parentless commit for each machine, which adds nothing to the mail branch.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::peer_presence::read_presence;
use super::session::{SyncMode, SyncSession};
use super::{fetch, remote_health, session, visibility};
use crate::Result;
use crate::engine::{Engine, activity, policy, roster_store};
use crate::mail::{
    AgentActivity, AgentPresence, HeldSummary, Name, Presence, Problem, ProblemKind, Roster,
    Version,
};
use crate::platform::{clock, files};
use crate::store::state::records::{PeerPresence, PublishedPresence};
use crate::store::state::{Durability, Incidents, SyncState};
use crate::store::{Oid, OutgoingFile, repo};

const HEARTBEAT_INTERVAL: SignedDuration = SignedDuration::from_mins(15);
/// An activity or a held letter is published only once it is this old, so that a prompt which is
/// answered at once causes no push.
const MIN_PUBLISHED_AGE: SignedDuration = SignedDuration::from_mins(2);
const DUPLICATE_MACHINE_INCIDENT: &str = "twin";
const MAX_RECORDED_COMMITS: usize = 20;

/// The last valid presence of each other machine.
pub(crate) fn load_peer_presence(engine: &Engine) -> Result<BTreeMap<Name, Presence>> {
    Ok(engine
        .state()?
        .get::<PeerPresence>()?
        .0
        .into_iter()
        .filter_map(|(name, (_, presence))| Some((name, presence?)))
        .collect())
}

pub(crate) fn exchange_presence(session: &SyncSession) -> Result<()> {
    let (roster, refs) = (
        session.engine.load_roster()?,
        session.repo.list_presence_refs()?,
    );
    let mut peers: PeerPresence = session.state.get()?;
    for name in roster
        .machines
        .values()
        .filter(|machine| machine.is_active() && machine.name != *session.machine())
        .map(|machine| &machine.name)
    {
        let Some(&commit) = refs.get(&repo::format_presence_ref(name)) else {
            continue;
        };
        let (seen, latest) = peers.0.entry(name.clone()).or_default();
        if *seen != commit.to_string() {
            *seen = commit.to_string();
            // A forged or replayed presence changes nothing.
            // One from the future came from a wrong clock.
            let last_at = latest
                .as_ref()
                .map(|latest| latest.at)
                .filter(|at| *at <= session.engine.now());
            let newer = read_presence(session, &roster, name, commit)?
                .filter(|new| Some(new.at) >= last_at);
            newer
                .iter()
                .try_for_each(|presence| resolve_ownership_conflicts(session, presence))?;
            *latest = newer.or(latest.take());
        }
    }
    session.state.set(&peers)?;
    if roster.require_known_format().is_err() || session.state.get::<SyncState>()?.branch_is_missing
    {
        return Ok(());
    }
    publish_presence(
        session,
        &roster,
        refs.get(&repo::format_presence_ref(session.machine()))
            .copied(),
    )
}

/// Pushes this machine's presence, and no mail, if it has gained or lost its private list.
pub(crate) fn announce_private_terms(engine: &Engine) -> Result<()> {
    let is_reported = policy::reports_private_terms(engine, &engine.load_enrolment()?.machine)?;
    if !engine.can_reach_remote()
        || is_reported
            == engine
                .state()?
                .get::<PublishedPresence>()?
                .has_private_terms
    {
        return Ok(());
    }
    let _lock = session::acquire_sync_lock(engine, SyncMode::Push)?;
    let session = SyncSession::begin(engine, SyncMode::Push, &|_| {})?;
    fetch::fetch_tip(&session)?;
    visibility::require_private(&session)?;
    exchange_presence(&session)
}

/// A newly joined machine treats a forced move as acknowledged, and never signs for it.
fn resolve_ownership_conflicts(session: &SyncSession, presence: &Presence) -> Result<()> {
    let state = session.state;
    let mut pins = roster_store::load_pins(state)?;
    if !pins.observe_presence(presence) {
        return Ok(());
    }
    state.write(Durability::Normal, || {
        roster_store::store_pins(state, &pins, session.machine())
    })
}

fn publish_presence(session: &SyncSession, roster: &Roster, on_remote: Option<Oid>) -> Result<()> {
    let (state, now) = (session.state, session.engine.now());
    let mut published: PublishedPresence = state.get()?;
    let must_publish = detect_duplicate_machine(session, roster, &mut published, on_remote)?;

    let push_gate = policy::build_push_gate(session.engine, roster)?;
    let may_push_notes = push_gate.is_some();
    let gate = push_gate.map_or_else(|| session.engine.build_gate(roster), Ok)?;
    // The name of an agent whose registration is still queued has not passed the wall's recheck.
    let (mut local_agents, pushed_roster) = (
        state.list_local_agents()?,
        roster_store::load_pins(state)?.roster,
    );
    local_agents.retain(|local_agent| pushed_roster.mailboxes.contains_key(&local_agent.name));
    let has_lasted = |since: Timestamp| now.duration_since(since) >= MIN_PUBLISHED_AGE;
    let agents = local_agents.into_iter().map(|local_agent| {
        let bound = local_agent.is_bound();
        let activity =
            activity::get_activity(&local_agent).filter(|activity| has_lasted(activity.since));
        // The private list may have grown since the note was written.
        (
            local_agent.name,
            AgentPresence {
                bound,
                activity,
                worker: local_agent.settings.worker.is_on,
                working: local_agent
                    .working
                    .filter(|working| may_push_notes && gate.find_violations(working).is_empty()),
            },
        )
    });
    let held_letters = state.list_held_letters()?;
    let held_times = held_letters.iter().map(|held| held.saved);
    let presence = Presence {
        held: HeldSummary::from_times(held_times.filter(|saved| has_lasted(*saved))),
        machine: session.machine().clone(),
        at: now,
        version: Version::CURRENT,
        agents: agents.collect(),
        has_private_terms: policy::reports_private_terms(session.engine, session.machine())?,
    };
    let has_changed = !list_push_triggers(&presence.agents)
        .eq(list_push_triggers(&published.agents))
        || presence.held != published.held
        || presence.has_private_terms != published.has_private_terms
        || !clock::is_within(published.at, HEARTBEAT_INTERVAL, now);
    if !(must_publish || (has_changed && remote_health::reserve_receipt_push(session)?)) {
        return state.set(&published);
    }
    let presence = gate.require_checked(presence, "a working note")?;
    let file =
        OutgoingFile::from_presence(&presence, &roster.fleet.id, &session.engine.load_signer()?)?;
    let Some(commit) = session
        .repo
        .create_commit(None, &[&file], &[], session.get_author())?
    else {
        return Ok(());
    };
    record_commit(&mut published, commit.id());
    state.set(&published)?;
    match session
        .remote()
        .push_presence(session.machine(), commit, session.get_git_timeout())
    {
        Ok(()) => session
            .repo
            .set_ref(&repo::format_presence_ref(session.machine()), commit.id())?,
        // Some hosts refuse refs of their own naming. Mail works without presence.
        Err(failure) => session
            .engine
            .log(format_args!("presence was not pushed: {}", failure.reason)),
    }
    state.set(&PublishedPresence {
        agents: presence.agents.clone(),
        has_private_terms: presence.has_private_terms,
        held: presence.held,
        at: Some(now),
        ..published
    })
}

/// The part of `agents` whose change causes a push. Working and idle alternate with every turn, so
/// they are published only along with another change or the heartbeat.
fn list_push_triggers(
    agents: &BTreeMap<Name, AgentPresence>,
) -> impl Iterator<Item = (&Name, AgentPresence)> {
    agents.iter().map(|(name, agent)| {
        let trigger = AgentPresence {
            activity: agent.activity.filter(AgentActivity::is_blocked),
            ..agent.clone()
        };
        (name, trigger)
    })
}

fn record_commit(published: &mut PublishedPresence, commit: Oid) {
    published.commits.push(commit.to_string());
    published
        .commits
        .drain(..published.commits.len().saturating_sub(MAX_RECORDED_COMMITS));
}

/// Detects another computer that signs with this machine's key. Returns whether to publish presence
/// at once, so that the other detects it too.
fn detect_duplicate_machine(
    session: &SyncSession,
    roster: &Roster,
    published: &mut PublishedPresence,
    on_remote: Option<Oid>,
) -> Result<bool> {
    let instance_id = files::get_file_identity(&session.engine.path(Engine::SIGNING_KEY))
        .ok_or_else(|| session.engine.build_lost_file_error(Engine::SIGNING_KEY))?;
    let has_moved =
        std::mem::replace(&mut published.instance_id, instance_id.clone()) != instance_id;
    let unknown = on_remote.filter(|commit| !published.commits.contains(&commit.to_string()));
    let is_foreign = unknown
        .map(|commit| read_presence(session, roster, session.machine(), commit))
        .transpose()?
        .flatten()
        // A duplicate publishes after this computer did; a much older presence is a replay.
        .is_some_and(|presence| Some(presence.at) > published.at.map(|at| at - HEARTBEAT_INTERVAL));
    unknown
        .into_iter()
        .for_each(|commit| record_commit(published, commit));
    if (has_moved && published.at.is_some()) || is_foreign {
        session.state.mark_possible_repeats(None)?;
    }
    // After a restore, a presence that this copy never made is to be expected, once.
    if !is_foreign || has_moved {
        return Ok(has_moved);
    }
    let was_known = session
        .state
        .get::<Incidents>()?
        .get(DUPLICATE_MACHINE_INCIDENT)
        .is_some_and(|incident| incident.until > Some(session.engine.now()));
    let machine = session.machine();
    let remedy = format!(
        "Keep one. On the other, move Postbox's home away and run `postbox init` \
         with a new machine name, adding `--replaces {machine}` if it takes over. \
         If this home was only restored from a backup, this clears within the hour."
    );
    let problem = Problem::new(
        ProblemKind::TwoComputers,
        format!("Two computers share the machine name {machine}, so letters may be read twice."),
        remedy,
    );
    session.state.record_incident(
        DUPLICATE_MACHINE_INCIDENT,
        problem.with_machine(machine),
        Some(session.engine.now() + SignedDuration::from_hours(1)),
    )?;
    Ok(!was_known)
}
