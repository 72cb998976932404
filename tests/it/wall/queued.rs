//! Queued entries are checked again, against the wall as it stands when they are pushed.

use crate::support::{Fleet, Machine, get_column, list_problem_kinds};

const TERM: &str = "Bluebell";
const BODY: &str = "The Bluebell invoice is late.";

fn add_term(machine: &Machine) {
    machine
        .run(&["wall", "private", "add", TERM])
        .assert_success();
}

fn get_held_ids(machine: &Machine) -> Vec<String> {
    get_column(&machine.run_json(&["wall", "held"]), "id")
}

fn is_on_remote(fleet: &Fleet, id: &str) -> bool {
    fleet.list_files().iter().any(|path| path.contains(id))
}

#[test]
fn a_new_term_holds_a_queued_letter_under_its_own_id() {
    for options in [&[][..], &["--sealed"]] {
        let (fleet, laptop, mini) = Fleet::pair();
        let [id, clean_id] = fleet.run_offline(|| {
            [BODY, "All is well."].map(|body| laptop.send("aimee", "craig", "Books", body, options))
        });
        add_term(&laptop);
        laptop.sync();
        assert!(!is_on_remote(&fleet, &id) && is_on_remote(&fleet, &clean_id));
        assert_eq!(get_held_ids(&laptop), [id.as_str()]);
        let sent = laptop.run_json(&["sent", "--as", "aimee"]);
        assert_eq!(get_column(&sent, "state"), ["pushed", "held"]);

        laptop.run(&["wall", "redact", &id]).assert_success();
        mini.sync();
        let letter = mini.get_letter(&id);
        assert_eq!(
            letter["body"],
            "The [removed private-term] invoice is late."
        );
        assert_eq!(letter["verified"], true);
        assert_eq!(letter["sealed"], !options.is_empty());
        assert_eq!(laptop.get_letter_state(&id), "pushed");
        assert!(!fleet.dump_objects().contains(TERM));
    }
}

#[test]
fn a_local_recipient_gets_a_held_letter_exactly_once() {
    let (fleet, laptop, mini) = Fleet::pair();
    let [aimee, daisy] = ["aimee", "daisy"].map(|name| laptop.bind_session(name));
    let id = fleet.run_offline(|| laptop.send("maya", "aimee,daisy,craig", "Books", BODY, &[]));
    assert!(aimee.run_turn("1").contains("invoice"));
    add_term(&laptop);
    laptop.sync();
    assert!(!daisy.run_turn("1").contains("invoice"));

    laptop.run(&["wall", "redact", &id]).assert_success();
    laptop.sync();
    mini.sync();
    assert!(!aimee.run_turn("2").contains("invoice"));
    assert!(daisy.run_turn("2").contains("invoice"));
    assert_eq!(
        get_column(&mini.get_letter(&id)["trail"], "state")[0],
        "delivered"
    );
    assert_eq!(get_column(&mini.list_inbox("craig"), "id"), [id]);
}

#[test]
fn a_new_term_stops_a_queued_handoff_and_roster_edit() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let session = laptop.bind_session("aimee");
    fleet.run_offline(|| {
        session
            .run(&["handoff", "write", "--body", BODY])
            .assert_success();
        laptop
            .run(&["agent", "set", "aimee", "--about", BODY])
            .assert_success();
        laptop
            .run(&["agent", "add", "bluebell-bot"])
            .assert_success();
        laptop.send("bluebell-bot", "craig", "Hello", "I am new.", &[]);
    });
    add_term(&laptop);
    laptop.sync();
    assert!(!fleet.dump_objects().to_lowercase().contains("bluebell"));
    assert_eq!(
        list_problem_kinds(&laptop),
        ["edit-dropped", "edit-dropped", "handoff-stopped"]
    );
    assert_eq!(get_held_ids(&laptop).len(), 1);
    assert!(
        session
            .run(&["handoff", "show"])
            .assert_success()
            .contains(BODY)
    );
}

#[test]
fn send_holds_its_letter_if_its_push_finds_the_origin_removed() {
    let (fleet, laptop, mini) = Fleet::pair();
    mini.run(&["origin", "remove", "harbour-co"])
        .assert_success();
    let send = [
        "send",
        "--to",
        "craig",
        "--origin",
        "harbour-co",
        "--subject",
        "Books",
        "--body",
        BODY,
    ];
    laptop.run(&send).assert_failure(3, "which is now held");
    assert!(!fleet.dump_objects().contains(BODY));
    laptop
        .run(&["wall", "discard", &get_held_ids(&laptop)[0]])
        .assert_success();
    assert_eq!(get_column(&laptop.run_json(&["sent"]), "id"), [""; 0]);
}

#[test]
fn resend_holds_a_letter_that_now_has_a_private_term() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let tip = fleet.get_tip();
    let id = laptop.send("aimee", "craig", "Books", BODY, &[]);
    fleet.git(&["update-ref", "refs/heads/postbox", &tip]);
    add_term(&laptop);
    laptop
        .run(&["resend", &id])
        .assert_failure(3, "which is now held");
    assert!(!is_on_remote(&fleet, &id));
    assert_eq!(get_held_ids(&laptop), [id]);
}

#[test]
fn a_release_covers_personal_data_but_no_later_term() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let [released_id, stopped_id] = fleet.run_offline(|| {
        ["Studio", TERM].map(|subject| {
            laptop
                .try_send("aimee", "craig", subject, "Ring 020 7946 0377.", &[])
                .assert_failure(3, "held");
            let id = get_held_ids(&laptop).remove(0);
            assert_eq!(super::held::run_release(&laptop, &id, "y\n").0, 0);
            id
        })
    });
    add_term(&laptop);
    laptop.sync();
    assert!(is_on_remote(&fleet, &released_id));
    assert_eq!(get_held_ids(&laptop), [stopped_id]);
}
