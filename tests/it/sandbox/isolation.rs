//! A process that sees no other and has no network, while the home is still writable.

use std::process::Command;

use serde_json::json;

use super::{run_tick, wrap_command};
use crate::support::fake_ssh::{FakeSsh, SERVE_SCRIPT};
use crate::support::{Fleet, ORIGIN, Runnable, Session, get_column, list_problem_kinds};

const SEND: [&str; 7] = [
    "send",
    "--to",
    "craig",
    "--origin",
    ORIGIN,
    "--subject",
    "Deck",
];

fn hide_processes(command: &Command) -> Command {
    wrap_command(
        &["unshare", "-r", "--pid", "--fork", "--mount-proc"],
        command,
    )
}

#[test]
#[ignore = "needs unshare"]
fn a_process_that_cannot_see_a_session_does_not_call_it_dead() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let [aimee, daisy] = ["aimee", "daisy"].map(|agent| {
        let session = Session {
            pid: Some(std::process::id()),
            ..Session::new(&laptop, agent)
        };
        session.run(&["claim", agent]).assert_success();
        session
    });
    daisy.run(&["working", "Harbour deck"]).assert_success();
    laptop.send("maya", "daisy", "Once", "Only once.", &[]);
    assert!(daisy.start_turn("1").contains("Only once."));

    let live = [
        "send",
        "--live",
        "--to",
        "daisy",
        "--origin",
        ORIGIN,
        "--subject",
        "Hi",
        "--body",
        "There?",
    ];
    hide_processes(&aimee.command(&["sync"]))
        .run()
        .assert_success();
    hide_processes(&laptop.command(&["sync"]))
        .run()
        .assert_success();
    hide_processes(&aimee.command(&["wait", "--timeout", "0"]))
        .run()
        .assert_failure(1, "nothing came");
    hide_processes(&aimee.command(&live)).run().assert_success();
    hide_processes(&aimee.command(&["claim", "daisy"]))
        .run()
        .assert_failure(4, "--takeover");

    daisy.stop_turn("1");
    assert!(!daisy.run_turn("2").contains("Only once."));
    let agents = laptop.run_json(&["agents"]);
    let row = agents
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == "daisy")
        .unwrap();
    assert_eq!(
        (&row["bound"], &row["working"]["note"]),
        (&json!(true), &json!("Harbour deck"))
    );
}

#[test]
fn commands_with_no_network_do_not_count_against_the_remote() {
    let (fleet, laptop, mini) = Fleet::pair();
    let (ssh, aimee) = (
        FakeSsh::install(&laptop, &fleet),
        laptop.bind_session("aimee"),
    );
    ssh.set_script("echo 'Network is unreachable' >&2; exit 255");
    for body in ["One.", "Two.", "Three.", "Four."] {
        let output = aimee
            .command(&SEND)
            .args(["--body", body])
            .run()
            .assert_success();
        assert!(output.contains("goes with the next check"), "{output}");
        aimee.run(&["sync"]).assert_failure(1, "cannot reach");
        aimee
            .run(&["wait", "--timeout", "0"])
            .assert_failure(1, "nothing came");
    }
    assert_eq!(list_problem_kinds(&laptop), [""; 0]);

    ssh.set_script(SERVE_SCRIPT);
    run_tick(&laptop);
    mini.sync();
    assert_eq!(
        get_column(&mini.list_inbox("craig"), "subject"),
        ["Deck"; 4]
    );
}
