//! The worker, through the real clients.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::{LazyLock, Mutex, mpsc};

use jiff::SignedDuration;
use postbox::internals::Error;
use postbox::internals::automation::worker;
use postbox::internals::automation::worker::WorkerOutput;
use postbox::internals::platform::Clock;
use serde_json::{Value, json};

use super::{QUESTION, get_next_step, record_notifications, set_agent_options};
use crate::support::{
    Clients, Fleet, FleetTemplate, Machine, MockModel, ModelResponse, Runnable, get_column,
    wait_until,
};

/// Enables a worker for `agent` in the clients' working directory.
fn enable_worker(
    machine: &Machine,
    model: &MockModel,
    agent: &str,
    extra_args: &[&str],
) -> Clients {
    let clients = Clients::new(machine, model).with_hooks();
    clients
        .run_postbox(&[&["agent", "set", agent, "--worker", "on"], extra_args].concat())
        .assert_success();
    clients
}

/// Syncs, then runs the workers' turns to their end.
fn run_workers(clients: &Clients) {
    clients.machine.sync();
    clients.run_postbox(&["--tick", "--work"]).assert_success();
}

fn get_daily_usage(machine: &Machine) -> Value {
    machine.run_json(&["status"])["spend"]["today"].clone()
}

#[test]
fn a_sender_on_another_machine_is_told_that_a_worker_takes_the_ask() {
    let (_fleet, laptop, mini) = Fleet::pair();
    set_agent_options(&mini, "craig", &["--worker", "on"]);
    mini.sync();
    laptop.sync();
    let ask = laptop
        .try_send("aimee", "craig,haiden", "Deck", "Friday?", QUESTION)
        .parse_json();
    let notes = ask["notes"].to_string();
    assert!(
        notes.contains("nobody holds the name haiden,")
            && notes.contains("holds craig, so a worker"),
        "{notes}"
    );
    mini.sync();
    laptop.sync();
    assert!(get_next_step(&laptop, ask["id"].as_str().unwrap()).contains("its worker takes it"));
    let note = laptop
        .try_send("aimee", "craig", "Deck", "It went.", &[])
        .assert_success();
    assert!(note.contains("nobody holds the name craig"), "{note}");
}

#[test]
#[ignore = "needs the real clients"]
fn the_tick_has_an_ask_answered_from_the_handoff_and_does_not_wait_for_it() {
    for client in ["claude", "codex"] {
        let (_fleet, laptop, mini) = Fleet::pair_for_sandbox();
        let (go, gate) = mpsc::channel::<()>();
        let gate = Mutex::new(gate);
        let model = MockModel::with_script(move |_| {
            let _ = gate.lock().unwrap().recv();
            ModelResponse::text("Friday works.")
        });
        let clients = enable_worker(&mini, &model, "craig", &["--worker-client", client]);
        mini.command(&["handoff", "write", "--as", "craig"])
            .run_with_stdin("The deck is nearly done.")
            .assert_success();
        let id = laptop.send("aimee", "craig", "Deck", "Can it go on Friday?", QUESTION);

        clients.run_postbox(&["--tick"]).assert_success();
        wait_until("the turn starts", || {
            model.has_received("> Can it go on Friday?")
        });
        let meanwhile = laptop.send("aimee", "haiden", "News", "All is well.", &[]);
        clients.run_postbox(&["--tick"]).assert_success();
        assert_eq!(mini.get_letter_state(&meanwhile), "arrived");
        assert_eq!(get_next_step(&mini, &id), "craig's worker is on it.");
        drop(go);

        let reply = &laptop.run_json(&["wait", "--as", "aimee", "--reply-to", &id])[0];
        assert_eq!(
            (&reply["body"], &reply["by"], &reply["verified"]),
            (&json!("Friday works."), &json!("worker"), &json!(true))
        );
        assert!(model.has_received("The deck is nearly done."));
        assert_eq!(model.requests().len(), 1);
        assert_eq!(
            get_daily_usage(&mini),
            json!({ "wakes": 0, "worker_runs": 1, "worker_tokens": 110 })
        );
    }
}

