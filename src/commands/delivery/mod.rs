//! Offer, then confirm. Printing a letter is not delivering it: only the turn going on proves that.

mod activity;
pub(crate) mod turn;

use std::path::PathBuf;

use self::turn::{handle_prompt, handle_turn_event};
use super::{binding, handoff_request, session_summary};
use crate::clients::Session;
use crate::clients::hook::{HookEventKind, SessionStartSource};
use crate::engine::Engine;
use crate::mail::{Id, Name};
use crate::platform::Clock;
use crate::store::StateDatabase;
use crate::store::state::{Durability, Lease, LocalAgent};
use crate::{Result, query};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HookEvent {
    pub kind: HookEventKind,
    pub session: Session,
    pub title: Option<String>,
    pub turn: Option<String>,
    pub working_directory: Option<PathBuf>,
    /// The prompt was sent by Postbox to wake the session.
    pub is_wake_prompt: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HookResponse {
    pub model_context: Option<String>,
    /// One line.
    pub user_message: Option<String>,
    /// The prompt is a wake for mail that has been read since, and must start no turn.
    pub drops_prompt: bool,
    offer: Option<Offer>,
}

/// The letters in a response, and the lease that they get once it is written out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Offer {
    agent: Name,
    notices: Vec<Id>,
    letters: Vec<i64>,
    lease: Lease,
}

impl HookResponse {
    pub fn from_user_message(line: Option<String>) -> Self {
        Self {
            user_message: line,
            ..Self::default()
        }
    }

    /// Call it once the client has the whole answer. Without it, the letters come again.
    pub fn mark_printed(&self, engine: &Engine) -> Result<()> {
        self.offer.as_ref().map_or(Ok(()), |offer| {
            let state = engine.state()?;
            if !offer.notices.is_empty() {
                state.update_local_agent(&offer.agent, |local_agent| {
                    for notice in &mut local_agent.notices {
                        notice.is_printed |= offer.notices.contains(&notice.id);
                    }
                })?;
            }
            state.mark_printed(&offer.letters, offer.lease)
        })
    }
}

/// Reacts to one client event, touching only `state.db`. What it returns is already recorded.
pub fn handle_event(engine: &Engine, event: &HookEvent) -> Result<HookResponse> {
    let state = engine.state()?;
    let session = &event.session;
    let local_agent = state.find_agent_by_session(&session.id)?;
    let is_starting = matches!(event.kind, HookEventKind::SessionStart(_));
    if let Some(local_agent) = &local_agent
        && let Some(process) = binding::find_server_process(local_agent, is_starting)
    {
        update_bound_agent(state, session, Durability::Normal, |local_agent| {
            local_agent
                .binding
                .iter_mut()
                .for_each(|own| own.server = Some(process));
            Ok(HookResponse::default())
        })?;
    }
    if local_agent
        .as_ref()
        .is_some_and(|local_agent| binding::is_incomplete(local_agent, session))
    {
        update_bound_agent(state, session, Durability::Normal, |local_agent| {
            local_agent.last_working_directory = local_agent
                .last_working_directory
                .take()
                .or(event.working_directory.clone());
            binding::bind_session(state, local_agent, session).map(|()| HookResponse::default())
        })?;
    }
    let inheritance = || {
        let was_cleared = event.kind == HookEventKind::SessionStart(SessionStartSource::Cleared);
        binding::find_inherited_agent(state, session, event.title.as_deref(), was_cleared)
    };
    match (event.kind, local_agent) {
        (HookEventKind::ToolDone | HookEventKind::Stop { .. }, Some(local_agent)) => {
            let current = local_agent.activity;
            let response = handle_turn_event(engine, event, local_agent)?;
            // The response has leased its letters, so it must be printed even if this fails.
            activity::record_event(engine, event, current, &response)
                .unwrap_or_else(|error| engine.log(error));
            Ok(response)
        }
        (HookEventKind::Activity(_), local_agent) => {
            let response = HookResponse::default();
            if let Some(local_agent) = local_agent {
                activity::record_event(engine, event, local_agent.activity, &response)?;
            }
            Ok(response)
        }
        (
            HookEventKind::ToolDone | HookEventKind::Stop { .. } | HookEventKind::SessionEnd { .. },
            None,
        ) => Ok(HookResponse::default()),
        (HookEventKind::SessionEnd { was_cleared }, Some(_)) => {
            update_bound_agent(state, session, Durability::Normal, |local_agent| {
                if was_cleared {
                    binding::release_binding(state, local_agent)
                } else {
                    binding::end_binding(state, local_agent)
                }
                .map(|()| HookResponse::default())
            })
        }
        (HookEventKind::SessionStart(_) | HookEventKind::Prompt, local_agent) => {
            binding::record_process_session(state, session)?;
            if event.kind == HookEventKind::SessionStart(SessionStartSource::Resumed) {
                state.write(Durability::Normal, || {
                    binding::end_previous_binding(state, session)
                })?;
            }
            if local_agent.is_none() {
                if let Some(name) = binding::take_lost_name(state, session)? {
                    return Ok(build_shared_message(format!(
                        "Postbox: another session has taken over the name {name}. \
                         This one gets no more of its mail."
                    )));
                }
                // Asked again under the lock, since two sessions may want one name.
                if inheritance()?.is_none() {
                    return Ok(HookResponse::default());
                }
                state.write(Durability::Normal, || {
                    inheritance()?.map_or(Ok(()), |mut local_agent| {
                        binding::bind_session(state, &mut local_agent, session)
                    })
                })?;
            }
            update_bound_agent(state, session, Durability::Normal, |local_agent| {
                binding::bind_session(state, local_agent, session)?;
                match event.kind {
                    HookEventKind::Prompt
                        if event.is_wake_prompt && !query::has_wake_reason(state, local_agent)? =>
                    {
                        Ok(HookResponse {
                            drops_prompt: true,
                            ..HookResponse::default()
                        })
                    }
                    HookEventKind::Prompt => handle_prompt(engine, event, local_agent),
                    HookEventKind::SessionStart(SessionStartSource::Resumed) => {
                        Ok(HookResponse::default())
                    }
                    _ => {
                        handoff_request::reset_unsaved_work(local_agent);
                        Ok(HookResponse {
                            model_context: Some(session_summary::format_summary(
                                engine,
                                local_agent,
                            )),
                            ..HookResponse::default()
                        })
                    }
                }
                .inspect(|response| count_injected_bytes(local_agent, response, engine.clock()))
                .inspect(|response| activity::apply_event(engine, event, local_agent, response))
            })
        }
    }
}

/// Runs `respond` on the session's agent under the write lock, and saves the agent.
pub(crate) fn update_bound_agent(
    state: &StateDatabase,
    session: &Session,
    durability: Durability,
    respond: impl FnOnce(&mut LocalAgent) -> Result<HookResponse>,
) -> Result<HookResponse> {
    state.write(durability, || {
        let Some(mut local_agent) = state.find_agent_by_session(&session.id)? else {
            return Ok(HookResponse::default());
        };
        let response = respond(&mut local_agent)?;
        state.save_local_agent(&local_agent).map(|()| response)
    })
}

pub(crate) fn count_injected_bytes(
    local_agent: &mut LocalAgent,
    response: &HookResponse,
    clock: &Clock,
) {
    if let Some(text) = &response.model_context {
        local_agent.count_injected(text.len(), clock);
    }
}

pub(crate) fn build_shared_message(line: String) -> HookResponse {
    HookResponse {
        model_context: Some(line.clone()),
        user_message: Some(line),
        ..HookResponse::default()
    }
}
