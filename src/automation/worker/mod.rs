//! The worker: one headless turn for each ask whose agent has no session. The turn only writes
//! text; Postbox sends it, so the wall and the loop guards apply as they do to any letter.

pub(crate) mod attempts;
mod job;
pub(crate) mod prompt;
pub(crate) mod response;

pub(crate) use self::job::WorkerJob;
use self::response::WorkerResponse;
use super::usage;
use crate::commands::send::{SendOptions, SendResult};
use crate::commands::{close, send, take, triage};
use crate::engine::{Actor, Engine};
use crate::error::CommandError;
use crate::mail::{AuthorKind, Draft, Envelope, Id, Kind, Triage};
use crate::query::JobStatus;
use crate::store::state::{Durability, LocalAgent};
use crate::{Result, query};

/// What came of a turn. Even a failed one may have used tokens.
#[derive(Debug)]
pub struct WorkerOutput {
    pub tokens: u64,
    pub text: Result<String>,
}

/// The highest-priority letter that a worker may take now. Notifies the founder of letters that a
/// limit blocks.
fn find_next_letter(engine: &Engine, skipped: &[Id]) -> Result<Option<(LocalAgent, Envelope)>> {
    let mut ready = Vec::new();
    for local_agent in engine.state()?.list_local_agents()? {
        for envelope in query::list_worker_letters(engine, &local_agent)? {
            if skipped.contains(&envelope.letter.header.id) {
                continue;
            }
            match query::get_job_status(engine, &local_agent, &envelope)? {
                JobStatus::Ready => {
                    ready.push((local_agent, envelope));
                    break;
                }
                stopped => {
                    if let Some(notice) = stopped.format_notification(&local_agent.name) {
                        usage::notify_once_a_day(engine, notice)?;
                    }
                }
            }
        }
    }
    Ok(ready
        .into_iter()
        .min_by_key(|(_, envelope)| (envelope.priority(), envelope.letter.header.sent)))
}

pub(crate) fn has_work(engine: &Engine) -> Result<bool> {
    attempts::remove_finished_attempts(engine)?;
    Ok(find_next_letter(engine, &[])?.is_some())
}

/// The next turn to run. Only one process at a time may take jobs.
pub fn take_job(engine: &Engine) -> Result<Option<WorkerJob>> {
    let mut skipped = Vec::new();
    let (local_agent, envelope) = loop {
        let Some((local_agent, envelope)) = find_next_letter(engine, &skipped)? else {
            return Ok(None);
        };
        // A shared ask is taken first, so that no turn is spent on another's job.
        let (header, actor) = (
            &envelope.letter.header,
            Actor::new(local_agent.name.clone()),
        );
        if header.list_candidates(&actor.name).is_empty()
            || take::take_ask(engine, &actor, &header.id).is_ok()
        {
            break (local_agent, envelope);
        }
        skipped.push(header.id.clone());
    };
    let prompt = prompt::build_prompt(engine, &local_agent.name, &envelope)?;
    // Counted before it starts, so that a crash buys no extra turns.
    engine.state()?.write(Durability::Full, || {
        attempts::begin_attempt(engine, &local_agent, &envelope)?;
        usage::record_usage(engine, &local_agent.name, |usage| usage.worker_runs += 1)
    })?;
    let last_client = local_agent.binding.as_ref().map(|binding| binding.client);
    let client = local_agent
        .settings
        .worker
        .client
        .or(last_client)
        .unwrap_or_default();
    Ok(Some(WorkerJob {
        agent: local_agent.name,
        client,
        profile: local_agent
            .binding
            .filter(|binding| binding.client == client)
            .and_then(|binding| binding.profile),
        working_directory: local_agent.settings.working_directory,
        settings: local_agent.settings.worker,
        prompt,
        envelope,
    }))
}

/// Acts on a turn's text. Unless that works, the letter stays waiting.
pub fn finish_job(engine: &Engine, job: &WorkerJob, outcome: WorkerOutput) -> Result<()> {
    usage::record_usage(engine, &job.agent, |usage| {
        usage.worker_tokens = usage.worker_tokens.saturating_add(outcome.tokens)
    })?;
    if is_still_pending(engine, job)? {
        match outcome
            .text
            .and_then(|text| apply_response(engine, job, &text))
        {
            Ok(ResponseOutcome::Done) => {}
            Ok(ResponseOutcome::Held) => attempts::mark_held(engine, job)?,
            Err(error) if error.is_held_letter() => attempts::mark_held(engine, job)?,
            Err(error) => attempts::mark_failed(engine, job, &error)?,
        }
    }
    attempts::remove_finished_attempts(engine)
}

/// During the turn a session may have taken the letter, its sender recalled it, or a founder
/// switched the worker off.
fn is_still_pending(engine: &Engine, job: &WorkerJob) -> Result<bool> {
    let state = engine.state()?;
    let waiting = state.find_pending(&job.agent, &job.envelope.key)?;
    Ok(waiting.is_some_and(|waiting| waiting.lease.is_none())
        && state
            .find_local_agent(&job.agent)?
            .is_some_and(|local_agent| local_agent.settings.worker.is_on && !local_agent.is_off)
        && query::find_thread_blocker(engine, &job.agent, &job.envelope)?.is_none())
}

enum ResponseOutcome {
    Done,
    /// The wall stopped the reply, which is now a founder's to review.
    Held,
}

fn apply_response(engine: &Engine, job: &WorkerJob, text: &str) -> Result<ResponseOutcome> {
    let header = &job.envelope.letter.header;
    let actor = Actor {
        by: Some(AuthorKind::Worker),
        ..Actor::new(job.agent.clone())
    };
    let triage = |verdict| {
        triage::triage_letter(engine, &actor, &header.id, verdict).map(|_| ResponseOutcome::Done)
    };
    let (kind, body) = match WorkerResponse::parse(header.kind, text) {
        WorkerResponse::Triage(verdict) => return triage(verdict),
        WorkerResponse::Reply(_, "") => return Err(CommandError::EmptyWorkerReply.into()),
        WorkerResponse::Close(note) => {
            return close::close_letter(engine, &actor, &header.id, Some(note))
                .map(|_| ResponseOutcome::Done);
        }
        WorkerResponse::Reply(kind, body) => (kind, body.to_owned()),
    };
    let draft = Draft {
        kind,
        body,
        ..send::build_reply_draft(engine, &actor, &header.id, false)?
    };
    match send::send_letter(engine, &actor, &draft, SendOptions::default())? {
        SendResult::Held(_) => Ok(ResponseOutcome::Held),
        // No session will be handed it now, so it has to be on the agent's list.
        SendResult::Sent(_) if header.kind == Kind::Delegate => triage(Triage::Task),
        SendResult::Sent(_) => Ok(ResponseOutcome::Done),
    }
}
