//! Absences and covers.

use jiff::SignedDuration;
use postbox::internals::commands::send::{self, SendOptions, SendResult};
use postbox::internals::engine::Actor;
use postbox::internals::mail::{Draft, Kind};
use postbox::internals::platform::Clock;
use serde_json::json;

use crate::support::{Fleet, ORIGIN};

#[test]
fn an_ask_also_reaches_the_cover_whose_answer_ends_only_that_copy() {
    let (_fleet, laptop, mini) = Fleet::pair();
    mini.run(&["away", "--until", "7d", "--cover", "craig"])
        .assert_success();
    laptop.sync();
    let roster = laptop.run_json(&["agents"]);
    let noor = roster
        .as_array()
        .unwrap()
        .iter()
        .find(|mailbox| mailbox["name"] == "noor");
    assert_eq!(noor.unwrap()["away"]["cover"], "craig");

    for args in [&[][..], &["--kind", "question", "--sealed"]] {
        let sent = laptop
            .try_send("daisy", "noor", "Private", "Text.", args)
            .parse_json();
        assert_eq!(sent["to"], json!(["noor"]));
        assert!(sent["notes"].to_string().contains("noor is away until"));
    }
    let id = laptop.send(
        "aimee",
        "noor,haiden",
        "Deck",
        "Which day?",
        &["--kind", "question"],
    );
    mini.sync();
    let craig = mini.bind_session("craig");
    assert!(craig.run_turn("1").contains("noor is away"));
    craig
        .run(&["reply", &id, "--body", "Friday."])
        .assert_success();
    laptop.sync();
    let ask = laptop.get_letter(&id);
    assert_eq!(
        (&ask["taken_by"], &ask["open"]),
        (&json!("craig"), &json!(true))
    );
    mini.run(&["reply", &id, "--as", "haiden", "--body", "Friday."])
        .assert_success();
    assert_eq!(mini.get_letter(&id)["open"], false);
}

#[test]
fn an_absence_refuses_bad_input_and_ends_by_itself() {
    let (fleet, laptop, _mini) = Fleet::pair();
    laptop
        .run(&["away", "--until", "2d", "--cover", "daisy"])
        .assert_success();
    let tip = fleet.get_tip();
    for (until, cover, code, expected) in [
        ("7d", "maya", 4, "away too"),
        ("7d", "aimee", 4, "own cover"),
        ("2020-01-01", "daisy", 2, "has passed"),
        ("soon", "daisy", 2, "date"),
    ] {
        laptop
            .run(&["away", "--as", "aimee", "--until", until, "--cover", cover])
            .assert_failure(code, expected);
    }
    assert_eq!(fleet.get_tip(), tip);

    let clock = Clock::default();
    clock.advance(SignedDuration::from_hours(50));
    let draft = Draft {
        to: "maya".into(),
        kind: Kind::Question,
        origin: ORIGIN.into(),
        subject: "Deck".into(),
        body: "Which day?".into(),
        ..Draft::default()
    };
    let actor = Actor::new("aimee".parse().unwrap());
    let result = send::send_letter(
        &laptop.open_engine(clock),
        &actor,
        &draft,
        SendOptions::default(),
    );
    assert!(matches!(result, Ok(SendResult::Sent(sent)) if sent.letter.to.len() == 1));
    assert_eq!(laptop.run_json(&["away", "--clear"])["away"], json!(null));
}
