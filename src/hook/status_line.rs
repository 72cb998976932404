//! `postbox statusline`: one line about the session's agent. A client runs it after every message,
//! so, like the hook, it opens only `state.db`.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Read, Write};
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::open_engine;
use crate::clients::Caller;
use crate::clients::settings::status_line::WRAP_OPTION;
use crate::mail::context::MAX_COUNTED;
use crate::query::{self, SessionStatus};
use crate::{Result, text};

#[derive(Deserialize)]
struct StatusLineInput {
    session_id: String,
}

/// Prints the status line, and returns true, if `arguments` are the ones that `install` writes.
pub fn try_run(arguments: &[OsString]) -> bool {
    match arguments {
        [command] if command == "statusline" => run(None),
        [command, option, wrapped] if command == "statusline" && option == WRAP_OPTION => {
            run(Some(wrapped));
        }
        _ => return false,
    }
    true
}

/// Never fails: after a non-zero exit code, the client would also drop `wrapped_command`'s output.
pub(crate) fn run(wrapped_command: Option<&OsStr>) {
    let input = read_input();
    let wrapped_output = wrapped_command.map(|command| run_wrapped_command(command, &input));
    let mut output = wrapped_output.and_then(Result::ok).unwrap_or_default();
    let line = match find_status(&input) {
        Ok(status) => status.as_ref().map(format_status),
        Err(_) => Some("Postbox: cannot check for mail; run `postbox doctor`".to_owned()),
    };
    if let Some(line) = line {
        if output.last().is_some_and(|&byte| byte != b'\n') {
            output.push(b'\n');
        }
        output.extend(format!("{line}\n").bytes());
    }
    let _ = io::stdout().write_all(&output);
}

pub(crate) fn read_input() -> Vec<u8> {
    let mut input = Vec::new();
    if !io::stdin().is_terminal() {
        let _ = io::stdin().read_to_end(&mut input);
    }
    input
}

/// The status of the session that `input` names, or else of the one that runs this process.
pub(crate) fn find_status(input: &[u8]) -> Result<Option<SessionStatus>> {
    let session_id = match serde_json::from_slice(input) {
        Ok(StatusLineInput { session_id }) => session_id,
        Err(_) => match Caller::from_environment() {
            Caller::Session(session) => session.id,
            _ => return Ok(None),
        },
    };
    // Process exit releases the database handle faster than closing it.
    let engine = std::mem::ManuallyDrop::new(open_engine()?);
    query::find_session_status(&engine, &session_id).or_else(|error| {
        if engine.has_fleet() {
            Err(error)
        } else {
            Ok(None)
        }
    })
}

fn run_wrapped_command(command: &OsStr, input: &[u8]) -> io::Result<Vec<u8>> {
    let mut child = Command::new("/bin/sh")
        .arg("-c")
        .arg(command)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let stdin = child.stdin.take();
    std::thread::scope(|scope| {
        // The command need not read its input, so a write error is ignored.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        Ok(child.wait_with_output()?.stdout)
    })
}

pub(crate) fn format_status(status: &SessionStatus) -> String {
    let mut parts = vec![format!("Postbox: {}", status.name)];
    if status.is_off {
        parts.push("off".to_owned());
    }
    if status.waiting > 0 {
        let at_least = if status.waiting >= MAX_COUNTED {
            "at least "
        } else {
            ""
        };
        let letters = text::format_count(status.waiting, "letter");
        parts.push(format!("{at_least}{letters} waiting"));
    }
    if status.open_asks > 0 {
        parts.push(text::format_count(status.open_asks, "open ask"));
    }
    parts.join(" · ")
}