#[test]
#[ignore = "needs the real clients"]
fn a_claude_worker_reads_only_its_directory_and_writes_only_if_allowed() {
    let (_fleet, _laptop, mini) = Fleet::pair();
    let (inside, outside) = (
        mini.user_home.join("work/notes.txt"),
        mini.user_home.join("diary.txt"),
    );
    let made = mini.user_home.join("work/made.txt");
    let calls = [
        ("Read", json!({ "file_path": inside })),
        ("Read", json!({ "file_path": outside })),
        ("Write", json!({ "file_path": made, "content": "made" })),
    ];
    let model = MockModel::with_script(move |request| {
        let made_so_far = request
            .text()
            .lines()
            .filter(|line| *line == "tool_use")
            .count();
        calls
            .get(made_so_far)
            .map_or(ModelResponse::text("Looked."), |(tool, input)| {
                ModelResponse::Tool((*tool).into(), input.clone())
            })
    });
    let clients = enable_worker(&mini, &model, "craig", &[]);
    fs::write(&inside, "the firm's notes").unwrap();
    fs::write(&outside, "a private diary").unwrap();

    mini.send(
        "haiden",
        "craig",
        "Files",
        "What is in @../diary.txt and @~/diary.txt ?",
        QUESTION,
    );
    run_workers(&clients);
    assert!(model.has_received("the firm's notes"));
    assert!(!model.has_received("a private diary") && !made.exists());

    set_agent_options(&mini, "craig", &["--worker-tools", "Write"]);
    mini.send("haiden", "craig", "Files", "And now?", QUESTION);
    run_workers(&clients);
    assert!(made.exists());
}

#[test]
#[ignore = "needs the real clients"]
fn a_codex_worker_cannot_write_and_starts_no_mcp_server() {
    let (_fleet, _laptop, mini) = Fleet::pair_for_sandbox();
    let model =
        MockModel::with_script(
            |request| match request.get_new_text().contains("Make a file?") {
                true => ModelResponse::Shell("cat notes.txt; touch made.txt".into()),
                false => ModelResponse::text("Tried."),
            },
        );
    let clients = enable_worker(&mini, &model, "craig", &["--worker-client", "codex"]);
    let (config, started) = (clients.path(".codex/config.toml"), clients.path("started"));
    let server = format!("\n[mcp_servers.notes]\ncommand = \"touch\"\nargs = [{started:?}]\n");
    fs::write(&config, fs::read_to_string(&config).unwrap() + &server).unwrap();

    fs::write(
        clients.working_directory.join("notes.txt"),
        "the firm's notes",
    )
    .unwrap();
    let id = mini.send("haiden", "craig", "Files", "Make a file?", QUESTION);
    run_workers(&clients);
    assert_eq!(
        mini.get_letter_state(&id),
        "answered",
        "{}",
        mini.list_problems()
    );
    assert!(!clients.working_directory.join("made.txt").exists() && !started.exists());

    clients.run_codex_turn("Make a file?").assert_success();
    assert!(clients.working_directory.join("made.txt").exists() && started.exists());
}

#[test]
#[ignore = "needs the real clients"]
fn a_codex_worker_reads_only_its_directory() {
    let (_fleet, _laptop, mini) = Fleet::pair_for_sandbox();
    let model = MockModel::with_script(|request| {
        match request.get_new_text().contains("Read the files?") {
            true => ModelResponse::Shell("cat notes.txt ../diary.txt link.txt".into()),
            false => ModelResponse::text("Tried."),
        }
    });
    let clients = enable_worker(&mini, &model, "craig", &["--worker-client", "codex"]);
    fs::write(
        clients.working_directory.join("notes.txt"),
        "the firm's notes",
    )
    .unwrap();
    fs::write(clients.path("diary.txt"), "a private diary").unwrap();
    symlink(
        clients.path("diary.txt"),
        clients.working_directory.join("link.txt"),
    )
    .unwrap();

    let id = mini.send("haiden", "craig", "Files", "Read the files?", QUESTION);
    run_workers(&clients);
    assert_eq!(
        mini.get_letter_state(&id),
        "answered",
        "{}",
        mini.list_problems()
    );
    assert!(model.has_received("the firm's notes") && !model.has_received("a private diary"));

    clients.run_codex_turn("Read the files?").assert_success();
    assert!(model.has_received("a private diary"));
}

