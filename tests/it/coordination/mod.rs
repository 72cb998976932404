//! Running a fleet, checked from the receiving end, on the other machine.

mod actors;
mod addressing;
mod board;
mod context_size;
mod isolation;
pub mod mcp;
mod memory;
mod rate_limits;
mod reading;
mod recall;
mod tasks;
mod waiting;
mod working;

use crate::support::{Machine, get_column};

/// Syncs `machine` and returns the subjects in the inbox of `name`.
#[track_caller]
fn sync_and_list_subjects(machine: &Machine, name: &str) -> Vec<String> {
    machine.sync();
    get_column(&machine.list_inbox(name), "subject")
}

/// Syncs `from` and then `to`, so that `to` has the changes of `from`.
#[track_caller]
fn sync_in_order(from: &Machine, to: &Machine) {
    from.sync();
    to.sync();
}

fn shorten_id(id: &str) -> &str {
    &id[id.len() - 8..]
}

/// One row of `postbox agents`.
#[track_caller]
fn get_roster_line(machine: &Machine, name: &str) -> String {
    let roster = machine.run(&["agents"]).assert_success();
    let line = roster.lines().find(|line| line.starts_with(name));
    line.unwrap().to_owned()
}
