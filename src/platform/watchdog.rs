//! Kills children's process groups if this process exits first, even on SIGKILL.
//!
//! A separate process group receives no Ctrl+C, and a dead parent enforces no timeout. One shell
//! watches every child of this process.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::Pid;

/// Each line replaces the list of groups, and `read` fails when the last holder of the pipe has
/// gone. Git removes its locks on TERM.
const WATCHDOG_SCRIPT: &str = r#"groups=
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
kill -s TERM -- $groups; sleep 1; kill -s KILL -- $groups"#;

static WATCHDOG: Mutex<Watchdog> = Mutex::new(Watchdog {
    shell: None,
    groups: Vec::new(),
});

struct Watchdog {
    shell: Option<Child>,
    groups: Vec<Pid>,
}

impl Watchdog {
    fn lock() -> MutexGuard<'static, Self> {
        WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts the shell, unless it is running.
    fn ensure_running(&mut self) -> io::Result<()> {
        let shell = self.shell.as_mut();
        if !shell.is_some_and(|shell| matches!(shell.try_wait(), Ok(None))) {
            let shell = Command::new("/bin/sh")
                .args(["-c", WATCHDOG_SCRIPT, "postbox-watchdog"])
                .current_dir("/")
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()?;
            self.shell = Some(shell);
        }
        Ok(())
    }

    /// A failed write means that the shell was killed; the next child starts another.
    fn send_groups(&mut self) {
        let to_argument = |group: &Pid| format!("-{} ", group.as_raw_nonzero());
        let line = String::from_iter(self.groups.iter().map(to_argument)) + "\n";
        if let Some(stdin) = self.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
            let _ = stdin.write_all(line.as_bytes());
        }
    }
}

/// A process group that is killed if this process exits before the value is dropped.
pub(super) struct WatchedGroup(Pid);

impl WatchedGroup {
    /// Starts `command` in a new process group.
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // Without a shell, the timeout still applies for as long as this process lives.
        let _ = Watchdog::lock().ensure_running();
        let child = command.process_group(0).spawn()?;
        let (group, mut watchdog) = (Pid::from_child(&child), Watchdog::lock());
        watchdog.groups.push(group);
        watchdog.send_groups();
        Ok((child, Self(group)))
    }

    pub(super) fn id(&self) -> Pid {
        self.0
    }
}

impl Drop for WatchedGroup {
    fn drop(&mut self) {
        let mut watchdog = Watchdog::lock();
        watchdog.groups.retain(|group| *group != self.0);
        watchdog.send_groups();
    }
}

/// Reaps an idle watchdog before this process exits, since a container may have no init to do so.
pub(crate) fn stop_watchdog() {
    let mut watchdog = Watchdog::lock();
    if watchdog.groups.is_empty()
        && let Some(mut shell) = watchdog.shell.take()
    {
        let _ = shell.kill().and_then(|()| shell.wait());
    }
}
