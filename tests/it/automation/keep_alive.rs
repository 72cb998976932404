use std::fs;

use jiff::SignedDuration;
use postbox::internals::automation::keep_alive;
use postbox::internals::platform::Clock;
use serde_json::json;

use super::conversations::is_bound;
use super::{QUESTION, record_notifications, set_agent_options};
use crate::support::{Clients, Fleet, MockModel, Runnable, get_column, wait_until};

/// As in docs/delivery.md.
const RECIPE: &str = "tmux new-session -d -s aimee claude --name aimee";

/// A tmux server of the test's own, which goes when the test does.
struct Tmux(Clients);

impl Tmux {
    fn run(&self, program: &str, args: &[&str]) -> crate::support::CommandOutput {
        let mut command = self.0.program(program);
        command
            .env("TMUX_TMPDIR", &self.0.machine.user_home)
            .args(args)
            .run()
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{:?}", self.run("tmux", &["capture-pane", "-p"]));
        }
        self.run("tmux", &["kill-server"]);
    }
}

#[test]
#[ignore = "needs the real clients and tmux"]
fn the_tmux_recipe_brings_back_a_killed_session_which_can_then_be_woken() {
    assert!(include_str!("../../../docs/delivery.md").contains(RECIPE));
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let tmux = Tmux(Clients::new(&laptop, &model).with_hooks());
    let directory = tmux.0.working_directory.to_str().unwrap();
    let answered_once = json!({
        "hasCompletedOnboarding": true,
        "customApiKeyResponses": { "approved": ["mock"] },
        "projects": { directory: { "hasTrustDialogAccepted": true } },
    });
    fs::write(
        tmux.0.path(".claude/.claude.json"),
        answered_once.to_string(),
    )
    .unwrap();
    let options = [
        "--keep-alive",
        RECIPE,
        "--folder",
        directory,
        "--delivery",
        "wake",
    ];
    set_agent_options(&laptop, "aimee", &options);
    assert_eq!(tmux.run("/bin/sh", &["-c", RECIPE]).code, 0);
    wait_until("the session binds", || is_bound(&laptop, "aimee"));

    let pid = tmux
        .run("tmux", &["display", "-p", "#{pane_pid}"])
        .assert_success();
    tmux.run("/bin/sh", &["-c", &format!("kill -9 {pid}")])
        .assert_success();
    wait_until("it is gone", || {
        !is_bound(&laptop, "aimee") && tmux.run("tmux", &["has-session"]).code != 0
    });
    let id = laptop.send("daisy", "aimee", "Deck", "Are you back?", QUESTION);
    tmux.run("postbox", &["--tick"]).assert_success();
    wait_until("a new session binds", || is_bound(&laptop, "aimee"));
    assert!(model.requests().is_empty());

    tmux.run("postbox", &["--tick"]).assert_success();
    wait_until("it wakes", || laptop.get_letter_state(&id) == "delivered");
    assert!(model.has_received("> Are you back?"));
}

#[test]
fn a_command_that_keeps_failing_backs_off_and_the_founder_is_told_once() {
    let (_fleet, laptop) = Fleet::single();
    let notifications = record_notifications(&laptop);
    set_agent_options(&laptop, "aimee", &["--keep-alive", "false"]);
    let engine = laptop.open_engine(Clock::default());
    let mut started_at = Vec::new();
    for minute in 0..190 {
        let local_agent = &engine.state().unwrap().list_local_agents().unwrap()[0];
        started_at.extend(
            keep_alive::take_restart_request(&engine, local_agent)
                .unwrap()
                .map(|_| minute),
        );
        engine.clock().advance(SignedDuration::from_mins(1));
    }
    assert_eq!(started_at, [0, 1, 3, 7, 15, 31, 63, 123, 183]);
    assert_eq!(get_column(&laptop.list_problems(), "kind"), ["keep-alive"]);
    laptop.run(&["--tick"]).assert_success();
    assert_eq!(notifications().matches("keeps failing").count(), 1);

    set_agent_options(&laptop, "aimee", &["--keep-alive", "off"]);
    assert_eq!(laptop.list_problems(), json!([]));
}

#[test]
fn the_command_runs_only_while_nobody_holds_the_name_and_outside_the_callers_session() {
    let (_fleet, laptop) = Fleet::single();
    let session = laptop.bind_session("aimee");
    set_agent_options(
        &laptop,
        "aimee",
        &["--keep-alive", "env > part && mv part started"],
    );
    let engine = laptop.open_engine(Clock::default());
    assert_eq!(
        keep_alive::take_restart_request(
            &engine,
            &engine.state().unwrap().list_local_agents().unwrap()[0]
        )
        .unwrap(),
        None
    );

    session.run_hook("SessionEnd", json!({ "reason": "other" }));
    session.run(&["--tick"]).assert_success();
    let started = laptop.user_home.join("started");
    wait_until("the command has run", || started.exists());
    assert!(!fs::read_to_string(started).unwrap().contains("CLAUDE"));
}
