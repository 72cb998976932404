//! Decides whether an agent's session should be woken, and what prevents it.

use jiff::{SignedDuration, Timestamp};

use super::{letter_view, usage};
use crate::Result;
use crate::clients::{Session, WakeAction};
use crate::config::DeliveryMode;
use crate::engine::Engine;
use crate::mail::{Id, Name, Priority};
use crate::platform::clock::is_within;
use crate::store::StateDatabase;
use crate::store::state::records::RecentWakes;
use crate::store::state::{Binding, LocalAgent, WakeAttempt};
use crate::text::age;

pub(crate) const WAKE_PROMPT_PREFIX: &str =
    "Postbox doorbell: a colleague's mail has come, and is attached to this turn. Rung at ";

pub(crate) const MAX_WAKES_PER_HOUR: usize = 6;

const HOUR: SignedDuration = SignedDuration::from_hours(1);

/// An interrupted turn reports no end, so one that has been silent for this long counts as over.
pub(crate) const TURN_IDLE_TIMEOUT: SignedDuration = SignedDuration::from_mins(5);

/// A wake that has started no turn within this time never will.
pub(crate) const WAKE_TIMEOUT: SignedDuration = SignedDuration::from_secs(30);

const RETRY_INTERVAL: SignedDuration = SignedDuration::from_secs(50);

/// The hourly cap slows a loop to below the fleet's hourly rate limit, so wakes use a longer
/// window.
const LOOP_WINDOW: SignedDuration = SignedDuration::from_hours(24);

impl RecentWakes {
    pub(crate) fn get_last_hour_mut(&mut self, name: &Name, now: Timestamp) -> &mut Vec<Timestamp> {
        let wakes = self.0.entry(name.clone()).or_default();
        wakes.retain(|&rung| is_within(Some(rung), HOUR, now));
        wakes
    }
}

/// Why a wake is not sent.
pub(crate) enum WakeBlocker {
    Outstanding(Timestamp),
    Busy,
    Unreachable,
    HourlyCap,
    DailyCap,
}

pub(crate) fn has_wake_reason(state: &StateDatabase, local_agent: &LocalAgent) -> Result<bool> {
    Ok(!list_wake_reasons(state, local_agent)?.is_empty())
}

/// The letters that are worth a wake, and that no turn is reading.
pub(crate) fn list_wake_reasons(
    state: &StateDatabase,
    local_agent: &LocalAgent,
) -> Result<Vec<Id>> {
    const ENOUGH: usize = 50;
    let mut causes = Vec::new();
    if local_agent.settings.delivery == DeliveryMode::Wake && !local_agent.is_off {
        state.scan_offerable(&local_agent.name, Priority::AskOrAnswer, |waiting| {
            let envelope = waiting.envelope;
            causes.extend(envelope.should_wake().then_some(envelope.letter.header.id));
            causes.len() < ENOUGH
        })?;
    }
    Ok(causes)
}

/// How to submit a wake prompt to the session of `binding`; `None` if it cannot be woken.
pub(crate) fn plan_wake(binding: &Binding, now: Timestamp) -> Option<WakeAction> {
    let session = Session {
        socket: binding.socket.clone(),
        profile: binding.profile.clone(),
        ..Session::from_id(binding.session.clone(), binding.client)
    };
    let prompt = format_wake_prompt(now);
    binding.client.adapter().plan_wake(&session, &prompt)
}

/// The timestamp makes each prompt unique, since a client may drop a repeated one.
pub(crate) fn format_wake_prompt(now: Timestamp) -> String {
    format!("{WAKE_PROMPT_PREFIX}{now:.3}")
}

fn is_busy(local_agent: &LocalAgent, binding: &Binding, now: Timestamp) -> bool {
    let written = || {
        Timestamp::try_from(
            binding
                .transcript
                .as_ref()?
                .metadata()
                .ok()?
                .modified()
                .ok()?,
        )
        .ok()
    };
    let running = local_agent.turn.as_ref().filter(|turn| turn.is_running);
    running.is_some_and(|turn| {
        now.duration_since(written().unwrap_or(turn.started).max(turn.started)) < TURN_IDLE_TIMEOUT
    })
}

