//! Derives an agent's activity from its hook events.

use super::{HookEvent, HookResponse, update_bound_agent};
use crate::Result;
use crate::clients::hook::{ActivityEvent, HookEventKind, SessionStartSource};
use crate::engine::Engine;
use crate::mail::{ActivityState, AgentActivity};
use crate::store::state::{Durability, LocalAgent};

/// The state after the event `kind` and its `response`, or `None` if it is still `current`.
fn compute_transition(
    current: Option<AgentActivity>,
    kind: HookEventKind,
    response: &HookResponse,
) -> Option<ActivityState> {
    use ActivityState::{Blocked, Idle, Working};
    let current = current.map(|activity| activity.state);
    let next = match kind {
        // A compaction in the middle of a turn also starts a fresh session.
        HookEventKind::SessionStart(SessionStartSource::Fresh) => current.unwrap_or(Idle),
        HookEventKind::SessionStart(_) | HookEventKind::Activity(ActivityEvent::Idle) => Idle,
        HookEventKind::Prompt if response.drops_prompt => return None,
        HookEventKind::Prompt | HookEventKind::ToolDone => Working,
        // Context at `Stop` continues the turn.
        HookEventKind::Stop { .. } if response.model_context.is_some() => Working,
        HookEventKind::Stop { .. } => Idle,
        // No event reports the end of the previous block if its tool was denied or failed.
        HookEventKind::Activity(ActivityEvent::PermissionRequested) => return Some(Blocked),
        HookEventKind::Activity(ActivityEvent::Blocked) => Blocked,
        HookEventKind::Activity(ActivityEvent::Unblocked) if current == Some(Blocked) => Working,
        HookEventKind::Activity(ActivityEvent::Unblocked) | HookEventKind::SessionEnd { .. } => {
            return None;
        }
    };
    (current != Some(next)).then_some(next)
}

/// Updates `local_agent`, which the caller saves.
pub(super) fn apply_event(
    engine: &Engine,
    event: &HookEvent,
    local_agent: &mut LocalAgent,
    response: &HookResponse,
) {
    if let Some(state) = compute_transition(local_agent.activity, event.kind, response) {
        let since = engine.clock().now_in_whole_seconds();
        local_agent.activity = Some(AgentActivity { state, since });
    }
}

/// Takes the write lock only if the state differs from `current`.
pub(super) fn record_event(
    engine: &Engine,
    event: &HookEvent,
    current: Option<AgentActivity>,
    response: &HookResponse,
) -> Result<()> {
    if compute_transition(current, event.kind, response).is_none() {
        return Ok(());
    }
    let update = |local_agent: &mut LocalAgent| {
        apply_event(engine, event, local_agent, response);
        Ok(HookResponse::default())
    };
    update_bound_agent(engine.state()?, &event.session, Durability::Normal, update).map(drop)
}
