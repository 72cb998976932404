//! The rate limits on agents.

use jiff::SignedDuration;
use postbox::internals::commands::send;
use postbox::internals::commands::send::SendOptions;
use postbox::internals::engine::Actor;
use postbox::internals::mail::Draft;
use postbox::internals::platform::Clock;

use super::sync_and_list_subjects;
use crate::support::{Fleet, Machine, ORIGIN};

#[test]
fn an_agent_gets_thirty_letters_in_ten_minutes_and_a_founder_any_number() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let clock = Clock::default();
    let engine = laptop.open_engine(clock.clone());
    let send = |from: &str, n: usize| {
        let draft = Draft {
            to: "craig".into(),
            origin: ORIGIN.into(),
            subject: format!("Note {n}"),
            body: "x".into(),
            ..Draft::default()
        };
        let options = SendOptions {
            no_push: true,
            ..SendOptions::default()
        };
        send::send_letter(&engine, &Actor::new(from.parse().unwrap()), &draft, options).unwrap();
    };
    (0..30).for_each(|n| send("aimee", n));
    laptop
        .try_send("aimee", "craig", "One more", "x", &[])
        .assert_failure(4, "30 letters in 10 minutes");
    let retried = laptop
        .try_send("aimee", "craig", "Note 29", "x", &[])
        .parse_json();
    assert_eq!(retried["duplicate"], true);
    (0..31).for_each(|n| send("maya", n));

    clock.advance(SignedDuration::from_mins(11));
    send("aimee", 30);
    laptop.sync();
    assert_eq!(sync_and_list_subjects(&mini, "craig").len(), 62);
}

#[test]
fn a_thread_between_agents_stops_until_a_founder_writes_in_it() {
    let (fleet, laptop, mini) = Fleet::pair();
    let working_copy = fleet.clone_mail();
    let rules = working_copy.read("postbox/fleet.yaml");
    let stricter = rules.replace("thread_letters_per_hour: 20", "thread_letters_per_hour: 4");
    assert_ne!(rules, stricter);
    working_copy.write("postbox/fleet.yaml", stricter).push();

    let ask = laptop.send("aimee", "craig", "Ping", "0", &["--kind", "delegate"]);
    let reply = |machine: &Machine, name, body| {
        machine.sync();
        machine.run(&["reply", &ask, "--as", name, "--body", body])
    };
    reply(&mini, "craig", "1").assert_success();
    reply(&laptop, "aimee", "2").assert_success();
    reply(&mini, "craig", "3").assert_success();
    reply(&laptop, "aimee", "4").assert_failure(4, "limit of 4 letters between agents");
    reply(&mini, "craig", "4").assert_failure(4, "tell your user");
    // Closing a letter is exempt from the limit.
    mini.run(&["close", &ask, "--as", "craig"]).assert_success();

    reply(&laptop, "maya", "Carry on.").assert_success();
    reply(&mini, "craig", "5").assert_success();
}
