//! Nudges, and the automatic reminder.

use jiff::SignedDuration;
use postbox::internals::commands::check;
use postbox::internals::platform::Clock;
use postbox::internals::sync::SyncMode;

use crate::support::{Fleet, Machine};

fn sync_after_hours(machine: &Machine, hours: i64) {
    let clock = Clock::default();
    clock.advance(SignedDuration::from_hours(hours));
    check::check_for_mail(&machine.open_engine(clock), SyncMode::Full, &|_| {}).unwrap();
}

#[test]
fn a_nudge_reaches_only_whoever_still_owes_the_ask() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "craig,daisy",
        "Deck date",
        "Which day?",
        &["--kind", "question"],
    );
    laptop
        .run(&["reply", &id, "--as", "daisy", "--body", "Friday."])
        .assert_success();
    laptop
        .run(&["nudge", &id, "--as", "daisy"])
        .assert_failure(4, "only its asker");
    assert_eq!(
        laptop.run_json(&["nudge", &id, "--as", "aimee"])["to"],
        serde_json::json!(["craig"])
    );
    mini.sync();
    assert!(
        mini.bind_session("craig")
            .run_turn("1")
            .contains("nudge from aimee")
    );
    mini.run(&["close", &id, "--as", "craig"]).assert_success();
    mini.run(&["nudge", &id])
        .assert_failure(4, "not an open ask");
}

#[test]
fn an_ask_that_was_read_a_day_ago_gets_one_reminder_unless_it_has_ended() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let [_, ended] = ["Late", "Ended"].map(|subject| {
        laptop.send(
            "aimee",
            "craig",
            subject,
            "Which day?",
            &["--kind", "question"],
        )
    });
    laptop.send(
        "aimee",
        "craig",
        "Not due",
        "Which day?",
        &["--kind", "question", "--due", "7d"],
    );
    mini.sync();
    let craig = mini.bind_session("craig");
    craig.run_turn("read");
    sync_after_hours(&mini, 23);
    assert_eq!(craig.start_turn("early"), "");

    sync_after_hours(&mini, 25);
    assert_eq!(craig.stop_turn("early"), "");
    craig
        .run(&["reply", &ended, "--body", "Friday."])
        .assert_success();
    let context = craig.run_turn("late");
    assert!(
        context.contains("(\"Late\") is still open") && context.lines().count() == 1,
        "{context}"
    );
    sync_after_hours(&mini, 50);
    assert_eq!(craig.run_turn("later"), "");
    sync_after_hours(&mini, 7 * 24);
    assert!(craig.run_turn("due").contains("Not due"));
}
