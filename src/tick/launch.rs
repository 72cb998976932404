//! How the other front ends notify the watcher, and start it if it is not running.
//!
//! A failure here only costs time, since the tick still runs, so none is returned.

use std::process::Command;

use super::singleton::SingletonJob;
use crate::Result;
use crate::automation::fast_poll;
use crate::engine::handles::HandleActivity;
use crate::engine::{Engine, Marker};
use crate::platform::child;
use crate::setup::host::SSH_AGENT_VARIABLE;
use crate::setup::install::InstallManifest;

/// What a scheduler's job has too: the user's identity, locale, ssh agent and desktop session.
const LOGIN_VARIABLES: &[&str] = &[
    "HOME",
    "USER",
    "LOGNAME",
    "SHELL",
    "PATH",
    "TMPDIR",
    "LANG",
    "TZ",
    SSH_AGENT_VARIABLE,
    "XDG_CONFIG_HOME",
    "XDG_RUNTIME_DIR",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "WAYLAND_DISPLAY",
];

/// Sets `marker`, and starts the watcher if necessary. With the watcher running, this costs two
/// opened files.
pub(crate) fn activate_watcher(engine: &Engine, marker: Marker) {
    // A sandbox cannot set a marker, and a watcher would inherit its restrictions.
    if marker.touch(engine).is_ok() {
        start_watcher(engine, build_isolated_watcher_command)
            .unwrap_or_else(|error| engine.log(error.context("watcher")));
    }
}

/// Notifies the watcher of what a command has done through `engine`. A send starts it.
pub(crate) fn notify_watcher(engine: &Engine) {
    if !engine.has_written() || !engine.has_fleet() {
        return;
    }
    let HandleActivity {
        has_sent,
        has_pushed,
    } = engine.get_activity();
    if engine.is_in_session() {
        let _ = Marker::Session.touch(engine);
    }
    // A session's command may be in a sandbox that leaves the home writable. Only a push shows that
    // it has the network; otherwise the session's next hook starts the watcher.
    if has_sent && (has_pushed || !engine.is_in_session()) {
        activate_watcher(engine, Marker::Change);
    } else {
        let _ = Marker::Change.touch(engine);
    }
}

/// Starts the watcher with the command that `build_command` returns, if a scheduler is installed
/// and no watcher is running.
pub(super) fn start_watcher(
    engine: &Engine,
    build_command: fn(&Engine) -> Result<Command>,
) -> Result<()> {
    if !SingletonJob::Watcher.is_running(engine) && fast_poll::is_scheduled(engine)? {
        child::spawn_daemon(&mut build_command(engine)?)?;
    }
    Ok(())
}

/// The watcher runs git, workers and keep-alive commands, which must not depend on who started it:
/// a session's variables may name another repository, client profile or API key.
fn build_isolated_watcher_command(engine: &Engine) -> Result<Command> {
    let scheduled = InstallManifest::read(engine)?.scheduled;
    let binary = match &scheduled {
        Some(scheduled) => scheduled.binary.clone(),
        None => std::env::current_exe()?,
    };
    let login_variables = LOGIN_VARIABLES
        .iter()
        .filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut command = SingletonJob::Watcher.build_command(engine, binary);
    command
        .env_clear()
        .envs(login_variables)
        .env("POSTBOX_HOME", engine.directory())
        .current_dir("/");
    if let Some(scheduled) = scheduled {
        command.env("PATH", scheduled.search_path);
        command.envs(
            scheduled
                .ssh_agent_socket
                .map(|socket| (SSH_AGENT_VARIABLE, socket)),
        );
    }
    Ok(command)
}
