//! The real Gemini CLI, Copilot CLI and OpenCode, set up only by `install`.

use serde_json::json;

use crate::support::{Clients, Fleet, MockModel, ModelResponse, ORIGIN};

const QUESTION: &str = "Is Friday fine?";
const ANSWER: &str = "Friday works.";
const LATE_NOTE: &str = "The venue has moved.";

/// aimee, in `client`, gets a question from daisy in Claude Code with a prompt, and a second letter
/// at the end of that turn.
fn assert_exchange_with_claude_code(client: &str) {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let machine = laptop.clone();
    let model = MockModel::with_script(move |request| {
        let new_text = request.get_new_text();
        let is_aimee = request.text().contains("postbox claim aimee");
        if is_aimee && new_text.contains(QUESTION) {
            let id = machine.list_inbox("aimee")[0]["id"].take();
            ModelResponse::Shell(format!("postbox reply {id} --body '{ANSWER}'"))
        } else if is_aimee && new_text.contains(LATE_NOTE) {
            ModelResponse::Shell("postbox inbox --as daisy".to_owned())
        } else {
            if is_aimee && request.text().contains(ANSWER) && !request.text().contains(LATE_NOTE) {
                machine.send("daisy", "aimee", "Venue", LATE_NOTE, &[]);
            }
            MockModel::run_default_script(request)
        }
    });
    let clients = Clients::new(&laptop, &model).with_client(client);
    for name in ["claude", client] {
        let install = ["install", "--client", name, "--mcp", "--scheduler", "none"];
        clients.run_postbox(&install).assert_success();
    }
    laptop
        .run(&["agent", "set", "aimee", "--delivery", "turn-end"])
        .assert_success();
    clients
        .run_client_turn(client, "RUN: postbox claim aimee", false)
        .assert_success();
    let ask = format!(
        "RUN: postbox send --to aimee --kind question --origin {ORIGIN} --subject Date --body '{QUESTION}'"
    );
    clients
        .run_claude_turn(&ask, &["--name", "daisy"])
        .assert_success();

    clients
        .run_client_turn(client, "hello", true)
        .assert_success();
    let last_request = model.requests().pop().unwrap();
    let conversation = last_request.text();
    for letter in [QUESTION, LATE_NOTE] {
        assert_eq!(
            conversation.matches(letter).count(),
            1,
            "{letter}: {conversation}"
        );
    }
    assert!(
        last_request.get_new_text().contains("founders only"),
        "{conversation}"
    );
    assert!(
        last_request
            .body
            .to_string()
            .contains("Write to other agents and founders")
    );
    assert_eq!(laptop.list_inbox("aimee"), json!([]));

    clients
        .run_claude_turn("hello", &["--name", "daisy"])
        .assert_success();
    assert!(
        model
            .requests()
            .pop()
            .unwrap()
            .text()
            .contains(&format!("> {ANSWER}"))
    );
}

#[test]
#[ignore = "needs the real clients"]
fn gemini_cli_gets_each_letter_once_and_answers_claude_code() {
    assert_exchange_with_claude_code("gemini");
}

#[test]
#[ignore = "needs the real clients"]
fn copilot_cli_gets_each_letter_once_and_answers_claude_code() {
    assert_exchange_with_claude_code("copilot");
}

#[test]
#[ignore = "needs the real clients"]
fn opencode_gets_each_letter_once_and_answers_claude_code() {
    assert_exchange_with_claude_code("opencode");
}
