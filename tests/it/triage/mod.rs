//! Snoozes, tasks, the digest's order and each agent's activity, through the built binary.

mod activity;
mod priority;
mod real_clients;
mod snooze;

use jiff::SignedDuration;
use postbox::internals::automation::notifications::{NotificationTrigger, take_notification};
use postbox::internals::commands::check;
use postbox::internals::engine::Engine;
use postbox::internals::platform::Clock;
use postbox::internals::sync::SyncMode;
use serde_json::Value;

use crate::support::Machine;

/// Syncs `machine` with its clock `minutes` ahead, and returns that engine.
fn sync_after(machine: &Machine, minutes: i64) -> Engine {
    let clock = Clock::default();
    clock.advance(SignedDuration::from_mins(minutes));
    let engine = machine.open_engine(clock);
    check::check_for_mail(&engine, SyncMode::Full, &|_| {}).unwrap();
    engine
}

/// The notification of a tick that runs `minutes` from now; empty if there is none.
fn take_notification_after(machine: &Machine, minutes: i64) -> String {
    take_notification(
        &sync_after(machine, minutes),
        NotificationTrigger::Tick,
        false,
    )
    .unwrap()
    .unwrap_or_default()
}

fn get_agent(machine: &Machine, name: &str) -> Value {
    let roster = machine.run_json(&["agents"]);
    let mut mailboxes = roster.as_array().unwrap().iter();
    mailboxes.find(|row| row["name"] == name).unwrap().clone()
}
