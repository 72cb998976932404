use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use jiff::SignedDuration;
use postbox::internals::automation::fast_poll;
use postbox::internals::commands::check;
use postbox::internals::platform::Clock;
use postbox::internals::sync::SyncMode;

use super::{QUESTION, record_notifications};
use crate::support::{Fleet, Runnable, build_init_args};

fn write_script(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn count_lines(path: &Path) -> usize {
    fs::read_to_string(path).unwrap_or_default().lines().count()
}

#[test]
fn only_the_two_ends_of_an_ask_fast_poll_for_ten_minutes() {
    let (fleet, laptop, mini) = Fleet::pair();
    let studio = fleet.join("studio", "omar", &["ivy"]);
    let clock = Clock::default();
    let list_fast_polling = || {
        [&laptop, &mini, &studio].map(|machine| {
            machine.sync();
            let interval = fast_poll::get_poll_interval(&machine.open_engine(clock.clone()));
            interval.unwrap().map(|interval| interval.as_secs())
        })
    };
    laptop.send("aimee", "craig", "News", "All is well.", &[]);
    assert_eq!(list_fast_polling(), [None; 3]);
    laptop.send("aimee", "craig", "Deck", "Ready?", QUESTION);
    assert_eq!(list_fast_polling(), [Some(3), Some(3), None]);
    clock.advance(SignedDuration::from_mins(10));
    assert_eq!(list_fast_polling(), [None; 3]);
}

#[test]
fn fetching_every_five_seconds_pushes_receipts_once_a_minute() {
    let (fleet, laptop, mini) = Fleet::pair();
    let pushes = fleet.directory().join("pushes");
    write_script(
        &fleet.remote.join("hooks/post-receive"),
        &format!("echo push >> {pushes:?}"),
    );
    let engine = laptop.open_engine(Clock::default());
    let (started, mut own_pushes) = (engine.now(), 0);
    for round in 0..12 {
        mini.send(
            "noor",
            "aimee",
            "Count",
            &format!("Number {round}?"),
            QUESTION,
        );
        let before = count_lines(&pushes);
        let watch = SyncMode::Watch(std::time::Duration::from_secs(20));
        assert_eq!(
            check::check_for_mail(&engine, watch, &|_| {})
                .unwrap()
                .arrived,
            1
        );
        own_pushes += count_lines(&pushes) - before;
        engine.clock().advance(SignedDuration::from_secs(5));
    }
    // A turn is one push of receipts and one of presence.
    let turns = 1 + engine.now().duration_since(started).as_secs() as usize / 55;
    assert!((1..=2 * turns).contains(&own_pushes), "{own_pushes}");
}

#[test]
fn a_declined_ssh_key_is_asked_for_less_and_less_with_one_notice() {
    let fleet = Fleet::new();
    let laptop = fleet.create_machine("laptop");
    let (ssh, declined) = (
        fleet.directory().join("ssh"),
        fleet.directory().join("declined"),
    );
    write_script(
        &ssh,
        &format!(
            "if [ -e {declined:?} ]; then echo touch >> {declined:?}; echo 'agent refused operation' >&2; exit 255; fi\n\
         for last; do :; done; exec sh -c \"$last\""
        ),
    );
    let url = format!("localhost:{}", fleet.url());
    let mut init = laptop.command(
        &[
            &build_init_args(&url, "maya", "laptop")[..],
            &["--origin", "northwind"],
        ]
        .concat(),
    );
    init.env("GIT_SSH_COMMAND", &ssh)
        .env("GIT_SSH_VARIANT", "simple")
        .run()
        .assert_success();
    let notifications = record_notifications(&laptop);
    fs::write(&declined, "").unwrap();

    let engine = laptop.open_engine(Clock::default());
    for _ in 0..12 * 60 {
        let _ = check::check_for_mail(
            &engine,
            SyncMode::Watch(std::time::Duration::from_secs(20)),
            &|_| {},
        );
        engine.clock().advance(SignedDuration::from_secs(5));
    }
    let in_an_hour = count_lines(&declined);
    assert!((5..=12).contains(&in_an_hour), "{in_an_hour}");
    laptop
        .run(&["sync"])
        .assert_failure(1, "agent refused operation");
    assert_eq!(count_lines(&declined), in_an_hour + 1);
    for _ in 0..10 {
        laptop.run(&["--tick"]).assert_success();
    }
    assert_eq!(notifications().matches("a password or a touch").count(), 1);
}
