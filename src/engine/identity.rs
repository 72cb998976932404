//! Resolves which mailbox a command acts as.

use super::handles::Engine;
use crate::Result;
use crate::clients::{Caller, Session};
use crate::config::Client;
use crate::error::IdentityError;
use crate::mail::{AuthorKind, Name};
use crate::platform::Process;
use crate::store::state::LocalAgent;
use crate::store::state::records::ProcessSessions;

/// A mailbox on this machine that a command reads or writes as.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Actor {
    pub name: Name,
    pub by: Option<AuthorKind>,
    /// A founder is typing, outside any client session and sandbox.
    pub is_in_person: bool,
}

impl Actor {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            by: None,
            is_in_person: false,
        }
    }
}

pub(crate) fn get_founder_actor(engine: &Engine) -> Result<Actor> {
    Ok(Actor::new(engine.load_enrolment()?.founder))
}

/// The founder at the dashboard.
pub(crate) fn get_in_person_actor(engine: &Engine, _: FounderProof) -> Result<Actor> {
    Ok(Actor {
        is_in_person: true,
        ..get_founder_actor(engine)?
    })
}

/// The session that a hook recorded for the nearest client process above this one, if the caller's
/// client hides the id from its commands.
pub(crate) fn find_ancestor_session(engine: &Engine, caller: &Caller) -> Option<Session> {
    let &Caller::Unidentified(client) = caller else {
        return None;
    };
    if client.descriptor().has_session_id_in_shell {
        return None;
    }
    let ProcessSessions(entries) = engine.state().ok()?.get().ok()?;
    Process::list_ancestors().find_map(|pid| {
        let is_ancestor = |process: &Process| process.pid == pid && process.is_visible();
        let (_, id) = entries.iter().find(|(process, _)| is_ancestor(process))?;
        Some(Session {
            pid: Some(pid),
            ..Session::from_id(id.clone(), client)
        })
    })
}

/// In a client session, the agent bound to it and nobody else.
/// Elsewhere the founder, or one of their agents.
pub(crate) fn resolve_actor(
    engine: &Engine,
    caller: &Caller,
    acting_as: Option<&Name>,
    has_terminal: bool,
) -> Result<Actor> {
    if acting_as.is_some() {
        require_no_session(caller, "--as")?;
    }
    if *caller != Caller::Founder {
        let session = require_session(caller)?;
        let local_agent = engine.state()?.find_agent_by_session(&session.id)?;
        return local_agent
            .map(|local_agent| Actor::new(local_agent.name))
            .ok_or_else(|| {
                IdentityError::Unclaimed {
                    markers: caller.list_marker_variables(),
                }
                .into()
            });
    }
    let enrolment = engine.load_enrolment()?;
    match acting_as.filter(|name| **name != enrolment.founder) {
        None => Ok(Actor {
            name: enrolment.founder,
            by: (!has_terminal).then_some(AuthorKind::Script),
            is_in_person: has_terminal && !engine.is_sandboxed(),
        }),
        Some(name) => require_local_agent(engine, name).map(|()| Actor::new(name.clone())),
    }
}

/// The actor of an MCP server whose parent is `client_pid`. The pid takes precedence, since the
/// session id in the server's environment is stale after `/clear`. Only the direct parent counts: a
/// further ancestor may be another client, bound to another agent.
pub(crate) fn resolve_server_actor(
    engine: &Engine,
    client_pid: u32,
    caller: &Caller,
) -> Result<Actor> {
    let local_agents = engine.state()?.list_local_agents()?;
    let list_bound = || {
        local_agents
            .iter()
            .filter(|local_agent| local_agent.is_bound())
    };
    let is_in_client = |local_agent: &&LocalAgent| {
        let process = local_agent
            .binding
            .as_ref()
            .and_then(|binding| binding.process);
        process.is_some_and(|process| process.pid == client_pid)
    };
    let local_agent = match (
        &list_bound().filter(is_in_client).collect::<Vec<_>>()[..],
        caller,
    ) {
        ([local_agent], _) => Some(*local_agent),
        (_, Caller::Founder | Caller::Unidentified(_)) => None,
        _ => {
            let id = &require_session(caller)?.id;
            list_bound().find(|local_agent| {
                local_agent
                    .binding
                    .as_ref()
                    .is_some_and(|binding| binding.session == *id)
            })
        }
    };
    local_agent
        .map(|local_agent| Actor::new(local_agent.name.clone()))
        .ok_or_else(|| {
            IdentityError::Unclaimed {
                markers: Vec::new(),
            }
            .into()
        })
}

