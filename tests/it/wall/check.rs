//! `wall check`, on files as people save them and on what git has staged.

use serde_json::{Value, json};

use super::scan::build_token;
use crate::support::{CommandOutput, Fleet, Machine, Runnable, WorkingCopy, get_column};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

fn parse_findings(run: CommandOutput) -> Value {
    assert_eq!(run.code, 3, "{run:#?}");
    serde_json::from_str::<Value>(&run.stdout).unwrap()["findings"].take()
}

fn check_staged(machine: &Machine, clone: &WorkingCopy, flags: &[&str]) -> CommandOutput {
    machine
        .command(&["wall", "check", "--staged"])
        .args(flags)
        .current_dir(&clone.directory)
        .run()
}

#[test]
fn stdin_is_checked_before_any_fleet_exists() {
    let fleet = Fleet::new();
    let machine = fleet.create_machine("laptop");
    let check = |text: &str| {
        machine
            .command(&["wall", "check", "--json"])
            .run_with_stdin(text)
    };
    assert_eq!(
        check("The deck is ready.").parse_json(),
        json!({ "findings": [] })
    );
    assert_eq!(
        parse_findings(check("Hi,\nring (415) 555-0132.")),
        json!([{ "class": "phone", "rule": "phone-number", "start": 9, "end": 23, "line": 2 }])
    );

    machine
        .run(&["wall", "private", "add", "Blue", "Heron"])
        .assert_success();
    assert_eq!(
        get_column(&parse_findings(check("the blue-heron deck")), "class"),
        ["private-term"]
    );
    machine
        .run(&["wall", "private", "remove", "blue heron"])
        .assert_success();
    check("the blue-heron deck").assert_success();
}

#[test]
fn a_file_is_read_or_refused_but_never_passed_unread() {
    let fleet = Fleet::new();
    let machine = fleet.create_machine("laptop");
    let check = |bytes: &[u8]| {
        std::fs::write(machine.user_home.join("note"), bytes).unwrap();
        machine.run(&["wall", "check", "note"])
    };
    let text = format!("Use {}", build_token());
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let found = check(&utf16);
    assert!(found.stdout.starts_with("line 1: secret.") && !found.stdout.contains(&build_token()));
    found.assert_failure(3, "1 finding");
    for (unreadable, reason) in [
        (&utf16[2..], "a format that the wall does not read"),
        (b"Caf\xe9", "not UTF-8 or UTF-16"),
        (PNG, "a picture"),
    ] {
        let run = check(unreadable);
        assert_eq!(run.stdout, "");
        run.assert_failure(1, reason);
    }
    let found = check(&[b"\xff ", text.as_bytes()].concat());
    assert!(found.stdout.contains("Not read: text that is not UTF-8"));
    found.assert_failure(3, "1 finding");
}

#[test]
fn the_staged_blob_is_checked_and_not_the_working_copy() {
    let fleet = Fleet::new();
    let (machine, clone) = (
        fleet.create_machine("laptop"),
        WorkingCopy::new(&fleet, "main"),
    );
    clone
        .write("café/nö te.md", format!("one\n{}\n", build_token()))
        .write("clean.md", "Fine.")
        .git(&["add", "-A"]);
    clone.write("café/nö te.md", "one\n");
    let found = parse_findings(check_staged(&machine, &clone, &["--json"]));
    assert_eq!(
        (get_column(&found, "file"), get_column(&found, "line")),
        (vec!["café/nö te.md".to_owned()], vec!["2".to_owned()])
    );

    clone.git(&["add", "-A"]);
    clone.write("clean.md", build_token());
    assert_eq!(
        check_staged(&machine, &clone, &[]).assert_success(),
        "Nothing found.\n"
    );
    machine
        .run(&["wall", "check", "--staged"])
        .assert_failure(1, "inside a git clone");
}

#[test]
fn a_reftable_clone_is_read_too() {
    let fleet = Fleet::new();
    let machine = fleet.create_machine("laptop");
    // Git before 2.45 ignores the setting and makes an ordinary clone.
    let git = |args: &[&str]| {
        machine
            .program("git")
            .env("GIT_DEFAULT_REF_FORMAT", "reftable")
            .args(args)
            .run()
            .assert_success()
    };
    git(&["init", "-q"]);
    std::fs::write(machine.user_home.join("note.md"), build_token()).unwrap();
    git(&["add", "note.md"]);
    machine
        .run(&["wall", "check", "--staged"])
        .assert_failure(3, "1 finding");
}

#[test]
fn a_staged_name_is_checked_and_never_echoed() {
    let fleet = Fleet::new();
    let (machine, clone) = (
        fleet.create_machine("laptop"),
        WorkingCopy::new(&fleet, "main"),
    );
    machine
        .run(&["wall", "private", "add", "Blue Heron"])
        .assert_success();
    clone
        .write("notes/blue-heron.md", "Fine.")
        .git(&["add", "-A"]);
    let run = check_staged(&machine, &clone, &[]);
    assert!(
        run.stdout
            .starts_with("notes/[removed private-term].md, in its name"),
        "{run:#?}"
    );
    run.assert_failure(3, "1 finding");
}

#[test]
fn staged_media_is_named_as_unchecked_and_other_binaries_are_refused() {
    let fleet = Fleet::new();
    let (machine, clone) = (
        fleet.create_machine("laptop"),
        WorkingCopy::new(&fleet, "main"),
    );
    clone.write("logo.PNG", PNG).git(&["add", "-A"]);
    assert_eq!(
        check_staged(&machine, &clone, &[]).assert_success(),
        "Not checked, since the wall reads only text: logo.PNG.\n"
    );

    clone
        .write("keys.png", b"Caf\xe9")
        .write("deck.key", PNG)
        .git(&["add", "-A"]);
    check_staged(&machine, &clone, &[]).assert_failure(1, "cannot check deck.key, keys.png");
}

#[test]
fn as_a_hook_it_sees_what_commit_all_is_about_to_stage() {
    let fleet = Fleet::new();
    let (machine, clone) = (
        fleet.create_machine("laptop"),
        WorkingCopy::new(&fleet, "main"),
    );
    clone.write("note.md", "Fine.").push();
    clone
        .write(
            ".git/hooks/pre-commit",
            "#!/bin/sh\nexec \"$POSTBOX\" wall check --staged\n",
        )
        .write("note.md", build_token());
    let hook = clone.directory.join(".git/hooks/pre-commit");
    std::fs::set_permissions(hook, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    machine
        .program("git")
        .args([
            "-c",
            "user.name=Maya",
            "-c",
            "user.email=maya@example.com",
            "commit",
            "-am",
            "More",
        ])
        .env("POSTBOX", env!("CARGO_BIN_EXE_postbox"))
        .current_dir(&clone.directory)
        .run()
        .assert_failure(1, "note.md, line 1: secret");
}
