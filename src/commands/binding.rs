//! Which client session holds each agent's name.

use std::path::PathBuf;

use super::handoff_request;
use crate::Result;
use crate::clients::Session;
use crate::engine::{Engine, identity};
use crate::error::CommandError;
use crate::mail::Name;
use crate::platform::Process;
use crate::store::StateDatabase;
use crate::store::spool::Request;
use crate::store::state::records::{EvictedSessions, ProcessSessions};
use crate::store::state::{Binding, Durability, LocalAgent};

/// What a founder pastes into a chat to make it that agent's.
pub(crate) fn format_claim_prompt(name: &Name) -> String {
    format!("You are {name} in our Postbox fleet. Run `postbox claim {name}` now.")
}

/// Binds a session to an agent, and frees any other name that it held.
pub fn claim_agent(engine: &Engine, name: &Name, session: &Session, takeover: bool) -> Result<()> {
    identity::require_local_agent(engine, name)?;
    let state = engine.state()?;
    state.write(Durability::Full, || {
        for mut local_agent in state.list_local_agents()? {
            let holder = local_agent.binding.clone();
            let is_own = holder
                .as_ref()
                .is_some_and(|holder| holder.session == session.id);
            if local_agent.name == *name {
                if let Some(holder) = holder.filter(|holder| !is_own && holder.is_live()) {
                    if !takeover {
                        return Err(CommandError::NameBound { name: name.clone() }.into());
                    }
                    state.update(|EvictedSessions(evicted)| {
                        // An old holder may never run another hook, so only the
                        // latest for each name is kept.
                        evicted.retain(|_, lost| lost != name);
                        evicted.insert(holder.session, name.clone());
                    })?;
                }
                bind_session(state, &mut local_agent, session)?;
            } else if is_own {
                release_binding(state, &mut local_agent)?;
                local_agent.binding = None;
                state.save_local_agent(&local_agent)?;
            }
        }
        state.update(|EvictedSessions(evicted)| drop(evicted.remove(&session.id)))
    })?;
    engine.spool_request(|| Request::Claim {
        agent: name.clone(),
        session: session.id.clone(),
        client: session.client,
        pid: session.pid,
        takeover,
    })
}

/// Like [`claim_agent`] with no takeover, but writes nothing if `session` holds the name.
pub(crate) fn ensure_claimed(engine: &Engine, name: &Name, session: &Session) -> Result<()> {
    let held = engine.state()?.find_agent_by_session(&session.id)?;
    if held.is_some_and(|held| held.name == *name && held.is_bound()) {
        return Ok(());
    }
    claim_agent(engine, name, session, false)
}

/// Ends the binding of `session`, if it has one.
pub(crate) fn end_session(engine: &Engine, session: &Session) -> Result<()> {
    let state = engine.state()?;
    state.write(Durability::Normal, || {
        let local_agent = state.find_agent_by_session(&session.id)?;
        local_agent.map_or(Ok(()), |mut local_agent| {
            end_binding(state, &mut local_agent)
        })
    })
}

/// Records the agent's working directory, unless one is known.
pub(crate) fn record_working_directory(
    engine: &Engine,
    name: &Name,
    directory: PathBuf,
) -> Result<()> {
    engine.state()?.update_local_agent(name, |local_agent| {
        local_agent.last_working_directory.get_or_insert(directory);
    })
}

/// Binds the agent to `session`, or refreshes the details of its existing binding.
pub(crate) fn bind_session(
    state: &StateDatabase,
    local_agent: &mut LocalAgent,
    session: &Session,
) -> Result<()> {
    let own = local_agent
        .binding
        .take_if(|binding| binding.session == session.id);
    if own.is_none() {
        release_binding(state, local_agent)?;
    }
    let known = own.as_ref().and_then(|own| own.process);
    local_agent.binding = Some(Binding {
        session: session.id.clone(),
        client: session.client,
        process: match session.pid {
            Some(pid) => Some(Process::refresh(known, pid)),
            None => known,
        },
        server: own.as_ref().and_then(|own| own.server),
        host_session: session
            .host_session
            .clone()
            .or_else(|| own.as_ref()?.host_session.clone()),
        socket: session
            .socket
            .clone()
            .or_else(|| own.as_ref()?.socket.clone()),
        profile: session
            .profile
            .clone()
            .or_else(|| own.as_ref()?.profile.clone()),
        fallback_wake: None,
        prefers_fallback_wake: own.as_ref().is_some_and(|own| own.prefers_fallback_wake),
        transcript: session.transcript.clone().or_else(|| own?.transcript),
        last_wake: None,
        ended: false,
    });
    state.save_local_agent(local_agent)
}

/// Whether a hook event knows more about the session than its binding does, as after a claim from
/// a sandbox.
pub(crate) fn is_incomplete(local_agent: &LocalAgent, session: &Session) -> bool {
    local_agent.binding.as_ref().is_some_and(|binding| {
        !binding.ended
            && (session.socket.is_some() && binding.socket.is_none()
                || session.profile.is_some() && binding.profile.is_none()
                || session.transcript.is_some() && binding.transcript.is_none())
    })
}

/// A shared process exports no pid, so without this a killed client would hold its name for ever.
///
/// Only a hook may look: a shell command can be in a sandbox with pids of its own.
pub(crate) fn find_server_process(local_agent: &LocalAgent, is_starting: bool) -> Option<Process> {
    let binding = local_agent.binding.as_ref()?;
    let client = binding.client.descriptor();
    let is_needed = client.has_shared_process && (is_starting || binding.server.is_none());
    is_needed.then(|| binding.client.adapter().find_shared_process())?
}

