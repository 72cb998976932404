//! Taking, reassigning and deciding asks from a sandbox.

use serde_json::json;

use super::{SandboxedSession, confine_command, run_tick};
use crate::support::pty::{Pty, build_command, create_size};
use crate::support::{Fleet, get_column};

#[test]
#[ignore = "needs bubblewrap"]
fn a_take_is_settled_outside_and_reported_after_the_tool_call() {
    let (_fleet, laptop, mini) = Fleet::pair_for_sandbox();
    let id = laptop.send(
        "aimee",
        "craig,daisy",
        "Deck",
        "Finish it.",
        &["--kind", "delegate", "--any"],
    );
    mini.sync();
    let craig = SandboxedSession::claim(&mini, "craig");
    craig.0.start_turn("1");
    craig
        .run(&["take", &id])
        .assert_failure(1, "nobody has the job yet");
    run_tick(&mini);
    let context = craig
        .0
        .get_hook_context("PostToolUse", json!({ "prompt_id": "1" }));
    assert!(context.contains("it is yours"), "{context}");
    laptop
        .run(&["take", &id, "--as", "daisy"])
        .assert_failure(4, "craig has taken");

    craig
        .run(&["forward", &id, "--to", "daisy", "--reassign"])
        .assert_success();
    craig.run(&["away", "--until", "7d"]).assert_success();
    run_tick(&mini);
    laptop.sync();
    assert_eq!(get_column(&laptop.list_inbox("daisy"), "asker"), ["aimee"]);
    assert!(
        laptop
            .run(&["agents"])
            .assert_success()
            .contains("away until")
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_terminal_in_a_sandbox_cannot_answer_as_the_founder() {
    let (_fleet, laptop, _mini) = Fleet::pair_for_sandbox();
    let id = laptop.send(
        "aimee",
        "maya",
        "Deck",
        "May I?",
        &["--option", "Yes", "--option", "No"],
    );
    let confined = confine_command(&laptop, &laptop.command(&["reply", &id, "--choose", "1"]));
    let mut command = build_command(confined.get_program(), &laptop.user_home);
    command.env("POSTBOX_HOME", &laptop.home);
    command.args(confined.get_args());
    Pty::spawn(command, create_size(200, 40)).wait_for_text("act as maya");
    run_tick(&laptop);
    assert_eq!(laptop.get_letter(&id)["open"], true);
}
