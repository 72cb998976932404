//! `install --git-hook`, through real commits.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::computer::Computer;
use crate::support::{CommandOutput, Runnable};

const HOOK: &str = ".git/hooks/pre-commit";
const OWN_HOOK: &str = "#!/bin/sh\ntouch \"$HOME/own-hook-ran\"\nexit 0\n";

fn commit_text(computer: &Computer, text: &str) -> CommandOutput {
    computer.write("note.txt", text);
    computer
        .program("git")
        .args(["add", "note.txt"])
        .run()
        .assert_success();
    let author = ["-c", "user.name=Maya", "-c", "user.email=maya@example.com"];
    computer
        .program("git")
        .args(author)
        .args(["commit", "-qm", "Note"])
        .run()
}

#[test]
fn the_wall_checks_commits_and_a_hook_that_was_there_still_runs() {
    for earlier in [None, Some(HOOK), Some("shared/pre-commit")] {
        let (_fleet, computer) = Computer::with_new_fleet();
        computer
            .program("git")
            .args(["init", "-q"])
            .run()
            .assert_success();
        computer
            .run(&["wall", "private", "add", "Bluebell Farm"])
            .assert_success();
        let hook = computer.path(HOOK);
        if let Some(script) = earlier {
            computer.write(script, OWN_HOOK);
            fs::set_permissions(computer.path(script), PermissionsExt::from_mode(0o755)).unwrap();
            if script != HOOK {
                symlink(computer.path(script), &hook).unwrap();
            }
        }
        let state = || (hook.is_symlink(), fs::read(&hook).ok());
        let before = state();

        computer.install(&["--git-hook"]);
        assert!(
            computer
                .install(&["--git-hook"])
                .starts_with("Nothing to change.")
        );
        commit_text(&computer, "Invoice for Bluebell Farm\n").assert_failure(1, "private-term");
        commit_text(&computer, "Invoice for Harbour Co\n").assert_success();
        assert_eq!(computer.path("own-hook-ran").exists(), earlier.is_some());

        computer.run(&["uninstall"]).assert_success();
        assert_eq!(state(), before);
    }
}

#[test]
fn outside_a_repo_nothing_is_installed() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer
        .run(&["install", "--git-hook"])
        .assert_failure(1, "needs a git repo");
    assert!(computer.snapshot_settings().is_empty());
}
