//! A remote that hangs, is slow, refuses authentication or misreports a push.

use std::process::Stdio;
use std::time::Duration;

use jiff::SignedDuration;
use postbox::internals::commands::check;
use postbox::internals::engine::Engine;
use postbox::internals::error::SyncError;
use postbox::internals::platform::Clock;
use postbox::internals::sync::SyncMode;

use super::{list_files_below, list_inbox_subjects, list_problem_kinds, send_note};
use crate::support::fake_ssh::{FakeSsh, SERVE_SCRIPT, is_running};
use crate::support::{Fleet, WorkingCopy, wait_until};

/// An in-process sync inherits the test's environment, so this disables the user's git config.
pub(super) fn open_isolated_engine(machine: &crate::support::Machine, clock: Clock) -> Engine {
    let engine = machine.open_engine(clock);
    let mut enrolment = engine.load_enrolment().unwrap();
    enrolment
        .remote
        .git_env
        .insert("GIT_CONFIG_GLOBAL".into(), "/dev/null".into());
    enrolment.write(&engine.path(Engine::ENROLMENT)).unwrap();
    engine
}

/// Text that does not compress.
fn generate_random_text(bytes: usize) -> String {
    std::iter::repeat_with(fastrand::alphanumeric)
        .take(bytes)
        .collect()
}

#[test]
fn fetches_that_outlast_their_deadline_leave_no_process_or_pack() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&mini, &fleet);
    send_note(&laptop, "Deck", &[]);
    fleet
        .clone_mail()
        .write("notes.txt", generate_random_text(400_000))
        .push();
    // It passes on the start of the pack, and then nothing.
    ssh.set_script(r#"exec 3>&1; sh -c "$2" | { dd bs=1 count=70000 2>&1 >&3 | grep -q '^70000' && sleep 60; }; true"#);

    let clock = Clock::default();
    let engine = open_isolated_engine(&mini, clock.clone());
    for _ in 0..10 {
        clock.advance(SignedDuration::from_mins(20));
        let error = check::check_for_mail(
            &engine,
            SyncMode::Watch(Duration::from_millis(400)),
            &|_| {},
        )
        .unwrap_err();
        assert!(
            matches!(error.as_sync(), Some(SyncError::Unreachable { source, .. }) if source.timed_out),
            "{error}"
        );
    }
    wait_until("every fake ssh has ended", || {
        !ssh.list_call_pids().into_iter().any(is_running)
    });
    let half_packs = || {
        list_files_below(&mini.home)
            .iter()
            .filter(|file| file.to_string_lossy().contains("tmp_pack_"))
            .count()
    };
    assert!(half_packs() <= 1);
    assert_eq!(list_problem_kinds(&mini), ["remote-unreachable"]);

    ssh.set_script(SERVE_SCRIPT);
    mini.sync();
    assert_eq!((half_packs(), list_problem_kinds(&mini)), (0, vec![]));
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Deck"]);
}

#[test]
fn a_hung_git_does_not_outlive_a_killed_postbox() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let ssh = FakeSsh::install(&laptop, &fleet);
    ssh.set_script("exec sleep 300");
    let mut sync = laptop
        .command(&["sync"])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("git is waiting", || !ssh.list_call_pids().is_empty());
    sync.kill().unwrap();
    sync.wait().unwrap();
    wait_until("the fake ssh has ended", || {
        !ssh.list_call_pids().into_iter().any(is_running)
    });
}

#[test]
#[ignore = "needs half a minute"]
fn a_fetch_that_is_slower_than_the_deadline_but_moving_finishes() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&mini, &fleet);
    send_note(&laptop, "Deck", &[]);
    fleet
        .clone_mail()
        .write("notes.txt", generate_random_text(1_200_000))
        .push();
    // About 32 kB a second.
    ssh.set_script(r#"exec 3>&1; sh -c "$2" | while dd bs=1 count=32000 2>&1 >&3 | grep -q '^32000'; do sleep 1; done"#);
    mini.run(&["--tick"]).assert_success();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Deck"]);
}

