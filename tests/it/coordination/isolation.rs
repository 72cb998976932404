use serde_json::json;

use super::sync_and_list_subjects;
use crate::support::Fleet;

#[test]
fn nothing_reaches_a_mailbox_that_is_off_by_any_route() {
    let (_fleet, laptop, mini) = Fleet::pair();
    mini.run(&[
        "agent",
        "set",
        "craig",
        "--role",
        "reviewer",
        "--group",
        "solo,design",
    ])
    .assert_success();
    mini.run(&["agent", "set", "haiden", "--group", "design"])
        .assert_success();
    let own = mini.send("craig", "aimee", "Before", "x", &[]);
    mini.bind_session("craig")
        .run(&["agent", "off", "craig"])
        .assert_success();
    laptop.sync();

    for to in ["craig", "reviewer", "solo", "haiden,craig"] {
        laptop
            .try_send("aimee", to, "Refused", "x", &[])
            .assert_failure(4, "This is final");
    }
    laptop
        .run(&["reply", &own, "--as", "aimee", "--body", "x"])
        .assert_failure(4, "This is final");
    for to in ["design", "all"] {
        let sent = laptop.try_send("aimee", to, to, "x", &[]).parse_json();
        let notes = sent["notes"].as_array().unwrap();
        assert!(notes.contains(&json!("Not sent to craig: mailbox off. That is final.")));
    }
    assert_eq!(sync_and_list_subjects(&mini, "haiden"), ["all", "design"]);
    mini.run(&["agent", "on", "craig"]).assert_success();
    assert!(sync_and_list_subjects(&mini, "craig").is_empty());
}

#[test]
fn mail_on_its_way_waits_until_a_founder_switches_the_mailbox_on() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let craig = mini.bind_session("craig");
    let id = laptop.send(
        "aimee",
        "craig",
        "Early",
        "On its way",
        &["--kind", "question"],
    );
    laptop.run(&["agent", "off", "craig"]).assert_success();
    mini.sync();

    assert_eq!(craig.run_turn("1"), "");
    let commands: [&[&str]; 8] = [
        &["drain"],
        &["read", &id],
        &["ack", &id],
        &["wait"],
        &["close", &id],
        &["triage", &id, "task"],
        &["reply", &id, "--body", "x"],
        &[
            "send",
            "--to",
            "all",
            "--origin",
            "northwind",
            "--subject",
            "S",
            "--body",
            "x",
        ],
    ];
    for command in commands {
        craig.run(command).assert_failure(4, "This is final");
    }
    craig
        .run(&["agent", "on", "craig"])
        .assert_failure(4, "founders only");
    assert!(sync_and_list_subjects(&laptop, "aimee").is_empty());

    mini.run(&["agent", "on", "craig"]).assert_success();
    assert!(craig.run_turn("2").contains("> On its way"));
}
