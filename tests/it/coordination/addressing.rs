//! Names, roles and groups.

use serde_json::json;

use super::{get_roster_line, sync_and_list_subjects, sync_in_order};
use crate::support::{Fleet, get_column};

#[test]
fn a_role_goes_to_whoever_holds_it_now() {
    let (_fleet, laptop, mini) = Fleet::pair();
    mini.run(&[
        "agent",
        "set",
        "craig",
        "--role",
        "Reviewer",
        "--about",
        "Checks decks",
    ])
    .assert_success();
    laptop.sync();
    let line = get_roster_line(&laptop, "craig");
    assert!(
        line.contains("reviewer") && line.contains("Checks decks"),
        "{line}"
    );
    let first = laptop.send("aimee", "@reviewer", "First", "x", &[]);

    mini.run(&["agent", "retire", "craig", "--successor", "craig"])
        .assert_failure(4, "its own successor");
    assert_eq!(sync_and_list_subjects(&mini, "craig"), ["First"]);
    assert_eq!(mini.get_letter(&first)["via"], json!(["reviewer"]));
    mini.run(&["agent", "retire", "craig", "--successor", "haiden"])
        .assert_success();
    laptop.sync();
    laptop.send("aimee", "reviewer", "Second", "x", &[]);
    assert_eq!(sync_and_list_subjects(&mini, "haiden"), ["Second"]);
    laptop
        .try_send("aimee", "craig", "Third", "x", &[])
        .assert_failure(4, "The successor is haiden");
}

#[test]
fn an_ambiguous_or_vacant_role_is_refused_with_the_candidates() {
    let (_fleet, laptop, mini) = Fleet::pair();
    mini.run(&["agent", "set", "craig", "--role", "editor,reviewer,editor"])
        .assert_success();
    mini.run(&["agent", "set", "haiden", "--role", "editor"])
        .assert_success();
    mini.run(&["agent", "set", "haiden", "--group", "editor,aimee"])
        .assert_failure(4, "already means something else");
    laptop.sync();
    assert_eq!(
        get_roster_line(&laptop, "craig").matches("editor").count(),
        1
    );
    laptop
        .try_send("aimee", "editor", "S", "x", &[])
        .assert_failure(4, "by name: craig, haiden.");

    mini.run(&["agent", "retire", "craig"]).assert_success();
    laptop.sync();
    laptop
        .try_send("aimee", "reviewer", "S", "x", &[])
        .assert_failure(
            4,
            "is vacant.\nWrite to one of these by name: daisy, haiden, maya, noor.",
        );
    assert!(sync_and_list_subjects(&mini, "haiden").is_empty());
}

#[test]
fn a_group_gives_each_member_one_copy_and_the_sender_none() {
    let (_fleet, laptop, mini) = Fleet::pair();
    mini.run(&["agent", "set", "craig", "--group", "design"])
        .assert_success();
    laptop
        .run(&["agent", "set", "aimee", "--group", "design"])
        .assert_success();
    laptop.sync();
    let ask = laptop.send(
        "aimee",
        "craig,design; @Craig",
        "Fonts",
        "Which?",
        &["--kind", "question"],
    );
    assert_eq!(sync_and_list_subjects(&mini, "craig"), ["Fonts"]);
    assert!(sync_and_list_subjects(&laptop, "aimee").is_empty());

    let follow_up = laptop.run_json(&["reply", &ask, "--as", "aimee", "--body", "By noon."]);
    assert_eq!(follow_up["to"], json!(["craig"]));
    assert_eq!(
        sync_and_list_subjects(&mini, "craig"),
        ["Re: Fonts", "Fonts"]
    );
    assert_eq!(mini.get_letter(&ask)["open"], true);
    laptop
        .try_send("aimee", "craig,aimee", "S", "x", &[])
        .assert_failure(4, "your own name");
}

#[test]
fn a_reply_to_all_passes_over_a_mailbox_that_is_off() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig,daisy,haiden", "Plan", "x", &[]);
    mini.run(&["agent", "off", "haiden"]).assert_success();
    mini.sync();
    mini.run(&[
        "reply",
        &id,
        "--as",
        "craig",
        "--all",
        "--subject",
        "A change",
        "--body",
        "y",
    ])
    .assert_success();
    assert_eq!(
        sync_and_list_subjects(&laptop, "daisy"),
        ["A change", "Plan"]
    );
    assert_eq!(
        laptop.list_inbox("aimee")[0]["to"],
        json!(["aimee", "daisy"])
    );
}

#[test]
fn a_moved_agent_gets_its_waiting_mail_on_the_new_machine() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let old = mini.bind_session("craig");
    laptop.send("aimee", "craig", "Before", "Sent before the move", &[]);
    mini.sync();
    mini.run(&["agent", "move", "craig", "laptop"])
        .assert_success();
    laptop.sync();
    assert!(
        laptop
            .bind_session("craig")
            .run_turn("1")
            .contains("> Sent before the move")
    );
    assert_eq!(old.run_turn("1"), "");
    mini.run(&["drain", "--as", "craig"])
        .assert_failure(4, "lives on laptop");
}

#[test]
fn a_letter_that_must_not_wait_needs_a_live_session() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let send = |subject| laptop.try_send("aimee", "craig", subject, "x", &["--live"]);
    send("Too early").assert_failure(4, "no live session holds craig");

    let craig = mini.bind_session("craig");
    mini.sync();
    send("In time").assert_success();

    craig.run_hook("SessionEnd", json!({ "reason": "logout" }));
    mini.sync();
    send("Too late").assert_failure(4, "no live session holds craig");
    sync_in_order(&laptop, &mini);
    assert_eq!(
        get_column(&mini.list_inbox("craig"), "subject"),
        ["In time"]
    );
}

#[test]
fn a_missing_origin_is_refused_with_the_fleets_own() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    laptop
        .run(&["send", "--to", "craig", "--subject", "S", "--body", "x"])
        .assert_failure(2, "northwind, harbour-co");
}
