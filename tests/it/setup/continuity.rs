//! What outlives a session: handoffs, the three opening lines, the digest and the README.

use serde_json::json;

use crate::support::{Fleet, Runnable, Session, WorkingCopy};

fn get_session_summary(session: &Session, source: &str) -> String {
    session.get_hook_context("SessionStart", json!({ "source": source }))
}

#[test]
fn a_handoff_lists_what_changed_since_in_both_repos() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let (shared, work) = (
        WorkingCopy::new(&fleet, "main"),
        WorkingCopy::new(&fleet, "work"),
    );
    shared.write("plan.md", "one").push();
    work.write("old.rs", "one").push();
    laptop.sync();
    let aimee = laptop.bind_session("aimee");
    assert!(get_session_summary(&aimee, "startup").contains("There is no handoff yet"));
    aimee
        .command(&["handoff", "write"])
        .current_dir(&work.directory)
        .run_with_stdin("Next: the deck.")
        .assert_success();

    shared.write("pricing.md", "two").push();
    work.write("café/new.rs", "two").push();
    laptop.sync();
    let handoff = aimee.run(&["handoff", "show", "--json"]).parse_json();
    assert!(
        handoff["body"]
            .as_str()
            .unwrap()
            .contains("Next: the deck.")
    );
    assert_eq!(handoff["changed"], json!(["café/new.rs", "pricing.md"]));
    let lines = get_session_summary(&aimee, "compact");
    assert!(
        lines.contains("2 files changed") && !lines.contains("the deck"),
        "{lines}"
    );
    assert_eq!(get_session_summary(&aimee, "resume"), "");
}

#[test]
fn a_fresh_session_gets_three_lines_within_600_bytes_at_the_worst() {
    let name = "a".repeat(32);
    let fleet = Fleet::new();
    let laptop = fleet.join("laptop", "maya", &[&name]);
    let shared = WorkingCopy::new(&fleet, "main");
    shared.write("plan.md", "one").push();
    laptop.sync();
    let session = laptop.bind_session(&name);
    session
        .command(&["handoff", "write"])
        .run_with_stdin("Next: the deck.")
        .assert_success();
    for n in 0..120 {
        shared.write(&format!("{n}\n{}.md", "語".repeat(60)), "two");
    }
    shared.push();
    laptop.sync();
    let long_ago = Some("2020-01-01T00:00:00Z".parse().unwrap());
    let engine = laptop.open_engine(Default::default());
    engine
        .state()
        .unwrap()
        .update_local_agent(&name.parse().unwrap(), |local_agent| {
            (
                local_agent.summary.handoff_written,
                local_agent.summary.open_asks,
            ) = (long_ago, 10_000)
        })
        .unwrap();

    let lines = get_session_summary(&session, "startup");
    assert!(
        lines.contains("a new one is needed") && lines.contains("120 files"),
        "{lines}"
    );
    assert!(
        lines.lines().count() == 3 && lines.len() <= 600,
        "{} bytes: {lines}",
        lines.len()
    );
}

#[test]
fn the_digest_and_the_readme_list_an_ask_until_it_is_answered() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send(
        "aimee",
        "craig",
        "Friday deck",
        "Can it go?",
        &["--kind", "question"],
    );
    let pages = || {
        [
            mini.run(&["digest"]).assert_success(),
            fleet.git(&["show", "postbox:postbox/README.md"]),
        ]
    };
    mini.sync();
    assert_eq!(pages().map(|page| page.contains("Friday deck")), [true; 2]);
    mini.run(&["reply", &id, "--as", "craig", "--body", "Yes."])
        .assert_success();
    assert_eq!(pages().map(|page| page.contains("Friday deck")), [false; 2]);
}

#[test]
fn a_local_fleet_moves_to_a_host_with_its_mail() {
    let fleet = Fleet::new();
    let laptop = fleet.create_machine("laptop");
    laptop
        .run(&[
            "init",
            "--founder",
            "maya",
            "--machine",
            "laptop",
            "--origin",
            "northwind",
        ])
        .assert_success();
    laptop.run(&["agent", "add", "aimee"]).assert_success();
    let id = laptop.send("aimee", "maya", "Deck", "Ready.", &[]);
    laptop
        .run(&["remote", "set", "/no/such/repo"])
        .assert_failure(1, "there is no repo");
    laptop.run(&["remote", "set", fleet.url()]).assert_success();
    assert!(
        laptop
            .run(&["invite"])
            .assert_success()
            .contains(fleet.url())
    );
    assert_eq!(
        fleet.join("mini", "noor", &[]).get_letter(&id)["verified"],
        true
    );
}
