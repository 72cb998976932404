use std::process::Command;

use serde_json::{Value, json};

use super::{CommandOutput, Machine, Runnable};

/// Simulates one Claude Code session: its shell commands and its hook events.
#[derive(Debug, Clone)]
pub struct Session {
    pub machine: Machine,
    pub id: String,
    pub pid: Option<u32>,
}

impl Session {
    pub fn new(machine: &Machine, id: &str) -> Self {
        Self {
            machine: machine.clone(),
            id: id.to_owned(),
            pid: None,
        }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.machine.command(args);
        command
            .env("CLAUDECODE", "1")
            .env("CLAUDE_CODE_SESSION_ID", &self.id);
        command.envs(self.pid.map(|pid| ("CLAUDE_PID", pid.to_string())));
        command
    }

    pub fn run(&self, args: &[&str]) -> CommandOutput {
        self.command(args).run()
    }

    /// Runs the hook for `event`, with `fields` added to the payload. Returns stdout.
    #[track_caller]
    pub fn run_hook(&self, event: &str, mut fields: Value) -> String {
        fields["hook_event_name"] = event.into();
        fields["session_id"] = self.id.as_str().into();
        self.command(&["--hook"])
            .run_with_stdin(fields.to_string())
            .assert_success()
    }

    /// Like [`Self::run_hook`], and gives only what the model would see.
    #[track_caller]
    pub fn get_hook_context(&self, event: &str, fields: Value) -> String {
        let answer: Value = serde_json::from_str(&self.run_hook(event, fields)).unwrap_or_default();
        answer["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    #[track_caller]
    pub fn start_turn(&self, turn: &str) -> String {
        self.get_hook_context(
            "UserPromptSubmit",
            json!({ "prompt_id": turn, "prompt": "hello" }),
        )
    }

    #[track_caller]
    pub fn stop_turn(&self, turn: &str) -> String {
        self.get_hook_context(
            "Stop",
            json!({ "prompt_id": turn, "stop_hook_active": false }),
        )
    }

    /// Runs a complete turn, which confirms the offered letters. Returns the hook context.
    #[track_caller]
    pub fn run_turn(&self, turn: &str) -> String {
        let offered = self.start_turn(turn);
        self.stop_turn(turn);
        offered
    }
}

impl Machine {
    /// Returns a new client session that has claimed `agent`.
    #[track_caller]
    pub fn bind_session(&self, agent: &str) -> Session {
        let session = Session::new(self, &format!("session-{agent}"));
        session.run(&["claim", agent]).assert_success();
        session
    }
}
