//! Real clients that exchange letters with no user input.

use serde_json::json;

use super::{QUESTION, record_notifications, set_agent_options};
use crate::support::{
    Clients, Fleet, LiveSession, Machine, MockModel, ModelRequest, ModelResponse, ORIGIN,
    get_column, wait_until,
};

/// Returns the id of the letter of `kind` that `request` delivers.
fn find_delivered_id(request: &ModelRequest, kind: &str) -> Option<String> {
    let (new_text, marker) = (request.get_new_text(), format!("] {kind} from "));
    new_text
        .lines()
        .find_map(|line| Some(line.split_once(&marker)?.0.rsplit_once('[')?.1.to_owned()))
}

fn claim_in_wake_mode(clients: &Clients, agent: &str, mut session: LiveSession) -> LiveSession {
    session.send_prompt(&format!("RUN: postbox claim {agent}"));
    set_agent_options(&clients.machine, agent, &["--delivery", "wake"]);
    session
}

fn build_question_command(to: &str, body: &str) -> String {
    format!(
        "postbox send --to {to} --origin {ORIGIN} --kind question --subject Round --body '{body}'"
    )
}

/// Answers each question, and follows the first answer with a second question.
fn run_two_round_script(request: &ModelRequest) -> ModelResponse {
    match find_delivered_id(request, "question") {
        Some(id) if request.get_new_text().contains("First?") => {
            ModelResponse::Shell(format!("postbox reply {id} --body 'One.'"))
        }
        Some(id) => ModelResponse::Shell(format!("postbox reply {id} --body 'Two.'")),
        None if request.get_new_text().contains("> One.") => {
            ModelResponse::Shell(build_question_command("craig", "Second?"))
        }
        None => MockModel::run_default_script(request),
    }
}

fn run_conversation(craig_client: &str, craig_session: impl Fn(&Clients) -> LiveSession) {
    let (_fleet, laptop, mini) = Fleet::pair_for_sandbox();
    let model = MockModel::with_script(run_two_round_script);
    let [here, there] = [&laptop, &mini].map(|machine| Clients::new(machine, &model));
    for (clients, client) in [(&here, "claude"), (&there, craig_client)] {
        clients
            .run_postbox(&["install", "--scheduler", "none", "--client", client])
            .assert_success();
    }
    let mut aimee = claim_in_wake_mode(&here, "aimee", here.start_claude_session(&[]));
    let mut craig = claim_in_wake_mode(&there, "craig", craig_session(&there));

    aimee.send_prompt(&format!(
        "RUN: {}",
        build_question_command("craig", "First?")
    ));
    for _ in 0..2 {
        there.run_postbox(&["--tick"]).assert_success();
        craig.wait_for_turn_end();
        // From inside a sandbox, the reply is only queued.
        there.run_postbox(&["--tick"]).assert_success();
        here.run_postbox(&["--tick"]).assert_success();
        aimee.wait_for_turn_end();
    }

    assert!(model.has_received("> Two."));
    laptop.sync();
    mini.sync();
    for (machine, agent, state) in [
        (&laptop, "aimee", "answered"),
        (&mini, "craig", "delivered"),
    ] {
        assert_eq!(machine.list_inbox(agent), json!([]));
        assert_eq!(
            get_column(&machine.run_json(&["sent", "--as", agent]), "state"),
            [state; 2]
        );
        assert_eq!(machine.run_json(&["status"])["spend"]["today"]["wakes"], 2);
    }
}

