//! Decides which letters a worker may take now.

use jiff::{SignedDuration, Timestamp};

use super::letter_view::load_thread_of;
use super::usage;
use crate::Result;
use crate::engine::Engine;
use crate::mail::{AuthorKind, Envelope, Id, Kind, Name};
use crate::platform::Backoff;
use crate::platform::clock::is_within;
use crate::store::state::LocalAgent;
use crate::store::state::records::{
    AttemptStage, RestartStates, RetryState, WorkerAttempt, WorkerAttempts,
};

const MAX_LETTERS_PER_THREAD: usize = 3;
const MAX_ATTEMPTS: u32 = 3;
pub(crate) const RETRY_BACKOFF: Backoff = Backoff {
    initial: SignedDuration::from_secs(50),
    factor: 5,
    max: SignedDuration::from_hours(1),
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum JobStatus {
    Ready,
    /// Closed by its sender before anyone read it.
    Closed,
    /// Written by a worker that is not on the allow-list.
    FromWorker(Name),
    ThreadFull(Id),
    Held,
    Running,
    BackingOff,
    RetriesExhausted,
    DailyCap,
}

impl JobStatus {
    pub(crate) fn format_notification(&self, name: &Name) -> Option<String> {
        match self {
            Self::ThreadFull(thread) => Some(format!(
                "Workers have written {MAX_LETTERS_PER_THREAD} letters in thread {}, which is the limit. \
                 The rest waits for {name}'s session.",
                thread.short()
            )),
            Self::DailyCap => Some(
                "This machine's workers have reached today's cap, so asks wait. \
                 `postbox agent set --help` shows how to raise it."
                    .to_owned(),
            ),
            _ => None,
        }
    }

    fn describe(&self, name: &Name) -> Option<String> {
        let waits = |why: &str| format!("{why}; it waits until a session claims {name}.");
        Some(match self {
            Self::Closed => return None,
            Self::Ready => format!(
                "No session holds {name}, so its worker takes it at the next check for mail."
            ),
            Self::Running => format!("{name}'s worker is on it."),
            Self::BackingOff => format!("{name}'s worker failed, and tries again shortly."),
            Self::Held => {
                format!("The wall held the reply of {name}'s worker; `postbox wall held` lists it.")
            }
            Self::FromWorker(sender) => waits(&format!(
                "{name}'s worker is not allowed to answer {sender}'s worker"
            )),
            Self::ThreadFull(_) => waits(&format!(
                "Workers have written their {MAX_LETTERS_PER_THREAD} letters in this thread"
            )),
            Self::RetriesExhausted => waits(&format!(
                "{name}'s worker has given up, and `postbox status` says why"
            )),
            Self::DailyCap => format!(
                "Workers have reached today's cap; \
                 it waits for tomorrow, or until a session claims {name}."
            ),
        })
    }
}

/// The letters of the kinds that a worker takes, highest priority first; none if the agent's worker
/// is not active.
pub(crate) fn list_worker_letters(
    engine: &Engine,
    local_agent: &LocalAgent,
) -> Result<Vec<Envelope>> {
    if !local_agent.settings.worker.is_on
        || local_agent.is_off
        || !local_agent.is_vacant()
        || is_restart_expected(engine, local_agent)?
    {
        return Ok(Vec::new());
    }
    let is_work = |envelope: &Envelope| {
        let header = &envelope.letter.header;
        // One heads-up on the board would otherwise cost a turn of every worker.
        envelope.is_verified()
            && (header.kind.is_ask() || header.kind == Kind::HeadsUp && !header.is_board())
    };
    let waiting = engine
        .state()?
        .list_pending(&local_agent.name, usize::MAX)?;
    Ok(waiting
        .into_iter()
        .map(|waiting| waiting.envelope)
        .filter(is_work)
        .collect())
}

/// What in the letter's thread rules out a worker's reply.
pub(crate) fn find_thread_blocker(
    engine: &Engine,
    agent: &Name,
    envelope: &Envelope,
) -> Result<Option<JobStatus>> {
    let header = &envelope.letter.header;
    let thread = load_thread_of(engine, &header.id)?;
    let own = thread
        .iter()
        .find(|letter| letter.key == envelope.key)
        .and_then(|letter| letter.find_copy(agent));
    if own.is_some_and(|copy| copy.progress.closed.is_some()) {
        return Ok(Some(JobStatus::Closed));
    }
    let mut by_workers = thread
        .into_iter()
        .filter(|letter| letter.header.by == Some(AuthorKind::Worker));
    let last_allowed = by_workers
        .nth(MAX_LETTERS_PER_THREAD - 1)
        .filter(|_| header.kind.is_ask());
    Ok(last_allowed.map(|letter| JobStatus::ThreadFull(letter.thread)))
}

pub(crate) fn get_job_status(
    engine: &Engine,
    local_agent: &LocalAgent,
    envelope: &Envelope,
) -> Result<JobStatus> {
    let header = &envelope.letter.header;
    if header.by == Some(AuthorKind::Worker)
        && !local_agent.settings.worker.allow.contains(&header.from)
    {
        return Ok(JobStatus::FromWorker(header.from.clone()));
    }
    let attempt = engine
        .state()?
        .get::<WorkerAttempts>()?
        .find(&local_agent.name, envelope)
        .cloned();
    if let Some(status) = attempt.and_then(|attempt| attempt.get_status(engine.now())) {
        return Ok(status);
    }
    if !usage::get_machine_usage(engine)?.allows_worker() {
        return Ok(JobStatus::DailyCap);
    }
    Ok(find_thread_blocker(engine, &local_agent.name, envelope)?.unwrap_or(JobStatus::Ready))
}

/// What happens next to each of these letters that is a worker's to take.
pub(super) fn describe_worker_steps(
    engine: &Engine,
    local_agent: &LocalAgent,
    among: &[&Id],
) -> Result<Vec<(Id, String)>> {
    let mut sentences = Vec::new();
    for envelope in list_worker_letters(engine, local_agent)? {
        if among.contains(&&envelope.letter.header.id) {
            let next = get_job_status(engine, local_agent, &envelope)?.describe(&local_agent.name);
            sentences.extend(next.map(|next| (envelope.letter.header.id, next)));
        }
    }
    Ok(sentences)
}

impl WorkerAttempt {
    pub(crate) fn get_status(&self, now: Timestamp) -> Option<JobStatus> {
        let wait = || RETRY_BACKOFF.get_delay(self.attempt_count);
        match self.stage {
            AttemptStage::Held => Some(JobStatus::Held),
            AttemptStage::Running { until } if now < until => Some(JobStatus::Running),
            AttemptStage::Refused => Some(JobStatus::RetriesExhausted),
            _ if self.attempt_count >= MAX_ATTEMPTS => Some(JobStatus::RetriesExhausted),
            AttemptStage::Failed { at } if is_within(Some(at), wait(), now) => {
                Some(JobStatus::BackingOff)
            }
            _ => None,
        }
    }

    pub(crate) fn format_incident_key(&self) -> String {
        format!("worker:{}:{}:", self.agent, self.key.letter)
    }
}

pub(crate) fn load_retry_state(engine: &Engine, name: &Name) -> Result<Option<RetryState>> {
    Ok(engine.state()?.get::<RestartStates>()?.0.remove(name))
}

/// A keep-alive command is about to start a session, so no worker is needed.
pub(super) fn is_restart_expected(engine: &Engine, local_agent: &LocalAgent) -> Result<bool> {
    Ok(local_agent.settings.keep_alive.is_some()
        && load_retry_state(engine, &local_agent.name)?
            .is_none_or(|retry_state| retry_state.count <= 1))
}
