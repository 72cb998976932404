//! Records each worker attempt, and reports failures.

use jiff::SignedDuration;

use super::WorkerJob;
use crate::engine::Engine;
use crate::error::CommandError;
use crate::mail::{Envelope, Problem, ProblemKind};
use crate::query::{JobStatus, RETRY_BACKOFF};
use crate::store::state::LocalAgent;
use crate::store::state::records::{AttemptStage, WorkerAttempt, WorkerAttempts};
use crate::{Error, Result, text};

pub(crate) fn begin_attempt(
    engine: &Engine,
    local_agent: &LocalAgent,
    envelope: &Envelope,
) -> Result<()> {
    let timeout = SignedDuration::from_secs(local_agent.settings.worker.timeout_seconds.into());
    let stage = AttemptStage::Running {
        until: engine.now() + timeout + RETRY_BACKOFF.initial,
    };
    engine.state()?.update(
        |all: &mut WorkerAttempts| match all.find(&local_agent.name, envelope) {
            Some(attempt) => {
                (attempt.attempt_count, attempt.stage) = (attempt.attempt_count + 1, stage)
            }
            None => all.0.push(WorkerAttempt {
                agent: local_agent.name.clone(),
                key: envelope.key.clone(),
                attempt_count: 1,
                stage,
            }),
        },
    )
}

fn set_stage(
    engine: &Engine,
    job: &WorkerJob,
    stage: AttemptStage,
) -> Result<Option<WorkerAttempt>> {
    engine.state()?.update(|all: &mut WorkerAttempts| {
        let attempt = all.find(&job.agent, &job.envelope)?;
        attempt.stage = stage;
        Some(attempt.clone())
    })
}

pub(crate) fn mark_held(engine: &Engine, job: &WorkerJob) -> Result<()> {
    set_stage(engine, job, AttemptStage::Held)?.map_or(Ok(()), |attempt| {
        engine
            .state()?
            .clear_incidents(&attempt.format_incident_key())
    })
}

pub(crate) fn mark_failed(engine: &Engine, job: &WorkerJob, error: &Error) -> Result<()> {
    let stage = if error.is_transient()
        || matches!(error, Error::Command(CommandError::EmptyWorkerReply))
    {
        AttemptStage::Failed { at: engine.now() }
    } else {
        AttemptStage::Refused
    };
    let Some(attempt) = set_stage(engine, job, stage)? else {
        return Ok(());
    };
    let (state, name, id) = (engine.state()?, &job.agent, &job.envelope.letter.header.id);
    // The client's words may repeat a key.
    let reason = engine
        .build_gate(&engine.load_roster()?)?
        .redact(&error.to_string());
    // The same text on each attempt, so that the founder gets one notification.
    let what = format!("{name}'s worker failed on letter {}: {reason}", id.short());
    let retry = match attempt.get_status(engine.now()) {
        Some(JobStatus::RetriesExhausted) => {
            format!("`postbox agent set {name} --worker on` has it try again.")
        }
        _ => "The worker tries again shortly.".to_owned(),
    };
    let steps = [
        "The letter still waits.",
        &error.to_report().hint.unwrap_or_default(),
        &retry,
    ];
    let remedy = text::to_single_line(&steps.join(" "));
    state.record_incident(
        &attempt.format_incident_key(),
        Problem::new(ProblemKind::Worker, what, remedy).with_letter(id),
        None,
    )
}

/// Forgets the other attempts, and their Problems.
pub(crate) fn retain_attempts(
    engine: &Engine,
    keep: impl Fn(&WorkerAttempt) -> bool,
) -> Result<()> {
    let state = engine.state()?;
    if state.get::<WorkerAttempts>()?.0.iter().all(&keep) {
        return Ok(());
    }
    let gone: Vec<WorkerAttempt> = state
        .update(|WorkerAttempts(all)| all.extract_if(.., |attempt| !keep(attempt)).collect())?;
    gone.iter()
        .try_for_each(|attempt| state.clear_incidents(&attempt.format_incident_key()))
}

/// Forgets the attempts on letters that no longer wait.
pub(crate) fn remove_finished_attempts(engine: &Engine) -> Result<()> {
    let state = engine.state()?;
    retain_attempts(engine, |attempt| {
        !matches!(state.find_pending(&attempt.agent, &attempt.key), Ok(None))
    })
}
