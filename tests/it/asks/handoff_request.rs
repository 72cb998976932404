//! The one request for a handoff, before a compaction or in a long session.

use std::fs;
use std::sync::atomic::Ordering;

use jiff::SignedDuration;
use serde_json::json;

use crate::support::{Clients, Fleet, MockModel, Runnable};

const REQUEST: &str = "has no recent handoff";

#[test]
fn a_nearly_full_context_brings_one_request_and_never_continues_a_turn() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let (aimee, transcript) = (
        laptop.bind_session("aimee"),
        laptop.user_home.join("s.jsonl"),
    );
    let set_token_count = |count: u32, last_line: &str| {
        let usage = json!({ "input_tokens": 3, "cache_read_input_tokens": count });
        let response = json!({ "message": { "usage": usage } });
        let padding = json!({ "message": { "content": "x".repeat(100_000) } });
        fs::write(&transcript, format!("{padding}\n{response}\n{last_line}")).unwrap();
    };
    let run_event = |event: &str, turn: &str| {
        let fields =
            json!({ "prompt_id": turn, "transcript_path": transcript, "source": "compact" });
        aimee.run_hook(event, fields)
    };
    set_token_count(100_000, "");
    assert_eq!(run_event("UserPromptSubmit", "1"), "");
    set_token_count(150_000, "{\"unfinished");
    assert_eq!(run_event("Stop", "1"), "");
    assert!(run_event("PostToolUse", "1").contains(REQUEST));
    assert_eq!(
        run_event("Stop", "1") + &run_event("UserPromptSubmit", "2"),
        ""
    );

    set_token_count(150_000, r#"{"type":"system","subtype":"compact_boundary"}"#);
    run_event("SessionStart", "");
    assert_eq!(run_event("UserPromptSubmit", "3"), "");
    set_token_count(300_000, "");
    assert_eq!(run_event("UserPromptSubmit", "4"), "");
    set_token_count(750_000, "");
    assert!(run_event("UserPromptSubmit", "5").contains(REQUEST));

    aimee
        .command(&["handoff", "write"])
        .run_with_stdin("Next: the deck.")
        .assert_success();
    assert_eq!(run_event("UserPromptSubmit", "6"), "");
}

#[test]
fn a_long_session_is_asked_once_and_an_idle_one_never() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    assert_eq!(aimee.start_turn("1"), "");
    let engine = laptop.open_engine(Default::default());
    let state = engine.state().unwrap();
    state
        .update_local_agent(&"aimee".parse().unwrap(), |local_agent| {
            local_agent.unsaved_work.as_mut().unwrap().started -= SignedDuration::from_hours(3);
        })
        .unwrap();

    let asked_turns: Vec<u32> = (2..=12)
        .filter(|turn| aimee.run_turn(&turn.to_string()).contains(REQUEST))
        .collect();
    assert_eq!(asked_turns, [10]);
}

#[test]
#[ignore = "needs the real clients"]
fn both_clients_pass_the_request_to_the_model_before_they_compact() {
    for (is_codex, token_count) in [(false, 145_000), (true, 200_000)] {
        let (_fleet, laptop, _mini) = Fleet::pair();
        let model = MockModel::with_default_script();
        let clients = Clients::new(&laptop, &model).with_hooks();
        let mut session = if is_codex {
            clients.start_codex_session()
        } else {
            clients.start_claude_session(&[])
        };
        session.send_prompt("RUN: postbox claim aimee");
        session.send_prompt("hello");
        assert!(!model.has_received(REQUEST));

        model.input_tokens.store(token_count, Ordering::Relaxed);
        let first_index = model.requests().len();
        for _ in 0..3 {
            session.send_prompt("RUN: postbox inbox");
        }
        let requests = &model.requests()[first_index..];
        let asks = requests
            .iter()
            .filter(|request| request.get_new_text().contains(REQUEST));
        assert_eq!(
            (requests.len(), asks.count()),
            (6, 1),
            "is_codex: {is_codex}"
        );
    }
}
