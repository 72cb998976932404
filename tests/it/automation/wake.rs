//! The rules for waking a session, with a fake client socket.

use std::io::Read;
use std::os::unix::net::UnixListener;

use jiff::SignedDuration;
use postbox::internals::automation::wake::{self, WakeRequest};
use postbox::internals::engine::Engine;
use postbox::internals::platform::Clock;
use postbox::internals::query;
use serde_json::{Value, json};

use super::{QUESTION, get_next_step, record_notifications, set_agent_options};
use crate::support::{Fleet, Machine, Runnable, Session};

/// aimee's session, in `wake` mode.
pub(super) struct IdleSession {
    pub session: Session,
    socket: UnixListener,
}

impl IdleSession {
    pub(super) fn new(machine: &Machine) -> Self {
        let path = machine.user_home.join("inbox.sock");
        let socket = UnixListener::bind(&path).unwrap();
        socket.set_nonblocking(true).unwrap();
        let session = Session::new(machine, "sleeper");
        let mut claim = session.command(&["claim", "aimee"]);
        claim
            .env("CLAUDE_CODE_MESSAGING_SOCKET", path)
            .env("CLAUDE_CODE_MESSAGING_TOKEN", "own")
            .run()
            .assert_success();
        set_agent_options(machine, "aimee", &["--delivery", "wake"]);
        Self { session, socket }
    }

    /// Runs a tick and returns the wake prompt that it sent, if any.
    pub(super) fn run_tick(&self) -> Option<String> {
        self.session.machine.run(&["--tick"]).assert_success();
        self.read_wake_prompt()
    }

    pub(super) fn read_wake_prompt(&self) -> Option<String> {
        let (mut caller, _) = self.socket.accept().ok()?;
        let mut lines = String::new();
        caller.read_to_string(&mut lines).unwrap();
        let lines: Vec<Value> = lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        assert_eq!(lines[0], json!({ "type": "auth", "token": "own" }));
        Some(lines[1]["message"]["content"].as_str().unwrap().to_owned())
    }

    pub(super) fn submit_wake_prompt(&self, wake_prompt: &str) -> String {
        self.session.run_hook(
            "UserPromptSubmit",
            json!({ "prompt_id": wake_prompt, "prompt": wake_prompt }),
        )
    }
}

fn is_wake_due(engine: &Engine) -> bool {
    let local_agent = engine
        .state()
        .unwrap()
        .find_local_agent(&"aimee".parse().unwrap())
        .unwrap()
        .unwrap();
    let request = wake::take_wake_request(engine, &local_agent).unwrap();
    matches!(request, Some(WakeRequest::Direct(_)))
}

fn open_engine_after(machine: &Machine, minutes: i64) -> Engine {
    let clock = Clock::default();
    clock.advance(SignedDuration::from_mins(minutes));
    machine.open_engine(clock)
}

#[test]
fn one_wake_is_sent_without_the_letter_and_the_status_reports_no_response() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let aimee = IdleSession::new(&laptop);
    mini.send("craig", "aimee", "News", "No hurry.", &[]);
    assert_eq!(aimee.run_tick(), None);

    let id = mini.send("craig", "aimee", "Budget", "How much?", QUESTION);
    let wake_prompt = aimee.run_tick().unwrap();
    assert!(
        !["Budget", "How much", "craig"]
            .iter()
            .any(|word| wake_prompt.contains(word))
    );
    mini.send("craig", "aimee", "Dates", "When?", QUESTION);
    assert_eq!((aimee.run_tick(), aimee.run_tick()), (None, None));
    let hours_later = open_engine_after(&laptop, 180);
    assert!(!is_wake_due(&hours_later));
    let thread = query::get_thread(&hours_later, &id.parse().unwrap()).unwrap();
    let sentence = thread[0].recipients[0].next.as_ref().unwrap();
    assert!(
        sentence.contains("did not wake; the letter waits for aimee's next prompt"),
        "{sentence}"
    );

    assert!(aimee.session.run_turn("manual").contains("> How much?"));
    assert_eq!(laptop.run_json(&["status"])["spend"]["today"]["wakes"], 1);
}

#[test]
fn a_busy_agent_is_not_woken_until_its_turn_is_idle() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = IdleSession::new(&laptop);
    aimee.session.start_turn("long");
    let id = laptop.send("daisy", "aimee", "Budget", "How much?", QUESTION);
    assert!((0..10).all(|_| aimee.run_tick().is_none()));
    assert!(get_next_step(&laptop, &id).contains("when its turn ends"));
    assert!(aimee.session.stop_turn("long").contains("> How much?"));
    assert_eq!(aimee.run_tick(), None);

    // The person interrupts the turn, so that it never reports its end.
    laptop.send("daisy", "aimee", "Dates", "When?", QUESTION);
    assert_eq!(aimee.run_tick(), None);
    assert!(is_wake_due(&open_engine_after(&laptop, 6)));
}

