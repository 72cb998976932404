//! Submits a wake prompt to a session. No client reports whether a turn began; only the hook can.

use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use crate::Result;
use crate::automation::wake::{self, WakeRequest};
use crate::clients::WakeAction;
use crate::clients::wake_hook::WAKE_FILE;
use crate::engine::Engine;
use crate::error::ClientError;
use crate::platform::child::{self, Timeout};
use crate::store::state::LocalAgent;

const WAKE_TIMEOUT: Duration = Duration::from_secs(10);

/// Wakes the session of `local_agent`, if a wake is due.
pub(super) fn wake_session(engine: &Engine, local_agent: &LocalAgent) -> Result<()> {
    match wake::take_wake_request(engine, local_agent)? {
        None => Ok(()),
        Some(WakeRequest::Direct(action)) => {
            let outcome = perform_action(&action).map_err(Into::into);
            wake::record_wake_outcome(engine, &local_agent.name, outcome)
        }
        // In place: a client's watch may not survive a rename.
        Some(WakeRequest::Fallback) => Ok(std::fs::write(
            engine.path(WAKE_FILE),
            engine.now().to_string(),
        )?),
    }
}

fn perform_action(action: &WakeAction) -> Result<(), ClientError> {
    match action {
        WakeAction::WriteSocket { path, payload } => {
            write_to_socket(path, payload).map_err(|source| ClientError::WakeSocket { source })
        }
        WakeAction::RunClient {
            client,
            profile,
            subcommand,
            arguments,
        } => {
            let program = client.descriptor().program;
            let mut command = client.build_command(profile.as_deref());
            command.arg(subcommand).args(arguments);
            let output = child::run(&mut command, Timeout::Total(WAKE_TIMEOUT))
                .map_err(|source| ClientError::Spawn { program, source })?;
            if output.succeeded {
                return Ok(());
            }
            let reason = output.get_last_stderr_line().unwrap_or("it gave no answer");
            Err(ClientError::WakeCommand {
                program,
                subcommand,
                reason: reason.to_owned(),
            })
        }
    }
}

fn write_to_socket(path: &Path, payload: &str) -> io::Result<()> {
    let mut socket = UnixStream::connect(path)?;
    socket.set_write_timeout(Some(WAKE_TIMEOUT))?;
    socket.write_all(payload.as_bytes())
}
