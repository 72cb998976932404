//! After `install`, what the real clients send to their model.

use crate::support::{Clients, Fleet, LiveSession, Machine, MockModel, Runnable};

const INSTALL: [&str; 3] = ["install", "--scheduler", "none"];

fn count_in_last_request(model: &MockModel, expected_text: &str) -> usize {
    model
        .requests()
        .last()
        .unwrap()
        .body
        .to_string()
        .matches(expected_text)
        .count()
}

/// Sends `body` from `sender`, and asserts that only `session` receives it, exactly once.
fn assert_delivers(
    body: &str,
    sender: &Machine,
    clients: &Clients,
    model: &MockModel,
    session: &mut LiveSession,
) {
    let id = sender.send("craig", "aimee", "Deck", body, &[]);
    clients.run_postbox(&["--tick"]).assert_success();
    clients
        .run_claude_turn("an unrelated session", &[])
        .assert_success();
    assert!(model.has_received("an unrelated session") && !model.has_received(body));

    for prompt in ["hello", "and again"] {
        session.send_prompt(prompt);
        assert_eq!(count_in_last_request(model, body), 1);
    }
    clients.machine.sync();
    sender.sync();
    assert_eq!(sender.get_letter_state(&id), "delivered");
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_gets_each_letter_once_also_after_clear_and_compact() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model);
    mini.send("craig", "aimee", "Control", "Before any install.", &[]);
    laptop.sync();
    clients
        .run_claude_turn("a control run", &["--name", "aimee"])
        .assert_success();
    assert!(model.has_received("a control run") && !model.has_received("Before any install."));

    clients.run_postbox(&INSTALL).assert_success();
    let mut session = clients.start_claude_session(&[]);
    session.send_prompt("RUN: postbox claim aimee");
    assert_eq!(
        count_in_last_request(&model, "Write to other agents and founders"),
        1,
        "the skill is listed"
    );
    assert_delivers("The first deck.", &mini, &clients, &model, &mut session);

    for (command, body) in [
        ("/clear", "The second deck."),
        ("/compact", "The third deck."),
    ] {
        session.send_prompt(command);
        assert_delivers(body, &mini, &clients, &model, &mut session);
        assert_eq!(
            count_in_last_request(&model, "this session is the agent aimee"),
            1
        );
        assert_eq!(count_in_last_request(&model, "The first deck."), 0);
    }
}

#[test]
#[ignore = "needs the real clients"]
fn a_resumed_session_has_its_name_back_until_uninstall() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model);
    clients.run_postbox(&INSTALL).assert_success();
    let first = clients
        .run_claude_turn("RUN: postbox claim aimee", &["--output-format", "json"])
        .parse_json();
    let resume = ["--resume", first["session_id"].as_str().unwrap()];

    let id = laptop.send("daisy", "aimee", "Deck", "The first deck.", &[]);
    clients.run_claude_turn("hello", &resume).assert_success();
    assert_eq!(count_in_last_request(&model, "The first deck."), 1);
    assert_eq!(laptop.get_letter_state(&id), "delivered");

    clients.run_postbox(&["uninstall"]).assert_success();
    laptop.send("daisy", "aimee", "Deck", "The second deck.", &[]);
    clients
        .run_claude_turn("once more", &resume)
        .assert_success();
    assert!(model.has_received("once more") && !model.has_received("The second deck."));
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_lets_an_agent_send_and_stops_a_founders_command() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model);
    clients.run_postbox(&INSTALL).assert_success();
    let denials = |command: &str| {
        let flags = ["--name", "aimee", "--output-format", "json"];
        clients
            .run_claude_turn(&format!("RUN: postbox {command}"), &flags)
            .parse_json()["permission_denials"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        denials("send --to daisy --origin northwind --subject Deck --body Ready."),
        0
    );
    assert_eq!(laptop.list_inbox("daisy")[0]["from"], "aimee");
    assert_eq!(denials("inbox"), 0);
    assert_eq!(denials("agent retire daisy"), 1);
}

#[test]
#[ignore = "needs the real clients"]
fn both_clients_list_the_registered_server() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model);
    for client in ["claude", "codex"] {
        clients
            .run_postbox(&[&INSTALL[..], &["--mcp", "--client", client]].concat())
            .assert_success();
    }
    for mut get in [
        clients.claude_command(&["mcp", "get", "postbox"]),
        clients.codex_command(&["mcp", "get", "postbox"]),
    ] {
        assert!(get.run().assert_success().contains("bin/postbox"));
    }
}

#[test]
#[ignore = "needs the real clients"]
fn codex_gets_the_skill_and_each_letter_once() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model);
    clients
        .run_postbox(&[&INSTALL[..], &["--client", "codex"]].concat())
        .assert_success();
    let mut session = clients.start_codex_session();
    session.send_prompt("RUN: postbox claim aimee");
    assert_eq!(
        count_in_last_request(&model, "postbox/SKILL.md"),
        1,
        "the skill is listed"
    );
    assert_delivers("The first deck.", &mini, &clients, &model, &mut session);
}
