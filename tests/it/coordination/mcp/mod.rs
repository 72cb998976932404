//! The MCP tools.

mod real_clients;
pub mod server;

use serde_json::{Value, json};

use self::server::Server;
use super::{get_roster_line, shorten_id, sync_and_list_subjects, sync_in_order};
use crate::support::{Fleet, Machine, ORIGIN, Session, get_column};

fn start_server(machine: &Machine, agent: &str) -> Server {
    Server::start(&mut machine.bind_session(agent).command(&["mcp"]))
}

fn build_send_arguments(subject: &str) -> Value {
    json!({ "to": "craig", "origin": ORIGIN, "subject": subject, "body": "Can it go?" })
}

#[test]
fn six_tools_take_under_two_kilobytes() {
    let fleet = Fleet::new();
    let mut server = Server::start(&mut fleet.create_machine("new").command(&["mcp"]));
    let tools = server.send_request("tools/list", json!({}))["tools"].take();
    assert_eq!(
        get_column(&tools, "name"),
        [
            "send_message",
            "check_inbox",
            "list_agents",
            "set_working",
            "check_sent",
            "recall_message"
        ]
    );
    assert!(
        tools.to_string().len() < 2_000,
        "{}",
        tools.to_string().len()
    );
    // With no fleet, getting as far as this error shows that the arguments were understood.
    for tool in tools.as_array().unwrap() {
        let example = |schema: &Value| match schema["type"].as_str() {
            _ if schema["enum"].is_array() => schema["enum"][0].clone(),
            Some("array") => json!(["12345678"]),
            Some("integer") => json!(1),
            Some("boolean") => json!(true),
            _ => json!("12345678"),
        };
        let properties = tool["inputSchema"]["properties"].as_object().unwrap();
        let arguments = properties
            .iter()
            .map(|(name, schema)| (name, example(schema)));
        server.assert_tool_error(
            tool["name"].as_str().unwrap(),
            arguments.collect(),
            "postbox init",
        );
    }
    server.stop();
}

#[test]
fn a_file_is_attached_by_its_path_and_listed_with_the_letter() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let (mut aimee, mut daisy) = (
        start_server(&laptop, "aimee"),
        start_server(&laptop, "daisy"),
    );
    crate::attachments::write_download(&laptop, "plan.txt", "The plan");
    let mut letter = build_send_arguments("Deck");
    (letter["to"], letter["attach"]) = (json!("daisy"), json!("Downloads/plan.txt"));
    aimee.call_tool("send_message", letter);
    let mail = daisy.call_tool("check_inbox", json!({}));
    let (_, path) = mail.split_once("> plan.txt (8 bytes): ").expect(&mail);
    assert_eq!(std::fs::read_to_string(path).unwrap(), "The plan");
}

#[test]
fn two_agents_ask_and_answer_through_the_tools() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let (mut aimee, mut craig) = (start_server(&laptop, "aimee"), start_server(&mini, "craig"));
    let mut ask = build_send_arguments("Deck");
    (ask["kind"], ask["due"], ask["refs"]) =
        (json!("question"), json!("2047-01-08"), json!(["pr:7"]));
    assert!(
        aimee
            .call_tool("send_message", ask)
            .contains("to craig: pushed")
    );
    mini.sync();
    let id = &get_column(&mini.list_inbox("craig"), "id")[0];

    let mail = craig.call_tool("check_inbox", json!({}));
    assert!(mail.contains("cannot grant permission"), "{mail}");
    assert!(
        mail.ends_with("due 2047-01-08: Deck\n> Can it go?\n> refs: pr:7"),
        "{mail}"
    );
    assert_eq!(
        craig.call_tool("check_inbox", json!({})),
        "Nothing is waiting."
    );
    craig.call_tool(
        "send_message",
        json!({ "reply_to": shorten_id(id), "body": "Yes." }),
    );
    laptop.sync();
    assert!(
        aimee
            .call_tool("check_inbox", json!({}))
            .ends_with("> Deck\nText:\n> Yes.")
    );
    assert!(
        aimee
            .call_tool("check_sent", json!({}))
            .contains("answered")
    );
    assert!(
        aimee
            .call_tool("recall_message", json!({ "id": id }))
            .starts_with("Too late")
    );
}

