//! Each component is broken in turn, and `doctor` must report only that check.

use std::fs;

use jiff::SignedDuration;
use postbox::internals::platform::Clock;
use postbox::internals::store::state::TickState;
use serde_json::Value;

use super::computer::{Computer, SETTINGS};
use crate::support::{Fleet, Runnable, Session};

fn create_healthy_machine() -> (Fleet, Computer, Session) {
    let (fleet, computer) = Computer::with_new_fleet();
    computer.install(&["--scheduler", "launchd"]);
    let session = computer.machine.bind_session("aimee");
    // Otherwise the tick starts a watcher, which repairs faults before `doctor` sees them.
    fs::remove_file(computer.machine.home.join("session.marker")).unwrap();
    computer.run(&["--tick"]).assert_success();
    (fleet, computer, session)
}

/// Asserts that only the check `check_name` fails, with `expected_text` and a remedy.
#[track_caller]
fn assert_check_fails(computer: &Computer, check_name: &str, expected_text: &str) {
    let run = computer.run(&["doctor", "--json"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    run.assert_failure(1, &format!("broken: {check_name}."));
    let failed = report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .find(|check| check["status"] == "fail")
        .unwrap();
    assert!(
        failed["detail"].as_str().unwrap().contains(expected_text) && failed["fix"].is_string(),
        "{failed}"
    );
}

#[test]
fn a_healthy_machine_has_not_even_a_warning() {
    let (_fleet, computer, _session) = create_healthy_machine();
    let page = computer.run(&["doctor"]).assert_success();
    assert_eq!(
        page.lines().filter(|line| line.starts_with("ok ")).count(),
        11,
        "{page}"
    );
}

#[test]
fn a_missing_fleet_and_install_are_reported() {
    let fleet = Fleet::new();
    Computer::new(&fleet.create_machine("laptop"))
        .run(&["doctor"])
        .assert_failure(1, "broken: fleet, hooks.");
}

#[test]
fn missing_git_is_reported() {
    let (_fleet, computer, _session) = create_healthy_machine();
    let mut doctor = computer.program("postbox");
    doctor
        .arg("doctor")
        .env("PATH", computer.path("bin"))
        .run()
        .assert_failure(1, "broken: git.");
}

#[test]
fn an_unreachable_remote_or_missing_branch_is_reported() {
    let (fleet, computer, _session) = create_healthy_machine();
    fleet.run_offline(|| assert_check_fails(&computer, "remote", "cannot reach"));
    fleet.git(&["branch", "-D", "postbox"]);
    assert_check_fails(&computer, "remote", "has no branch postbox");
}

#[test]
fn broken_hooks_are_reported_for_each_profile() {
    let (_fleet, computer, _session) = create_healthy_machine();
    computer.install(&["--profile", "second"]);
    computer.install(&["--client", "codex"]);
    for file in [SETTINGS, "second/settings.json", ".codex/hooks.json"] {
        let installed = computer.read(file);
        for (broken, expected_text) in [
            (
                installed.replace("\"Stop\"", "\"Halt\""),
                "no Postbox hook for Stop",
            ),
            (
                installed.replace("/bin/postbox", "/gone/postbox"),
                "which has gone",
            ),
            (
                installed.replace("POSTBOX_HOME=", "POSTBOX_HOME=/old"),
                "another home",
            ),
            (
                installed.replacen('{', "{\"disableAllHooks\": true,", 1),
                "switches all hooks off",
            ),
            (installed.replacen('{', "", 1), "not valid JSON"),
        ] {
            computer.write(file, broken);
            assert_check_fails(&computer, "hooks", expected_text);
            assert_check_fails(&computer, "hooks", file);
        }
        computer.write(file, installed);
    }
}

#[test]
fn an_unloaded_or_deleted_job_is_reported() {
    let (_fleet, computer, _session) = create_healthy_machine();
    fs::remove_file(computer.path("launchctl.loaded")).unwrap();
    assert_check_fails(&computer, "scheduler", "is not loaded");
    fs::remove_dir_all(computer.path("Library")).unwrap();
    assert_check_fails(&computer, "scheduler", ".plist has gone");
    computer.install(&[]);
    computer.run(&["doctor"]).assert_success();
}

#[test]
fn an_overdue_tick_is_reported() {
    let (_fleet, computer, _session) = create_healthy_machine();
    let engine = computer.machine.open_engine(Clock::default());
    let long_ago = Some(engine.now() - SignedDuration::from_hours(2));
    engine
        .state()
        .unwrap()
        .update(|ticks: &mut TickState| (ticks.scheduled, ticks.last) = (long_ago, long_ago))
        .unwrap();
    assert_check_fails(&computer, "tick", "2h ago");
}

#[test]
fn a_missing_binding_fails_once_mail_waits() {
    let (_fleet, computer, session) = create_healthy_machine();
    session.run_hook("SessionEnd", serde_json::json!({ "reason": "other" }));
    assert!(
        computer
            .run(&["doctor"])
            .assert_success()
            .contains("warn  bindings   no session holds aimee")
    );
    computer
        .run(&["ping", "aimee"])
        .assert_failure(1, "has not reached aimee");
    assert_check_fails(&computer, "bindings", "no session holds aimee");
}

#[test]
fn each_corrupt_database_is_reported() {
    for name in ["index.db", "state.db"] {
        let (_fleet, computer, _session) = create_healthy_machine();
        let _ = fs::remove_file(computer.machine.home.join(format!("{name}-wal")));
        fs::write(computer.machine.home.join(name), [7; 8192]).unwrap();
        assert_check_fails(&computer, "databases", name);
        // Each fix, as it is printed.
        if name == "index.db" {
            fs::remove_file(computer.machine.home.join(name)).unwrap();
        } else {
            computer.machine.sync();
        }
        computer.run(&["--tick"]).assert_success();
        computer.run(&["doctor"]).assert_success();
        let engine = computer.machine.open_engine(Clock::default());
        assert!(
            engine
                .state()
                .unwrap()
                .get::<TickState>()
                .unwrap()
                .scheduled
                .is_some()
        );
    }
}

#[test]
fn an_unreadable_letter_is_reported_without_its_subject() {
    let (fleet, computer, _session) = create_healthy_machine();
    fleet
        .clone_mail()
        .write("postbox/inbox/aimee/merger-talks.md", b"\xff\xfe\x00")
        .push();
    computer.machine.sync();
    assert_check_fails(&computer, "letters", "1 file unreadable");
    assert!(!computer.run(&["doctor"]).stdout.contains("merger"));
}

#[test]
fn invalid_notification_settings_are_reported() {
    let (_fleet, computer, _session) = create_healthy_machine();
    computer.write("postbox/settings.yaml", "notices: loud");
    assert_check_fails(&computer, "notices", "must be banner");
    computer.write("postbox/settings.yaml", "command: no-such-program");
    assert_check_fails(&computer, "notices", "cannot find");
}