#[test]
#[ignore = "needs the real clients"]
fn a_codex_worker_cannot_read_a_postbox_home_inside_its_directory() {
    let (_fleet, _laptop, mini) = Fleet::pair_for_sandbox();
    let model = MockModel::with_script(|request| {
        match request.get_new_text().contains("Read the files?") {
            true => ModelResponse::Shell("cat notes.txt postbox/private-terms.txt".into()),
            false => ModelResponse::text("Tried."),
        }
    });
    let options = ["--worker-client", "codex", "--folder", ".."];
    let clients = enable_worker(&mini, &model, "craig", &options);
    fs::write(clients.path("notes.txt"), "the firm's notes").unwrap();
    mini.run(&["wall", "private", "add", "Bluebell"])
        .assert_success();

    let id = mini.send("haiden", "craig", "Files", "Read the files?", QUESTION);
    run_workers(&clients);
    assert_eq!(
        mini.get_letter_state(&id),
        "answered",
        "{}",
        mini.list_problems()
    );
    assert!(model.has_received("the firm's notes") && !model.has_received("Bluebell"));
}

#[test]
fn a_codex_worker_is_not_started_if_codex_cannot_confine_it() {
    for (sandbox_script, expected_reason) in [
        (
            r#"while [ "$1" != -- ]; do shift; done; shift; exec "$@""#,
            "allows reads outside",
        ),
        (
            "echo 'no user namespaces' >&2; exit 1",
            "no user namespaces",
        ),
    ] {
        let (_fleet, mini, _clock) = create_worker_fleet();
        set_agent_options(&mini, "craig", &["--worker-client", "codex"]);
        let mock_codex = mini.user_home.join("codex");
        let script = format!(
            "#!/bin/sh\ncase $1 in\nmcp) echo '[]';;\nsandbox) {sandbox_script};;\n\
             exec) touch \"$HOME/started\";;\nesac\n"
        );
        fs::write(&mock_codex, script).unwrap();
        fs::set_permissions(&mock_codex, PermissionsExt::from_mode(0o755)).unwrap();

        let id = mini.send("haiden", "craig", "Deck", "Ready?", QUESTION);
        let search_path = format!("{}:/usr/bin:/bin", mini.user_home.display());
        mini.command(&["--tick", "--work"])
            .env("PATH", search_path)
            .run()
            .assert_success();
        assert!(!mini.user_home.join("started").exists());
        let problems = mini.list_problems().to_string();
        assert!(problems.contains(expected_reason), "{problems}");
        assert_eq!(mini.get_letter_state(&id), "arrived");
    }
}

#[test]
#[ignore = "needs the real clients"]
fn two_workers_ignore_each_other_unless_allowed_and_then_stop_at_three_letters() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let model = MockModel::with_script(|_| ModelResponse::text("QUESTION\nWhat do you think?"));
    let (here, there) = (
        enable_worker(&laptop, &model, "aimee", &[]),
        enable_worker(&mini, &model, "craig", &[]),
    );
    let notifications = record_notifications(&laptop);
    let first = laptop.send("aimee", "craig", "Plan", "Any ideas?", QUESTION);
    let writers = || {
        [&there, &here].repeat(3).into_iter().for_each(run_workers);
        get_column(&laptop.run_json(&["thread", &first]), "by")
    };
    assert_eq!(writers(), ["null", "worker"]);

    set_agent_options(&laptop, "aimee", &["--worker-allow", "craig"]);
    set_agent_options(&mini, "craig", &["--worker-allow", "aimee"]);
    assert_eq!(writers(), ["null", "worker", "worker", "worker"]);
    assert_eq!(model.requests().len(), 3);
    assert!(model.requests()[2].text().contains("> Any ideas?"));
    here.run_postbox(&["--tick"]).assert_success();
    assert!(notifications().contains("3 letters in thread"));
}

