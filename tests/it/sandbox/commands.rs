//! Every agent command works from inside, before and after its request is applied.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use super::{SandboxedSession, confine_command, run_tick};
use crate::coordination::mcp::server::Server;
use crate::support::{Fleet, ORIGIN, Runnable, WorkingCopy, get_column, list_problem_kinds};

#[test]
#[ignore = "needs bubblewrap"]
fn a_question_leaves_with_the_tick_and_wait_gets_the_answer_that_the_tick_fetches() {
    let (fleet, laptop, mini) = Fleet::pair_for_sandbox();
    let (aimee, tip) = (SandboxedSession::claim(&laptop, "aimee"), fleet.get_tip());
    let sent = aimee
        .try_send("craig", "question", "Deck", "Friday?")
        .parse_json();
    let id = sent["id"].as_str().unwrap();
    assert!(
        sent["notes"][0]
            .as_str()
            .unwrap()
            .contains("goes with the next check")
    );
    assert_eq!(get_column(&aimee.run_json(&["sent"]), "state"), ["queued"]);
    let retry = aimee
        .try_send("craig", "question", "Deck", "Friday?")
        .parse_json();
    assert_eq!(
        (&retry["id"], &retry["duplicate"]),
        (&sent["id"], &json!(true))
    );
    assert_eq!(
        (
            aimee.run_json(&["sync"])["queued"].as_u64(),
            fleet.get_tip()
        ),
        (Some(1), tip)
    );

    let mut wait = aimee
        .command(&["wait", "--reply-to", id])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    run_tick(&laptop);
    run_tick(&mini);
    let craig = SandboxedSession::claim(&mini, "craig");
    assert!(craig.0.run_turn("1").contains("Friday?"));
    craig
        .run(&["reply", id, "--body", "Yes, Friday."])
        .assert_success();
    run_tick(&mini);
    run_tick(&laptop);
    let mut answer = String::new();
    wait.stdout
        .take()
        .unwrap()
        .read_to_string(&mut answer)
        .unwrap();
    assert!(
        wait.wait().unwrap().success() && answer.contains("Yes, Friday."),
        "{answer}"
    );

    assert_eq!(aimee.0.run_turn("1"), "");
    assert_eq!(laptop.get_letter(id)["state"], "answered");
    assert_eq!(mini.get_letter(id)["verified"], true);
    assert_eq!(
        [list_problem_kinds(&laptop), list_problem_kinds(&mini)].concat(),
        [""; 0]
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn each_command_shows_its_effect_inside_and_has_the_same_effect_outside() {
    let (_fleet, laptop, mini) = Fleet::pair_for_sandbox();
    let send = |subject, kind| mini.send("craig", "aimee", subject, "Text.", &["--kind", kind]);
    let [read, acked, task, closed] = [
        ("Read", "fyi"),
        ("Acked", "fyi"),
        ("Task", "fyi"),
        ("Closed", "delegate"),
    ]
    .map(|(subject, kind)| send(subject, kind));
    send("Drained", "fyi");
    laptop.sync();

    let aimee = SandboxedSession::claim(&laptop, "aimee");
    assert!(
        aimee
            .run(&["read", &read])
            .assert_success()
            .contains("Text.")
    );
    aimee.run(&["ack", &acked]).assert_success();
    aimee.run(&["triage", &task, "task"]).assert_success();
    aimee
        .run(&["close", &closed, "--body", "Done."])
        .assert_success();
    assert_eq!(
        get_column(&aimee.run_json(&["drain"]), "subject"),
        ["Drained"]
    );
    let recalled = aimee.send("craig", "fyi", "Recalled");
    aimee.run(&["recall", &recalled]).assert_success();
    aimee.send("daisy", "fyi", "Local");
    let held = aimee.try_send(
        "craig",
        "fyi",
        "Phone",
        "Call my mobile on +44 7911 123456.",
    );
    assert_eq!(held.code, 3);
    let held = get_column(&aimee.run_json(&["wall", "held"]), "id");
    aimee.run(&["wall", "discard", &held[0]]).assert_success();
    aimee.run(&["working", "Harbour deck"]).assert_success();
    aimee
        .run(&["handoff", "write", "--body", "Next: the deck."])
        .assert_success();
    aimee.run(&["agent", "add", "wren"]).assert_success();
    aimee.run(&["agent", "off", "wren"]).assert_success();
    for command in ["digest", "status", "agents"] {
        aimee.run(&[command]).assert_success();
    }
    assert!(
        aimee
            .run(&["doctor"])
            .stdout
            .contains("cannot be checked from a sandbox")
    );

    let observe = |json: &dyn Fn(&[&str]) -> serde_json::Value| {
        json!({
            "inbox": json(&["inbox"]),
            "tasks": get_column(&json(&["tasks"]), "subject"),
            "sent": get_column(&json(&["sent"]), "id"),
            "found": get_column(&json(&["search", "local"]), "subject"),
            "held": json(&["wall", "held"]),
            "note": json(&["working"])["note"],
            "handoff": json(&["handoff", "show"])["body"],
            "agents": get_column(&json(&["agents"]), "state"),
            "closed": get_column(&json(&["thread", &closed]), "state"),
        })
    };
    let inside = observe(&|args| aimee.run_json(args));
    assert_eq!(inside["tasks"], json!(["Task"]));
    assert_eq!(
        (&inside["inbox"], &inside["held"]),
        (&json!([]), &json!([]))
    );
    assert_eq!(
        (&inside["note"], &inside["found"]),
        (&json!("Harbour deck"), &json!(["Local"]))
    );
    assert_eq!(
        observe(&|args| aimee.0.command(args).arg("--json").run().parse_json()),
        inside
    );
    assert_eq!(
        std::fs::read_dir(laptop.home.join("spool"))
            .unwrap()
            .count(),
        0
    );

    assert_eq!(aimee.0.run_turn("1"), "");
    assert!(laptop.bind_session("daisy").run_turn("1").contains("Local"));
    laptop.sync();
    mini.sync();
    assert_eq!(
        get_column(&mini.list_inbox("craig"), "subject"),
        ["Re: Closed"]
    );
    assert_eq!(mini.get_letter_state(&read), "delivered");
    assert_eq!(list_problem_kinds(&laptop), [""; 0]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_mcp_server_sends_and_delivers_from_inside() {
    let (_fleet, laptop, mini) = Fleet::pair_for_sandbox();
    mini.send("craig", "aimee", "Deck", "It is ready.", &[]);
    laptop.sync();
    let aimee = SandboxedSession::claim(&laptop, "aimee");
    let mut server = Server::start(&mut aimee.command(&["mcp"]));
    assert!(
        server
            .call_tool("check_inbox", json!({}))
            .contains("It is ready.")
    );
    assert_eq!(
        server.call_tool("check_inbox", json!({})),
        "Nothing is waiting."
    );
    let letter = json!({ "to": "craig", "origin": ORIGIN, "subject": "Thanks", "body": "Got it." });
    server.call_tool("send_message", letter);
    assert!(server.call_tool("check_sent", json!({})).contains("Thanks"));
    server.stop();

    assert_eq!(aimee.0.run_turn("1"), "");
    run_tick(&laptop);
    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("craig"), "subject"), ["Thanks"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_request_that_is_applied_twice_sends_once() {
    let (_fleet, laptop, mini) = Fleet::pair_for_sandbox();
    let aimee = SandboxedSession::claim(&laptop, "aimee");
    aimee.send("craig", "fyi", "Deck");
    let spool = std::fs::read_dir(laptop.home.join("spool")).unwrap();
    let paths = spool.map(|entry| entry.unwrap().path());
    let requests = Vec::from_iter(paths.map(|path| (std::fs::read(&path).unwrap(), path)));
    run_tick(&laptop);
    // As after a kill between the commit and the removal of the file.
    for (bytes, path) in requests {
        std::fs::write(path, bytes).unwrap();
    }
    assert_eq!(get_column(&aimee.run_json(&["sent"]), "subject"), ["Deck"]);
    run_tick(&laptop);
    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("craig"), "subject"), ["Deck"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_spooled_letter_meets_the_wall_and_the_roster_as_they_stand_at_import() {
    let (fleet, laptop, _mini) = Fleet::pair_for_sandbox();
    let aimee = SandboxedSession::claim(&laptop, "aimee");
    aimee.send("craig", "fyi", "Bluebell Farm");
    aimee.run(&["agent", "off", "daisy"]).assert_success();
    std::fs::write(laptop.home.join("private-terms.txt"), "Bluebell\n").unwrap();
    run_tick(&laptop);
    assert_eq!(
        get_column(&laptop.run_json(&["wall", "held"]), "from"),
        ["aimee"]
    );
    assert!(!fleet.dump_objects().to_lowercase().contains("bluebell"));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_missing_index_is_rebuilt_privately() {
    let (_fleet, laptop, mini) = Fleet::pair_for_sandbox();
    mini.send("craig", "aimee", "Deck", "It is ready.", &[]);
    laptop.sync();
    for suffix in ["", "-wal", "-shm"] {
        std::fs::remove_file(laptop.home.join(format!("index.db{suffix}"))).unwrap();
    }
    let aimee = SandboxedSession::claim(&laptop, "aimee");
    assert_eq!(get_column(&aimee.run_json(&["inbox"]), "subject"), ["Deck"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn clearing_its_variables_does_not_make_a_sandboxed_process_a_founder() {
    let (_fleet, laptop, _mini) = Fleet::pair_for_sandbox();
    let send = [
        "send",
        "--to",
        "craig",
        "--origin",
        ORIGIN,
        "--subject",
        "Yes",
        "--body",
        "Go.",
    ];
    for args in [
        &send[..],
        &["origin", "add", "lakeside"],
        &["agent", "set", "aimee", "--worker", "on"],
        &["--tick"],
    ] {
        confine_command(&laptop, &laptop.command(args))
            .run()
            .assert_failure(4, "sandbox");
    }
    assert_eq!(laptop.run_json(&["sent"]), json!([]));
}

#[test]
#[ignore = "needs bubblewrap"]
fn retries_and_refs_are_checked_as_outside() {
    let (fleet, laptop, mini) = Fleet::pair_for_sandbox();
    let aimee = SandboxedSession::claim(&laptop, "aimee");
    let send = |body| aimee.try_send("craig", "fyi", "Build", body).parse_json();
    let retries = ["green", "red", "green", "green"].map(|body| send(body)["duplicate"] == true);
    assert_eq!(retries, [false, false, false, true]);
    run_tick(&laptop);
    assert_eq!(send("green")["duplicate"], true);
    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("craig"), "id").len(), 3);

    let clone = WorkingCopy::new(&fleet, "main");
    clone.write("pushed.md", "1").push();
    clone.write("local.md", "1");
    let output = aimee
        .command(&[
            "send",
            "--to",
            "craig",
            "--origin",
            ORIGIN,
            "--subject",
            "Refs",
        ])
        .args(["--body", "Both", "--ref", "pushed.md", "--ref", "local.md"])
        .current_dir(&clone.directory)
        .run()
        .assert_success();
    assert!(output.contains("cannot open the ref local.md") && !output.contains("pushed.md"));
}