#[test]
#[ignore = "needs the real clients"]
fn a_question_wakes_claude_code_on_the_other_machine_and_the_answer_wakes_the_asker() {
    run_conversation("claude", |clients| clients.start_claude_session(&[]));
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_and_codex_complete_two_rounds() {
    run_conversation("codex", Clients::start_codex_session);
}

#[test]
#[ignore = "needs the real clients"]
fn two_agents_that_always_reply_stop_at_the_loop_guard() {
    let (fleet, laptop, mini) = Fleet::pair();
    let clone = fleet.clone_mail();
    let rules = fleet.git(&["show", "postbox:postbox/fleet.yaml"]);
    let stricter = rules.replace("thread_letters_per_hour: 20", "thread_letters_per_hour: 5");
    assert_ne!(rules, stricter);
    clone.write("postbox/fleet.yaml", &stricter).push();
    let model = MockModel::with_script(|request| match find_delivered_id(request, "question") {
        Some(id) => ModelResponse::Shell(format!(
            "postbox reply {id} --kind question --body 'And you?'"
        )),
        None => MockModel::run_default_script(request),
    });
    let [here, there] = [&laptop, &mini].map(|machine| Clients::new(machine, &model).with_hooks());
    let mut aimee = claim_in_wake_mode(&here, "aimee", here.start_claude_session(&[]));
    let mut craig = claim_in_wake_mode(&there, "craig", there.start_claude_session(&[]));
    let notifications = record_notifications(&mini);

    let first = laptop.send("aimee", "craig", "Manners", "How are you?", QUESTION);
    for _ in 0..2 {
        there.run_postbox(&["--tick"]).assert_success();
        craig.wait_for_turn_end();
        here.run_postbox(&["--tick"]).assert_success();
        aimee.wait_for_turn_end();
    }
    for clients in [&there, &here, &there, &here] {
        clients.run_postbox(&["--tick"]).assert_success();
    }

    assert_eq!(
        mini.run_json(&["thread", &first]).as_array().unwrap().len(),
        5
    );
    assert_eq!(mini.run_json(&["status"])["spend"]["today"]["wakes"], 2);
    assert!(
        notifications().contains("loop guard"),
        "{}",
        notifications()
    );
}

#[test]
#[ignore = "needs the real clients"]
fn with_every_switch_at_its_default_no_turn_is_started() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model).with_hooks();
    let mut aimee = clients.start_claude_session(&["--name", "aimee"]);
    aimee.send_prompt("hello");
    mini.send(
        "craig",
        "aimee,daisy",
        "Now",
        "Are you there?",
        &["--kind", "question", "--urgent"],
    );
    for _ in 0..3 {
        clients.run_postbox(&["--tick"]).assert_success();
    }

    // A wake prompt would have been queued ahead of this one.
    aimee.send_prompt("manual later");
    let requests = model.requests();
    assert_eq!(requests.len(), 2);
    assert!(requests[1].get_new_text().contains("manual later") && !model.has_received("doorbell"));
    let spent = &laptop.run_json(&["status"])["spend"]["today"];
    assert_eq!(
        *spent,
        json!({ "wakes": 0, "worker_runs": 0, "worker_tokens": 0 })
    );
}

#[test]
#[ignore = "needs the real clients"]
fn a_wake_for_read_mail_never_reaches_the_model() {
    let wake_prompt = "Postbox doorbell: a colleague's mail has come, and is attached to this turn. Rung at 2027-01-02T11:02:07.000Z";
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model).with_hooks();
    for (agent, session) in [
        ("aimee", clients.start_claude_session(&[])),
        ("daisy", clients.start_codex_session()),
    ] {
        let mut session = claim_in_wake_mode(&clients, agent, session);
        let before = model.requests().len();
        session.send_prompt(wake_prompt);
        assert_eq!(model.requests().len(), before, "{agent}");
        session.send_prompt("hello");
        assert_eq!(model.requests().len(), before + 1, "{agent}");
    }
}

pub(super) fn is_bound(machine: &Machine, agent: &str) -> bool {
    let roster = machine.run_json(&["agents"]);
    roster
        .as_array()
        .unwrap()
        .iter()
        .any(|row| row["name"] == agent && row["bound"] == true)
}

#[test]
#[ignore = "needs the real clients"]
fn a_killed_codex_no_longer_holds_its_name() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let mut session = Clients::new(&laptop, &model)
        .with_hooks()
        .start_codex_session();
    session.send_prompt("RUN: postbox claim aimee");
    assert!(is_bound(&laptop, "aimee"));
    drop(session);
    wait_until("the name is free", || !is_bound(&laptop, "aimee"));
}

#[test]
#[ignore = "needs the real clients"]
fn a_wake_still_reaches_a_session_after_clear() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model).with_hooks();
    let mut aimee = claim_in_wake_mode(&clients, "aimee", clients.start_claude_session(&[]));
    aimee.send_prompt("/clear");
    let id = laptop.send("daisy", "aimee", "Deck", "Still there?", QUESTION);
    clients.run_postbox(&["--tick"]).assert_success();
    aimee.wait_for_turn_end();
    assert!(model.has_received("> Still there?"));
    assert_eq!(laptop.get_letter_state(&id), "delivered");
}

#[test]
#[ignore = "needs the real clients"]
fn a_late_wake_during_a_turn_does_not_end_it() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let machine = laptop.clone();
    let model = MockModel::with_script(move |request| {
        if !request.get_new_text().contains("start work") {
            return MockModel::run_default_script(request);
        }
        // Enabled during the turn, so the tick treats the session as idle and sends a wake.
        set_agent_options(&machine, "aimee", &["--delivery", "wake"]);
        let id = machine.send("daisy", "aimee", "Deck", "Ready?", QUESTION);
        machine.run(&["--tick"]).assert_success();
        ModelResponse::Shell(format!("postbox read {id}"))
    });
    let clients = Clients::new(&laptop, &model).with_hooks();
    let mut aimee = clients.start_claude_session(&["--name", "aimee"]);
    aimee.send_prompt("start work");
    assert_eq!(laptop.run_json(&["status"])["spend"]["today"]["wakes"], 1);
    assert!(model.has_received("Ready?") && !model.has_received("doorbell"));
}
