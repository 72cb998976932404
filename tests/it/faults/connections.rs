//! How many connections and pushes an exchange takes, and what happens when machines compete.

use std::time::Duration;

use jiff::SignedDuration;
use postbox::internals::commands::check;
use postbox::internals::engine::Engine;
use postbox::internals::error::SyncError;
use postbox::internals::platform::Clock;
use postbox::internals::sync::SyncMode;

use super::remote_failures::open_isolated_engine;
use super::{list_inbox_subjects, list_problem_kinds, send_note};
use crate::support::fake_ssh::{FakeSsh, SERVE_SCRIPT};
use crate::support::{Fleet, WorkingCopy};

const WATCH: SyncMode = SyncMode::Watch(Duration::from_secs(20));
const READ: &str = "git-upload-pack";
const WRITE: &str = "git-receive-pack";

/// Runs one sync, and returns the service that each of its connections asked for.
#[track_caller]
fn list_services(ssh: &FakeSsh, engine: &Engine, mode: SyncMode) -> Vec<String> {
    ssh.set_script(SERVE_SCRIPT);
    check::check_for_mail(engine, mode, &|_| {}).unwrap();
    ssh.list_services()
}

/// A script under which another commit lands just before each of the first `count` pushes.
fn build_competing_script(fleet: &Fleet, count: usize) -> String {
    format!(
        r#"case "$2" in *receive-pack*) if [ "$(grep -c receive-pack "${{0%/*}}/calls")" -le {count} ]; then (
            export GIT_DIR='{}'
            git update-ref refs/heads/postbox "$(git -c user.name=a -c user.email=a@example.com \
                commit-tree -p postbox -m mail 'postbox^{{tree}}')"
        ) fi; esac; {SERVE_SCRIPT}"#,
        fleet.url()
    )
}

#[test]
fn a_check_takes_one_connection_whether_or_not_mail_has_come() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&mini, &fleet);
    let clock = Clock::default();
    let engine = open_isolated_engine(&mini, clock.clone());
    assert_eq!(list_services(&ssh, &engine, SyncMode::Tick), [READ]);
    assert_eq!(list_services(&ssh, &engine, WATCH), [READ]);
    send_note(&laptop, "First", &[]);
    assert_eq!(list_services(&ssh, &engine, WATCH), [READ]);
    send_note(&laptop, "Second", &[]);
    assert_eq!(list_services(&ssh, &engine, SyncMode::Tick), [READ, WRITE]);
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["First", "Second"]);

    WorkingCopy::new(&fleet, "main")
        .write("postbox/inbox/craig/lost.md", "from: maya\n\nHello.")
        .push();
    clock.advance(SignedDuration::from_mins(10));
    list_services(&ssh, &engine, SyncMode::Tick);
    assert_eq!(list_problem_kinds(&mini), ["misplaced-file"]);
}

#[test]
fn a_send_fetches_first_only_if_its_tip_is_probably_stale() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&laptop, &fleet);
    let clock = Clock::default();
    let engine = open_isolated_engine(&laptop, clock.clone());
    let send = |subject| {
        send_note(&laptop, subject, &["--no-push"]);
        list_services(&ssh, &engine, SyncMode::Push)
    };
    clock.advance(SignedDuration::from_hours(1));
    list_services(&ssh, &engine, WATCH);
    clock.advance(SignedDuration::from_mins(1));
    assert_eq!(send("After a quiet hour"), [WRITE]);
    mini.sync();
    clock.advance(SignedDuration::from_mins(1));
    assert_eq!(send("After a receipt"), [READ, WRITE]);
}

#[test]
fn a_watcher_leaves_new_receipts_for_a_reply_to_carry() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&mini, &fleet);
    let clock = Clock::default();
    let engine = open_isolated_engine(&mini, clock.clone());
    let answered = send_note(&laptop, "Answered", &[]);
    assert_eq!(list_services(&ssh, &engine, WATCH), [READ]);
    mini.send("craig", "aimee", "Thanks", "Got it.", &[]);
    assert_eq!(ssh.list_services(), [READ, WRITE]);

    let unanswered = send_note(&laptop, "Unanswered", &[]);
    assert_eq!(laptop.get_letter_state(&answered), "arrived");
    assert_eq!(list_services(&ssh, &engine, WATCH), [READ]);
    clock.advance(SignedDuration::from_secs(20));
    assert_eq!(list_services(&ssh, &engine, WATCH), [READ, WRITE]);
    laptop.sync();
    assert_eq!(laptop.get_letter_state(&unanswered), "arrived");
}

#[test]
fn a_larger_fleet_pushes_receipts_less_often() {
    let (fleet, laptop, mini) = Fleet::pair();
    for name in ["desk", "studio"] {
        fleet.join(name, "noor", &[]);
    }
    let ssh = FakeSsh::install(&mini, &fleet);
    let clock = Clock::default();
    let engine = open_isolated_engine(&mini, clock.clone());
    let push_counts = ["One", "Two", "Three"].map(|subject| {
        send_note(&laptop, subject, &[]);
        let services = list_services(&ssh, &engine, SyncMode::Tick);
        clock.advance(SignedDuration::from_secs(56));
        services.iter().filter(|service| *service == WRITE).count()
    });
    assert_eq!(push_counts, [1, 0, 1]);
}

#[test]
fn a_rejected_send_retries_and_carries_the_receipts_for_what_it_fetched() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&laptop, &fleet);
    let incoming = mini.send("craig", "aimee", "Meanwhile", "Hello.", &[]);
    ssh.set_script(&build_competing_script(&fleet, 2));
    let id = send_note(&laptop, "Deck", &[]);
    assert_eq!(laptop.get_letter_state(&id), "pushed");
    let services = ssh.list_services();
    assert_eq!(services.iter().filter(|name| *name == WRITE).count(), 3);
    mini.sync();
    assert_eq!(mini.get_letter_state(&incoming), "arrived");
}

#[test]
fn a_remote_that_other_machines_keep_moving_is_busy_and_not_unreachable() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let ssh = FakeSsh::install(&laptop, &fleet);
    send_note(&laptop, "Deck", &["--no-push"]);
    ssh.set_script(&build_competing_script(&fleet, 1_000));
    let engine = open_isolated_engine(&laptop, Clock::default());
    let mode = SyncMode::Watch(Duration::from_secs(5));
    let error = check::check_for_mail(&engine, mode, &|_| {}).unwrap_err();
    assert!(
        matches!(error.as_sync(), Some(SyncError::RemoteBusy)),
        "{error}"
    );
    assert_eq!(list_problem_kinds(&laptop), [""; 0]);
}

#[test]
fn receipts_alone_do_not_compete_with_mail() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&mini, &fleet);
    let id = send_note(&laptop, "Deck", &[]);
    ssh.set_script(&build_competing_script(&fleet, 1));
    mini.run(&["--tick"]).assert_success();
    assert_eq!(ssh.list_services(), [READ, WRITE, READ]);
    mini.sync();
    laptop.sync();
    assert_eq!(laptop.get_letter_state(&id), "arrived");
}
