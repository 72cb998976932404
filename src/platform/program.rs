//! Locates and runs external programs.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::child::{self, Timeout};
use crate::error::PlatformError;
use crate::{Error, Result, text};

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Where a shell with that `PATH` would find the program. Links are not followed.
pub(crate) fn find_executable(name: impl AsRef<Path>, search_path: &str) -> Option<PathBuf> {
    // A scheduled job has no meaningful working directory, so a relative `name` starts at the root.
    which::which_in(name.as_ref(), Some(search_path), "/").ok()
}

/// Runs `command` and returns its stdout, or an error that contains its stderr.
pub(crate) fn capture_stdout(command: &mut Command, timeout: Duration) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = child::run(command, Timeout::Total(timeout))
        .map_err(|error| Error::from(error).context(format_args!("cannot run {program}")))?;
    if output.succeeded {
        return Ok(String::from_utf8_lossy(&output.stdout)
            .trim_end()
            .to_owned());
    }
    let stderr = text::truncate_width(&text::to_single_line(&output.stderr), 300);
    Err(if output.timed_out {
        PlatformError::ProgramTimedOut { program }
    } else if stderr.is_empty() {
        PlatformError::ProgramFailed { program }
    } else {
        PlatformError::ProgramReported { program, stderr }
    }
    .into())
}
