//! The tick's long-running jobs, each limited to one process for a data directory.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::Result;
use crate::automation::fast_poll::WATCHER_LOCK;
use crate::clients::build_sessionless_command;
use crate::engine::Engine;
use crate::platform::FileLock;

/// Outlasts the probes of [`SingletonJob::is_running`], which hold the lock for a moment.
const LOCK_TIMEOUT: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy)]
pub(super) enum SingletonJob {
    Watcher,
    Worker,
}

impl SingletonJob {
    pub(super) fn get_lock_path(self, engine: &Engine) -> PathBuf {
        engine.path(match self {
            Self::Watcher => WATCHER_LOCK,
            Self::Worker => "work.lock",
        })
    }

    /// `None` if another process has the job.
    pub(super) fn try_lock(self, engine: &Engine) -> Result<Option<FileLock>> {
        FileLock::acquire(&self.get_lock_path(engine), LOCK_TIMEOUT)
    }

    pub(super) fn is_running(self, engine: &Engine) -> bool {
        FileLock::is_held(&self.get_lock_path(engine))
    }

    /// The command that runs the job with the Postbox executable `binary`.
    pub(super) fn build_command(self, engine: &Engine, binary: impl AsRef<OsStr>) -> Command {
        let mut command = build_sessionless_command(binary);
        command
            .arg("--tick")
            .env("POSTBOX_HOME", engine.directory());
        match self {
            Self::Watcher => command.args(["--stay", "--detached"]),
            Self::Worker => command.arg("--work"),
        };
        command
    }
}