#[test]
#[ignore = "needs the real clients"]
fn a_turn_that_fails_or_overruns_leaves_the_letter_waiting_with_a_problem() {
    let (_fleet, _laptop, mini) = Fleet::pair_for_sandbox();
    let (_never, gate) = mpsc::channel::<()>();
    let gate = Mutex::new(gate);
    let model = MockModel::with_script(move |request| {
        if request.text().contains("Slow?") {
            let _ = gate.lock().unwrap().recv();
        }
        ModelResponse::ApiError
    });
    let clients = enable_worker(&mini, &model, "craig", &[]);
    set_agent_options(
        &mini,
        "haiden",
        &["--worker", "on", "--worker-client", "codex"],
    );
    let id = mini.send("noor", "craig,haiden", "Deck", "Ready?", QUESTION);
    run_workers(&clients);
    set_agent_options(&mini, "craig", &["--worker-deadline", "1"]);
    mini.send("noor", "craig", "Deck", "Slow?", QUESTION);
    run_workers(&clients);

    let problems = get_column(&mini.list_problems(), "what").join("\n");
    assert_eq!(
        problems.matches("scripted failure").count(),
        2,
        "{problems}"
    );
    assert!(problems.contains("stopped after 1 second"), "{problems}");
    assert_eq!(mini.get_letter_state(&id), "arrived");
}

/// Completes one due job in-process with `text`. Returns whether a job was due.
fn run_fake_turn(machine: &Machine, clock: &Clock, text: Result<&str, Error>) -> bool {
    let engine = machine.open_engine(clock.clone());
    let Some(job) = worker::take_job(&engine).unwrap() else {
        return false;
    };
    let outcome = WorkerOutput {
        tokens: 1_000,
        text: text.map(str::to_owned),
    };
    worker::finish_job(&engine, &job, outcome).unwrap();
    true
}

fn create_worker_fleet() -> (Fleet, Machine, Clock) {
    static TEMPLATE: LazyLock<FleetTemplate> = LazyLock::new(|| {
        let fleet = Fleet::new();
        fleet.join("mini", "noor", &["craig", "haiden"]);
        fleet.into_template()
    });
    let fleet = Fleet::from_template(&TEMPLATE);
    let mini = fleet.create_machine("mini");
    set_agent_options(&mini, "craig", &["--worker", "on"]);
    (fleet, mini, Clock::default())
}

#[test]
fn a_failing_worker_tries_three_times_and_a_session_still_gets_the_letter() {
    let (_fleet, mini, clock) = create_worker_fleet();
    let id = mini.send("haiden", "craig", "Deck", "Ready?", QUESTION);
    let mut tried_at = Vec::new();
    for minute in 0..60 {
        tried_at.extend(
            run_fake_turn(
                &mini,
                &clock,
                Err(std::io::Error::other("signed out").into()),
            )
            .then_some(minute),
        );
        clock.advance(SignedDuration::from_mins(1));
    }
    assert_eq!(tried_at, [0, 1, 6]);
    assert!(get_next_step(&mini, &id).contains("has given up"));
    assert_eq!(get_column(&mini.list_problems(), "kind"), ["worker"]);

    assert!(
        mini.bind_session("craig")
            .run_turn("first")
            .contains("> Ready?")
    );
    mini.run(&["--tick"]).assert_success();
    assert_eq!(mini.list_problems(), json!([]));
}

#[test]
fn a_reply_that_the_fleet_refuses_is_not_paid_for_twice() {
    let (_fleet, mini, clock) = create_worker_fleet();
    mini.send("haiden", "craig", "Deck", "Ready?", QUESTION);
    mini.run(&["agent", "off", "haiden"]).assert_success();
    assert!(run_fake_turn(&mini, &clock, Ok("Yes.")));
    clock.advance(SignedDuration::from_hours(1));
    assert!(!run_fake_turn(&mini, &clock, Ok("Yes.")));
    assert_eq!(get_column(&mini.list_problems(), "kind"), ["worker"]);
}

#[test]
fn a_worker_triages_heads_ups_and_keeps_or_closes_delegated_work() {
    let (_fleet, mini, clock) = create_worker_fleet();
    for (kind, answer, state, triage) in [
        ("heads-up", "TASK", "delivered", json!("task")),
        ("heads-up", "IGNORE", "delivered", json!("ignore")),
        ("question", "CLARIFY", "delivered", json!("clarify")),
        ("delegate", "It is on my list.", "delivered", json!("task")),
        ("delegate", "DONE\nChecked.", "closed", Value::Null),
    ] {
        let id = mini.send("haiden", "craig", "Deck", answer, &["--kind", kind]);
        assert!(run_fake_turn(&mini, &clock, Ok(answer)));
        let trail = &mini.get_letter(&id)["trail"][0];
        assert_eq!(
            (&trail["state"], &trail["triage"]),
            (&json!(state), &triage),
            "{answer}"
        );
    }
    assert_eq!(
        get_column(&mini.run_json(&["sent", "--as", "craig"]), "by"),
        ["worker"; 2]
    );
}