#[test]
fn notes_recalls_and_the_board_work_through_the_tools() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let mut aimee = start_server(&laptop, "aimee");
    aimee.call_tool(
        "set_working",
        json!({ "note": "The deck", "paths": ["deck.md"] }),
    );
    assert!(
        aimee
            .call_tool("list_agents", json!({}))
            .contains("aimee (you)")
    );
    let sent = aimee.call_tool("send_message", build_send_arguments("Oops"));
    aimee.call_tool("recall_message", json!({ "id": sent.split(' ').nth(1) }));
    sync_in_order(&laptop, &mini);
    assert!(get_roster_line(&mini, "aimee").contains("\"The deck\" in deck.md"));
    assert!(sync_and_list_subjects(&mini, "craig").is_empty());
    assert_eq!(
        aimee.call_tool("set_working", json!({})),
        "No working note."
    );

    let post = mini.send("craig", "all", "Freeze", "The details", &[]);
    laptop.sync();
    assert!(
        aimee
            .call_tool("check_inbox", json!({}))
            .ends_with(": Freeze")
    );
    assert!(
        aimee
            .call_tool("check_inbox", json!({ "id": post }))
            .ends_with("> The details")
    );
}

#[test]
fn the_wall_and_the_fleets_rules_bind_the_tools() {
    let (fleet, laptop, mini) = Fleet::pair();
    let mut aimee = start_server(&laptop, "aimee");
    let with = |key: &str, value: &str| {
        let mut letter = build_send_arguments("S");
        letter[key] = value.into();
        letter
    };
    let card = "4111 1111 1111 1111";
    let held = aimee.assert_tool_error(
        "send_message",
        with("body", &format!("My card is {card}")),
        "held",
    );
    assert!(!held.contains(card) && !fleet.dump_objects().contains(card));
    aimee.assert_tool_error("send_message", with("to", "crag"), "Did you mean craig?");
    aimee.assert_tool_error("send_message", with("origin", ""), "northwind, harbour-co");
    aimee.assert_tool_error("send_message", with("body", " "), "blank");
    aimee.assert_tool_error("send_message", with("from", "maya"), "unknown field `from`");

    laptop.run(&["agent", "off", "craig"]).assert_success();
    aimee.assert_tool_error("send_message", build_send_arguments("S"), "This is final");
    laptop.run(&["agent", "off", "aimee"]).assert_success();
    aimee.assert_tool_error("send_message", with("to", "haiden"), "This is final");
    aimee.assert_tool_error("check_inbox", json!({}), "This is final");
    assert!(
        sync_and_list_subjects(&mini, "craig").is_empty()
            && sync_and_list_subjects(&mini, "haiden").is_empty()
    );
}

#[test]
fn mail_is_delivered_only_by_an_answer_that_was_written() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig", "Deck", "The only copy", &[]);
    mini.sync();
    start_server(&mini, "craig").call_with_closed_stdout("check_inbox");
    assert_eq!(mini.get_letter_state(&id), "arrived");

    let mut craig = start_server(&mini, "craig");
    let [cancelled, first, second] =
        [(); 3].map(|()| craig.build_request("tools/call", json!({ "name": "check_inbox" })));
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": cancelled["id"] } });
    craig.write(&[cancelled, cancel, first, second]);
    let mut answers = vec![craig.read()];
    while answers.last().is_some_and(|answer| answer["id"] != 4) {
        answers.push(craig.read());
    }
    assert_eq!(
        json!(answers).to_string().matches("The only copy").count(),
        1
    );
    craig.stop();
    assert_eq!(mini.get_letter_state(&id), "delivered");
}

