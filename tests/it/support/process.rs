use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use serde_json::Value;

use super::environment::build_isolated_environment;
use super::polling::wait_until;

/// A finished process.
#[derive(Debug)]
pub struct CommandOutput {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub trait Runnable {
    fn run_with_stdin(&mut self, stdin: impl AsRef<[u8]>) -> CommandOutput;

    fn run(&mut self) -> CommandOutput {
        self.run_with_stdin("")
    }
}

impl Runnable for Command {
    fn run_with_stdin(&mut self, stdin: impl AsRef<[u8]>) -> CommandOutput {
        let mut child = self
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that needs no input may have exited already.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        CommandOutput {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl CommandOutput {
    /// Asserts exit code 0 and returns stdout.
    #[track_caller]
    pub fn assert_success(self) -> String {
        assert_eq!(self.code, 0, "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn parse_json(self) -> Value {
        serde_json::from_str(&self.assert_success()).unwrap()
    }

    /// Asserts the exit code and that stderr contains `expected_text`. Returns stderr.
    #[track_caller]
    pub fn assert_failure(self, code: i32, expected_text: &str) -> String {
        assert!(
            self.code == code && self.stderr.contains(expected_text),
            "expected exit {code} with {expected_text:?}: {self:#?}"
        );
        self.stderr
    }
}

pub fn build_isolated_command(program: impl AsRef<OsStr>, user_home: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .envs(build_isolated_environment(user_home))
        .env("TMPDIR", user_home)
        .current_dir(user_home);
    command
}

/// `command` as a program that `wrapper` starts, in the same environment and directory.
pub fn wrap_command(wrapper: &[&str], command: &Command) -> Command {
    let mut wrapped = Command::new(wrapper[0]);
    wrapped
        .args(&wrapper[1..])
        .arg(command.get_program())
        .args(command.get_args());
    wrapped
        .env_clear()
        .current_dir(command.get_current_dir().unwrap());
    wrapped.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    wrapped
}

/// A background process that is killed when this is dropped.
pub struct ScopedChild(pub Child);

impl ScopedChild {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::null()).spawn().unwrap())
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        wait_until("the process exits", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }
}

impl Drop for ScopedChild {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
