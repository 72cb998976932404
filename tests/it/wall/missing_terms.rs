//! A private list that is lost, or that stayed on the founder's other computer.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Fleet, Machine, build_init_args, list_problem_kinds};

const TERM: &str = "Bluebell";
const PROBLEM: &str = "private-terms-missing";

fn get_list_path(machine: &Machine) -> PathBuf {
    machine.home.join("private-terms.txt")
}

fn is_blocked(machine: &Machine) -> bool {
    list_problem_kinds(machine)
        .iter()
        .any(|kind| kind == PROBLEM)
}

fn create_fleet_with_term() -> (Fleet, Machine, Machine) {
    let (fleet, laptop, mini) = Fleet::pair();
    laptop
        .run(&["wall", "private", "add", TERM])
        .assert_success();
    (fleet, laptop, mini)
}

/// Sends a letter with the term, asserts that it waits, and returns its id.
#[track_caller]
fn assert_letter_waits(fleet: &Fleet, machine: &Machine) -> String {
    let id = machine.send(
        "maya",
        "craig",
        TERM,
        "About Bluebell.",
        &["--kind", "question"],
    );
    machine
        .run(&["sync"])
        .assert_failure(1, "wall private confirm");
    assert_eq!(machine.get_letter_state(&id), "queued");
    assert!(is_blocked(machine));
    assert!(!fleet.dump_objects().contains(TERM));
    id
}

#[test]
fn a_deleted_emptied_or_dangling_list_stops_mail_until_a_term_is_added() {
    let faults: [fn(&Path); 3] = [
        |path| fs::remove_file(path).unwrap(),
        |path| fs::write(path, "# nothing\n").unwrap(),
        |path| {
            fs::remove_file(path).unwrap();
            std::os::unix::fs::symlink("unmounted/terms.txt", path).unwrap();
        },
    ];
    for inject_fault in faults {
        let (fleet, laptop, _mini) = create_fleet_with_term();
        inject_fault(&get_list_path(&laptop));
        let id = assert_letter_waits(&fleet, &laptop);

        laptop
            .run(&["wall", "private", "add", TERM])
            .assert_success();
        laptop.sync();
        assert!(!is_blocked(&laptop));
        assert_eq!(laptop.run_json(&["wall", "held"])[0]["id"], id);
        assert!(!fleet.dump_objects().contains(TERM));
    }
}

#[test]
fn no_text_leaves_until_a_founder_confirms() {
    let (fleet, laptop, mini) = create_fleet_with_term();
    fs::remove_file(get_list_path(&laptop)).unwrap();
    let session = laptop.bind_session("aimee");
    session.run(&["working", "Bluebell deck"]).assert_success();
    session
        .run(&["handoff", "write", "--body", "Bluebell is next."])
        .assert_success();
    laptop
        .run(&["agent", "set", "aimee", "--about", "Bluebell books"])
        .assert_success();
    // Its receipt is pushed, and a README in that commit would quote the queued roster edit.
    let incoming_id = mini.send("craig", "aimee", "Hello", "Hello.", &[]);
    let id = assert_letter_waits(&fleet, &laptop);
    mini.sync();
    assert_eq!(mini.get_letter_state(&incoming_id), "arrived");
    assert!(
        laptop
            .run(&["doctor"])
            .stdout
            .contains("wall private confirm")
    );
    laptop
        .run(&["wall", "check"])
        .assert_failure(4, "has been deleted");
    assert_ne!(session.run(&["wall", "private", "confirm"]).code, 0);
    assert!(is_blocked(&laptop));

    laptop.run(&["wall", "private", "confirm"]).assert_success();
    laptop.sync();
    assert_eq!(laptop.get_letter_state(&id), "pushed");
    let objects = fleet.dump_objects();
    for text in ["Bluebell deck", "Bluebell is next.", "Bluebell books"] {
        assert!(objects.contains(text), "{text}");
    }
}

#[test]
fn a_second_computer_waits_and_another_founder_does_not() {
    let (fleet, laptop, mini) = create_fleet_with_term();
    let desktop = fleet.join("desktop", "maya", &[]);
    let id = assert_letter_waits(&fleet, &desktop);
    mini.sync();
    assert!(!is_blocked(&mini));

    desktop
        .run(&["wall", "private", "confirm"])
        .assert_success();
    desktop.sync();
    assert_eq!(desktop.get_letter_state(&id), "pushed");
    laptop.sync();
    assert!(!is_blocked(&desktop) && !is_blocked(&laptop));
}

#[test]
fn a_replacement_waits_under_a_new_name_or_the_same_name() {
    for name in ["air", "laptop"] {
        let (fleet, _laptop, _mini) = create_fleet_with_term();
        let computer = fleet.create_machine("new");
        let arguments = [
            &build_init_args(fleet.url(), "maya", name)[..],
            &["--replaces", "laptop"],
        ];
        assert!(
            computer
                .run(&arguments.concat())
                .assert_success()
                .contains("wall private confirm")
        );
        assert_letter_waits(&fleet, &computer);
    }
}

#[test]
fn removing_the_last_term_stops_nothing() {
    let (fleet, laptop, _mini) = create_fleet_with_term();
    laptop
        .run(&["wall", "private", "remove", TERM])
        .assert_success();
    let id = laptop.send("maya", "craig", TERM, "Now public.", &[]);
    assert_eq!(laptop.get_letter_state(&id), "pushed");
    assert!(!is_blocked(&laptop) && !is_blocked(&fleet.join("desktop", "maya", &[])));
}

#[test]
fn a_list_that_postbox_did_not_write_is_protected_once_it_is_read() {
    let (fleet, laptop, _mini) = Fleet::pair();
    fs::write(get_list_path(&laptop), TERM).unwrap();
    laptop.run(&["status"]).assert_success();
    fs::remove_file(get_list_path(&laptop)).unwrap();
    assert_letter_waits(&fleet, &laptop);
}
