//! Shared asks, and their one winner.

use jiff::SignedDuration;
use postbox::internals::automation::{wake, worker};
use postbox::internals::platform::Clock;
use serde_json::json;

use super::SHARED_JOB;
use crate::coordination::mcp::server::Server;
use crate::support::{Fleet, Runnable, Session, get_column};

#[test]
fn the_loser_learns_the_winner_and_nobody_else_is_offered_the_job() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "maya",
        "aimee,daisy,craig,haiden",
        "Deck",
        "Finish it.",
        &SHARED_JOB,
    );
    mini.sync();
    let craig = mini.bind_session("craig");
    assert!(craig.run_turn("1").contains("postbox take"));

    assert_eq!(
        laptop.run_json(&["take", &id, "--as", "aimee"])["taken_by"],
        "aimee"
    );
    craig
        .run(&["take", &id])
        .assert_failure(4, "aimee has taken");
    craig
        .run(&["close", &id])
        .assert_failure(4, "aimee has taken");
    for (machine, name) in [(&laptop, "daisy"), (&mini, "haiden")] {
        assert_eq!(machine.bind_session(name).run_turn("1"), "");
        assert_eq!(machine.list_inbox(name), json!([]));
    }

    laptop
        .run(&["close", &id, "--as", "aimee", "--body", "Done."])
        .assert_success();
    mini.sync();
    assert_eq!(mini.get_letter(&id)["open"], false);
    laptop
        .run(&["take", &id, "--as", "aimee"])
        .assert_failure(4, "not an open ask");
}

#[test]
fn simultaneous_takes_have_one_winner() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("maya", "aimee,craig", "Deck", "Finish it.", &SHARED_JOB);
    mini.sync();
    let mut codes = std::thread::scope(|scope| {
        let id = &id;
        [(&laptop, "aimee"), (&mini, "craig")]
            .map(|(machine, name)| {
                scope.spawn(move || machine.run(&["take", id, "--as", name]).code)
            })
            .map(|thread| thread.join().unwrap())
    });
    codes.sort_unstable();
    assert_eq!(codes, [0, 4]);
}

#[test]
fn an_offline_take_fails_and_an_offline_answer_yields_to_the_remote() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "maya",
        "aimee,craig",
        "Deck",
        "Which day?",
        &["--kind", "question", "--any"],
    );
    mini.sync();
    let craig = mini.bind_session("craig");
    fleet.run_offline(|| {
        craig
            .run(&["take", &id])
            .assert_failure(1, "nobody has the job yet");
        craig
            .run(&["reply", &id, "--body", "Friday."])
            .assert_success();
    });
    laptop.run(&["take", &id, "--as", "aimee"]).assert_success();
    mini.sync();
    laptop.sync();
    assert!(craig.run_turn("1").contains("aimee took ask"));
    for machine in [&laptop, &mini] {
        assert_eq!(machine.get_letter(&id)["taken_by"], "aimee");
    }
}

#[test]
fn the_first_founder_to_answer_ends_a_question_to_founders() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "founders",
        "Deck",
        "Which day?",
        &["--kind", "question", "--any"],
    );
    mini.sync();
    mini.run(&["reply", &id, "--body", "Friday."])
        .assert_success();
    laptop
        .run(&["reply", &id, "--body", "Monday."])
        .assert_failure(4, "noor has taken");
    assert_eq!(laptop.get_letter_state(&id), "answered");
    assert_eq!(laptop.list_inbox("maya"), json!([]));
    laptop
        .try_send("aimee", "founders", "Note", "No ask.", &["--any"])
        .assert_failure(2, "--kind question");
}

#[test]
fn a_founder_offers_a_job_again_when_its_taker_has_no_session() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig,haiden", "Deck", "Finish it.", &SHARED_JOB);
    mini.sync();
    mini.run(&["take", &id, "--as", "craig"]).assert_success();
    laptop.sync();
    assert!(
        laptop
            .run(&["thread", &id])
            .assert_success()
            .contains("can offer it again")
    );
    laptop
        .run(&["forward", &id, "--to", "daisy,haiden", "--reassign"])
        .assert_success();
    mini.sync();
    let new_id = get_column(&mini.list_inbox("haiden"), "id").remove(0);
    assert_eq!(
        mini.run_json(&["take", &new_id, "--as", "haiden"])["taken_by"],
        "haiden"
    );
    assert_eq!(mini.list_inbox("craig"), json!([]));
}

#[test]
fn the_mcp_tools_take_reassign_and_go_away() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig,haiden", "Deck", "Finish it.", &SHARED_JOB);
    mini.sync();
    let mut server = Server::start(&mut mini.bind_session("craig").command(&["mcp"]));
    server.call_tool("send_message", json!({ "reply_to": id, "action": "take" }));
    server.call_tool(
        "send_message",
        json!({ "reply_to": id, "action": "reassign", "to": "daisy" }),
    );
    server.call_tool(
        "set_working",
        json!({ "away_until": "7d", "cover": "haiden" }),
    );
    server.stop();
    laptop.sync();
    assert_eq!(get_column(&laptop.list_inbox("daisy"), "asker"), ["aimee"]);
    assert!(
        laptop
            .run(&["agents"])
            .assert_success()
            .contains("covered by haiden")
    );
}

#[test]
fn candidates_are_woken_a_minute_apart() {
    let (_fleet, laptop, mini) = Fleet::pair();
    for name in ["craig", "haiden"] {
        let mut claim = Session::new(&mini, name).command(&["claim", name]);
        claim
            .env("CLAUDE_CODE_MESSAGING_SOCKET", mini.user_home.join(name))
            .run()
            .assert_success();
        mini.run(&["agent", "set", name, "--delivery", "wake"])
            .assert_success();
    }
    laptop.send("aimee", "craig,haiden", "Deck", "Finish it.", &SHARED_JOB);
    mini.sync();
    let clock = Clock::default();
    let engine = mini.open_engine(clock.clone());
    let list_woken = || {
        let local_agents = engine.state().unwrap().list_local_agents().unwrap();
        let requests = local_agents.iter().filter_map(|agent| {
            wake::take_wake_request(&engine, agent)
                .unwrap()
                // A fallback repeats an earlier wake by the second route.
                .filter(|request| *request != wake::WakeRequest::Fallback)
                .map(|_| agent.name.to_string())
        });
        Vec::from_iter(requests)
    };
    assert_eq!(list_woken(), ["craig"]);
    clock.advance(SignedDuration::from_secs(61));
    assert_eq!(list_woken(), ["haiden"]);
}

#[test]
fn a_worker_takes_a_shared_job_before_its_turn() {
    let (_fleet, laptop, mini) = Fleet::pair();
    mini.run(&["agent", "set", "craig", "--worker", "on"])
        .assert_success();
    let [lost, won] = ["Lost", "Won"]
        .map(|subject| laptop.send("aimee", "craig,daisy", subject, "Finish it.", &SHARED_JOB));
    mini.sync();
    laptop
        .run(&["take", &lost, "--as", "daisy"])
        .assert_success();
    assert!(
        worker::take_job(&mini.open_engine(Clock::default()))
            .unwrap()
            .is_some()
    );
    laptop
        .run(&["take", &won, "--as", "daisy"])
        .assert_failure(4, "craig has taken");
}
