//! What must hold when disks, hosts, processes and input misbehave.

mod arguments;
mod connections;
mod damage;
mod disk;
mod duplicate_delivery;
#[cfg(target_os = "linux")]
mod executable;
mod format_1;
mod git_settings;
mod host;
mod kills;
mod limits;
mod list_limits;
mod manual_letters;
mod name_conflict;
mod output;
mod properties;
mod references;
mod remote_failures;
mod restore;
mod unusual_input;

use std::path::Path;
use std::process::Command;

use crate::support::{Machine, Runnable, get_column, list_paths, list_problem_kinds};

/// Returns the sorted subjects in the inbox of `name`.
fn list_inbox_subjects(machine: &Machine, name: &str) -> Vec<String> {
    let mut subjects = get_column(&machine.list_inbox(name), "subject");
    subjects.sort();
    subjects
}

/// Sends a letter from aimee to craig and returns its id.
#[track_caller]
fn send_note(laptop: &Machine, subject: &str, extra_args: &[&str]) -> String {
    laptop.send("aimee", "craig", subject, "The deck is ready.", extra_args)
}

const SEND_NOTE_ARGS: [&str; 9] = [
    "send",
    "--as",
    "aimee",
    "--to",
    "craig",
    "--origin",
    "northwind",
    "--subject",
    "Deck",
];

/// Builds a shell command that runs `set_up`, then executes Postbox with `args`.
fn build_shell_command(machine: &Machine, set_up: &str, args: &[&str]) -> Command {
    let mut shell = machine.program("sh");
    shell
        .args([
            "-c",
            &format!("{set_up}; exec \"$@\""),
            "sh",
            env!("CARGO_BIN_EXE_postbox"),
        ])
        .args(args);
    shell
}

fn copy_directory(from: &Path, to: &Path) {
    Command::new("cp")
        .arg("-Rp")
        .args([from, to])
        .run()
        .assert_success();
}

/// Returns every file below `directory`.
fn list_files_below(directory: &Path) -> Vec<std::path::PathBuf> {
    assert!(directory.is_dir(), "{directory:?}");
    let mut found = list_paths(directory);
    found.retain(|path| path.is_file());
    found
}
