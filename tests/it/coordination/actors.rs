//! Resolving the actor when the environment is ambiguous.

use super::sync_and_list_subjects;
use crate::support::pty::{self, Pty};
use crate::support::{Fleet, ORIGIN, Runnable, Session, wait_until};

const UNSUPPORTED_CLIENT_VARIABLES: [&str; 5] = [
    "QWEN_CODE_SESSION_ID",
    "PI_SESSION_ID",
    "CURSOR_CONVERSATION_ID",
    "ANTIGRAVITY_CONVERSATION_ID",
    "AGENT_SESSION_ID",
];

const SEND: &[&str] = &[
    "send",
    "--to",
    "craig",
    "--origin",
    ORIGIN,
    "--subject",
    "S",
    "--body",
    "x",
];

#[test]
fn a_nested_client_never_acts_as_the_outer_agent() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    laptop.send("daisy", "aimee", "Hers", "x", &[]);
    for command in [SEND, &["drain"], &["claim", "daisy"], &["working", "x"]] {
        let mut nested = aimee.command(command);
        nested
            .env("CODEX_THREAD_ID", "inner")
            .run()
            .assert_failure(4, "env -u CLAUDE_CODE_SESSION_ID");
    }
    Session::new(&laptop, "inner")
        .run(SEND)
        .assert_failure(4, "postbox claim NAME");
    assert!(sync_and_list_subjects(&mini, "craig").is_empty());
    assert_eq!(sync_and_list_subjects(&laptop, "aimee"), ["Hers"]);
}

#[test]
fn a_client_variable_in_a_founders_shell_is_named_with_the_remedy() {
    let (_fleet, laptop, mini) = Fleet::pair();
    for variable in [
        "CLAUDE_CODE_CHILD_SESSION",
        "CLAUDE_CODE_SESSION_ID",
        "CODEX_THREAD_ID",
    ] {
        for command in [SEND, &["inbox", "--as", "aimee"], &["agent", "on", "aimee"]] {
            let error = laptop
                .command(command)
                .env(variable, "1")
                .run()
                .assert_failure(4, "`unset ");
            assert!(error.contains(variable), "{error}");
        }
        laptop
            .command(&["agents"])
            .env(variable, "1")
            .run()
            .assert_success();
    }
    assert!(sync_and_list_subjects(&mini, "craig").is_empty());
}

#[test]
fn an_agent_in_an_unsupported_client_is_neither_a_founder_nor_the_outer_agent() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    for variable in UNSUPPORTED_CLIENT_VARIABLES {
        let run = |arguments| laptop.command(arguments).env(variable, "1").run();
        run(&["wall", "private", "list"]).assert_failure(4, "founders only");
        run(&["inbox", "--as", "aimee"]).assert_failure(4, "founders only");
        let error = run(SEND).assert_failure(4, "postbox mcp --agent NAME");
        assert!(error.contains(variable), "{error}");
        aimee
            .command(SEND)
            .env(variable, "1")
            .run()
            .assert_failure(4, variable);
    }
    assert!(sync_and_list_subjects(&mini, "craig").is_empty());
}

#[test]
fn a_founder_in_an_ide_terminal_can_open_the_dashboard() {
    let (_fleet, laptop) = Fleet::single();
    let mut founders_only = laptop.command(&["wall", "private", "list"]);
    founders_only.env("CLAUDECODE", "1").run().assert_success();

    let mut dashboard = pty::build_command(env!("CARGO_BIN_EXE_postbox"), &laptop.user_home);
    dashboard.env("POSTBOX_HOME", &laptop.home);
    dashboard.env("CLAUDECODE", "1");
    Pty::spawn(dashboard, pty::create_size(120, 40)).wait_until("the dashboard", |screen| {
        screen.alternate_screen() && screen.contents().to_lowercase().contains("aimee")
    });
}

#[test]
fn the_tick_clears_every_client_variable_for_the_commands_that_it_starts() {
    let (_fleet, laptop) = Fleet::single();
    let keep_alive = "env > env.partial && mv env.partial env.txt";
    laptop
        .run(&["agent", "set", "aimee", "--keep-alive", keep_alive])
        .assert_success();
    let variables = [
        &UNSUPPORTED_CLIENT_VARIABLES[..],
        &["CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION"],
        &["GEMINI_CLI", "COPILOT_AGENT_SESSION_ID", "OPENCODE"],
    ]
    .concat();
    let mut tick = laptop.command(&["--tick"]);
    tick.envs(variables.iter().map(|name| (name, "inherited")))
        .run()
        .assert_success();

    let output_path = laptop.user_home.join("env.txt");
    wait_until("the keep-alive command has run", || output_path.exists());
    let environment = std::fs::read_to_string(output_path).unwrap();
    assert!(
        environment.contains("HOME=") && !environment.contains("=inherited"),
        "{environment}"
    );
}