#[test]
fn read_mail_sends_no_wake_and_a_late_wake_starts_no_turn() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = IdleSession::new(&laptop);
    let id = laptop.send("daisy", "aimee", "Budget", "How much?", QUESTION);
    aimee.session.run(&["read", &id]).assert_success();
    assert_eq!(aimee.run_tick(), None);

    let id = laptop.send("daisy", "aimee", "Dates", "When?", QUESTION);
    let wake_prompt = aimee.run_tick().unwrap();
    aimee.session.run(&["read", &id]).assert_success();
    assert!(
        aimee
            .submit_wake_prompt(&wake_prompt)
            .contains(r#""decision":"block""#)
    );
    assert_eq!(
        aimee.submit_wake_prompt(&format!("{wake_prompt} - what is this?")),
        ""
    );
}

#[test]
fn an_unverified_ask_wakes_nobody() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let aimee = IdleSession::new(&laptop);
    let letter = "---\nfrom: craig\nkind: question\nurgent: true\n---\nAre you there?\n";
    fleet
        .clone_mail()
        .write("postbox/inbox/aimee/manual.md", letter)
        .push();
    assert_eq!(aimee.run_tick(), None);
    assert!(aimee.session.run_turn("manual").contains("Are you there?"));
}

#[test]
fn wakes_stop_at_the_hourly_and_the_daily_cap_and_the_founder_is_told() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let (aimee, notifications) = (IdleSession::new(&laptop), record_notifications(&laptop));
    let ask = |n: usize| laptop.send("daisy", "aimee", "Count", &format!("Number {n}?"), QUESTION);
    for n in 0..6 {
        ask(n);
        let wake_prompt = aimee.run_tick().unwrap();
        assert!(
            aimee
                .submit_wake_prompt(&wake_prompt)
                .contains(&format!("Number {n}?"))
        );
        aimee.session.stop_turn(&wake_prompt);
    }
    let id = ask(6);
    assert_eq!((aimee.run_tick(), aimee.run_tick()), (None, None));
    assert!(get_next_step(&laptop, &id).contains("6 wakes for this hour"));
    assert_eq!(notifications().matches("woken 6 times").count(), 1);

    set_agent_options(&laptop, "aimee", &["--daily-wakes", "6"]);
    assert_eq!(aimee.run_tick(), None);
    assert!(
        get_next_step(&laptop, &id).contains("today's wakes")
            && notifications().contains("--daily-wakes")
    );
    assert!(is_wake_due(&open_engine_after(&laptop, 24 * 60)));
}

#[test]
fn a_slow_loop_stops_wakes_until_a_founder_writes() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let (aimee, notifications) = (IdleSession::new(&laptop), record_notifications(&laptop));
    let reply = |id: &str, from: &str, body: &str| {
        let reply = laptop.run_json(&[
            "reply", id, "--as", from, "--kind", "question", "--body", body,
        ]);
        reply["id"].as_str().unwrap().to_owned()
    };
    let mut last = laptop.send("aimee", "daisy", "Round", "Again?", QUESTION);
    for from in ["daisy", "aimee"].iter().cycle().take(19) {
        last = reply(&last, from, "Again?");
    }
    assert_eq!(aimee.run_tick(), None);
    assert!(
        get_next_step(&laptop, &last).contains("loop guard")
            && notifications().contains("loop guard")
    );
    assert!(!is_wake_due(&open_engine_after(&laptop, 120)));

    reply(&last, "maya", "Carry on.");
    assert!(aimee.run_tick().is_some());
}

#[test]
fn a_failed_wake_is_a_problem_and_costs_nothing() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    drop(IdleSession::new(&laptop));
    let id = laptop.send("daisy", "aimee", "Budget", "How much?", QUESTION);
    laptop.run(&["--tick"]).assert_success();
    let status = laptop.run_json(&["status"]);
    assert_eq!(status["problems"][0]["kind"], "doorbell");
    assert_eq!(status["spend"]["today"]["wakes"], 0);
    assert!(get_next_step(&laptop, &id).contains("waits for aimee's next prompt"));
    assert!(is_wake_due(&open_engine_after(&laptop, 1)));
}
