//! The main job, through the built binary: letters cross by git and come back answered.

use serde_json::json;

use crate::support::{Fleet, ORIGIN, Runnable, WorkingCopy, build_init_args, get_column};

#[test]
fn two_rounds_of_ask_and_answer_leave_nothing_pending() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let (aimee, craig) = (laptop.bind_session("aimee"), mini.bind_session("craig"));
    for round in ["one", "two"] {
        let subject = format!("Round {round}");
        let sent = aimee
            .run(&[
                "send",
                "--json",
                "--to",
                "@Craig",
                "--origin",
                ORIGIN,
                "--kind",
                "question",
                "--subject",
                &subject,
                "--body",
                "Ready?",
            ])
            .parse_json();
        let id = sent["id"].as_str().unwrap();
        assert_eq!(
            (&sent["state"], &sent["verified"]),
            (&json!("pushed"), &json!(true))
        );

        assert_eq!(mini.run(&["--tick"]).assert_success(), "");
        assert!(
            craig
                .start_turn(round)
                .contains(&format!("{subject}\n> Ready?"))
        );
        craig
            .run(&["reply", &id[18..], "--body", "Yes, go."])
            .assert_success();
        craig.stop_turn(round);

        laptop.run(&["--tick"]).assert_success();
        assert!(aimee.run_turn(round).contains("> Yes, go."));
        assert_eq!(
            aimee.run(&["sent", "--json"]).parse_json()[0]["state"],
            "answered"
        );
    }
    laptop.sync();
    mini.sync();
    assert_eq!(
        (laptop.list_inbox("aimee"), mini.list_inbox("craig")),
        (json!([]), json!([]))
    );
    assert_eq!(
        get_column(&mini.run_json(&["sent", "--as", "craig"]), "state"),
        ["delivered", "delivered"]
    );
    assert_eq!(
        (laptop.list_problems(), mini.list_problems()),
        (json!([]), json!([]))
    );
}

#[test]
fn idle_hooks_and_ticks_print_and_push_nothing() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let (aimee, tip) = (laptop.bind_session("aimee"), fleet.get_tip());
    for event in ["UserPromptSubmit", "PostToolUse", "Stop"] {
        assert_eq!(aimee.run_hook(event, json!({ "prompt_id": "1" })), "");
    }
    let tick = laptop.run(&["--tick"]);
    assert_eq!(
        (tick.code, tick.stdout + &tick.stderr, fleet.get_tip()),
        (0, String::new(), tip)
    );
}

#[test]
fn eight_machines_sending_at_once_land_every_letter() {
    let fleet = Fleet::new();
    let hub = fleet.join("hub", "maya", &[]);
    let machines: Vec<_> = (0..8)
        .map(|n| fleet.join(&format!("m{n}"), &format!("f{n}"), &[]))
        .collect();
    std::thread::scope(|scope| {
        for (n, machine) in machines.iter().enumerate() {
            scope.spawn(move || {
                for letter in 0..25 {
                    machine.send(
                        &format!("f{n}"),
                        "maya",
                        &format!("Letter {letter}"),
                        "Hello",
                        &[],
                    );
                }
                machine.sync();
            });
        }
    });
    hub.sync();
    assert_eq!(
        get_column(&hub.list_inbox("maya"), "verified"),
        vec!["true"; 200]
    );
}

#[test]
fn a_founders_dirty_clone_is_untouched_and_can_still_push() {
    let fleet = Fleet::new();
    let clone = WorkingCopy::new(&fleet, "main");
    clone.write("plan.md", "one").push();
    clone.write("plan.md", "two").write("notes.md", "new");
    let snapshot = || {
        (
            clone.git(&["status", "--porcelain"]),
            clone.git(&["for-each-ref"]),
            clone.read(".git/config"),
        )
    };
    let before = snapshot();

    let laptop = fleet.create_machine("laptop");
    laptop
        .run(
            &[
                &build_init_args(clone.directory.to_str().unwrap(), "maya", "laptop")[..],
                &["--origin", ORIGIN],
            ]
            .concat(),
        )
        .assert_success();
    laptop.run(&["agent", "add", "aimee"]).assert_success();
    laptop.send("aimee", "maya", "Hello", "First letter", &[]);
    laptop.sync();

    assert_eq!(snapshot(), before);
    assert!(
        fleet
            .list_files()
            .iter()
            .any(|path| path.starts_with("postbox/inbox/maya/"))
    );
    clone.push();
}

