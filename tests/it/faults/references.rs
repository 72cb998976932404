//! A sender is told of each ref that the reader cannot open.

use std::path::Path;

use super::SEND_NOTE_ARGS;
use crate::support::{Fleet, Machine, Runnable, WorkingCopy};

/// Sends a letter from `directory`, and returns the warning about `reference`, or an empty string.
fn get_warning(machine: &Machine, directory: &Path, reference: &str) -> String {
    let output = machine
        .command(&SEND_NOTE_ARGS)
        .args(["--body", "See the ref.", "--no-push", "--ref", reference])
        .current_dir(directory)
        .run()
        .assert_success();
    let warning = output.lines().find(|line| line.contains("cannot open"));
    warning.unwrap_or_default().to_owned()
}

#[test]
fn a_path_that_is_not_pushed_gets_a_warning() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let clone = WorkingCopy::new(&fleet, "main");
    for path in ["decks/pushed.pdf", "notes/edited.md"] {
        clone.write(path, "1");
    }
    clone.push();
    clone.write("notes/local.md", "1").git(&["add", "-A"]);
    clone.git(&["commit", "-qm", "Local"]);
    clone.write("notes/edited.md", "22").write("Makefile", "1");

    for (reference, expected) in [
        ("decks/nope.pdf", "no such file"),
        ("nope.md#L3", "no such file"),
        ("Makefile", "not committed"),
        ("./notes/edited.md:12", "uncommitted changes"),
        ("notes/", "uncommitted changes"),
        ("notes/local.md", "not pushed"),
    ] {
        let warning = get_warning(&laptop, &clone.directory, reference);
        assert!(warning.contains(expected), "{reference}: {warning}");
    }
    let subdirectory = clone.directory.join("decks");
    for reference in [
        "decks/pushed.pdf",
        "pushed.pdf",
        "decks",
        "pr:7",
        "https://example.com/nope.pdf",
        "ABC-123",
    ] {
        assert_eq!(get_warning(&laptop, &subdirectory, reference), "");
    }
}

#[test]
fn outside_a_clone_a_path_is_looked_up_on_the_default_branch() {
    let (fleet, laptop, _mini) = Fleet::pair();
    WorkingCopy::new(&fleet, "main")
        .write("decks/pushed.pdf", "1")
        .push();
    laptop.sync();
    std::fs::write(laptop.user_home.join("local.pdf"), "1").unwrap();
    let get_warning = |reference| get_warning(&laptop, &laptop.user_home, reference);
    assert_eq!(get_warning("decks/pushed.pdf"), "");
    assert!(get_warning("decks/nope.pdf").contains("no such file"));
    assert!(get_warning("local.pdf").contains("not committed"));
}
