//! Automation: wakes, fast polling, keep-alive and workers.

mod conversations;
mod fallback_wake;
mod fast_poll;
mod keep_alive;
mod lan;
mod wake;
mod watcher;
mod worker;

use crate::support::Machine;

const QUESTION: &[&str] = &["--kind", "question"];

#[track_caller]
fn set_agent_options(machine: &Machine, agent: &str, options: &[&str]) -> String {
    machine
        .run(&[&["agent", "set", agent], options].concat())
        .assert_success()
}

/// Returns the next step of the first recipient of the letter `id`.
#[track_caller]
fn get_next_step(machine: &Machine, id: &str) -> String {
    machine.get_letter(id)["trail"][0]["next"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

/// Configures the tick to log its notifications. Returns a closure that reads the log.
fn record_notifications(machine: &Machine) -> impl Fn() -> String + use<> {
    let file = machine.user_home.join("notices.txt");
    let command = format!("command: sh -c 'echo \"$0\" >> {}'\n", file.display());
    std::fs::write(machine.home.join("settings.yaml"), command).unwrap();
    move || std::fs::read_to_string(&file).unwrap_or_default()
}