#[test]
fn a_fleet_needs_no_remote() {
    let fleet = Fleet::new();
    let solo = fleet.create_machine("solo");
    solo.run(&[
        "init",
        "--founder",
        "maya",
        "--machine",
        "solo",
        "--origin",
        ORIGIN,
    ])
    .assert_success();
    solo.run(&["agent", "add", "aimee", "daisy"])
        .assert_success();
    let daisy = solo.bind_session("daisy");
    solo.send("aimee", "daisy", "Hello", "Same machine", &["--no-push"]);
    assert!(daisy.start_turn("1").contains("> Same machine"));
}

#[test]
fn an_unreachable_remote_leaves_the_letter_queued() {
    let (fleet, laptop, mini) = Fleet::pair();
    let sent = fleet.run_offline(|| {
        laptop
            .try_send("aimee", "craig", "Offline", "Later", &[])
            .parse_json()
    });
    assert_eq!(sent["state"], "queued");
    assert!(
        sent["notes"][0]
            .as_str()
            .unwrap()
            .contains("do not send it again")
    );
    assert_eq!(
        get_column(&laptop.list_problems(), "kind"),
        ["remote-unreachable"]
    );

    laptop.sync();
    mini.sync();
    assert_eq!(
        get_column(&mini.list_inbox("craig"), "subject"),
        ["Offline"]
    );
    assert_eq!(laptop.list_problems(), json!([]));
}

#[test]
fn a_delegated_job_ends_when_its_recipient_closes_it() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "craig",
        "Invoice",
        "Yours now",
        &["--kind", "delegate"],
    );
    mini.sync();
    mini.run(&["reply", &id, "--as", "craig", "--body", "Which one?"])
        .assert_success();
    assert_eq!(get_column(&mini.list_inbox("craig"), "id"), [&*id]);
    mini.run(&["close", &id, "--as", "craig"]).assert_success();
    laptop.sync();
    assert_eq!(laptop.get_letter_state(&id), "closed");
    assert!(
        laptop
            .bind_session("aimee")
            .start_turn("1")
            .contains("> Closed by craig.")
    );
}

#[test]
fn bad_input_names_the_next_step_and_sends_nothing() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let tip = fleet.get_tip();
    laptop
        .try_send("aimee", "craig", "Hi", " \n", &[])
        .assert_failure(2, "blank");
    laptop
        .try_send("aimee", "crag", "Hi", "x", &[])
        .assert_failure(4, "Did you mean craig?");
    laptop
        .try_send("aimee", "aimee", "Hi", "x", &[])
        .assert_failure(4, "your own name");
    laptop
        .try_send("craig", "aimee", "Hi", "x", &[])
        .assert_failure(4, "lives on mini");
    laptop
        .try_send("aimee", "craig", &"s".repeat(201), "x", &[])
        .assert_failure(4, "200 characters");
    laptop
        .try_send("aimee", "craig", "Hi", &"x ".repeat(33_000), &[])
        .assert_failure(4, "64 KiB");
    for (old, instead) in [
        ("notification", "fyi"),
        ("lesson", "--persist memory"),
        ("answer", "reply"),
        ("complete", "close"),
    ] {
        laptop
            .try_send("aimee", "craig", "Hi", "x", &["--kind", old])
            .assert_failure(2, instead);
    }
    let send = [
        "send",
        "--to",
        "craig",
        "--origin",
        ORIGIN,
        "--subject",
        "Hi",
    ];
    laptop
        .command(&send)
        .args(["--file", "absent.md"])
        .run()
        .assert_failure(1, "absent.md");
    laptop
        .command(&send)
        .run_with_stdin(b"caf\xe9")
        .assert_failure(1, "UTF-8");
    laptop.sync();
    assert_eq!(fleet.get_tip(), tip);
}

