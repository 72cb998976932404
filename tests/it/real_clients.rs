//! Delivery into the real clients: what counts is what reaches the model.

use crate::support::{Clients, Fleet, MockModel, ModelResponse, ORIGIN};

#[test]
#[ignore = "needs the real clients"]
fn claude_code_is_handed_a_letter_only_through_the_hook() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model);
    let id = laptop.send("daisy", "aimee", "Deck", "The deck is ready.", &[]);

    clients
        .run_claude_turn("hello", &["--name", "aimee"])
        .assert_success();
    assert!(model.has_received("hello") && !model.has_received("The deck is ready."));

    let clients = clients.with_hooks();
    clients
        .run_claude_turn("hello", &["--name", "aimee"])
        .assert_success();
    assert!(model.has_received("> The deck is ready."));
    assert_eq!(laptop.get_letter_state(&id), "delivered");
}

#[test]
#[ignore = "needs the real clients"]
fn codex_binds_to_the_thread_that_claimed_the_name() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model).with_hooks();
    let mut session = clients.start_codex_session();
    session.send_prompt("RUN: postbox claim aimee");
    let id = laptop.send("daisy", "aimee", "Deck", "The deck is ready.", &[]);

    clients.run_codex_turn("another thread").assert_success();
    assert!(model.has_received("another thread") && !model.has_received("The deck is ready."));

    session.send_prompt("hello");
    assert!(model.has_received("> The deck is ready."));
    assert_eq!(laptop.get_letter_state(&id), "delivered");
}

#[test]
#[ignore = "needs the real clients"]
fn at_turn_end_urgent_mail_lands_between_tools_and_the_rest_continues_the_turn() {
    for is_codex in [false, true] {
        let (_fleet, laptop, _mini) = Fleet::pair();
        let sender = laptop.clone();
        let model = MockModel::with_script(move |request| {
            if !request.get_new_text().contains("start work") {
                return MockModel::run_default_script(request);
            }
            sender.send("daisy", "aimee", "Later", "An ordinary note.", &[]);
            sender.send("daisy", "aimee", "Now", "A pressing note.", &["--urgent"]);
            ModelResponse::Shell(format!("echo {ORIGIN}"))
        });
        let clients = Clients::new(&laptop, &model).with_hooks();
        laptop
            .run(&["agent", "set", "aimee", "--delivery", "turn-end"])
            .assert_success();
        let mut session = if is_codex {
            clients.start_codex_session()
        } else {
            clients.start_claude_session(&[])
        };
        session.send_prompt("RUN: postbox claim aimee");
        let before = model.requests().len();

        session.send_prompt("start work");
        let new_text: Vec<String> = model.requests()[before..]
            .iter()
            .map(|request| request.get_new_text())
            .collect();
        let [_, after_tool, at_stop] = &new_text[..] else {
            panic!("{new_text:#?}");
        };
        assert!(after_tool.contains("A pressing note.") && !after_tool.contains("ordinary note"));
        assert!(at_stop.contains("An ordinary note."), "{at_stop}");
        assert_eq!(laptop.list_inbox("aimee"), serde_json::json!([]));
    }
}

/// `faults::kills` simulates the client, and relies on this behaviour.
#[test]
#[ignore = "needs the real clients"]
fn claude_code_takes_the_answer_of_a_hook_that_is_then_killed() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model).with_hooks();
    let path = clients.path(".claude/settings.json");
    let settings = std::fs::read_to_string(&path).unwrap();
    std::fs::write(path, settings.replace("--hook", "--hook; kill -9 $$")).unwrap();
    laptop.send("daisy", "aimee", "Deck", "The deck is ready.", &[]);
    clients
        .run_claude_turn("hello", &["--name", "aimee"])
        .assert_success();
    assert!(model.has_received("> The deck is ready."));
}
