use jiff::SignedDuration;
use postbox::internals::automation::usage;
use postbox::internals::commands::read;
use postbox::internals::engine::Actor;
use postbox::internals::mail::{Draft, Kind};
use postbox::internals::platform::Clock;
use serde_json::{Value, json};

use super::{build_draft, open_in_past, queue_letter};
use crate::support::{Fleet, get_column};

/// The counts of the row `name`, and its two medians in whole minutes.
#[track_caller]
fn get_figures(rows: &Value, name: &str) -> Value {
    let mut rows = rows.as_array().unwrap().iter();
    let row = rows.find(|row| row["name"] == name).unwrap();
    let counts = ["sent", "received", "answered", "open", "overdue"].map(|key| &row[key]);
    let minutes = ["median_pickup_seconds", "median_answer_seconds"]
        .map(|key| row[key].as_i64().map(|seconds| seconds / 60));
    json!([counts, minutes])
}

#[test]
fn the_report_counts_by_mailbox_and_by_origin() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    laptop.run(&["origin", "add", "blue-fin"]).assert_success();
    let past = open_in_past(&laptop, 20 * 24);
    let late = Draft {
        kind: Kind::Delegate,
        due: Some(past.clock().today()),
        origin: "blue-fin".into(),
        ..build_draft("daisy, craig", "Late", "Send the deck")
    };
    queue_letter(&past, "maya", &late);
    let engine = open_in_past(&laptop, 24);
    let daisy = Actor::new("daisy".parse().unwrap());
    for minutes in [2, 4, 30] {
        let question = Draft {
            kind: Kind::Question,
            ..build_draft("daisy", "Price", "How much?")
        };
        let id = queue_letter(&engine, "aimee", &question);
        engine.clock().advance(SignedDuration::from_mins(minutes));
        read::acknowledge_letters(&engine, &daisy, std::slice::from_ref(&id)).unwrap();
        engine.clock().advance(SignedDuration::from_mins(10));
        if minutes < 30 {
            let reply = Draft {
                reply_to: Some(id),
                ..build_draft("aimee", "Re: Price", "Ten")
            };
            queue_letter(&engine, "daisy", &reply);
        }
    }

    let report = laptop.run_json(&["report"]);
    for (rows, name, expected) in [
        ("mailboxes", "aimee", json!([[3, 2, 0, 0, 0], [null, null]])),
        ("mailboxes", "daisy", json!([[2, 3, 2, 2, 1], [4, 13]])),
        ("mailboxes", "craig", json!([[0, 0, 0, 1, 1], [null, null]])),
        ("mailboxes", "noor", json!([[0, 0, 0, 0, 0], [null, null]])),
        ("origins", "northwind", json!([[5, 5, 2, 1, 0], [4, 13]])),
        (
            "origins",
            "blue-fin",
            json!([[0, 0, 0, 1, 1], [null, null]]),
        ),
    ] {
        assert_eq!(get_figures(&report[rows], name), expected, "{name}");
    }
    assert_eq!(report["total"]["estimated_reading_tokens"], 3 * 53);

    let client = laptop.run_json(&["report", "--since", "90d", "origin:blue-fin"]);
    assert_eq!(get_column(&client["origins"], "name"), ["blue-fin"]);
    assert_eq!([&client["total"]["sent"], &client["bucket_days"]], [1, 3]);
    for args in [&["report", "--since", "tomorrow"][..], &["report", "???"]] {
        let total = &laptop.run_json(args)["total"];
        assert_eq!([&total["sent"], &total["open"]], [0, 0], "{args:?}");
    }
    let text = laptop.run(&["report"]).assert_success();
    assert!(
        text.contains("5 letters, 2 questions answered. 2 asks open, 1 overdue."),
        "{text}"
    );
    let output = laptop.run(&["report", "--since", "soon"]);
    output.assert_failure(2, "`--since soon`");
}

#[test]
fn usage_is_kept_for_each_day_including_the_one_that_format_1_stored() {
    let (_fleet, laptop) = Fleet::single();
    let engine = laptop.open_engine(Clock::in_zone(jiff::tz::TimeZone::UTC));
    engine.clock().advance(SignedDuration::from_hours(-72));
    let stored = json!({
        "day": engine.clock().today(),
        "agents": {"aimee": {"wakes": 4, "worker_runs": 1, "worker_tokens": 900}},
        "told": [],
    });
    rusqlite::Connection::open(laptop.home.join("state.db"))
        .unwrap()
        .execute(
            "INSERT OR REPLACE INTO records VALUES ('spend', ?)",
            [stored.to_string()],
        )
        .unwrap();
    let get_usage = |since| {
        let usage = &laptop.run_json(&["report", "--since", since])["usage"][0];
        json!([
            usage["wakes"],
            usage["worker_tokens"],
            usage["days"].as_object().unwrap().len()
        ])
    };
    assert_eq!(get_usage("7d"), json!([4, 900, 1]));
    for hours in [24, 48] {
        engine.clock().advance(SignedDuration::from_hours(hours));
        usage::record_usage(&engine, &"aimee".parse().unwrap(), |usage| usage.wakes += 1).unwrap();
    }
    assert_eq!(get_usage("7d"), json!([6, 900, 3]));
    assert_eq!(get_usage("1d"), json!([1, 0, 1]));
}
