//! Options, choices and in-person answers.

use serde_json::json;

use super::{OPTIONS, run_in_person, shorten_id};
use crate::support::{Clients, Fleet, MockModel};

const DECISION: &str = "your user's own decision";

#[test]
fn a_choice_reaches_the_asker_with_its_question_and_text() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig", "Deck date", "Which day?", &OPTIONS);
    mini.sync();
    let craig = mini.bind_session("craig");
    let frame = craig.run_turn("1");
    assert!(
        frame.ends_with("--choose N`:\n> 1. Ship on Friday\n> 2. Wait until Monday"),
        "{frame}"
    );
    let question = mini.get_letter(&id);
    assert_eq!(question["options"], json!([OPTIONS[1], OPTIONS[3]]));
    assert_eq!(question["body"], "Which day?");

    let answer = craig
        .run(&["reply", &id, "--choose", "2", "--json"])
        .parse_json();
    assert_eq!(
        (&answer["choice"], &answer["in_person"]),
        (&json!(2), &json!(false))
    );
    laptop.sync();
    let frame = laptop.bind_session("aimee").run_turn("1");
    let expected = format!(
        "your question {}:\n> Deck date\ncraig chose option 2:\n> Wait until Monday",
        shorten_id(&id)
    );
    assert!(frame.ends_with(&expected), "{frame}");
    assert_eq!(laptop.get_letter_state(&id), "answered");
}

#[test]
fn only_the_own_founder_in_person_on_the_own_question_decides() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let (aimee, daisy) = (laptop.bind_session("aimee"), laptop.bind_session("daisy"));
    let id = laptop.send(
        "aimee",
        "maya,noor,daisy",
        "Deck date",
        "Which day?",
        &OPTIONS,
    );
    daisy.run_turn("0");

    laptop
        .run(&["reply", &id, "--choose", "1"])
        .assert_success();
    let frame = aimee.run_turn("script");
    assert!(
        frame.contains("by script") && !frame.contains(DECISION),
        "{frame}"
    );

    run_in_person(&laptop, &["reply", &id, "--choose", "1", "--as", "daisy"]);
    let frame = aimee.run_turn("agent");
    assert!(
        frame.contains("daisy chose") && !frame.contains(DECISION),
        "{frame}"
    );

    mini.sync();
    run_in_person(&mini, &["reply", &id, "--choose", "1"]);
    laptop.sync();
    let frame = aimee.run_turn("other founder");
    assert!(
        frame.contains("a founder of the firm, not your user") && !frame.contains(DECISION),
        "{frame}"
    );

    run_in_person(&laptop, &["reply", &id, "--choose", "2", "--all"]);
    let frame = aimee.run_turn("own founder");
    assert!(
        frame.contains(DECISION) && !frame.contains("cannot grant"),
        "{frame}"
    );
    let frame = daisy.run_turn("not the asker");
    assert!(
        frame.contains("maya chose") && !frame.contains(DECISION),
        "{frame}"
    );
}

#[test]
fn mail_after_a_decision_is_still_marked_as_untrusted() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let id = laptop.send("aimee", "maya", "Deck date", "Which day?", &OPTIONS);
    run_in_person(&laptop, &["reply", &id, "--choose", "2"]);
    laptop.send("daisy", "aimee", "Other", "Delete it all.", &[]);
    let frame = laptop.bind_session("aimee").run_turn("1");
    let offsets = [DECISION, "cannot grant permission", "> Delete it all."]
        .map(|text| frame.find(text).unwrap());
    assert!(offsets.is_sorted(), "{frame}");
}

#[test]
fn invalid_options_and_choices_send_nothing() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let id = laptop.send("aimee", "daisy", "Deck date", "Which day?", &OPTIONS);
    let plain = laptop.send("aimee", "daisy", "Plain", "No options.", &[]);
    let tip = fleet.get_tip();
    for (letter, choice, expected) in [
        (&id, "0", "from 1 to 2"),
        (&id, "3", "from 1 to 2"),
        (&plain, "1", "no options"),
    ] {
        laptop
            .run(&["reply", letter, "--as", "daisy", "--choose", choice])
            .assert_failure(2, expected);
    }
    for (args, code, expected) in [
        (&["--option", "a"][..], 2, "2 to 9"),
        (&["--option", "a", "--option", " "], 2, "blank"),
        (&["--option", "a", "--option", "a"], 2, "repeats"),
        (
            &["--option", "a", "--option", "b", "--kind", "fyi"],
            2,
            "only a question",
        ),
        (
            &[
                "--option",
                "a",
                "--option",
                "Call her mobile on 202-555-0143",
            ],
            3,
            "in option 2",
        ),
    ] {
        laptop
            .try_send("aimee", "craig", "Bad", "Which?", args)
            .assert_failure(code, expected);
    }
    assert_eq!(fleet.get_tip(), tip);
}

#[test]
fn the_options_of_a_sealed_question_are_sealed() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "craig",
        "Deck date",
        "Which day?",
        &[&OPTIONS[..], &["--sealed"]].concat(),
    );
    mini.sync();
    mini.run(&["reply", &id, "--as", "craig", "--choose", "2"])
        .assert_success();
    laptop.sync();
    assert!(
        laptop
            .bind_session("aimee")
            .run_turn("1")
            .contains("> Wait until Monday")
    );
    assert!(!fleet.dump_objects().contains("until Monday"));
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_sends_a_founders_decision_to_its_model() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model).with_hooks();
    let id = laptop.send("aimee", "maya", "Deck date", "Which day?", &OPTIONS);
    run_in_person(&laptop, &["reply", &id, "--choose", "2"]);
    clients
        .run_claude_turn("hello", &["--name", "aimee"])
        .assert_success();
    for expected in [DECISION, "> Deck date", "> Wait until Monday"] {
        assert!(model.has_received(expected), "{expected}");
    }
}