/// Fails unless `name` is an agent on this machine.
pub(crate) fn require_local_agent(engine: &Engine, name: &Name) -> Result<()> {
    if engine.state()?.find_local_agent(name)?.is_some() {
        return Ok(());
    }
    let roster = engine.load_roster()?;
    let mailbox = roster.get_mailbox(name)?;
    mailbox.require_enabled()?;
    let name = name.clone();
    Err(if mailbox.is_agent() {
        IdentityError::RemoteAgent {
            name,
            machines: mailbox.machines.clone(),
        }
    } else {
        IdentityError::NotAnAgent { name }
    }
    .into())
}

fn require_session(caller: &Caller) -> Result<&Session> {
    let error = match caller {
        Caller::Session(session) => return Ok(session),
        Caller::Founder => IdentityError::NoSession,
        Caller::Unidentified(client) if client.descriptor().needs_hook_for_session_id() => {
            IdentityError::UnknownSession {
                client_name: client.descriptor().display_name,
                program: client.descriptor().program,
                markers: caller.list_marker_variables(),
            }
        }
        Caller::Unidentified(client) => IdentityError::MissingSessionId {
            session_variable: client.descriptor().session_variable,
            markers: caller.list_marker_variables(),
        },
        Caller::Unsupported(client) => IdentityError::UnsupportedClient {
            name: client.name,
            variable: client.variable,
        },
        Caller::Nested(clients) => IdentityError::NestedClients {
            names: clients.map(|client| client.descriptor().display_name),
            variables: clients.map(|client| client.descriptor().marker_variable),
        },
    };
    Err(error.into())
}

/// The session that `claim` binds: `session_id` if it is given, and otherwise the caller's.
///
/// The environment describes `session_id` only if it names no other session.
pub(crate) fn resolve_claim_session(
    caller: &Caller,
    session_id: Option<String>,
) -> Result<Session> {
    let client = Client::default();
    Ok(match (session_id, caller) {
        (Some(id), _) if id.trim().is_empty() => return Err(IdentityError::BlankSessionId.into()),
        (Some(id), Caller::Session(own)) if own.id != id => Session::from_id(id, client),
        (Some(id), Caller::Nested(_)) => Session::from_id(id, client),
        (Some(id), Caller::Founder) => Session::from_environment(id, client),
        (Some(id), &Caller::Unidentified(client)) => Session::from_environment(id, client),
        _ => require_session(caller)?.clone(),
    })
}

/// Proof that a founder is calling, from outside any client session and sandbox.
/// Only [`require_founder`] makes one, and every founders-only function takes one.
#[derive(Debug, Clone, Copy)]
pub struct FounderProof(());

/// `command` is the command or option, for the error.
pub fn require_founder(engine: &Engine, caller: &Caller, command: &str) -> Result<FounderProof> {
    if *caller == Caller::Founder && engine.is_sandboxed() {
        return Err(engine.refuse_in_sandbox(&format!("run `{command}`")));
    }
    require_no_session(caller, command).map(|()| FounderProof(()))
}

pub(crate) fn require_no_session(caller: &Caller, command: &str) -> Result<()> {
    if *caller == Caller::Founder {
        return Ok(());
    }
    Err(IdentityError::FoundersOnly {
        command: command.to_owned(),
        markers: caller.list_marker_variables(),
    }
    .into())
}