#[test]
fn a_retried_send_gives_the_first_id() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let first = laptop.send("aimee", "craig", "Hi", "Once", &[]);
    assert_eq!(laptop.send("aimee", "craig", "Hi", "Once", &[]), first);
    assert_ne!(
        laptop.send("aimee", "craig", "Hi", "Once", &["--again"]),
        first
    );
}

#[test]
fn a_session_acts_only_as_its_own_agent() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    crate::support::Session::new(&laptop, "stranger")
        .run(&["inbox"])
        .assert_failure(4, "postbox claim");
    let aimee = laptop.bind_session("aimee");
    aimee
        .run(&["inbox", "--as", "daisy"])
        .assert_failure(4, "founders only");
    aimee
        .run(&["origin", "add", "other"])
        .assert_failure(4, "founders only");
    assert!(
        aimee
            .run(&["agents"])
            .assert_success()
            .contains("aimee (you)")
    );
    assert_eq!(
        laptop
            .try_send("maya", "craig", "Hi", "x", &[])
            .parse_json()["by"],
        "script"
    );
}

#[test]
fn a_manual_letter_arrives_unverified() {
    let (fleet, _laptop, mini) = Fleet::pair();
    let working_copy = fleet.clone_mail();
    working_copy.write(
        "postbox/inbox/Craig/note.md",
        "\u{feff}---\r\nFrom: @Maya\r\nsubject: Re: deck #2\r\n---\r\nLooks good\r\n",
    );
    working_copy
        .write("postbox/inbox/craig/broken.md", "no header")
        .push();
    mini.sync();
    let letter = &mini.run_json(&["drain", "--as", "craig"])[0];
    assert_eq!(
        [&letter["subject"], &letter["body"], &letter["origin"]],
        ["Re: deck #2", "Looks good", "unknown"]
    );
    assert_eq!(letter["verified"], false);
    assert_eq!(
        get_column(&mini.list_problems(), "kind"),
        ["unreadable-file"]
    );
}

#[test]
fn search_takes_words_and_never_query_syntax() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    laptop.send(
        "aimee",
        "craig",
        "Invoices",
        "The café's 請求書 is NOT paid",
        &["--no-push"],
    );
    laptop.send("aimee", "craig", "Deck", "Nothing else", &["--no-push"]);
    for words in [
        "invoice",
        "CAFE paid",
        "請求",
        "\"NOT (paid*",
        "-paid",
        "invo",
    ] {
        assert_eq!(
            get_column(&laptop.run_json(&["search", words]), "subject"),
            ["Invoices"],
            "{words}"
        );
    }
}

#[test]
fn the_demo_has_open_asks_a_stale_inbox_and_a_held_letter() {
    let fleet = Fleet::new();
    let visitor = fleet.create_machine("visitor");
    let digest = visitor.run_json(&["demo", "--letters", "40"]);
    assert_eq!(
        (
            &digest["open_ask_count"],
            &digest["held"],
            &digest["problems"]
        ),
        (&json!(6), &json!(1), &json!(0))
    );
    assert!(
        get_column(&digest["stale"], "text")
            .iter()
            .any(|text| text.starts_with("craig has 2 letters waiting"))
    );
    let activities = get_column(&digest["mailboxes"], "activity");
    for expected in ["working", "idle", "blocked"] {
        assert!(activities.contains(&expected.to_owned()), "{expected}");
    }
    assert_eq!(digest["open_asks"][0]["urgent"], true);
    assert_eq!(
        std::fs::read_dir(&visitor.user_home).unwrap().count(),
        0,
        "the demo left something behind"
    );
}