#[test]
fn mail_does_not_wait_for_the_default_branch() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&mini, &fleet);
    WorkingCopy::new(&fleet, "main")
        .write("site.txt", "Home page")
        .push();
    send_note(&laptop, "First", &[]);
    let (stalled, gate) = (mini.user_home.join("stalled"), mini.user_home.join("gate"));
    ssh.set_script(&format!(
        r#"if [ -e '{2}' ] && mkdir '{0}'; then while [ -e '{0}' ] && [ ! -e '{1}' ]; do sleep 0.1; done; fi; {SERVE_SCRIPT}"#,
        stalled.display(),
        gate.display(),
 mini.home.join("code.git").display()
    ));
    let mut first_sync = mini
        .command(&["sync"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("the default branch is being fetched", || stalled.exists());
    send_note(&laptop, "Second", &[]);
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["First", "Second"]);
    assert!(first_sync.try_wait().unwrap().is_none());
    std::fs::write(gate, "").unwrap();
    assert!(first_sync.wait().unwrap().success());
}

#[test]
fn a_day_of_ssh_agent_refusals_backs_off_and_loses_nothing() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&laptop, &fleet);
    ssh.set_script(
        "echo 'sign_and_send_pubkey: signing failed: agent refused operation' >&2; exit 255",
    );
    send_note(&laptop, "Deck", &["--kind", "question"]);

    let clock = Clock::default();
    let engine = open_isolated_engine(&laptop, clock.clone());
    for minute in 0..24 * 60 {
        let fetches = if minute < 10 { 12 } else { 1 };
        for _ in 0..fetches {
            let _ =
                check::check_for_mail(&engine, SyncMode::Watch(Duration::from_secs(20)), &|_| {});
        }
        clock.advance(SignedDuration::from_mins(1));
    }
    let asked = ssh.list_call_pids().len();
    assert!((24..=110).contains(&asked), "{asked}");
    assert_eq!(list_problem_kinds(&laptop), ["remote-unreachable"]);

    laptop
        .run(&["sync"])
        .assert_failure(1, "agent refused operation");
    clock.advance(SignedDuration::from_mins(20));
    for _ in 0..2 {
        let _ = check::check_for_mail(&engine, SyncMode::Tick, &|_| {});
    }
    assert_eq!(
        ssh.list_call_pids().len(),
        asked + 2,
        "sync tries at once, and a tick only after its backoff"
    );
    ssh.set_script(SERVE_SCRIPT);
    laptop.sync();
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Deck"]);
}

#[test]
fn the_log_stays_under_a_fixed_size() {
    let fleet = Fleet::new();
    let machine = fleet.create_machine("laptop");
    std::fs::create_dir_all(&machine.home).unwrap();
    let engine = machine.open_engine(Clock::default());
    (0..3_000).for_each(|_| engine.log("failure ".repeat(40)));
    let bytes: u64 = list_files_below(&machine.home)
        .iter()
        .map(|file| file.metadata().unwrap().len())
        .sum();
    assert!((100_000..270_000).contains(&bytes), "{bytes}");
}

#[test]
fn a_push_that_landed_but_was_reported_failed_is_sent_once() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&laptop, &fleet);
    let commits = || fleet.git(&["rev-list", "postbox"]).lines().count();
    let before = commits();
    ssh.set_script(r#"case "$2" in *receive-pack*) sh -c "$2"; exit 255; esac; exec sh -c "$2""#);
    let first = send_note(&laptop, "First", &[]);
    assert_eq!(laptop.get_letter_state(&first), "pushed");

    // This time the connection stays down, so the push cannot be confirmed.
    let down = laptop.user_home.join("down");
    ssh.set_script(&format!(
        r#"[ -e '{0}' ] || sh -c "$2"; touch '{0}'; exit 255"#,
        down.display()
    ));
    let second = send_note(&laptop, "Second", &[]);
    assert_eq!(laptop.get_letter_state(&second), "queued");
    ssh.set_script(SERVE_SCRIPT);
    laptop.sync();
    assert_eq!(
        (laptop.get_letter_state(&second).as_str(), commits()),
        ("pushed", before + 2)
    );
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["First", "Second"]);
    assert_eq!(list_problem_kinds(&laptop), [""; 0]);
}
