//! Who starts the watcher, what it does without a tick, and when it ends.

use std::fs;
use std::time::Duration;

use jiff::SignedDuration;
use postbox::internals::automation::fast_poll;
use postbox::internals::engine::Marker;
use postbox::internals::platform::Clock;

use super::wake::IdleSession;
use super::{QUESTION, set_agent_options};
use crate::support::pty::{self, Pty};
use crate::support::{Fleet, Machine, ORIGIN, Runnable, Session, confine_command, wait_until};

fn wait_for_mail(machine: &Machine, agent: &str) {
    wait_until("the letter arrives", || {
        machine.list_inbox(agent)[0].is_object()
    });
}

/// Removes the scheduler, and waits until the watcher has noticed.
fn stop_watcher(machine: &Machine) {
    machine.set_scheduled(false);
    let engine = machine.open_engine(Clock::default());
    Marker::Change.touch(&engine).unwrap();
    wait_until("the watcher ends", || !machine.is_watcher_running());
}

#[test]
fn a_session_event_or_the_dashboard_sets_a_poll_interval_that_expires() {
    let (_fleet, laptop) = Fleet::single();
    let engine = laptop.open_engine(Clock::default());
    let get_interval_after = |seconds| {
        engine.clock().advance(SignedDuration::from_secs(seconds));
        fast_poll::get_poll_interval(&engine).unwrap()
    };
    let in_use = Some(Duration::from_secs(10));
    assert_eq!(get_interval_after(0), None);
    Session::new(&laptop, "one").start_turn("first");
    assert_eq!(get_interval_after(0), in_use);
    assert_eq!(get_interval_after(600), None);
    Marker::Dashboard.touch(&engine).unwrap();
    assert_eq!(get_interval_after(0), in_use);
    assert_eq!(get_interval_after(15), None);
}

#[test]
fn a_hook_starts_the_watcher_only_where_a_scheduler_is_installed() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    mini.send("craig", "aimee", "News", "All is well.", &[]);
    assert_eq!(aimee.run_turn("first"), "");
    assert!(!laptop.home.join("stay.lock").exists());

    laptop.set_scheduled(true);
    aimee.start_turn("second");
    wait_for_mail(&laptop, "aimee");
    assert!(laptop.is_watcher_running());
    stop_watcher(&laptop);
}

#[test]
fn a_send_starts_the_watcher_which_fetches_the_answer() {
    let (_fleet, laptop, mini) = Fleet::pair();
    laptop.set_scheduled(true);
    let id = laptop.send("aimee", "craig", "Deck", "Ready?", QUESTION);
    mini.sync();
    mini.run(&["reply", &id, "--as", "craig", "--body", "Yes."])
        .assert_success();
    wait_for_mail(&laptop, "aimee");
    stop_watcher(&laptop);
}

#[test]
fn the_watcher_inherits_no_variable_of_the_session_that_started_it() {
    let (_fleet, laptop) = Fleet::single();
    let file = laptop.user_home.join("environment");
    let command = format!("env > {0}.part; mv {0}.part {0}", file.display());
    set_agent_options(&laptop, "aimee", &["--keep-alive", &command]);
    laptop.set_scheduled(true);
    Session::new(&laptop, "other")
        .command(&["--hook"])
        .env("ANTHROPIC_API_KEY", "of-one-project")
        .run_with_stdin(r#"{"hook_event_name":"Stop","session_id":"other"}"#)
        .assert_success();
    wait_until("the keep-alive command has run", || file.exists());
    let environment = fs::read_to_string(file).unwrap();
    assert!(environment.contains("POSTBOX_HOME="), "{environment}");
    assert!(!environment.contains("ANTHROPIC") && !environment.contains("CLAUDE"));
    stop_watcher(&laptop);
}

#[test]
fn a_local_letter_wakes_its_recipient_while_a_sync_is_blocked() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = IdleSession::new(&laptop);
    let _watcher = laptop.spawn_watcher();
    let sync_lock = fs::File::create(laptop.home.join("sync.lock")).unwrap();
    sync_lock.lock().unwrap();
    laptop.send("daisy", "aimee", "Budget", "How much?", QUESTION);
    wait_until("the wake arrives", || aimee.read_wake_prompt().is_some());
}

#[test]
fn a_foreground_watcher_returns_when_nothing_is_in_use_any_more() {
    let (_fleet, laptop) = Fleet::single();
    laptop.run(&["--tick", "--stay"]).assert_success();

    Session::new(&laptop, "one").start_turn("first");
    let mut watcher = laptop.spawn_watcher();
    laptop.run(&["--tick", "--stay"]).assert_success();
    let earlier = laptop.open_engine(Clock::default());
    earlier.clock().advance(SignedDuration::from_mins(-10));
    Marker::Session.touch(&earlier).unwrap();
    laptop.run(&["agent", "add", "daisy"]).assert_success();
    assert!(watcher.wait_for_exit().success());
}

#[test]
fn after_the_watcher_is_killed_the_tick_delivers_and_starts_another() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    drop(laptop.spawn_watcher());
    mini.send("craig", "aimee", "News", "All is well.", &[]);
    laptop.run(&["--tick"]).assert_success();
    assert!(aimee.run_turn("first").contains("All is well."));

    laptop.set_scheduled(true);
    laptop.run(&["--tick"]).assert_success();
    wait_until("a watcher runs", || laptop.is_watcher_running());
    stop_watcher(&laptop);
}

#[test]
fn the_dashboard_starts_the_watcher() {
    let (_fleet, laptop) = Fleet::single();
    laptop.set_scheduled(true);
    let mut command = pty::build_command(env!("CARGO_BIN_EXE_postbox"), &laptop.user_home);
    command.env("POSTBOX_HOME", &laptop.home);
    let dashboard = Pty::spawn(command, pty::create_size(100, 30));
    wait_until("the watcher runs", || laptop.is_watcher_running());
    drop(dashboard);
    stop_watcher(&laptop);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_send_starts_no_watcher_and_a_running_one_pushes_it() {
    let (fleet, laptop, _mini) = Fleet::pair_for_sandbox();
    let aimee = laptop.bind_session("aimee");
    laptop.set_scheduled(true);
    let build_send = |subject| {
        let mut send = aimee.command(&["send", "--to", "craig", "--origin", ORIGIN]);
        send.args(["--subject", subject, "--body", "All is well."]);
        send
    };
    let is_pushed = |subject| fleet.list_files().iter().any(|path| path.contains(subject));
    // A sandbox that leaves the home writable, and blocks only the remote.
    fleet.run_offline(|| build_send("first").run().assert_success());
    confine_command(&laptop, &build_send("second"))
        .run()
        .assert_success();
    assert!(!laptop.home.join("stay.lock").exists());

    aimee.stop_turn("first");
    wait_until("both are pushed", || {
        is_pushed("first") && is_pushed("second")
    });
    confine_command(&laptop, &build_send("third"))
        .run()
        .assert_success();
    wait_until("the third is pushed", || is_pushed("third"));
    stop_watcher(&laptop);
}
