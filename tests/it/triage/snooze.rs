use postbox::internals::engine::Engine;
use postbox::internals::query::{self, views::ThreadFilter};
use serde_json::json;

use super::{get_agent, sync_after, take_notification_after};
use crate::support::{Fleet, get_column};

const QUESTION: [&str; 2] = ["--kind", "question"];
const DAY: i64 = 24 * 60;

fn list_needing_attention(engine: &Engine) -> Vec<String> {
    let rows = query::list_threads(engine, &ThreadFilter::NeedsYou, 100).unwrap();
    rows.items
        .into_iter()
        .map(|row| row.letter.subject)
        .collect()
}

#[test]
fn a_snoozed_ask_is_hidden_stays_open_and_returns_with_one_notification() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = mini.send("craig", "maya", "Deck", "Which day?", &QUESTION);
    laptop.send("aimee", "maya", "Figures", "Attached.", &[]);
    take_notification_after(&laptop, 0);
    let tip = fleet.get_tip();

    let snoozed = laptop.run_json(&["snooze", &id[id.len() - 8..], "--until", "2d"]);
    let until: jiff::Timestamp = snoozed["snoozed_until"].as_str().unwrap().parse().unwrap();
    assert!(until > jiff::Timestamp::now());
    assert_eq!(snoozed["open"], true);
    assert_eq!(
        get_column(&laptop.list_inbox("maya"), "subject"),
        ["Figures"]
    );
    assert_eq!(get_agent(&laptop, "maya")["waiting"], 1);
    let all = laptop.run_json(&["inbox", "--all"]);
    assert_eq!(all[1]["snoozed_until"], snoozed["snoozed_until"]);
    laptop.sync();
    assert_eq!(fleet.get_tip(), tip);
    assert_eq!(
        list_needing_attention(&sync_after(&laptop, DAY)),
        ["Figures"]
    );

    let notification = take_notification_after(&laptop, 3 * DAY);
    assert!(
        notification.contains("1 snoozed letter from craig"),
        "{notification}"
    );
    assert!(!take_notification_after(&laptop, 3 * DAY).contains("snoozed"));
    assert_eq!(
        get_column(&laptop.list_inbox("maya"), "subject"),
        ["Figures", "Deck"]
    );
    assert_eq!(laptop.get_letter(&id)["snoozed_until"], json!(null));
}

#[test]
fn only_a_letter_from_somebody_else_ends_a_snooze_until_a_reply() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig", "Invoice", "Is it paid?", &QUESTION);
    laptop
        .run(&["snooze", &id, "--until", "Reply"])
        .assert_success();
    laptop
        .run(&["reply", &id, "--body", "I wonder too."])
        .assert_success();
    assert_eq!(laptop.get_letter(&id)["snoozed_until"], "reply");

    mini.sync();
    mini.run(&["reply", &id, "--as", "craig", "--body", "Yes."])
        .assert_success();
    assert!(take_notification_after(&laptop, 0).contains("1 snoozed letter from aimee"));
    assert_eq!(laptop.get_letter(&id)["snoozed_until"], json!(null));
    assert_eq!(list_needing_attention(&sync_after(&laptop, 0)), ["Invoice"]);
    laptop.run(&["read", &id]).assert_success();
    assert!(!list_needing_attention(&sync_after(&laptop, 0)).contains(&"Invoice".to_owned()));
}

#[test]
fn an_answered_ask_does_not_return() {
    let (_fleet, laptop) = Fleet::single();
    let id = laptop.send("aimee", "maya", "Deck", "Which day?", &QUESTION);
    laptop
        .run(&["snooze", &id, "--until", "1d"])
        .assert_success();
    laptop
        .run(&["reply", &id, "--body", "Friday."])
        .assert_success();
    assert!(!take_notification_after(&laptop, 2 * DAY).contains("snoozed"));
}

#[test]
fn a_snooze_does_not_affect_an_agent_and_refuses_bad_input() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let id = laptop.send("daisy", "maya,aimee", "Deck", "Ready.", &[]);
    for (until, expected) in [("soon", "next week"), ("2020-01-01", "has passed")] {
        laptop
            .run(&["snooze", &id, "--until", until])
            .assert_failure(2, expected);
    }
    laptop
        .run(&["snooze", &id, "--until", "friday 3pm"])
        .assert_success();
    let aimee = laptop.bind_session("aimee");
    aimee
        .run(&["snooze", &id, "--clear"])
        .assert_failure(4, "founder");
    assert_eq!(
        aimee.run(&["inbox", "--json"]).parse_json()[0]["snoozed_until"],
        json!(null)
    );
    assert_eq!(get_column(&laptop.list_inbox("aimee"), "id"), [&*id]);
    assert!(aimee.run_turn("1").contains("Ready."));
    assert_eq!(laptop.list_inbox("maya"), json!([]));

    laptop.run(&["snooze", &id, "--clear"]).assert_success();
    assert_eq!(get_column(&laptop.list_inbox("maya"), "id"), [id]);
}

#[test]
fn a_letter_between_others_becomes_a_task_that_ends_no_ask() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = mini.send("craig", "haiden", "Invoice", "Is it paid?", &QUESTION);
    laptop.sync();
    let tip = fleet.get_tip();
    laptop.run(&["triage", &id, "task"]).assert_success();
    assert_eq!(get_column(&laptop.run_json(&["tasks"]), "id"), [&*id]);
    assert_eq!(laptop.run_json(&["tasks", "--as", "aimee"]), json!([]));
    assert_eq!(laptop.run_json(&["close", &id])["open"], true);
    assert_eq!(laptop.run_json(&["tasks"]), json!([]));
    laptop.sync();
    assert_eq!(fleet.get_tip(), tip);
}
