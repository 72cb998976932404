//! Agents whose commands run with no network, no view of other processes and a read-only home.

mod asks;
mod attachments;
mod commands;
mod hostile_spool;
mod isolation;

use std::process::Command;

use serde_json::Value;

use crate::support::{
    CommandOutput, Machine, ORIGIN, Runnable, Session, confine_command, wrap_command,
};

/// A session whose hooks run outside the sandbox, and whose commands run inside it.
struct SandboxedSession(Session);

impl SandboxedSession {
    fn claim(machine: &Machine, agent: &str) -> Self {
        let session = Self(Session::new(machine, &format!("session-{agent}")));
        session.run(&["claim", agent]).assert_success();
        session
    }

    fn command(&self, args: &[&str]) -> Command {
        confine_command(&self.0.machine, &self.0.command(args))
    }

    fn run(&self, args: &[&str]) -> CommandOutput {
        self.command(args).run()
    }

    #[track_caller]
    fn run_json(&self, args: &[&str]) -> Value {
        self.command(args).arg("--json").run().parse_json()
    }

    fn try_send(&self, to: &str, kind: &str, subject: &str, body: &str) -> CommandOutput {
        let options = [
            "--origin",
            ORIGIN,
            "--kind",
            kind,
            "--subject",
            subject,
            "--body",
            body,
        ];
        self.run(&[&["send", "--json", "--to", to], &options[..]].concat())
    }

    #[track_caller]
    fn send(&self, to: &str, kind: &str, subject: &str) -> String {
        let sent = self
            .try_send(to, kind, subject, "See the subject.")
            .parse_json();
        sent["id"].as_str().unwrap().to_owned()
    }
}

#[track_caller]
fn run_tick(machine: &Machine) {
    machine.run(&["--tick"]).assert_success();
}