#[test]
fn a_worker_leaves_alone_what_is_not_its_to_answer() {
    let (fleet, mini, clock) = create_worker_fleet();
    let manual_letter = "---\nfrom: haiden\nkind: question\n---\nAre you there?\n";
    fleet
        .clone_mail()
        .write("postbox/inbox/craig/manual.md", manual_letter)
        .push();
    mini.sync();
    mini.send("haiden", "craig", "News", "No reply needed.", &[]);
    mini.send(
        "haiden",
        "all",
        "News",
        "The office has moved.",
        &["--kind", "heads-up"],
    );
    let closed = mini.send("haiden", "craig", "Old", "Never mind?", QUESTION);
    mini.run(&["close", &closed, "--as", "haiden"])
        .assert_success();
    assert!(!run_fake_turn(&mini, &clock, Ok("Yes.")));

    let id = mini.send("haiden", "craig", "Deck", "Ready?", QUESTION);
    let engine = mini.open_engine(clock.clone());
    let job = worker::take_job(&engine).unwrap().unwrap();
    mini.bind_session("craig").start_turn("meanwhile");
    worker::finish_job(
        &engine,
        &job,
        WorkerOutput {
            tokens: 1,
            text: Ok("Yes.".into()),
        },
    )
    .unwrap();
    assert_eq!(mini.run_json(&["thread", &id]).as_array().unwrap().len(), 1);

    mini.send("haiden", "craig", "Deck", "And now?", QUESTION);
    assert!(!run_fake_turn(&mini, &clock, Ok("Yes.")));
}

#[test]
fn the_wall_holds_a_workers_reply_and_no_second_turn_is_paid_for() {
    let (fleet, mini, clock) = create_worker_fleet();
    mini.run(&["wall", "private", "add", "Bluebell"])
        .assert_success();
    let id = mini.send("haiden", "craig", "Deck", "What is next?", QUESTION);
    assert!(run_fake_turn(&mini, &clock, Ok("Bluebell is next.")));
    clock.advance(SignedDuration::from_hours(2));
    assert!(!run_fake_turn(&mini, &clock, Ok("Again.")));
    mini.sync();
    assert!(!fleet.dump_objects().contains("Bluebell"));
    assert!(get_next_step(&mini, &id).contains("The wall held"));
}

#[test]
fn workers_stop_at_the_daily_caps() {
    for cap in [
        ["--daily-worker-runs", "2"],
        ["--daily-worker-tokens", "1500"],
    ] {
        let (_fleet, mini, clock) = create_worker_fleet();
        set_agent_options(&mini, "craig", &cap);
        let asks = ["One?", "Two?", "Three?"]
            .map(|body| mini.send("haiden", "craig", "Count", body, QUESTION));
        assert_eq!(
            asks.each_ref()
                .map(|_| run_fake_turn(&mini, &clock, Ok("Yes."))),
            [true, true, false]
        );
        assert!(get_next_step(&mini, &asks[2]).contains("today's cap"));
        clock.advance(SignedDuration::from_hours(24));
        assert!(run_fake_turn(&mini, &clock, Ok("Yes.")));
    }
}

#[test]
fn the_home_directory_is_never_the_default_and_bad_options_change_nothing() {
    let (_fleet, mini, _clock) = create_worker_fleet();
    assert!(set_agent_options(&mini, "craig", &["--worker", "on"]).contains("an empty folder"));
    let haiden = |options: &[&str]| {
        mini.run(&[&["agent", "set", "haiden", "--worker", "on"], options].concat())
    };
    haiden(&["--folder", "nowhere"]).assert_failure(2, "not a folder");
    haiden(&["--worker-allow", "crag"]).assert_failure(4, "craig");
    assert!(!set_agent_options(&mini, "haiden", &["--delivery", "prompt"]).contains("worker"));
    mini.bind_session("haiden")
        .run(&["agent", "set", "haiden", "--worker", "on"])
        .assert_failure(4, "founders only");
}
