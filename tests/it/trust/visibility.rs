//! The public-repo check against a host that throttles or fails anonymous reads.

use jiff::SignedDuration;
use postbox::internals::commands::check;
use postbox::internals::error::SyncError;
use postbox::internals::platform::Clock;
use postbox::internals::store::state::records::VisibilityCheck;
use postbox::internals::sync::SyncMode;

use super::*;
use crate::support::{CommandOutput, HttpHost, ORIGIN};

fn run_init(laptop: &Machine, host: &HttpHost) -> CommandOutput {
    HttpHost::configure_login_header(laptop);
    laptop.run(
        &[
            &build_init_args(&host.url_with_login(), "maya", "laptop")[..],
            &["--origin", ORIGIN],
        ]
        .concat(),
    )
}

fn create_hosted_fleet() -> (Fleet, HttpHost, Machine) {
    let fleet = Fleet::new();
    let (host, laptop) = (HttpHost::serve(&fleet), fleet.create_machine("laptop"));
    run_init(&laptop, &host).assert_success();
    laptop.run(&["agent", "add", "aimee"]).assert_success();
    (fleet, host, laptop)
}

/// Stores `checked` as the time of a private verdict. `init` of 0.1.0 stored `None`.
fn set_check_time(laptop: &Machine, checked: Option<jiff::Timestamp>) {
    let check = VisibilityCheck {
        checked,
        ..VisibilityCheck::default()
    };
    laptop
        .open_engine(Clock::default())
        .state()
        .unwrap()
        .set(&check)
        .unwrap();
}

fn detect_public_repo(host: &HttpHost, laptop: &Machine) {
    host.set_public(true);
    set_check_time(laptop, Some(jiff::Timestamp::UNIX_EPOCH));
    laptop.run(&["sync"]).assert_failure(1, "is public");
}

fn send_letter(laptop: &Machine) -> String {
    laptop.send("maya", "aimee", "Rates", "They rise in May.", &["--again"])
}

#[test]
fn init_and_remote_set_push_nothing_without_a_verdict() {
    let fleet = Fleet::new();
    let (host, laptop) = (HttpHost::serve(&fleet), fleet.create_machine("laptop"));
    host.set_public(true);
    host.set_anonymous_status(Some(429));
    run_init(&laptop, &host).assert_failure(4, "cannot tell whether");

    let (_old, moving, _mini) = Fleet::pair();
    HttpHost::configure_login_header(&moving);
    moving
        .run(&["remote", "set", &host.url_with_login()])
        .assert_failure(4, "cannot tell whether");
    assert_eq!(fleet.git(&["for-each-ref"]), "");
}

#[test]
fn no_command_pushes_until_there_is_a_verdict() {
    let (fleet, host, laptop) = create_hosted_fleet();
    let pushed_id = send_letter(&laptop);
    set_check_time(&laptop, None);
    host.set_anonymous_status(Some(503));
    let refs = fleet.git(&["for-each-ref"]);

    let id = send_letter(&laptop);
    assert_eq!(laptop.get_letter_state(&id), "queued");
    assert_problems(&laptop, &["visibility-unknown"]);
    laptop
        .run(&["wall", "private", "add", "Blue Heron"])
        .assert_success();
    laptop.run(&["--tick"]).assert_success();
    laptop
        .run(&["sync"])
        .assert_failure(1, "cannot tell whether");
    for command in [&["resend", "--all"][..], &["purge", &pushed_id, "--yes"]] {
        laptop.run(command).assert_failure(4, "cannot tell whether");
    }
    assert_eq!(fleet.git(&["for-each-ref"]), refs);

    host.set_anonymous_status(None);
    send_letter(&laptop);
    find_path(&fleet, &[&id]);
    assert_problems(&laptop, &[]);
}

#[test]
fn a_failed_check_keeps_a_private_verdict_and_is_retried() {
    let (fleet, host, laptop) = create_hosted_fleet();
    set_check_time(&laptop, Some(jiff::Timestamp::UNIX_EPOCH));
    host.set_anonymous_status(Some(429));
    laptop.sync();
    find_path(&fleet, &[&send_letter(&laptop)]);

    host.set_anonymous_status(None);
    host.set_public(true);
    laptop.run(&["--tick"]).assert_success();
    assert_problems(&laptop, &["public-repo"]);
}

#[test]
fn a_failure_or_one_refusal_keeps_a_public_verdict() {
    let (fleet, host, laptop) = create_hosted_fleet();
    detect_public_repo(&host, &laptop);
    let refs = fleet.git(&["for-each-ref"]);
    send_letter(&laptop);
    for status in [429, 500, 401, 403, 404] {
        for status in [Some(status), None] {
            host.set_anonymous_status(status);
            laptop.run(&["sync"]).assert_failure(1, "is public");
            assert_problems(&laptop, &["public-repo"]);
        }
    }
    host.set_anonymous_status(Some(401));
    laptop
        .run(&["remote", "set", &host.url_with_login()])
        .assert_failure(4, "is public");
    assert_eq!(fleet.git(&["for-each-ref"]), refs);
}

#[test]
fn ticks_clear_a_public_verdict_after_ten_minutes_of_refusals() {
    let (fleet, host, laptop) = create_hosted_fleet();
    detect_public_repo(&host, &laptop);
    let id = send_letter(&laptop);
    host.set_public(false);
    let clock = Clock::default();
    let run_tick =
        || check::check_for_mail(&laptop.open_engine(clock.clone()), SyncMode::Tick, &|_| {});
    for _ in 0..2 {
        let error = run_tick().unwrap_err();
        assert!(
            matches!(error.as_sync(), Some(SyncError::PublicRemote { .. })),
            "{error}"
        );
        clock.advance(SignedDuration::from_mins(6));
    }
    run_tick().unwrap();
    find_path(&fleet, &[&id]);
}
