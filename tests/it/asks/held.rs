//! What an agent is told about its held letter.

use serde_json::json;

use crate::support::{Fleet, Machine, Runnable, get_column};

fn hold_letter(machine: &Machine) -> String {
    machine
        .try_send(
            "aimee",
            "craig",
            "Contact",
            "Call her mobile on 202-555-0143",
            &[],
        )
        .assert_failure(3, "held");
    get_column(&machine.run_json(&["wall", "held"]), "id").remove(0)
}

#[test]
fn a_returned_letter_brings_the_note_until_a_turn_confirms_it() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let (aimee, id) = (laptop.bind_session("aimee"), hold_letter(&laptop));
    aimee
        .run(&["wall", "return", &id, "--body", "Mine"])
        .assert_failure(4, "founders only");
    laptop
        .run(&["wall", "return", &id, "--body", " "])
        .assert_failure(2, "still held");
    laptop
        .command(&["wall", "return", &id, "--body", "-"])
        .run_with_stdin("Point to the CRM.")
        .assert_success();
    assert_eq!(laptop.run_json(&["wall", "held"]), json!([]));

    let interrupted = aimee.start_turn("1");
    assert!(
        interrupted.contains("> Point to the CRM.") && !interrupted.contains("0143"),
        "{interrupted}"
    );
    assert_eq!(aimee.run_turn("2"), interrupted);
    assert_eq!(
        aimee.run_hook("UserPromptSubmit", json!({ "prompt_id": "3" })),
        ""
    );
    laptop.sync();
    let objects = fleet.dump_objects();
    assert!(!objects.contains("the CRM") && !objects.contains(&id));
}

#[test]
fn a_founders_discard_or_edit_is_one_line_and_the_agents_own_is_none() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    aimee
        .run(&["wall", "discard", &hold_letter(&laptop)])
        .assert_success();
    assert_eq!(aimee.run_turn("own"), "");
    for (command, expected) in [
        ("discard", "was discarded"),
        ("redact", "was edited and sent"),
    ] {
        laptop
            .run(&["wall", command, &hold_letter(&laptop)])
            .assert_success();
        let context = aimee.run_turn(command);
        assert!(
            context.contains(expected) && context.lines().count() == 1,
            "{context}"
        );
    }
}
