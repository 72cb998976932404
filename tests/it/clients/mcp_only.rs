//! A client with no adapter, which joins through `postbox mcp --agent NAME`.

use serde_json::json;

use crate::coordination::mcp::server::Server;
use crate::support::{Fleet, Machine};

fn start_server(machine: &Machine) -> Server {
    let mut command = machine.command(&["mcp", "--agent", "aimee"]);
    Server::start(command.env("CURSOR_CONVERSATION_ID", "1"))
}

#[test]
fn the_server_reads_a_letter_once_and_replies_as_its_agent() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let id = laptop.send(
        "daisy",
        "aimee",
        "Date",
        "Is Friday fine?",
        &["--kind", "question"],
    );
    let mut server = start_server(&laptop);

    assert!(
        server
            .call_tool("check_inbox", json!({}))
            .contains("Is Friday fine?")
    );
    assert!(
        !server
            .call_tool("check_inbox", json!({}))
            .contains("Is Friday fine?")
    );
    server.call_tool("send_message", json!({ "reply_to": id, "body": "Yes." }));
    server.stop();
    assert_eq!(laptop.list_inbox("daisy")[0]["from"], "aimee");
}

#[test]
fn the_name_has_one_holder_until_that_server_exits() {
    let (_fleet, laptop) = Fleet::single();
    let (mut first, mut second) = (start_server(&laptop), start_server(&laptop));
    first.call_tool("check_inbox", json!({}));
    second.assert_tool_error("check_inbox", json!({}), "aimee");

    first.stop();
    second.call_tool("check_inbox", json!({}));
    second.stop();
}

#[test]
fn the_name_must_be_an_agent_on_this_machine() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    for name in ["maya", "craig"] {
        let output = laptop.run(&["mcp", "--agent", name]);
        output.assert_failure(4, "not an agent on this machine");
    }
}
