use jiff::SignedDuration;
use jiff::tz::TimeZone;
use postbox::internals::mail::{Draft, Kind, when};
use postbox::internals::store::state::Durability;

use super::{build_draft, open_in_past, queue_letter, search_subjects};
use crate::support::{Fleet, get_column};

#[test]
fn filters_select_alone_and_together() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    laptop.run(&["origin", "add", "Blue Fin"]).assert_success();
    let past = open_in_past(&laptop, 10 * 24);
    let late = Draft {
        kind: Kind::Question,
        due: Some(past.clock().today()),
        origin: "blue-fin".into(),
        ..build_draft("craig", "Late", "Is the invoice paid?")
    };
    queue_letter(&past, "aimee", &late);
    let engine = open_in_past(&laptop, 0);
    let urgent = Draft {
        kind: Kind::Delegate,
        urgent: true,
        ..build_draft("daisy, craig", "Urgent", "Send the deck")
    };
    let id = queue_letter(&engine, "maya", &urgent);
    let run_as_daisy = |verb| laptop.run(&[verb, id.as_str(), "--as", "daisy"]);
    run_as_daisy("read").assert_success();
    let board = queue_letter(&engine, "daisy", &build_draft("all", "Board", "An invoice"));
    laptop
        .run(&["snooze", board.as_str(), "--until", "7d"])
        .assert_success();

    for (input, expected) in [
        ("from:aimee", "Late"),
        ("FROM:@Aimee,daisy", "Board Late"),
        ("from:aimee from:maya", "Late Urgent"),
        ("to:daisy", "Urgent"),
        ("to:all", "Board"),
        ("to:craig", "Board Late Urgent"),
        ("origin:blue-fin", "Late"),
        ("origin:\"Blue Fin\"", "Late"),
        ("origin:Blue Fin invoice", "Late"),
        ("kind:Question", "Late"),
        ("kind:fyi invoice", "Board"),
        ("kind:fyi is:open", ""),
        ("is:open", "Late Urgent"),
        ("is:OPEN is:overdue", "Late"),
        ("is:urgent", "Urgent"),
        ("is:unread", "Board Late Urgent"),
        ("is:unread to:daisy", ""),
        ("is:unread to:all", "Board"),
        ("is:unread to:craig deck", "Urgent"),
        ("is:snoozed", "Board"),
        ("is:snoozed deck", ""),
        ("has:attachment", ""),
        ("after:7d", "Board Urgent"),
        ("before:7d", "Late"),
        ("after:8 Jan 2020 invoice before:yesterday", "Late"),
        ("after:tomorrow", ""),
        ("from:aimee ???", ""),
        ("invoice ??? paid", "Late"),
        ("???", ""),
        ("the:deck", "Urgent"),
    ] {
        assert_eq!(
            search_subjects(&engine, input).join(" "),
            expected,
            "{input}"
        );
    }
}

#[test]
fn past_times_count_backwards() {
    let friday = "2027-01-08T12:00:00Z".parse().unwrap();
    for (input, expected) in [
        ("today", "2027-01-08T00:00:00Z"),
        ("yesterday 9am", "2027-01-07T09:00:00Z"),
        ("Monday", "2027-01-04T00:00:00Z"),
        ("friday", "2027-01-08T00:00:00Z"),
        ("friday 3pm", "2027-01-01T15:00:00Z"),
        ("this week", "2027-01-04T00:00:00Z"),
        ("last week", "2026-12-28T00:00:00Z"),
        ("7d", "2027-01-01T12:00:00Z"),
    ] {
        let parsed = when::parse_past_instant(input, friday, &TimeZone::UTC);
        assert_eq!(parsed.unwrap().to_string(), expected, "{input}");
    }
}

#[test]
fn a_bad_filter_names_the_part_and_the_forms_that_work() {
    let (_fleet, laptop) = Fleet::single();
    for (part, hint) in [
        ("is:late", "open, overdue, unread, urgent, snoozed"),
        ("kind:memo", "fyi, heads-up, question, delegate"),
        ("has:picture", "has:attachment"),
        ("after:soon", "2027-01-08"),
        ("before:01/02/2027", "two different days"),
        ("from:aime", "Did you mean from:aimee?"),
        ("to:", "no space after the colon"),
        ("origin:northwnd", "Did you mean origin:northwind?"),
        ("--limt", "is not an option"),
        ("-x", "is not an option"),
    ] {
        let message = laptop.run(&["search", part]).assert_failure(2, hint);
        assert!(message.contains(&format!("`{part}`")), "{message}");
    }
    laptop.run(&["search"]).assert_failure(2, "QUERY");
    laptop.run(&["search", "--", "--limt"]).assert_success();
}

#[test]
fn a_sender_outside_the_roster_is_a_known_value() {
    let (fleet, laptop) = Fleet::single();
    let clone = fleet.clone_mail();
    let letter = "---\nfrom: visitor\nsubject: Hello\n---\nA note";
    clone.write("postbox/inbox/aimee/note.md", letter);
    clone.push();
    laptop.sync();
    let found = laptop.run_json(&["search", "from:visitor", "to:aimee"]);
    assert_eq!(get_column(&found, "subject"), ["Hello"]);
}

/// The asks are far enough apart for the join to reopen the full-text index between them.
#[test]
fn a_long_result_is_joined_exactly_and_counted_up_to_a_cap() {
    let (_fleet, laptop) = Fleet::single();
    let engine = open_in_past(&laptop, 48);
    let queue_all = || {
        for number in 0..1_101 {
            engine.clock().advance(SignedDuration::from_mins(2));
            let mut draft = build_draft("aimee", &format!("Note {number}"), "Common");
            if number % 550 == 0 {
                draft.kind = Kind::Question;
            }
            queue_letter(&engine, "maya", &draft);
        }
        Ok(())
    };
    let state = engine.state().unwrap();
    state.write(Durability::Normal, queue_all).unwrap();
    assert_eq!(
        search_subjects(&engine, "common is:unread is:open"),
        ["Note 0", "Note 1100", "Note 550"]
    );
    assert_eq!(search_subjects(&engine, "common is:unread").len(), 1_101);
    for (args, expected) in [
        (["search", "common", "--limit=100"], "And over 1000 more"),
        (["search", "common", "--limit=101"], "And 1000 more"),
        (["sent", "--as=maya", "--limit=1"], "And 1100 more"),
    ] {
        let text = laptop.run(&args).assert_success();
        assert!(text.contains(expected), "{args:?}");
    }
}
