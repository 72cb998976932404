//! Arguments that a shell or a model has passed in an unusual form.

use serde_json::json;

use super::{SEND_NOTE_ARGS, list_inbox_subjects};
use crate::coordination::mcp::server::Server;
use crate::support::{Fleet, ORIGIN, Runnable, get_column};

#[test]
fn a_dash_as_the_body_reads_stdin() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let ask = laptop.send("daisy", "aimee", "Ask", "Can you?", &["--kind", "delegate"]);
    let other_ask = laptop.send("daisy", "aimee", "Ask", "And?", &["--kind", "delegate"]);
    for (index, args) in [
        &[&SEND_NOTE_ARGS[..], &["--body", "-"]].concat()[..],
        &["reply", &ask, "--as", "aimee", "--body=-"],
        &["close", &other_ask, "--as", "aimee", "--body", "-"],
    ]
    .into_iter()
    .enumerate()
    {
        let body = format!("Piped text {index}");
        laptop.command(args).run_with_stdin(&body).assert_success();
        let sent = get_column(&laptop.run_json(&["sent", "--as", "aimee"]), "id");
        assert!(sent.iter().any(|id| laptop.get_letter(id)["body"] == body));
    }
}

#[test]
fn an_option_is_not_taken_as_a_value() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let send = |args: &[&str]| laptop.command(&SEND_NOTE_ARGS).args(args).run();
    for option in ["--sealed", "--json", "--kind=question", "-h"] {
        send(&["--body", option]).assert_failure(2, "`--body` has no value");
    }
    for (args, expected) in [
        (
            &["reply", "12345678", "--subject", "--body", "Yes"][..],
            "`--subject`",
        ),
        (
            &["close", "12345678", "--body", "--as", "aimee"],
            "`--body`",
        ),
        (
            &["--json", "agent", "set", "aimee", "--about", "--json"],
            "`--about`",
        ),
    ] {
        laptop
            .run(args)
            .assert_failure(2, &format!("{expected} has no value"));
    }
    assert_eq!(laptop.run_json(&["sent", "--as", "aimee"]), json!([]));

    for (args, body) in [
        (&["--body", "- first point"][..], "- first point"),
        (&["--body", "--force"], "--force"),
        (&["--body", "--sealed is broken"], "--sealed is broken"),
        (&["--body=--sealed"], "--sealed"),
    ] {
        let sent = send(&[args, &["--json", "--no-push"]].concat()).parse_json();
        assert_eq!(
            laptop.get_letter(sent["id"].as_str().unwrap())["body"],
            body
        );
    }
}

#[test]
fn a_retry_has_the_same_options_and_no_letter_in_between() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let is_retry = |to, body, args: &[&str]| {
        let args = [args, &["--no-push"]].concat();
        laptop
            .try_send("aimee", to, "Build", body, &args)
            .parse_json()["duplicate"]
            == true
    };
    for body in ["green", "red", "green"] {
        assert!(!is_retry("craig", body, &[]), "{body}");
    }
    assert!(!is_retry("haiden", "red", &[]));
    assert!(is_retry("craig", "green", &[]));
    assert!(!is_retry("haiden,craig", "red", &[]));
    assert!(is_retry("craig,haiden", "red", &[]));
    for options in [
        &[][..],
        &["--urgent"],
        &[],
        &["--sealed"],
        &["--due", "2047-01-08"],
        &["--due", "2047-01-09"],
        &["--ref", "pr:7"],
        &["--ref", "pr:8"],
    ] {
        assert!(!is_retry("craig", "green", options), "{options:?}");
        assert!(is_retry("craig", "green", options), "{options:?}");
    }
}

#[test]
fn tool_arguments_with_one_meaning_are_taken() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let mut aimee = Server::start(&mut laptop.bind_session("aimee").command(&["mcp"]));
    for blank in [json!(""), json!(" "), json!(null)] {
        let inbox = aimee.call_tool("check_inbox", json!({ "id": blank }));
        assert_eq!(inbox, "Nothing is waiting.");
        aimee.call_tool("check_sent", json!({ "id": blank }));
    }
    let letter = json!({
        "to": ["craig", "haiden"], "origin": ORIGIN, "subject": 2027, "body": "Text",
        "urgent": "true", "sealed": "False", "live": 0, "again": "", "refs": "pr:7",
        "replyTo": "", "due": "", "kind": "Question", "persist": "",
    });
    aimee.call_tool("send_message", letter);
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "haiden"), ["2027"]);
    let letter = &mini.list_inbox("craig")[0];
    assert_eq!(
        [&letter["urgent"], &letter["refs"], &letter["kind"]],
        [&json!(true), &json!(["pr:7"]), &json!("question")]
    );
}

#[test]
fn a_tool_error_names_the_argument() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let mut aimee = Server::start(&mut laptop.bind_session("aimee").command(&["mcp"]));
    for (name, value) in [
        ("urgent", json!("very")),
        ("sealed", json!(2)),
        ("reply_to", json!("last")),
        ("due", json!("soon")),
        ("refs", json!(["pr:soon"])),
        ("body", json!(["One", "Two"])),
        ("persist", json!(true)),
        ("kind", json!("memo")),
    ] {
        let mut letter = json!({ "to": "craig", "origin": ORIGIN, "subject": "S", "body": "B" });
        letter[name] = value;
        aimee.assert_tool_error("send_message", letter, name);
    }
    aimee.assert_tool_error("recall_message", json!({ "id": "" }), "id: ");
}
