//! Starting an agent's session again when it has gone.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};

use crate::Result;
use crate::engine::Engine;
use crate::mail::{Name, Problem, ProblemKind};
use crate::platform::clock::is_within;
use crate::platform::{Backoff, Process};
use crate::query::load_retry_state;
use crate::store::state::records::{RestartStates, RetryState};
use crate::store::state::{Durability, LocalAgent};

/// A session that has lasted this long was a success, and the back-off starts again.
const STABLE_SESSION_DURATION: SignedDuration = SignedDuration::from_mins(5);
const ATTEMPTS_BEFORE_PROBLEM: u32 = 3;
const BACKOFF: Backoff = Backoff {
    initial: SignedDuration::from_mins(1),
    factor: 2,
    max: SignedDuration::from_mins(60),
};
/// Ticks are not punctual, and a wait of whole minutes would often miss one.
const TICK_TOLERANCE: SignedDuration = SignedDuration::from_secs(10);

/// A command for the front end to start.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RestartRequest {
    pub command: String,
    pub working_directory: Option<PathBuf>,
}

impl RetryState {
    fn is_backing_off(&self, now: Timestamp) -> bool {
        is_within(
            Some(self.last),
            BACKOFF.get_delay(self.count) - TICK_TOLERANCE,
            now,
        )
    }
}

fn format_incident_key(name: &Name) -> String {
    format!("keep-alive:{name}:")
}

/// The command that starts the agent's session, if that is due. The attempt is recorded first.
pub fn take_restart_request(
    engine: &Engine,
    local_agent: &LocalAgent,
) -> Result<Option<RestartRequest>> {
    let (state, name, now) = (engine.state()?, &local_agent.name, engine.now());
    let command = local_agent
        .settings
        .keep_alive
        .as_ref()
        .filter(|_| !local_agent.is_off);
    let Some(command) = command.filter(|_| local_agent.is_vacant()) else {
        if load_retry_state(engine, name)?.is_some_and(|retry_state| {
            command.is_none() || !is_within(Some(retry_state.last), STABLE_SESSION_DURATION, now)
        }) {
            reset_retries(engine, name)?;
        }
        return Ok(None);
    };
    state.write(Durability::Normal, || {
        let before = load_retry_state(engine, name)?;
        if before.is_some_and(|retry_state| retry_state.is_backing_off(now)) {
            return Ok(None);
        }
        let failed = before.map_or(0, |retry_state| retry_state.count);
        if failed == ATTEMPTS_BEFORE_PROBLEM {
            let what =
                format!("{name}'s keep-alive command keeps failing to start a session that lasts.");
            let remedy = format!(
                "Run the command by hand to see why; the session has to claim {name}. \
                 Setting `--keep-alive` again tries at once."
            );
            state.record_incident(
                &format_incident_key(name),
                Problem::new(ProblemKind::KeepAlive, what, remedy),
                None,
            )?;
        }
        // A second copy would only hang beside the first.
        let process = before
            .and_then(|retry_state| retry_state.process)
            .filter(Process::is_visible);
        let retry_state = RetryState {
            count: failed.saturating_add(1),
            last: now,
            process,
        };
        state.update(|RestartStates(all)| all.insert(name.clone(), retry_state))?;
        Ok(process.is_none().then(|| RestartRequest {
            command: command.clone(),
            working_directory: local_agent.settings.working_directory.clone(),
        }))
    })
}

pub(crate) fn record_started(engine: &Engine, name: &Name, pid: u32) -> Result<()> {
    engine.state()?.update(|RestartStates(all)| {
        if let Some(retry_state) = all.get_mut(name) {
            retry_state.process = Some(Process::find(pid));
        }
    })
}

/// Ends the back-off and its Problem.
pub(crate) fn reset_retries(engine: &Engine, name: &Name) -> Result<()> {
    let state = engine.state()?;
    state.update(|RestartStates(all)| all.remove(name))?;
    state.clear_incidents(&format_incident_key(name))
}
