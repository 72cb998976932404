//! The notifications that the tick raises.

use std::fs;

use super::computer::Computer;
use crate::support::{Fleet, Machine, Runnable, wait_until};

const QUESTION: [&str; 2] = ["--kind", "question"];

/// Returns Maya's laptop, and Noor's mini with no pending notification.
fn create_notified_pair() -> (Fleet, Machine, Computer) {
    let (fleet, laptop, mini) = Fleet::pair();
    let mini = Computer::new(&mini);
    run_tick(&mini, "osascript");
    (fleet, laptop, mini)
}

/// Runs one tick and returns the text of each notification passed to `program`.
fn run_tick(computer: &Computer, program: &str) -> Vec<String> {
    assert_eq!(computer.run(&["--tick"]).assert_success(), "");
    computer
        .take_calls(program)
        .into_iter()
        .filter_map(|mut call| call.pop())
        .collect()
}

#[test]
fn a_batch_raises_one_banner_with_no_subject_or_body_and_idleness_none() {
    let (_fleet, laptop, mini) = create_notified_pair();
    assert!(run_tick(&mini, "osascript").is_empty());
    laptop.send("aimee", "craig", "Merger", "Quiet note.", &[]);
    assert!(
        run_tick(&mini, "osascript").is_empty(),
        "an fyi interrupts nobody"
    );

    laptop.send("aimee", "craig", "Merger", "One?", &QUESTION);
    laptop.send("daisy", "craig,noor", "Merger", "Two?", &QUESTION);
    assert_eq!(
        run_tick(&mini, "osascript"),
        ["3 letters from aimee, daisy for craig, noor."]
    );
    assert!(run_tick(&mini, "osascript").is_empty());
}

#[test]
fn each_mode_reaches_its_own_program() {
    let (_fleet, laptop, mini) = create_notified_pair();
    let notification = "1 letter from aimee for craig.";
    let send_under = |settings: &str| {
        mini.write("postbox/settings.yaml", settings);
        laptop.send("aimee", "craig", "Deck", "Ready.", &["--again"]);
    };
    mini.add_fake_program("tell");
    send_under("command: ~/bin/tell 'two words'\nall-mail: yes");
    mini.run(&["--tick"]).assert_success();
    assert_eq!(mini.take_calls("tell"), [["two words", notification]]);

    send_under("notices: off\nall-mail: yes");
    assert!(run_tick(&mini, "osascript").is_empty());

    send_under("notices: dialog\nall-mail: yes");
    mini.run(&["--tick"]).assert_success();
    wait_until("the dialog is up", || {
        fs::read(mini.path("osascript.calls")).is_ok_and(|calls| calls.ends_with(b"\x1e"))
    });
    let call = mini.take_calls("osascript").remove(0);
    assert!(
        call[3].contains("giving up after")
            && !call[3].contains("aimee")
            && call[7] == notification,
        "{call:?}"
    );

    if std::env::consts::OS == "linux" {
        fs::remove_file(mini.path("bin/osascript")).unwrap();
        send_under("all-mail: yes");
        // This PATH lacks the disabled `osascript`, which would be preferred.
        let search_path = format!(
            "{}:{}",
            mini.path("bin").display(),
            std::env::var("PATH").unwrap()
        );
        let mut tick = mini.program("postbox");
        tick.env("PATH", search_path)
            .arg("--tick")
            .run()
            .assert_success();
        assert_eq!(
            mini.take_calls("notify-send")[0].last().unwrap(),
            notification
        );
    }
}

#[test]
fn a_mistake_in_the_settings_silences_nothing() {
    let (_fleet, laptop, mini) = create_notified_pair();
    mini.write("postbox/settings.yaml", "notices: [");
    laptop.send("aimee", "craig", "Deck", "Ready?", &QUESTION);
    let notification = run_tick(&mini, "osascript").remove(0);
    assert!(
        notification.starts_with("1 letter from aimee")
            && notification.contains("settings.yaml has a mistake")
    );
}

#[test]
fn a_brief_failure_raises_nothing_and_each_outage_one_notification_with_the_remedy() {
    let (fleet, _laptop, mini) = create_notified_pair();
    let ticks = |count| {
        (0..count)
            .flat_map(|_| run_tick(&mini, "osascript"))
            .collect::<Vec<_>>()
    };
    for _ in 0..2 {
        assert!(fleet.run_offline(|| ticks(3)).is_empty() && ticks(1).is_empty());
        let notifications = fleet.run_offline(|| ticks(8));
        assert!(
            notifications.len() == 1 && notifications[0].contains("`postbox sync`"),
            "{notifications:?}"
        );
        assert!(ticks(1).is_empty());
    }
}

#[test]
fn a_new_problem_and_a_queued_notification_are_each_reported_once() {
    let (fleet, _laptop, mini) = create_notified_pair();
    fleet
        .clone_mail()
        .write("postbox/inbox/craig/merger.md", b"\xff\xfe\x00")
        .push();
    fleet.join("desktop", "ola", &[]);
    let notifications = run_tick(&mini, "osascript");
    assert!(
        notifications.len() == 1
            && notifications[0].contains("cannot be delivered")
            && notifications[0].contains("desktop")
            && !notifications[0].contains("merger"),
        "{notifications:?}"
    );
    assert!(run_tick(&mini, "osascript").is_empty());
}
