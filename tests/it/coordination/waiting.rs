//! `wait`, and due dates.

use std::process::Stdio;

use jiff::Timestamp;
use jiff::tz::{self, TimeZone};
use postbox::internals::platform::Clock;
use postbox::internals::query;

use super::sync_in_order;
use crate::support::{Fleet, Runnable, get_column};

const QUESTION: &[&str] = &["--kind", "question"];

#[test]
fn wait_syncs_until_the_reply_comes_and_leaves_other_mail() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let ask = laptop.send("aimee", "craig", "Friday?", "x", QUESTION);
    let forever = u64::MAX.to_string();
    let mut wait = laptop.command(&[
        "wait",
        "--as",
        "aimee",
        "--reply-to",
        &ask,
        "--timeout",
        &forever,
    ]);
    mini.sync();
    mini.send("haiden", "aimee", "Unrelated", "x", &[]);
    let waiting = wait.stdout(Stdio::piped()).spawn().unwrap();
    mini.run(&["reply", &ask, "--as", "craig", "--body", "Yes, Friday."])
        .assert_success();

    let printed = String::from_utf8(waiting.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        printed.contains("answer from craig") && printed.contains("> Yes, Friday."),
        "{printed}"
    );
    assert_eq!(
        get_column(&laptop.list_inbox("aimee"), "subject"),
        ["Unrelated"]
    );
}

#[test]
fn wait_finds_a_reply_that_was_delivered_first() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    let ask = laptop.send("aimee", "craig", "Friday?", "x", QUESTION);
    let wait = || aimee.run(&["wait", "--reply-to", &ask, "--timeout", "0"]);
    wait().assert_failure(1, "Do not send the letter again");
    mini.sync();
    mini.run(&["reply", &ask, "--as", "craig", "--body", "Yes."])
        .assert_success();
    laptop.sync();
    assert!(aimee.run_turn("1").contains("> Yes."));
    assert!(wait().assert_success().contains("> Yes."));
}

#[test]
fn wait_passes_over_what_this_turn_began_with() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let craig = mini.bind_session("craig");
    laptop.send("aimee", "craig", "Old", "x", &[]);
    mini.sync();
    assert!(craig.start_turn("1").contains("Old"));
    laptop.send("aimee", "craig", "New", "x", &[]);
    assert_eq!(
        get_column(&craig.run(&["wait", "--json"]).parse_json(), "subject"),
        ["New"]
    );
}

#[test]
fn a_due_date_is_one_day_everywhere_and_ends_at_local_midnight() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "craig",
        "Deck",
        "x",
        &["--kind", "question", "--due", "8 Jan 2047"],
    );
    mini.sync();
    for zone in ["<-08>8", "<+14>-14"] {
        let inbox = mini
            .command(&["inbox", "--as", "craig"])
            .env("TZ", zone)
            .run()
            .assert_success();
        assert!(inbox.contains("due 2047-01-08"), "{inbox}");
    }
    let is_overdue = |hours, at: &str| {
        let clock = Clock::in_zone(TimeZone::fixed(tz::offset(hours)));
        clock.advance(at.parse::<Timestamp>().unwrap().duration_since(clock.now()));
        query::get_letter(&mini.open_engine(clock), &id.parse().unwrap())
            .unwrap()
            .overdue
    };
    assert!(!is_overdue(-8, "2047-01-08T23:00-08:00"));
    assert!(is_overdue(-8, "2047-01-09T00:01-08:00"));
    assert!(!is_overdue(14, "2047-01-08T23:00+14:00"));
    assert!(is_overdue(14, "2047-01-09T00:01+14:00"));
}

#[test]
fn the_digest_leads_with_an_overdue_ask_until_it_is_answered() {
    let (_fleet, laptop, mini) = Fleet::pair();
    laptop
        .try_send("aimee", "craig", "S", "x", &["--due", "01/08/2047"])
        .assert_failure(2, "two different days");
    let late = laptop.send(
        "aimee",
        "craig",
        "Late",
        "x",
        &["--kind", "question", "--due", "2020-01-08"],
    );
    laptop.send(
        "aimee",
        "craig",
        "Newer",
        "x",
        &["--kind", "question", "--due", "tomorrow"],
    );
    mini.sync();
    assert_eq!(
        get_column(&mini.run_json(&["digest"])["open_asks"], "overdue"),
        ["true", "false"]
    );
    assert!(
        mini.run(&["digest"])
            .assert_success()
            .contains("due 2020-01-08, overdue")
    );

    mini.run(&["reply", &late, "--as", "craig", "--body", "Done."])
        .assert_success();
    sync_in_order(&mini, &laptop);
    assert_eq!(
        get_column(&laptop.run_json(&["digest"])["open_asks"], "subject"),
        ["Newer"]
    );
}
