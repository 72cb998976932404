//! The tools as `install --mcp` registers them, called by the real clients.

use super::build_send_arguments;
use crate::support::{Clients, Fleet, MockModel, ModelResponse, get_column};

/// Calls `send_message` for a prompt such as `SEND: Subject`.
fn start_sending_model() -> MockModel {
    MockModel::with_script(|request| {
        match request
            .get_new_text()
            .lines()
            .find_map(|line| line.strip_prefix("SEND: "))
        {
            Some(subject) => ModelResponse::Tool(
                "mcp__postbox__send_message".into(),
                build_send_arguments(subject),
            ),
            None => MockModel::run_default_script(request),
        }
    })
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_sends_before_and_after_clear() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let model = start_sending_model();
    let clients = Clients::new(&laptop, &model);
    clients
        .run_postbox(&["install", "--mcp", "--scheduler", "none"])
        .assert_success();
    let mut session = clients.start_claude_session(&[]);
    session.send_prompt("SEND: Unbound");
    assert!(model.has_received("has not claimed an agent's name"));

    session.send_prompt("RUN: postbox claim aimee");
    session.send_prompt("SEND: Before");
    session.send_prompt("/clear");
    session.send_prompt("SEND: After");
    assert!(
        !model
            .requests()
            .pop()
            .unwrap()
            .text()
            .contains("SEND: Before")
    );

    mini.sync();
    assert_eq!(
        get_column(&mini.list_inbox("craig"), "subject"),
        ["After", "Before"]
    );
    assert_eq!(
        get_column(&mini.list_inbox("craig"), "from"),
        ["aimee", "aimee"]
    );
}

#[test]
#[ignore = "needs the real clients"]
fn codex_sends_as_the_thread_that_claimed_the_name() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let model = start_sending_model();
    let clients = Clients::new(&laptop, &model);
    clients
        .run_postbox(&[
            "install",
            "--client",
            "codex",
            "--mcp",
            "--scheduler",
            "none",
        ])
        .assert_success();
    let mut session = clients.start_codex_session();
    session.send_prompt("RUN: postbox claim aimee");
    session.send_prompt("SEND: Bound");
    clients
        .run_codex_turn("SEND: Another thread")
        .assert_success();

    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("craig"), "subject"), ["Bound"]);
}