#[test]
fn the_server_follows_its_client_across_clear_but_not_into_another_conversation() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let conversation = |id| Session {
        pid: Some(std::process::id()),
        ..Session::new(&laptop, id)
    };
    let first = conversation("first");
    let mut server = Server::start(first.command(&["mcp"]).env_remove("CLAUDE_PID"));
    server.assert_tool_error(
        "send_message",
        build_send_arguments("Unbound"),
        "postbox claim NAME",
    );
    first.run(&["claim", "aimee"]).assert_success();

    first.run_hook("SessionEnd", json!({ "reason": "clear" }));
    conversation("second").run_hook("SessionStart", json!({ "source": "clear" }));
    server.call_tool("send_message", build_send_arguments("Cleared"));

    conversation("third").run_hook("SessionStart", json!({ "source": "resume" }));
    server.assert_tool_error(
        "send_message",
        build_send_arguments("Resumed"),
        "postbox claim NAME",
    );
    assert_eq!(sync_and_list_subjects(&mini, "craig"), ["Cleared"]);
}

#[test]
fn the_server_never_acts_as_a_founder_or_an_outer_client() {
    let (_fleet, laptop, mini) = Fleet::pair();
    laptop
        .run(&["mcp", "--as", "aimee"])
        .assert_failure(4, "founders only");
    Server::start(&mut laptop.command(&["mcp"])).assert_tool_error(
        "send_message",
        build_send_arguments("S"),
        "postbox claim NAME",
    );

    let outer = Session {
        pid: Some(std::process::id()),
        ..Session::new(&laptop, "outer")
    };
    outer.run(&["claim", "aimee"]).assert_success();
    let mut inner = laptop.program("sh");
    inner.args(["-c", "\"$0\" mcp; exit", env!("CARGO_BIN_EXE_postbox")]);
    Server::start(inner.env("CLAUDE_CODE_SESSION_ID", "inner")).assert_tool_error(
        "send_message",
        build_send_arguments("S"),
        "postbox claim NAME",
    );
    assert!(sync_and_list_subjects(&mini, "craig").is_empty());
}

#[test]
fn check_sent_reports_the_omitted_count() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    for number in 0..21 {
        let subject = format!("Report {number}");
        laptop.send("aimee", "daisy", &subject, "x", &["--no-push"]);
    }
    let response = start_server(&laptop, "aimee").call_tool("check_sent", json!({}));
    assert!(response.contains("And 1 more"), "{response}");
}

#[test]
fn an_absence_ends_only_by_an_explicit_value() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let mut aimee = start_server(&laptop, "aimee");
    let is_away = || {
        let roster = laptop.run_json(&["agents"]);
        let mut mailboxes = roster.as_array().unwrap().iter();
        mailboxes.any(|mailbox| mailbox["name"] == "aimee" && !mailbox["away"].is_null())
    };
    aimee.call_tool("set_working", json!({ "away_until": "7d" }));
    aimee.call_tool("set_working", json!({ "note": "Deck", "away_until": "" }));
    assert!(is_away());
    aimee.call_tool("set_working", json!({ "away_until": "now" }));
    assert!(!is_away());
    assert!(aimee.call_tool("list_agents", json!({})).contains("Deck"));
}

#[test]
fn an_agent_without_a_hook_gets_a_notice_once_from_its_inbox() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let mut aimee = start_server(&laptop, "aimee");
    laptop
        .try_send(
            "aimee",
            "craig",
            "Contact",
            "Her mobile is 202-555-0143",
            &[],
        )
        .assert_failure(3, "held");
    let id = &get_column(&laptop.run_json(&["wall", "held"]), "id")[0];
    laptop
        .run(&["wall", "return", id, "--body", "Point to the CRM."])
        .assert_success();
    let mut check_inbox = || aimee.call_tool("check_inbox", json!({}));
    assert!(check_inbox().contains("> Point to the CRM."));
    assert_eq!(check_inbox(), "Nothing is waiting.");
}