pub(crate) fn find_wake_blocker(
    engine: &Engine,
    local_agent: &LocalAgent,
    binding: &Binding,
) -> Result<Option<WakeBlocker>> {
    let (now, mut wakes) = (engine.now(), engine.state()?.get::<RecentWakes>()?);
    Ok(match binding.last_wake {
        _ if is_busy(local_agent, binding, now) => Some(WakeBlocker::Busy),
        Some(WakeAttempt::Sent(at)) => Some(WakeBlocker::Outstanding(at)),
        _ if !usage::get_machine_usage(engine)?.allows_wake() => Some(WakeBlocker::DailyCap),
        _ if wakes.get_last_hour_mut(&local_agent.name, now).len() >= MAX_WAKES_PER_HOUR => {
            Some(WakeBlocker::HourlyCap)
        }
        // After the caps, because a fallback wake may still reach the session.
        Some(WakeAttempt::Failed(at)) if is_within(Some(at), RETRY_INTERVAL, now) => {
            Some(WakeBlocker::Unreachable)
        }
        _ if plan_wake(binding, now).is_none() => Some(WakeBlocker::Unreachable),
        _ => None,
    })
}

/// The letter's thread, if agents have filled it with no founder's letter between.
pub(crate) fn find_looping_thread(engine: &Engine, letter: &Id) -> Result<Option<Id>> {
    let (roster, since) = (engine.load_roster()?, engine.now() - LOOP_WINDOW);
    let mut run = letter_view::load_thread_of(engine, letter)?
        .into_iter()
        .filter(|letter| letter.is_verified())
        .take_while(|letter| letter.header.sent > since && roster.is_agent(&letter.header.from));
    let limit = roster.fleet.limits.thread_letters_per_hour;
    Ok(run.nth(limit.saturating_sub(1)).map(|letter| letter.thread))
}

/// What happens next to each letter that is worth a wake.
pub(super) fn describe_wake_steps(
    engine: &Engine,
    local_agent: &LocalAgent,
    among: &[&Id],
) -> Result<Vec<(Id, String)>> {
    let mut letters = list_wake_reasons(engine.state()?, local_agent)?;
    letters.retain(|letter| among.contains(&letter));
    let Some(binding) = local_agent
        .binding
        .as_ref()
        .filter(|held| !letters.is_empty() && held.is_live())
    else {
        return Ok(Vec::new());
    };
    let (name, now) = (&local_agent.name, engine.now());
    let waits = |why: String| format!("{why}; the letter waits for {name}'s next prompt.");
    let next = match find_wake_blocker(engine, local_agent, binding)? {
        Some(WakeBlocker::Busy) => format!("{name} is at work, and gets it when its turn ends."),
        Some(WakeBlocker::Outstanding(at)) if is_within(Some(at), WAKE_TIMEOUT, now) => {
            format!("{name}'s bell has just been rung.")
        }
        Some(WakeBlocker::Outstanding(at)) => waits(format!(
            "The bell was rung {} and the session did not wake",
            age::format_ago(at, now)
        )),
        _ if let Some(first) = letters.first()
            && find_looping_thread(engine, first)?.is_some() =>
        {
            waits("A loop guard has stopped the bell for this thread".to_owned())
        }
        Some(WakeBlocker::Unreachable) => {
            waits("The session has no bell that Postbox can ring".to_owned())
        }
        Some(WakeBlocker::DailyCap) => waits("This machine has used today's wakes".to_owned()),
        Some(WakeBlocker::HourlyCap) => format!(
            "{name} has had its {MAX_WAKES_PER_HOUR} wakes for this hour; \
             it gets the letter after that, or at its next prompt."
        ),
        None => format!("{name} is woken for it at the next check for mail."),
    };
    Ok(letters.into_iter().map(|id| (id, next.clone())).collect())
}
