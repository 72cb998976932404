use serde_json::Value;

use super::{sync_and_list_subjects, sync_in_order};
use crate::support::{Fleet, Machine, Session, get_column};

/// A question that has arrived for craig, who has not been offered it.
fn create_arrived_question() -> (Fleet, Machine, Session, String) {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "craig",
        "Oops",
        "Wrong client",
        &["--kind", "question"],
    );
    mini.sync();
    (fleet, laptop, mini.bind_session("craig"), id)
}

fn recall_letter(laptop: &Machine, id: &str) -> Value {
    laptop.run_json(&["recall", id, "--as", "aimee"])
}

#[track_caller]
fn assert_final_state(state: &str, laptop: &Machine, mini: &Machine, id: &str) {
    sync_in_order(mini, laptop);
    mini.sync();
    assert_eq!(
        [laptop.get_letter_state(id), mini.get_letter_state(id)],
        [state, state]
    );
}

#[test]
fn a_recall_that_gets_there_first_wins() {
    let (_fleet, laptop, craig, id) = create_arrived_question();
    laptop
        .run(&["recall", &id, "--as", "daisy"])
        .assert_failure(4, "only its sender");
    let output = laptop
        .run(&["recall", &id, "--as", "aimee"])
        .assert_success();
    assert!(output.contains("stay in git's history"), "{output}");

    assert!(sync_and_list_subjects(&craig.machine, "craig").is_empty());
    assert_eq!(craig.run_turn("1"), "");
    craig
        .run(&["read", &id])
        .assert_failure(4, "recalled that letter");
    craig.run(&["close", &id]).assert_failure(4, "was recalled");
    craig
        .run(&["triage", &id, "task"])
        .assert_failure(4, "recalled already");
    assert_final_state("recalled", &laptop, &craig.machine, &id);
}

#[test]
fn a_receipt_that_gets_there_first_makes_it_too_late() {
    let (_fleet, laptop, craig, id) = create_arrived_question();
    craig.run_turn("1");
    craig.machine.sync();
    assert_eq!(
        recall_letter(&laptop, &id)["recall"][0]["outcome"],
        "too-late"
    );
    assert_final_state("delivered", &laptop, &craig.machine, &id);
}

#[test]
fn a_delivery_that_crosses_a_recall_wins_in_either_order() {
    for is_recalled_first in [true, false] {
        let (_fleet, laptop, craig, id) = create_arrived_question();
        let recall = || {
            assert_eq!(
                recall_letter(&laptop, &id)["recall"][0]["outcome"],
                "requested"
            )
        };
        let deliver = || assert!(craig.run_turn("1").contains("> Wrong client"));
        if is_recalled_first {
            recall();
            deliver();
        } else {
            deliver();
            recall();
        }
        assert_final_state("delivered", &laptop, &craig.machine, &id);
        assert_eq!(laptop.get_letter(&id)["open"], true);
    }
}

#[test]
fn a_recall_in_the_middle_of_a_turn_goes_by_how_the_turn_ends() {
    for (is_finished, state) in [(true, "delivered"), (false, "recalled")] {
        let (_fleet, laptop, craig, id) = create_arrived_question();
        assert!(craig.start_turn("1").contains("> Wrong client"));
        recall_letter(&laptop, &id);
        craig.machine.sync();
        if is_finished {
            craig.stop_turn("1");
        }
        assert_eq!(craig.run_turn("2"), "");
        assert_final_state(state, &laptop, &craig.machine, &id);
    }
}

#[test]
fn a_letter_recalled_before_its_push_never_leaves() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "craig,daisy",
        "Oops",
        "Wrong client",
        &["--no-push"],
    );
    let recalled = recall_letter(&laptop, &id);
    assert_eq!(
        get_column(&recalled["recall"], "outcome"),
        ["in-time", "in-time"]
    );
    assert_eq!(recalled["in_history"], false);
    sync_in_order(&laptop, &mini);
    assert!(!fleet.dump_objects().contains("Wrong client"));
    assert_eq!(laptop.bind_session("daisy").run_turn("1"), "");

    assert_ne!(
        laptop.send("aimee", "craig,daisy", "Oops", "Wrong client", &[]),
        id
    );
    assert_eq!(sync_and_list_subjects(&mini, "craig"), ["Oops"]);
}

#[test]
fn each_recipient_has_an_outcome_of_their_own() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig,daisy,haiden", "Oops", "x", &[]);
    mini.sync();
    mini.run(&["drain", "--as", "craig"]).assert_success();
    mini.sync();
    let outcomes = get_column(&recall_letter(&laptop, &id)["recall"], "outcome");
    assert_eq!(outcomes, ["too-late", "in-time", "requested"]);
    assert!(sync_and_list_subjects(&mini, "haiden").is_empty());
}
