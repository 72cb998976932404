use serde_json::json;

use super::{get_roster_line, sync_in_order};
use crate::support::{Fleet, Runnable, Session, WorkingCopy};

#[track_caller]
fn set_working_note(
    session: &Session,
    directory: &std::path::Path,
    note: &str,
    path: &str,
) -> String {
    session
        .command(&["working", note, "--path", path])
        .current_dir(directory)
        .run()
        .assert_success()
}

#[test]
fn overlapping_paths_are_flagged_on_one_branch_only() {
    let (fleet, laptop, mini) = Fleet::pair();
    let (aimee, craig) = (laptop.bind_session("aimee"), mini.bind_session("craig"));
    let (aimee_clone, craig_clone) = (
        WorkingCopy::new(&fleet, "main"),
        WorkingCopy::new(&fleet, "main"),
    );
    aimee_clone.write("site/css/main.css", "");
    set_working_note(
        &aimee,
        &aimee_clone.directory.join("site"),
        "Restyling",
        "./css/",
    );
    sync_in_order(&laptop, &mini);
    let line = get_roster_line(&mini, "aimee");
    assert!(
        line.contains("working: \"Restyling\" in site/css on main, ") && line.ends_with(" ago]"),
        "{line}"
    );

    assert!(
        !set_working_note(&craig, &craig_clone.directory, "Pruning", "site/css-old")
            .contains("OVERLAPS")
    );
    assert!(
        set_working_note(&craig, &craig_clone.directory, "Fonts", "site/css/main.css")
            .contains("OVERLAPS with aimee")
    );
    sync_in_order(&mini, &laptop);
    assert!(get_roster_line(&laptop, "aimee").contains("OVERLAPS with craig"));

    craig_clone.git(&["switch", "-qc", "fonts"]);
    assert!(
        !set_working_note(&craig, &craig_clone.directory, "Fonts", "site/css/main.css")
            .contains("OVERLAPS")
    );
}

#[test]
fn a_note_goes_when_it_is_cleared_or_its_session_ends() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let (aimee, daisy) = (laptop.bind_session("aimee"), laptop.bind_session("daisy"));
    let notes = || {
        sync_in_order(&laptop, &mini);
        mini.run(&["agents"])
            .assert_success()
            .matches("working: \"The deck\"")
            .count()
    };
    aimee.run(&["working", "The", "deck"]).assert_success();
    daisy.run(&["working", "The deck"]).assert_success();
    assert_eq!(notes(), 2);
    aimee.run_hook("SessionEnd", json!({ "reason": "logout" }));
    daisy.run(&["working", "--clear"]).assert_success();
    assert_eq!(notes(), 0);
}

#[test]
fn a_bad_note_leaves_the_last_one() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    aimee.run(&["working", "The deck"]).assert_success();
    aimee
        .run(&["working", " ", "--path", ""])
        .assert_failure(2, "blank");
    aimee
        .run(&["working", "--claer"])
        .assert_failure(2, "--clear");
    aimee
        .run(&["working", &"x".repeat(201)])
        .assert_failure(4, "200 characters");
    laptop
        .run(&["working", "Lunch"])
        .assert_failure(4, "maya is a founder");
    assert_eq!(
        aimee.run(&["working", "--json"]).parse_json()["note"],
        "The deck"
    );
}
