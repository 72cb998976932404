//! One machine of a fleet, driven through the built binary.

use std::path::PathBuf;
use std::process::Command;

use postbox::internals::engine::Engine;
use postbox::internals::platform::Clock;
use serde_json::Value;

use super::process::{CommandOutput, Runnable, build_isolated_command};

/// The firm. Its one client is `harbour-co`.
pub const ORIGIN: &str = "northwind";

/// One computer: a scratch `HOME`, with Postbox's home inside it.
#[derive(Debug, Clone)]
pub struct Machine {
    pub name: String,
    pub user_home: PathBuf,
    pub home: PathBuf,
}

impl Machine {
    /// Builds a command with this machine's environment.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = build_isolated_command(program, &self.user_home);
        command.env("POSTBOX_HOME", &self.home);
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_postbox"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> CommandOutput {
        self.command(args).run()
    }

    #[track_caller]
    pub fn run_json(&self, args: &[&str]) -> Value {
        self.command(args).arg("--json").run().parse_json()
    }

    #[track_caller]
    pub fn sync(&self) {
        self.run(&["sync"]).assert_success();
    }

    /// Opens this machine's engine in-process, with `clock`.
    pub fn open_engine(&self, clock: Clock) -> Engine {
        Engine::new(&self.home, clock)
    }

    pub fn try_send(
        &self,
        from: &str,
        to: &str,
        subject: &str,
        body: &str,
        extra_args: &[&str],
    ) -> CommandOutput {
        self.run(
            &[
                &[
                    "send",
                    "--json",
                    "--as",
                    from,
                    "--to",
                    to,
                    "--origin",
                    ORIGIN,
                    "--subject",
                    subject,
                    "--body",
                    body,
                ],
                extra_args,
            ]
            .concat(),
        )
    }

    /// Sends a letter and returns its id.
    #[track_caller]
    pub fn send(
        &self,
        from: &str,
        to: &str,
        subject: &str,
        body: &str,
        extra_args: &[&str],
    ) -> String {
        self.try_send(from, to, subject, body, extra_args)
            .parse_json()["id"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Returns this machine's view of the letter `id`, without delivering it.
    #[track_caller]
    pub fn get_letter(&self, id: &str) -> Value {
        let thread = self.run_json(&["thread", id]);
        thread
            .as_array()
            .unwrap()
            .iter()
            .find(|letter| letter["id"] == id)
            .unwrap()
            .clone()
    }

    #[track_caller]
    pub fn get_letter_state(&self, id: &str) -> String {
        self.get_letter(id)["state"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn list_inbox(&self, name: &str) -> Value {
        self.run_json(&["inbox", "--as", name, "--limit", "100000"])
    }

    #[track_caller]
    pub fn list_problems(&self) -> Value {
        self.run_json(&["status"])["problems"].clone()
    }
}
