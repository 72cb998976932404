//! The wake hook's half of a fallback wake.

use super::wake;
use crate::Result;
use crate::engine::Engine;
use crate::platform::clock::is_within;
use crate::query::{
    WAKE_TIMEOUT, WakeBlocker, find_wake_blocker, format_wake_prompt, has_wake_reason,
};
use crate::store::state::{Durability, FallbackWake};

/// The prompt of the wake that is requested for `session_id`. Only one caller gets it.
pub(crate) fn take_wake_prompt(engine: &Engine, session_id: &str) -> Result<Option<String>> {
    let state = engine.state()?;
    state.write(Durability::Normal, || {
        let now = engine.now();
        let Some(mut local_agent) = state.find_agent_by_session(session_id)? else {
            return Ok(None);
        };
        let requested = local_agent.binding.take_if(|binding| {
            matches!(binding.fallback_wake, Some(FallbackWake::Requested(at))
                if is_within(Some(at), WAKE_TIMEOUT, now))
        });
        let Some(mut binding) = requested else {
            return Ok(None);
        };
        if !has_wake_reason(state, &local_agent)? {
            return Ok(None);
        }
        let name = &local_agent.name;
        match find_wake_blocker(engine, &local_agent, &binding)? {
            // It replaces a direct wake, which has been counted.
            Some(WakeBlocker::Outstanding(_)) => {}
            None | Some(WakeBlocker::Unreachable) => wake::count_wake(engine, name, &mut binding)?,
            Some(_) => return Ok(None),
        }
        wake::record_wake_outcome(engine, name, Ok(()))?;
        binding.fallback_wake = Some(FallbackWake::Sent);
        binding.prefers_fallback_wake = true;
        local_agent.binding = Some(binding);
        state.save_local_agent(&local_agent)?;
        Ok(Some(format_wake_prompt(now)))
    })
}
