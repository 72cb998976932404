//! For each outgoing field, a refused value reaches no git object, log or message.

use super::scan::build_token;
use crate::support::{CommandOutput, Fleet, Machine, Runnable};

const PHONE: &str = "415-555-0132";
const TERM: &str = "blue-heron";

/// Asserts that `submit` exits with 3 for a phone number, a token and a private term.
fn assert_blocked(submit: impl Fn(&Machine, &str) -> CommandOutput) {
    let (fleet, laptop, _mini) = Fleet::pair();
    laptop
        .run(&["wall", "private", "add", "Blue Heron"])
        .assert_success();
    for value in [PHONE, &build_token(), TERM] {
        let run = submit(&laptop, value);
        assert_eq!(run.code, 3, "{run:#?}");
        assert_not_leaked(&fleet, &laptop, value, run.stdout + &run.stderr);
    }
}

fn assert_not_leaked(fleet: &Fleet, machine: &Machine, value: &str, mut output: String) {
    // An ordinary letter makes sure that a commit, with its README, is pushed afterwards.
    machine.send(
        "daisy",
        "haiden",
        "Ordinary",
        "The deck is ready.",
        &["--again"],
    );
    for command in [
        &["--tick"][..],
        &["sync"],
        &["status"],
        &["wall", "held"],
        &["wall", "held", "--json"],
    ] {
        let run = machine.run(command);
        output += &(run.stdout + &run.stderr);
    }
    let remote = fleet.dump_objects();
    assert!(remote.contains("The deck is ready."));
    let local = machine
        .program("git")
        .arg("--git-dir")
        .arg(machine.home.join("mail.git"))
        .args(["cat-file", "--batch-all-objects", "--batch"])
        .run()
        .assert_success();
    let log = std::fs::read_to_string(machine.home.join("postbox.log")).unwrap_or_default();
    for (location, text) in [
        ("remote", remote),
        ("local repo", local),
        ("log", log),
        ("output", output),
    ] {
        assert!(!text.contains(value), "the {location} holds {value}");
    }
}

#[test]
fn a_subject_is_blocked() {
    assert_blocked(|laptop, value| {
        laptop.try_send(
            "aimee",
            "craig",
            &format!("About {value}"),
            "See above.",
            &[],
        )
    });
}

#[test]
fn a_body_is_blocked() {
    assert_blocked(|laptop, value| {
        laptop.try_send(
            "aimee",
            "craig",
            "Note",
            &format!("Fine.\n<!-- {value} -->"),
            &[],
        )
    });
}

#[test]
fn a_sealed_body_is_blocked() {
    assert_blocked(|laptop, value| laptop.try_send("aimee", "craig", "Note", value, &["--sealed"]));
}

#[test]
fn a_ref_is_blocked() {
    assert_blocked(|laptop, value| {
        laptop.try_send(
            "aimee",
            "craig",
            "Note",
            "See the ref.",
            &["--ref", &format!("node:{value}")],
        )
    });
}

#[test]
fn a_reply_is_blocked() {
    assert_blocked(|laptop, value| {
        let id = laptop.send(
            "daisy",
            "aimee",
            "Who?",
            "Who do I ask?",
            &["--kind", "question"],
        );
        laptop.run(&["reply", &id, "--as", "aimee", "--body", value])
    });
}

#[test]
fn a_handoff_is_blocked() {
    assert_blocked(|laptop, value| {
        laptop
            .command(&["handoff", "write", "--as", "aimee"])
            .run_with_stdin(format!("Next: {value}"))
    });
}

#[test]
fn a_working_note_and_its_paths_are_blocked() {
    assert_blocked(|laptop, value| {
        laptop.run(&["working", "--as", "aimee", &format!("Chasing {value}")])
    });
    assert_blocked(|laptop, value| {
        laptop.run(&["working", "--as", "aimee", "Notes", "--path", value])
    });
}

#[test]
fn roster_text_is_blocked() {
    assert_blocked(|laptop, value| {
        laptop.run(&[
            "agent",
            "set",
            "aimee",
            "--about",
            &format!("Handles {value}"),
        ])
    });
}

#[test]
fn names_and_origins_are_blocked() {
    let (fleet, laptop, _mini) = Fleet::pair();
    laptop
        .run(&["wall", "private", "add", "Blue Heron"])
        .assert_success();
    let output = [
        laptop.run(&["agent", "add", "blue-heron-bot"]),
        laptop.run(&["agent", "set", "aimee", "--role", TERM]),
        laptop.run(&["origin", "add", "Blue Heron"]),
        laptop.run(&[
            "send",
            "--to",
            "craig",
            "--origin",
            TERM,
            "--subject",
            "Note",
            "--body",
            "Fine.",
        ]),
    ]
    .map(|run| run.assert_failure(3, "the wall stopped"));
    assert_not_leaked(&fleet, &laptop, TERM, output.concat());
}

#[test]
fn the_readme_does_not_repeat_a_refused_value_from_a_manual_letter() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let letter = format!("---\nfrom: noor\nkind: question\nsubject: Ring {PHONE}\n---\nPlease?\n");
    fleet
        .clone_mail()
        .write("postbox/inbox/aimee/ring.md", letter)
        .push();
    laptop.sync();
    laptop.send(
        "aimee",
        "craig",
        "Launch date",
        "When?",
        &["--kind", "question"],
    );
    let history = fleet.git(&["log", "-p", "postbox", "--", "postbox/README.md"]);
    assert!(
        history.contains("Launch date") && history.contains("(withheld)"),
        "{history}"
    );
    assert!(!history.contains(PHONE));
}
