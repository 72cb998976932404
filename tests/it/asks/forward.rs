//! Forwarded letters and reassigned asks.

use serde_json::json;

use super::OPTIONS;
use crate::support::{Fleet, Runnable, get_column};

#[test]
fn a_forward_carries_the_original_stays_sealed_and_answers_nothing() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "daisy",
        "Price",
        "The agreed figure.",
        &["--kind", "question", "--sealed"],
    );
    laptop
        .run(&["forward", &id, "--to", "craig"])
        .assert_failure(4, "sealed to others");
    laptop
        .run(&[
            "forward",
            &id,
            "--as",
            "daisy",
            "--to",
            "craig",
            "--body",
            "Call her mobile on 202-555-0143",
        ])
        .assert_failure(3, "held");
    laptop
        .run(&[
            "forward",
            &id,
            "--as",
            "daisy",
            "--to",
            "craig",
            "--body",
            "See this.",
        ])
        .assert_success();
    mini.sync();
    let frame = mini.bind_session("craig").run_turn("1");
    for expected in [
        "Fwd: Price",
        "> See this.",
        "from aimee",
        "> The agreed figure.",
    ] {
        assert!(frame.contains(expected), "{expected}: {frame}");
    }
    assert!(!fleet.dump_objects().contains("agreed figure"));
    assert_eq!(laptop.get_letter(&id)["open"], true);
}

#[test]
fn the_last_owners_answer_goes_to_the_asker_and_ends_the_ask() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "daisy", "Deck date", "Which day?", &OPTIONS);
    mini.sync();
    mini.run(&[
        "forward",
        &id,
        "--as",
        "craig",
        "--to",
        "haiden",
        "--reassign",
    ])
    .assert_failure(4, "only its asker");
    laptop
        .run(&[
            "forward",
            &id,
            "--as",
            "daisy",
            "--to",
            "aimee",
            "--reassign",
        ])
        .assert_failure(4, "cannot own it");
    laptop
        .run(&[
            "forward",
            &id,
            "--as",
            "daisy",
            "--to",
            "craig",
            "--reassign",
        ])
        .assert_success();
    assert_eq!(laptop.bind_session("daisy").run_turn("1"), "");
    mini.sync();
    mini.run(&[
        "forward",
        &id,
        "--as",
        "craig",
        "--to",
        "haiden",
        "--reassign",
    ])
    .assert_success();
    assert_eq!(mini.get_letter(&id)["open"], true);

    let last_id = get_column(&mini.list_inbox("haiden"), "id").remove(0);
    let answer = mini.run_json(&["reply", &last_id, "--as", "haiden", "--choose", "2"]);
    assert_eq!(answer["to"], json!(["aimee"]));
    let output = laptop
        .run(&["wait", "--as", "aimee", "--reply-to", &id])
        .assert_success();
    assert!(
        output.contains("your question") && output.contains("> Wait until Monday"),
        "{output}"
    );
    let ask = laptop.get_letter(&id);
    assert_eq!(
        (&ask["state"], &ask["open"]),
        (&json!("answered"), &json!(false))
    );
    laptop
        .run(&["forward", &id, "--to", "craig", "--reassign"])
        .assert_failure(4, "not an open ask");
}

#[test]
fn two_reassignments_that_cross_leave_one_owner_whom_the_asker_can_release() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "craig",
        "Deck",
        "Finish it.",
        &["--kind", "delegate"],
    );
    mini.sync();
    fleet.run_offline(|| {
        laptop
            .run(&["forward", &id, "--to", "daisy", "--reassign"])
            .assert_success();
        mini.run(&[
            "forward",
            &id,
            "--as",
            "craig",
            "--to",
            "haiden",
            "--reassign",
        ])
        .assert_success();
    });
    [&laptop, &mini, &laptop]
        .iter()
        .for_each(|machine| machine.sync());
    for machine in [&laptop, &mini] {
        assert_eq!(machine.run_json(&["digest"])["open_ask_count"], 1);
    }
    laptop
        .run(&["close", &id, "--as", "aimee"])
        .assert_success();
    mini.sync();
    assert_eq!(mini.run_json(&["digest"])["open_ask_count"], 0);
    assert_eq!(mini.get_letter(&id)["open"], false);
}

#[test]
fn a_dash_reads_the_note_of_a_forward_from_stdin() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "daisy", "Price", "The agreed figure.", &[]);
    laptop
        .command(&[
            "forward", &id, "--as", "daisy", "--to", "craig", "--body", "-",
        ])
        .run_with_stdin("For your records.")
        .assert_success();
    mini.sync();
    let context = mini.bind_session("craig").run_turn("1");
    assert!(context.contains("> For your records."), "{context}");
}
