//! The second way to wake Claude Code, for a session whose socket starts no turn.

use std::fs;
use std::os::unix::net::UnixListener;

use jiff::SignedDuration;
use postbox::internals::automation::wake::{self, WakeRequest};
use postbox::internals::platform::Clock;
use serde_json::{Value, json};

use super::wake::IdleSession;
use super::{QUESTION, set_agent_options};
use crate::support::{
    Clients, Fleet, Machine, MockModel, Runnable, Session, list_problem_kinds, wait_until,
};

/// Runs the hook as the client does when the wake file changes. Returns the prompt, if any.
fn run_wake_hook(session: &Session) -> Option<String> {
    let payload = json!({ "hook_event_name": "FileChanged", "session_id": session.id });
    let output = session
        .command(&["--hook"])
        .run_with_stdin(payload.to_string());
    assert_eq!(output.code == 2, !output.stderr.is_empty(), "{output:?}");
    (output.code != 0).then_some(output.stderr)
}

fn submit_rewake_prompt(session: &Session, stderr: &str) -> String {
    let prompt = format!(
        "<task-notification>\n<summary>Postbox has mail</summary>\n</task-notification>\n\
         <system-reminder>\nMail notice: {stderr}\n</system-reminder>"
    );
    let fields = json!({ "prompt_id": stderr, "prompt": prompt });
    session.run_hook("UserPromptSubmit", fields)
}

fn get_wake_count(machine: &Machine) -> Value {
    machine.run_json(&["status"])["spend"]["today"]["wakes"].clone()
}

fn take_wake_request_after(machine: &Machine, seconds: i64) -> Option<WakeRequest> {
    let engine = machine.open_engine(Clock::default());
    engine.clock().advance(SignedDuration::from_secs(seconds));
    let name = "aimee".parse().unwrap();
    let local_agent = engine.state().unwrap().find_local_agent(&name).unwrap();
    wake::take_wake_request(&engine, &local_agent.unwrap()).unwrap()
}

#[test]
fn an_ignored_wake_falls_back_once_and_later_wakes_start_there() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let (aimee, daisy) = (IdleSession::new(&laptop), laptop.bind_session("daisy"));
    laptop.send("daisy", "aimee", "Budget", "How much?", QUESTION);
    let socket_prompt = aimee.run_tick().unwrap();
    assert_eq!(run_wake_hook(&aimee.session), None);

    let watcher = laptop.spawn_watcher();
    wait_until("the wake file is written", || {
        laptop.home.join("postbox.wake").exists()
    });
    drop(watcher);
    assert_eq!(run_wake_hook(&daisy), None);
    let prompt = run_wake_hook(&aimee.session).unwrap();
    assert_eq!(run_wake_hook(&aimee.session), None);
    assert!(submit_rewake_prompt(&aimee.session, &prompt).contains("> How much?"));
    aimee.session.stop_turn(&prompt);
    assert!(
        aimee
            .submit_wake_prompt(&socket_prompt)
            .contains(r#""block""#)
    );
    assert_eq!(get_wake_count(&laptop), 1);

    let id = laptop.send("daisy", "aimee", "Dates", "When?", QUESTION);
    assert_eq!(aimee.run_tick(), None);
    let prompt = run_wake_hook(&aimee.session).unwrap();
    assert_eq!(get_wake_count(&laptop), 2);
    aimee.session.run(&["read", &id]).assert_success();
    assert!(submit_rewake_prompt(&aimee.session, &prompt).contains(r#""block""#));

    // If the wake hook stops responding, the socket is tried again.
    laptop.send("daisy", "aimee", "Venue", "Where?", QUESTION);
    let requests = [0, 4].map(|seconds| take_wake_request_after(&laptop, seconds));
    assert!(
        matches!(
            requests,
            [Some(WakeRequest::Fallback), Some(WakeRequest::Direct(_))]
        ),
        "{requests:?}"
    );
}

#[test]
fn a_session_without_a_socket_is_woken_within_the_caps() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    set_agent_options(
        &laptop,
        "aimee",
        &["--delivery", "wake", "--daily-wakes", "1"],
    );
    laptop.send("daisy", "aimee", "Budget", "How much?", QUESTION);
    laptop.run(&["--tick"]).assert_success();
    assert_eq!(get_wake_count(&laptop), 0);
    let prompt = run_wake_hook(&aimee).unwrap();
    submit_rewake_prompt(&aimee, &prompt);
    aimee.stop_turn(&prompt);

    laptop.send("daisy", "aimee", "Dates", "When?", QUESTION);
    laptop.run(&["--tick"]).assert_success();
    assert_eq!(run_wake_hook(&aimee), None);
    assert_eq!(get_wake_count(&laptop), 1);
}

#[test]
fn a_fallback_wake_clears_the_problem_of_a_closed_socket() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let session = IdleSession::new(&laptop).session;
    laptop.send("daisy", "aimee", "Budget", "How much?", QUESTION);
    for _ in 0..2 {
        laptop.run(&["--tick"]).assert_success();
    }
    assert_eq!(list_problem_kinds(&laptop), ["doorbell"]);
    assert!(run_wake_hook(&session).is_some());
    assert!(list_problem_kinds(&laptop).is_empty());
    assert_eq!(get_wake_count(&laptop), 1);
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_is_woken_once_when_its_socket_ignores_the_wake() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model);
    clients
        .run_postbox(&["install", "--scheduler", "none"])
        .assert_success();
    // The hooks report this socket instead of the client's. It accepts, and nothing reads it.
    let socket_path = clients.path("ignoring.sock");
    let socket = UnixListener::bind(&socket_path).unwrap();
    let settings_path = clients.path(".claude/settings.json");
    let settings = fs::read_to_string(&settings_path).unwrap().replace(
        "\"POSTBOX_HOME=",
        &format!(
            "\"CLAUDE_CODE_MESSAGING_SOCKET={} POSTBOX_HOME=",
            socket_path.display()
        ),
    );
    fs::write(settings_path, settings).unwrap();
    set_agent_options(&laptop, "aimee", &["--delivery", "wake"]);
    // No hook waits, so a single turn still exits.
    clients
        .run_claude_turn("hello", &["--name", "aimee"])
        .assert_success();

    let mut aimee = clients.start_claude_session(&["--name", "aimee"]);
    aimee.send_prompt("RUN: mkdir deck && cd deck");
    let _watcher = laptop.spawn_watcher();
    for (round, question) in (1..).zip(["How much?", "When?"]) {
        let request_count = model.requests().len();
        let id = mini.send("craig", "aimee", "Budget", question, QUESTION);
        aimee.wait_for_turn_end();
        // A second wake would have been queued ahead of this prompt.
        aimee.send_prompt("manual later");
        let requests = &model.requests()[request_count..];
        assert_eq!(requests.len(), 2);
        assert!(requests[0].get_new_text().contains(question));
        assert!(requests[1].get_new_text().contains("manual later"));
        assert_eq!(laptop.get_letter_state(&id), "delivered");
        assert_eq!(get_wake_count(&laptop), round);
    }
    socket.set_nonblocking(true).unwrap();
    assert_eq!(socket.incoming().map_while(Result::ok).count(), 1);
}
