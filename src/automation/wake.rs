//! Wakes an idle session. A wake carries no letter: it only causes a prompt, at which the hook
//! delivers the mail.

use jiff::Timestamp;

use super::usage;
use super::wake_route::{self, WakeRoute};
use crate::clients::WakeAction;
use crate::config::Client;
use crate::engine::Engine;
use crate::mail::{Name, Problem, ProblemKind};
use crate::query::{
    MAX_WAKES_PER_HOUR, TURN_IDLE_TIMEOUT, WAKE_PROMPT_PREFIX, WakeBlocker, find_looping_thread,
    find_wake_blocker, is_wake_deferred, list_wake_reasons, plan_wake,
};
use crate::store::state::records::RecentWakes;
use crate::store::state::{Binding, Durability, FallbackWake, LocalAgent, WakeAttempt};
use crate::{Error, Result};

/// A wake for the front end to send.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum WakeRequest {
    /// It has been counted against the caps.
    Direct(WakeAction),
    /// Write the wake file. The session's wake hook counts the wake, if it responds.
    Fallback,
}

/// Whether `prompt` is exactly a wake prompt, by either route.
pub(crate) fn is_wake_prompt(client: Client, prompt: &[u8]) -> bool {
    let wake_hook = client.adapter().describe_wake_hook();
    let time = wake_hook
        .and_then(|wake_hook| (wake_hook.unwrap_prompt)(prompt))
        .unwrap_or(prompt)
        .strip_prefix(WAKE_PROMPT_PREFIX.as_bytes())
        .and_then(|rest| str::from_utf8(rest).ok());
    time.is_some_and(|time| time.parse::<Timestamp>().is_ok())
}

/// The agent's wake, if one is due. It is recorded first, so that two ticks never both send it.
pub fn take_wake_request(engine: &Engine, local_agent: &LocalAgent) -> Result<Option<WakeRequest>> {
    let (state, name) = (engine.state()?, &local_agent.name);
    let mut selected = None;
    for letter in list_wake_reasons(state, local_agent)?
        .into_iter()
        .filter(|_| local_agent.is_bound())
    {
        if is_wake_deferred(engine, name, &letter)? {
            continue;
        }
        let Some(thread) = find_looping_thread(engine, &letter)? else {
            selected = Some(letter);
            break;
        };
        let thread = thread.short();
        usage::notify_once_a_day(
            engine,
            format!(
                "A loop guard stopped waking {name} for thread {thread}. \
                 A founder's letter in the thread lets it go on."
            ),
        )?;
    }
    let Some(letter) = selected else {
        return Ok(None);
    };
    state.write(Durability::Normal, || {
        // Read again under the lock: a hook may have handed the letter over meanwhile.
        match state.find_local_agent(name)? {
            Some(local_agent) if list_wake_reasons(state, &local_agent)?.contains(&letter) => {
                record_wake(engine, local_agent)
            }
            _ => Ok(None),
        }
    })
}

fn record_wake(engine: &Engine, mut local_agent: LocalAgent) -> Result<Option<WakeRequest>> {
    let (state, now, name) = (engine.state()?, engine.now(), local_agent.name.clone());
    let Some(mut binding) = local_agent.binding.take() else {
        return Ok(None);
    };
    let blocker = find_wake_blocker(engine, &local_agent, &binding)?;
    let request = match wake_route::select_route(&binding, blocker.as_ref(), now) {
        Some(WakeRoute::Direct) => {
            count_wake(engine, &name, &mut binding)?;
            plan_wake(&binding, now).map(WakeRequest::Direct)
        }
        Some(WakeRoute::Fallback) => {
            binding.fallback_wake = Some(FallbackWake::Requested(now));
            Some(WakeRequest::Fallback)
        }
        None => return report_cap(engine, &name, blocker).map(|()| None),
    };
    local_agent.binding = Some(binding);
    state.save_local_agent(&local_agent).map(|()| request)
}

/// Counts a wake against both caps, and marks it as outstanding in `binding`.
pub(super) fn count_wake(engine: &Engine, name: &Name, binding: &mut Binding) -> Result<()> {
    let (state, now) = (engine.state()?, engine.now());
    binding.last_wake = Some(WakeAttempt::Sent(now));
    state.update(|wakes: &mut RecentWakes| wakes.get_last_hour_mut(name, now).push(now))?;
    usage::record_usage(engine, name, |usage| usage.wakes += 1)
}

fn report_cap(engine: &Engine, name: &Name, blocker: Option<WakeBlocker>) -> Result<()> {
    let notice = match blocker {
        Some(WakeBlocker::HourlyCap) => format!(
            "{name} has been woken {MAX_WAKES_PER_HOUR} times in an hour, which is \
             the limit, and more mail waits. Check that it is not in a loop."
        ),
        Some(WakeBlocker::DailyCap) => {
            "This machine has used today's wakes, so mail waits for a prompt. \
             `postbox agent set NAME --daily-wakes N` raises the cap."
                .to_owned()
        }
        _ => return Ok(()),
    };
    usage::notify_once_a_day(engine, notice)
}

/// Records the result of a wake. One that was not accepted is refunded and retried.
pub(crate) fn record_wake_outcome(
    engine: &Engine,
    name: &Name,
    outcome: Result<(), Error>,
) -> Result<()> {
    let (state, now) = (engine.state()?, engine.now());
    let key = format!("bell:{name}:");
    let Err(error) = outcome else {
        return state.clear_incidents(&key);
    };
    state.write(Durability::Normal, || {
        state.update_local_agent(name, |local_agent| {
            if let Some(last_wake) = local_agent
                .binding
                .as_mut()
                .and_then(|binding| binding.last_wake.as_mut())
            {
                *last_wake = WakeAttempt::Failed(now);
            }
        })?;
        state.update(|wakes: &mut RecentWakes| wakes.get_last_hour_mut(name, now).pop())?;
        usage::record_usage(engine, name, |usage| {
            usage.wakes = usage.wakes.saturating_sub(1)
        })?;
        let what = format!("{name}'s session could not be woken: {}", error);
        let remedy = error.to_report().hint.unwrap_or_else(|| {
            format!("Type anything to {name}: its mail comes with the next prompt.")
        });
        // It is renewed for as long as the failure recurs.
        state.record_incident(
            &key,
            Problem::new(ProblemKind::Wake, what, remedy),
            Some(now + TURN_IDLE_TIMEOUT),
        )
    })
}
