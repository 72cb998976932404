//! The activity of the real Claude Code, in a terminal.

use portable_pty::CommandBuilder;
use serde_json::json;

use super::{get_agent, take_notification_after};
use crate::support::pty::{Pty, create_size};
use crate::support::{Clients, Fleet, MockModel, wait_until};

fn spawn_claude(clients: &Clients) -> Pty {
    let project = clients.working_directory.to_str().unwrap();
    let onboarded = json!({
        "hasCompletedOnboarding": true,
        "customApiKeyResponses": { "approved": ["mock"], "rejected": [] },
        "projects": { project: { "hasTrustDialogAccepted": true } },
    });
    std::fs::write(clients.path(".claude/.claude.json"), onboarded.to_string()).unwrap();
    let template = clients.claude_command(&["--name", "aimee", "--permission-mode", "default"]);
    let mut command = CommandBuilder::new(template.get_program());
    command.args(template.get_args());
    command.cwd(project);
    command.env_clear();
    for (name, value) in template.get_envs() {
        command.env(name, value.unwrap_or_default());
    }
    command.env("TERM", "xterm-256color");
    Pty::spawn(command, create_size(120, 40))
}

fn submit_prompt(terminal: &mut Pty, prompt: &str) {
    terminal
        .type_text(&format!("\x1b[200~{prompt}\x1b[201~"))
        .wait_for_text(prompt);
    terminal
        .type_text("\r")
        .wait_for_text("Do you want to proceed?");
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_is_blocked_exactly_while_it_shows_a_permission_prompt() {
    let (_fleet, laptop) = Fleet::single();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model);
    clients
        .run_postbox(&["install", "--scheduler", "none"])
        .assert_success();
    let wait_for_activity = |expected: &str| {
        wait_until(expected, || {
            get_agent(&laptop, "aimee")["activity"] == expected
        })
    };
    let terminal = &mut spawn_claude(&clients);
    terminal.wait_for_text("for shortcuts");
    wait_for_activity("idle");

    // The command runs until the test writes to the pipe.
    submit_prompt(terminal, "RUN: mkfifo pipe && cat pipe");
    wait_for_activity("blocked");
    assert!(take_notification_after(&laptop, 0).contains("permission prompt: aimee"));
    // The client ignores keys for a moment after it opens a prompt.
    let pipe = clients.working_directory.join("pipe");
    wait_until("the command has started", || {
        terminal.type_text("\r");
        pipe.exists()
    });
    wait_for_activity("working");
    std::fs::write(pipe, "Finished.").unwrap();
    terminal.wait_for_text("Done.");
    wait_for_activity("idle");

    submit_prompt(terminal, "RUN: touch denied");
    wait_for_activity("blocked");
    terminal.type_text("\x1b").wait_for_text("Interrupted");
    wait_for_activity("idle");
}
