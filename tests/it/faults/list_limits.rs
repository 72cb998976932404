//! Every count is exact, and every truncated list reports how many entries it omits.

use jiff::SignedDuration;
use postbox::internals::automation::notifications;
use postbox::internals::automation::notifications::NotificationTrigger;
use postbox::internals::commands::send;
use postbox::internals::commands::send::SendOptions;
use postbox::internals::engine::Actor;
use postbox::internals::mail::{Draft, Kind};
use postbox::internals::platform::Clock;

use crate::support::{Fleet, Machine, ORIGIN, get_column};

/// Sends `count` questions from aimee to daisy. Only the oldest, "Invoice 0", is urgent.
fn send_questions(machine: &Machine, count: usize) {
    let engine = machine.open_engine(Clock::default());
    engine.clock().advance(SignedDuration::from_hours(-12));
    let actor = Actor::new("aimee".parse().unwrap());
    for number in 0..count {
        // Stays under the rate limit.
        engine.clock().advance(SignedDuration::from_mins(2));
        let draft = Draft {
            to: "daisy".into(),
            kind: Kind::Question,
            origin: ORIGIN.into(),
            subject: format!("Invoice {number}"),
            body: "Is it paid?".into(),
            urgent: number == 0,
            ..Draft::default()
        };
        let options = SendOptions {
            no_push: true,
            ..SendOptions::default()
        };
        send::send_letter(&engine, &actor, &draft, options).unwrap();
    }
    machine.sync();
}

/// Checks the list that `args` prints as text, as JSON, and with each limit that omits nothing.
#[track_caller]
fn assert_truncation(machine: &Machine, args: &[&str], total_count: usize) {
    let run = |extra_args: &[&str]| machine.run(&[args, extra_args].concat());
    let expected = format!("And {} more: `--limit 0` lists all.\n", total_count - 2);
    let text = run(&["--limit", "2"]).assert_success();
    assert!(text.ends_with(&expected), "{args:?}: {text}");
    let truncated = run(&["--limit", "2", "--json"]);
    assert_eq!(truncated.stderr, expected, "{args:?}");
    assert_eq!(
        get_column(&truncated.parse_json(), "id").len(),
        2,
        "{args:?}"
    );
    for limit in ["0", &total_count.to_string()] {
        let complete = run(&["--limit", limit, "--json"]);
        assert_eq!(complete.stderr, "", "{args:?}");
        assert_eq!(
            get_column(&complete.parse_json(), "id").len(),
            total_count,
            "{args:?}"
        );
    }
}

#[test]
fn truncated_lists_report_the_omitted_count_and_limit_zero_lists_all() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    send_questions(&laptop, 5);
    for subject in ["One", "Two", "Three"] {
        let id = laptop.send("aimee", "daisy", subject, "x", &["--kind", "heads-up"]);
        laptop
            .run(&["triage", &id, "task", "--as", "daisy"])
            .assert_success();
    }
    // A delivered question is open but no longer pending.
    let question = get_column(&laptop.run_json(&["search", "invoice"]), "id").remove(0);
    laptop
        .run(&["read", &question, "--as", "daisy"])
        .assert_success();
    let inbox_count = get_column(&laptop.list_inbox("daisy"), "id").len();
    assert_truncation(&laptop, &["inbox", "--as", "daisy"], inbox_count);
    assert_truncation(&laptop, &["inbox", "--all", "--as", "daisy"], 8);
    assert_truncation(&laptop, &["sent", "--as", "aimee"], 8);
    assert_truncation(&laptop, &["search", "invoice"], 5);
    assert_truncation(&laptop, &["search", "invo"], 5);
    assert_truncation(&laptop, &["tasks", "--as", "daisy"], 3);
    assert_truncation(&laptop, &["tasks"], 3);
}

#[test]
fn truncation_keeps_the_urgent_question() {
    let (fleet, laptop, _mini) = Fleet::pair();
    send_questions(&laptop, 23);
    let inbox = laptop.run_json(&["inbox", "--as", "daisy", "--limit", "2"]);
    assert_eq!(get_column(&inbox, "subject"), ["Invoice 22", "Invoice 0"]);

    let digest = laptop.run(&["digest"]).assert_success();
    assert!(
        digest.contains("Invoice 0") && digest.contains("And 8 more open asks"),
        "{digest}"
    );
    assert!(
        laptop
            .run(&["digest", "--json"])
            .stderr
            .contains("And 8 more open asks")
    );

    laptop.sync();
    let path = fleet
        .list_files()
        .into_iter()
        .find(|path| path.ends_with("README.md"))
        .unwrap();
    let readme = fleet.git(&["show", &format!("postbox:{path}")]);
    assert!(
        readme.contains("Invoice 0") && readme.contains("And 3 more"),
        "{readme}"
    );
}

#[test]
fn the_problem_count_includes_summarised_problems() {
    let (fleet, laptop, mini) = Fleet::pair();
    let clone = fleet.clone_mail();
    for number in 0..55 {
        clone.write(
            &format!("postbox/inbox/nobody/{number}.md"),
            format!("Note {number}"),
        );
    }
    clone.push();
    mini.sync();
    let status = mini.run(&["status"]).stdout;
    assert!(
        status.contains("55 problems") && status.contains("And 5 more"),
        "{status}"
    );

    send_questions(&laptop, 54);
    laptop.run(&["agent", "retire", "daisy"]).assert_success();
    let status = laptop.run(&["status"]).stdout;
    assert!(status.contains("And 4 more"), "{status}");
}

#[test]
fn the_notice_summary_counts_every_queued_notice() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let engine = laptop.open_engine(Clock::default());
    // Discards the notice that the second machine has joined.
    notifications::take_notification(&engine, NotificationTrigger::Watch, false).unwrap();
    for number in 0..60 {
        engine
            .state()
            .unwrap()
            .enqueue_notification(format!("Notice {number}"))
            .unwrap();
    }
    let text = notifications::take_notification(&engine, NotificationTrigger::Watch, false)
        .unwrap()
        .unwrap();
    assert!(text.contains("And 57 more"), "{text}");
}

#[test]
fn an_index_with_the_first_schema_is_migrated_offline() {
    let (fleet, laptop, _mini) = Fleet::pair();
    send_questions(&laptop, 3);
    laptop.sync();
    rusqlite::Connection::open(laptop.home.join("index.db"))
        .unwrap()
        .execute_batch(
            "DROP INDEX letters_urgent; DROP INDEX copies_taken; PRAGMA user_version = 1",
        )
        .unwrap();
    let inbox = fleet.run_offline(|| laptop.run_json(&["inbox", "--as", "daisy", "--limit", "1"]));
    assert_eq!(get_column(&inbox, "subject"), ["Invoice 0"]);
}
