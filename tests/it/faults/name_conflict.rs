//! Two machines add the same agent name while one of them is offline.

use postbox::internals::platform::Clock;
use postbox::internals::query;

use super::{list_inbox_subjects, list_problem_kinds};
use crate::support::{Fleet, Machine, get_column};

/// `mini` adds iris offline, and `laptop` pushes an iris of its own first.
fn create_conflict() -> (Fleet, Machine, Machine) {
    let (fleet, laptop, mini) = Fleet::pair();
    fleet.run_offline(|| mini.run(&["agent", "add", "iris"]).assert_success());
    laptop.run(&["agent", "add", "iris"]).assert_success();
    (fleet, laptop, mini)
}

fn list_draft_subjects(machine: &Machine) -> Vec<String> {
    let drafts = query::list_drafts(&machine.open_engine(Clock::default())).unwrap();
    let mut subjects = Vec::from_iter(drafts.into_iter().map(|view| view.draft.subject));
    subjects.sort();
    subjects
}

#[test]
fn a_letter_to_the_losing_agent_returns_to_its_sender() {
    for options in [&["--no-push"][..], &["--no-push", "--sealed"]] {
        let (fleet, laptop, mini) = create_conflict();
        let craig = mini.bind_session("craig");
        let id = mini.send("craig", "iris", "Budget", "It is 40k.", options);
        mini.sync();
        laptop.sync();
        assert_eq!(list_inbox_subjects(&laptop, "iris"), [""; 0]);
        assert!(!fleet.dump_objects().contains("Budget"));
        assert!(!get_column(&mini.run_json(&["sent", "--as", "craig"]), "id").contains(&id));
        assert_eq!(list_problem_kinds(&mini), ["edit-dropped"; 2]);
        assert_eq!(list_draft_subjects(&mini), ["Budget"]);
        let offered = craig.run_turn("1");
        assert!(
            offered.contains("Returned: Budget") && offered.contains("It is 40k."),
            "{offered}"
        );

        mini.send("craig", "iris", "For the winner", "Morning.", &[]);
        laptop.sync();
        assert_eq!(list_inbox_subjects(&laptop, "iris"), ["For the winner"]);
        assert_eq!(craig.run_turn("2"), "");
        assert_eq!(list_problem_kinds(&laptop), [""; 0]);
    }
}

#[test]
fn the_other_recipients_still_get_a_returned_letter() {
    let (_fleet, laptop, mini) = create_conflict();
    let id = mini.send("craig", "iris,aimee", "Budget", "Morning.", &["--no-push"]);
    assert!(mini.bind_session("iris").run_turn("1").contains("Budget"));
    mini.sync();
    laptop.sync();
    assert_eq!(list_inbox_subjects(&laptop, "iris"), [""; 0]);
    assert_eq!(
        get_column(&laptop.list_inbox("aimee"), "verified"),
        ["true"]
    );
    assert_eq!(
        get_column(&mini.get_letter(&id)["trail"], "mailbox"),
        ["aimee"]
    );
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Returned: Budget"]);
}

#[test]
fn a_send_that_discovers_the_conflict_says_that_the_letter_was_returned() {
    let (_fleet, laptop, mini) = create_conflict();
    mini.try_send("craig", "iris", "Budget", "Morning.", &[])
        .assert_failure(4, "was returned");
    laptop.sync();
    assert_eq!(list_inbox_subjects(&laptop, "iris"), [""; 0]);
}

#[test]
fn nothing_from_or_about_the_losing_agent_is_pushed() {
    let (fleet, laptop, mini) = create_conflict();
    fleet.run_offline(|| {
        mini.send("iris", "aimee", "Hello", "Morning.", &[]);
        mini.run(&["handoff", "write", "--as", "iris", "--body", "Half done."])
            .assert_success();
        mini.run(&["agent", "off", "iris"]).assert_success();
    });
    mini.sync();
    laptop.sync();
    assert_eq!(list_inbox_subjects(&laptop, "aimee"), [""; 0]);
    assert_eq!(list_problem_kinds(&laptop), [""; 0]);
    assert_eq!(list_draft_subjects(&mini), ["Handoff of iris", "Hello"]);
    laptop.send("iris", "aimee", "Still on", "Morning.", &[]);
}
