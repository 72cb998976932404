//! Deciding, assigning and ending asks, checked from the receiving end.

mod away;
mod decisions;
mod forward;
mod frame;
mod handoff_request;
mod held;
mod reminders;
mod take;

use crate::support::Machine;
use crate::support::pty::{Pty, build_command, create_size};

const OPTIONS: [&str; 4] = [
    "--option",
    "Ship on Friday",
    "--option",
    "Wait until Monday",
];

const SHARED_JOB: [&str; 3] = ["--kind", "delegate", "--any"];

fn shorten_id(id: &str) -> &str {
    &id[id.len() - 8..]
}

/// Runs `args` as the founder of `machine`, on a terminal.
#[track_caller]
fn run_in_person(machine: &Machine, args: &[&str]) {
    let mut command = build_command(env!("CARGO_BIN_EXE_postbox"), &machine.user_home);
    command.env("POSTBOX_HOME", &machine.home);
    command.args(args);
    let mut terminal = Pty::spawn(command, create_size(120, 40));
    terminal.wait_for_text("Letter ");
    assert!(terminal.child.0.wait().unwrap().success());
}
