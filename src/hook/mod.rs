//! `postbox --hook`: one client event on stdin.
//! It runs on every prompt, so it opens only `state.db`.

pub(crate) mod status_line;

use std::io::{Read, Write};
use std::process::Command;
use std::time::Duration;

use crate::automation::{fallback_wake, wake};
use crate::clients::Session;
use crate::clients::hook::{HookAnswer, HookEventKind, HookPayload};
use crate::commands::delivery::{HookEvent, HookResponse};
use crate::commands::{delivery, spool};
use crate::config::{Client, environment};
use crate::engine::{Engine, Marker};
use crate::mail::Id;
use crate::platform::{Clock, child};
use crate::{Error, Result, tick};

/// A lock must not delay the prompt; undelivered mail is offered at the next one.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);
const IMPORT_TIMEOUT: Duration = Duration::from_secs(3);

const SUCCESS: u8 = 0;

/// Returns the exit code. It is 0 even after a failure, since another could block the user's
/// prompt; only a fallback wake, which has an event of its own, differs.
pub fn run() -> u8 {
    std::panic::set_hook(Box::new(|_| {}));
    match std::panic::catch_unwind(handle_event) {
        Ok(Ok(exit_code)) => exit_code,
        _ => SUCCESS,
    }
}

fn handle_event() -> Result<u8> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    let payload = HookPayload::parse(&input)?;
    let client = std::env::args_os()
        .find_map(|argument| Client::from_hook_argument(argument.to_str()?))
        .unwrap_or_else(|| Client::from_hook_payload(&payload));
    let Some(event) = build_event(client, &payload) else {
        return handle_wake_event(client, &payload);
    };
    let engine = open_engine()?;
    import_spool(&engine);
    let outcome = delivery::handle_event(&engine, &event);
    let is_handled = outcome.is_ok();
    let response = outcome.unwrap_or_else(|error| build_failure_response(&engine, &event, &error));
    let answer = client
        .adapter()
        .format_hook_answer(&payload, &build_answer(&response));
    if !answer.is_empty() {
        let mut stdout = std::io::stdout();
        stdout.write_all(format!("{}\n", serde_json::Value::Object(answer)).as_bytes())?;
        stdout.flush()?;
        response.mark_printed(&engine)?;
    }
    if engine.has_written() {
        let _ = Marker::Change.touch(&engine);
    }
    if is_handled {
        tick::activate_watcher(&engine, Marker::Session);
    }
    // Process exit releases the database handle faster than closing it.
    std::mem::forget(engine);
    Ok(SUCCESS)
}

/// Submits a fallback wake, if `payload` is the event for one and this session's is pending.
fn handle_wake_event(client: Client, payload: &HookPayload) -> Result<u8> {
    let wake_hook = client.adapter().describe_wake_hook();
    let Some(wake_hook) = wake_hook.filter(|wake_hook| wake_hook.is_fired_by(payload)) else {
        return Ok(SUCCESS);
    };
    let Some(prompt) = fallback_wake::take_wake_prompt(&open_engine()?, &payload.session_id)?
    else {
        return Ok(SUCCESS);
    };
    std::io::stderr().write_all(prompt.as_bytes())?;
    Ok(wake_hook.exit_code)
}

fn open_engine() -> Result<Engine> {
    let engine = Engine::new(environment::resolve_data_directory()?, Clock::default());
    Ok(engine.with_busy_timeout(BUSY_TIMEOUT))
}

/// `None` for an event that Postbox ignores.
fn build_event(client: Client, payload: &HookPayload) -> Option<HookEvent> {
    let (title, prompt) = (payload.session_title.as_ref(), payload.prompt.as_ref());
    Some(HookEvent {
        kind: client.adapter().parse_hook_event(payload)?,
        session: Session {
            transcript: payload.transcript_path.clone(),
            ..Session::from_environment(payload.session_id.clone(), client)
        },
        title: title.map(|title| String::from_utf8_lossy(&title.0).into_owned()),
        turn: payload.turn().map(str::to_owned),
        working_directory: payload.cwd.clone(),
        is_wake_prompt: prompt.is_some_and(|prompt| wake::is_wake_prompt(client, &prompt.0)),
    })
}

fn build_answer(response: &HookResponse) -> HookAnswer<'_> {
    if response.drops_prompt {
        let reason = "Postbox: that mail has been read already, so no turn was started.";
        return HookAnswer::BlockPrompt { reason };
    }
    HookAnswer::Continue {
        model_context: response.model_context.as_deref(),
        user_message: response.user_message.as_deref(),
    }
}

/// Imports spooled requests, so that claims apply and mail that was read is not offered. That needs
/// the index and the wall, so it runs in a child process, which may outlive `IMPORT_TIMEOUT`.
fn import_spool(engine: &Engine) {
    if !spool::has_requests(engine) {
        return;
    }
    let imported = std::env::current_exe().and_then(|postbox| {
        let mut command = Command::new(postbox);
        command
            .args(["--tick", "--import"])
            .env("POSTBOX_HOME", engine.directory());
        child::detach_and_wait(&mut command, IMPORT_TIMEOUT)
    });
    if !imported.is_ok_and(|succeeded| succeeded) {
        let _ = engine
            .state()
            .and_then(|state| state.mark_possible_repeats(None));
    }
}

/// Reports `error` to the user, once for each session.
fn build_failure_response(engine: &Engine, event: &HookEvent, error: &Error) -> HookResponse {
    if !engine.has_fleet() || event.kind != HookEventKind::Prompt {
        return HookResponse::default();
    }
    engine.log(format_args!("hook: {error}"));
    // Outside the data directory, which may be unwritable.
    let marker = format!(
        "postbox-warned-{}",
        Id::derive_from(&[&engine.directory().to_string_lossy(), &event.session.id])
    );
    let was_notified = std::fs::File::create_new(std::env::temp_dir().join(marker))
        .is_err_and(|error| error.kind() == std::io::ErrorKind::AlreadyExists);
    let line = format!("Postbox cannot check for mail: {error}. `postbox doctor` has the fix.");
    HookResponse::from_user_message((!was_notified).then_some(line))
}