/// Records the session that a client process runs, if the agent's commands cannot read its id.
pub(crate) fn record_process_session(state: &StateDatabase, session: &Session) -> Result<()> {
    let is_needed = !session.client.descriptor().has_session_id_in_shell;
    let Some(pid) = session.pid.filter(|_| is_needed) else {
        return Ok(());
    };
    let entry = (Process::find(pid), session.id.clone());
    if state.get::<ProcessSessions>()?.0.contains(&entry) {
        return Ok(());
    }
    state.update(|ProcessSessions(entries)| {
        entries.retain(|(process, _)| process.pid != pid && process.is_visible());
        entries.push(entry);
    })
}

/// Ends the holder's leases and clears its note.
/// The session id stays, so that a resume finds the name again.
pub(crate) fn release_binding(state: &StateDatabase, local_agent: &mut LocalAgent) -> Result<()> {
    handoff_request::reset_unsaved_work(local_agent);
    (local_agent.turn, local_agent.working, local_agent.activity) = (None, None, None);
    if let Some(binding) = &mut local_agent.binding {
        binding.ended = true;
    }
    state.end_leases(&local_agent.name)
}

/// Like [`release_binding`], and the process no longer stands for the agent:
/// it may host another conversation next.
pub(crate) fn end_binding(state: &StateDatabase, local_agent: &mut LocalAgent) -> Result<()> {
    release_binding(state, local_agent)?;
    if let Some(binding) = &mut local_agent.binding {
        (binding.process, binding.server) = (None, None);
    }
    state.save_local_agent(local_agent)
}

/// The agent that a session with a new id inherits: by host id, by pid across `/clear`, then by
/// title.
pub(crate) fn find_inherited_agent(
    state: &StateDatabase,
    session: &Session,
    title: Option<&str>,
    was_cleared: bool,
) -> Result<Option<LocalAgent>> {
    if session.host_session.is_none() && title.is_none() && !was_cleared {
        return Ok(None);
    }
    let local_agents = state.list_local_agents()?;
    let only = |matches: &dyn Fn(&Binding) -> bool| {
        let found: Vec<&LocalAgent> = local_agents
            .iter()
            .filter(|local_agent| local_agent.binding.as_ref().is_some_and(matches))
            .collect();
        (found.len() == 1).then(|| found[0])
    };
    let pid_of = |binding: &Binding| binding.process.map(|process| process.pid);
    // A nested `claude -p` inherits the host id, but has a pid of its own.
    let by_host = || {
        only(&|held| {
            held.host_session.is_some()
                && held.host_session == session.host_session
                && (pid_of(held) == session.pid || !held.is_live())
        })
    };
    let same_process = |held: &Binding| {
        was_cleared
            && held
                .process
                .is_some_and(|process| Some(process.pid) == session.pid && process.is_visible())
    };
    let by_pid = || only(&|held| held.ended && same_process(held)).or_else(|| only(&same_process));
    let by_title = || {
        local_agents
            .iter()
            .find(|local_agent| Some(local_agent.name.as_str()) == title && !local_agent.is_bound())
    };
    Ok(by_host().or_else(by_pid).or_else(by_title).cloned())
}

/// Ends the binding of whichever conversation this process has just switched away from.
pub(crate) fn end_previous_binding(state: &StateDatabase, session: &Session) -> Result<()> {
    let was_left = |held: &Binding| {
        held.session != session.id
            && held
                .process
                .is_some_and(|process| Some(process.pid) == session.pid)
    };
    for mut local_agent in state
        .list_local_agents()?
        .into_iter()
        .filter(|local_agent| local_agent.binding.as_ref().is_some_and(was_left))
    {
        end_binding(state, &mut local_agent)?;
    }
    Ok(())
}

/// The name that this session lost to a takeover, the first time that it is asked.
pub(crate) fn take_lost_name(state: &StateDatabase, session: &Session) -> Result<Option<Name>> {
    if !state.get::<EvictedSessions>()?.0.contains_key(&session.id) {
        return Ok(None);
    }
    state.update(|EvictedSessions(evicted)| evicted.remove(&session.id))
}

/// Ends the bindings whose client died without saying so, with one notice each.
/// `sees_all_processes` holds for the tick, which no sandbox confines.
pub(crate) fn reap_dead_sessions(engine: &Engine, sees_all_processes: bool) -> Result<()> {
    let state = engine.state()?;
    let has_died = |local_agent: &LocalAgent| {
        let binding = local_agent
            .binding
            .as_ref()
            .filter(|binding| !binding.ended);
        let process = binding.and_then(|binding| binding.process.or(binding.server));
        process.is_some_and(|process| {
            !process.is_running() || (sees_all_processes && !process.is_visible())
        })
    };
    for dead in state.list_local_agents()?.into_iter().filter(has_died) {
        state.write(Durability::Normal, || {
            let Some(mut local_agent) = state.find_local_agent(&dead.name)?.filter(has_died) else {
                return Ok(());
            };
            end_binding(state, &mut local_agent)?;
            if local_agent.settings.keep_alive.is_some() {
                return Ok(());
            }
            state.enqueue_notification(format!(
                "{0}'s session has gone. Mail waits until a session claims {0} again.",
                local_agent.name
            ))
        })?;
    }
    Ok(())
}
