//! Runs one headless client turn. The letter is passed on stdin, never in an argument.

use std::time::Duration;

use serde_json::Value;

use crate::Result;
use crate::automation::worker::{WorkerJob, WorkerOutput};
use crate::clients::worker::{ClientOutput, WorkerContext};
use crate::engine::Engine;
use crate::error::ClientError;
use crate::platform::child::{self, ProcessOutput, Timeout};

pub(super) fn run(engine: &Engine, job: &WorkerJob) -> WorkerOutput {
    match run_turn(engine, job) {
        Ok(output) => parse_output(job, &output),
        Err(error) => WorkerOutput {
            tokens: 0,
            text: Err(error),
        },
    }
}

fn run_turn(engine: &Engine, job: &WorkerJob) -> Result<ProcessOutput> {
    let empty_directory = tempfile::tempdir()?;
    let directory = job
        .working_directory
        .as_deref()
        .unwrap_or(empty_directory.path());
    if !directory.is_dir() {
        let path = directory.to_owned();
        return Err(ClientError::MissingWorkingDirectory { path }.into());
    }
    let timeout = Timeout::Total(Duration::from_secs(job.settings.timeout_seconds.into()));
    let program = job.client.descriptor().program;
    let to_spawn_error = |source| ClientError::Spawn { program, source };
    let build_command = |arguments: &[String]| {
        let mut command = job.client.build_command(job.profile.as_deref());
        command.current_dir(directory).args(arguments);
        command
    };
    let arguments = job
        .client
        .adapter()
        .build_worker_arguments(&WorkerContext {
            settings: &job.settings,
            working_directory: &directory.canonicalize()?,
            data_directory: &engine.directory().canonicalize()?,
            private_file: &engine.path(Engine::ENROLMENT),
            now: engine.now(),
            run_client: &|arguments| {
                child::run(&mut build_command(arguments), timeout).map_err(to_spawn_error)
            },
        })?;
    let output = child::run_with_input(&mut build_command(&arguments), &job.prompt, timeout);
    Ok(output.map_err(to_spawn_error)?)
}

fn parse_output(job: &WorkerJob, output: &ProcessOutput) -> WorkerOutput {
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let events: Vec<Value> = lines
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();
    let ClientOutput {
        tokens,
        message,
        error_message,
    } = job.client.adapter().parse_worker_output(&events);
    let program = job.client.descriptor().program;
    let text = match message {
        _ if output.timed_out => Err(ClientError::TurnTimedOut {
            program,
            timeout_seconds: job.settings.timeout_seconds,
        }),
        Some(message) if output.succeeded && error_message.is_none() => Ok(message.to_owned()),
        _ => {
            let reason = error_message.or(output.get_last_stderr_line());
            let reason = reason.unwrap_or("no reason given").to_owned();
            Err(ClientError::TurnFailed { program, reason })
        }
    };
    WorkerOutput {
        tokens,
        text: text.map_err(Into::into),
    }
}
