//! What the hook context says about a letter, and its size.

use serde_json::json;

use super::shorten_id;
use crate::support::Fleet;

#[test]
fn a_question_that_is_closed_without_a_note_is_not_an_answer() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "noor",
        "Deck date",
        "Which day?",
        &["--kind", "question"],
    );
    mini.sync();
    mini.run(&["close", &id]).assert_success();
    laptop.sync();
    let frame = laptop.bind_session("aimee").run_turn("1");
    assert!(
        frame.contains("closing note from noor") && frame.contains("No answer was given"),
        "{frame}"
    );
    assert_eq!(laptop.get_letter(&id)["trail"][0]["answered"], json!(null));
}

#[test]
fn a_delegation_names_its_founder_its_co_recipients_and_its_close_command() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "craig,noor",
        "Deck",
        "Finish it.",
        &["--kind", "delegate"],
    );
    laptop.send("maya", "craig", "Note", "From a founder.", &[]);
    mini.sync();
    let frame = mini.bind_session("craig").run_turn("1");
    let command = format!("postbox close {} --body", shorten_id(&id));
    for expected in ["also to noor (founder)", &command, "fyi from maya, founder"] {
        assert!(frame.contains(expected), "{expected}: {frame}");
    }
}

#[test]
fn a_long_fyi_comes_as_its_first_lines_and_its_size() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let body = "A \"quoted\" line of the report.\n".repeat(775);
    let id = laptop.send("aimee", "craig", "Report", &body, &[]);
    mini.sync();
    let craig = mini.bind_session("craig");
    let output = craig.run_hook(
        "UserPromptSubmit",
        json!({ "prompt_id": "1", "prompt": "hello" }),
    );
    assert!(output.len() <= 2_500, "{}", output.len());
    assert!(
        output.contains(&format!("postbox read {}; 24 KB", shorten_id(&id))),
        "{output}"
    );
    assert_eq!(
        craig
            .run(&["read", &id])
            .assert_success()
            .matches("of the report")
            .count(),
        775
    );
}
