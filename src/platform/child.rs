//! Runs child processes, either supervised with a timeout or detached.

use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rustix::process::{Signal, kill_process_group};

use super::watchdog::WatchedGroup;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timeout {
    /// The whole run.
    Total(Duration),
    /// Time without any output, so that a slow transfer that reports progress can finish.
    Idle(Duration),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProcessOutput {
    pub succeeded: bool,
    pub timed_out: bool,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl ProcessOutput {
    /// The last non-blank line of stderr.
    pub fn get_last_stderr_line(&self) -> Option<&str> {
        self.stderr
            .lines()
            .map(str::trim)
            .rfind(|line| !line.is_empty())
    }
}

/// How long a program gets to remove its temporary files before it is killed outright.
const KILL_GRACE_PERIOD: Duration = Duration::from_millis(500);

/// Runs `command` with a null stdin, in its own process group, so that `timeout` also kills its
/// children.
pub(crate) fn run(command: &mut Command, timeout: Timeout) -> io::Result<ProcessOutput> {
    run_supervised(command.stdin(Stdio::null()), timeout)
}

/// Like [`run`], with text on stdin, where other users cannot see it as they can arguments.
pub(crate) fn run_with_input(
    command: &mut Command,
    input: &str,
    timeout: Timeout,
) -> io::Result<ProcessOutput> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    run_supervised(command.stdin(file), timeout)
}

/// Starts a process that may outlive this one, and returns its pid. It gets its own process group,
/// because launchd kills a job's whole group.
pub(crate) fn detach(command: &mut Command) -> io::Result<u32> {
    spawn_detached(command.process_group(0)).map(|(pid, _)| pid)
}

/// Like [`detach`], for a program that calls [`start_new_session`]. It stays in this process group
/// until then, because a group's leader cannot start a session.
pub(crate) fn spawn_daemon(command: &mut Command) -> io::Result<()> {
    spawn_detached(command).map(drop)
}

/// Leaves the parent's process group and terminal, where ssh could otherwise prompt.
pub(crate) fn start_new_session() -> io::Result<()> {
    Ok(rustix::process::setsid().map(drop)?)
}

/// Like [`detach`], and returns whether the program succeeded within `timeout`.
pub(crate) fn detach_and_wait(command: &mut Command, timeout: Duration) -> io::Result<bool> {
    let (_, exited) = spawn_detached(command.process_group(0))?;
    Ok(exited.recv_timeout(timeout).unwrap_or(false))
}

fn spawn_detached(command: &mut Command) -> io::Result<(u32, mpsc::Receiver<bool>)> {
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let (pid, (exit, exited)) = (child.id(), mpsc::channel());
    std::thread::spawn(move || exit.send(child.wait().is_ok_and(|status| status.success())));
    Ok((pid, exited))
}

fn run_supervised(command: &mut Command, timeout: Timeout) -> io::Result<ProcessOutput> {
    // Files, not pipes: an ssh master that outlives its parent would hold a pipe open for ever.
    let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    let (mut child, group) = WatchedGroup::spawn(command)?;
    let (exit, exited) = mpsc::channel();
    std::thread::spawn(move || exit.send(child.wait()));

    let (Timeout::Total(limit) | Timeout::Idle(limit)) = timeout;
    let (mut since, mut written) = (Instant::now(), 0);
    let status = loop {
        if let Ok(status) = exited.recv_timeout(
            limit
                .saturating_sub(since.elapsed())
                .min(Duration::from_secs(1)),
        ) {
            break Some(status?);
        }
        let now_written = stdout.metadata()?.len() + stderr.metadata()?.len();
        if matches!(timeout, Timeout::Idle(_)) && now_written > written {
            (since, written) = (Instant::now(), now_written);
        } else if since.elapsed() >= limit {
            let _ = kill_process_group(group.id(), Signal::TERM);
            let _ = exited.recv_timeout(KILL_GRACE_PERIOD);
            let _ = kill_process_group(group.id(), Signal::KILL);
            break None;
        }
    };

    let contents = |file: &mut std::fs::File| -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    Ok(ProcessOutput {
        succeeded: status.is_some_and(|status| status.success()),
        timed_out: status.is_none(),
        stdout: contents(&mut stdout)?,
        stderr: String::from_utf8_lossy(&contents(&mut stderr)?).into_owned(),
    })
}
