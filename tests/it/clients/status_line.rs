use serde_json::{Value, json};

use crate::setup::computer::{Computer, SETTINGS};
use crate::support::{Fleet, Machine, Runnable};

const INSTALL_ARGS: &[&str] = &["--statusline", "--scheduler", "none"];
const AIMEES_INPUT: &str = r#"{"session_id":"session-aimee"}"#;

fn get_status_line(machine: &Machine, input: &str) -> String {
    machine
        .command(&["statusline"])
        .run_with_stdin(input)
        .assert_success()
}

#[test]
fn it_counts_waiting_letters_and_open_asks_until_each_ends() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    assert_eq!(get_status_line(&laptop, AIMEES_INPUT), "Postbox: aimee\n");

    let id = mini.send(
        "craig",
        "aimee",
        "Date",
        "Is Friday fine?",
        &["--kind", "question"],
    );
    mini.send("craig", "aimee", "Deck", "The deck is ready.", &[]);
    laptop.sync();
    assert_eq!(
        get_status_line(&laptop, AIMEES_INPUT),
        "Postbox: aimee · 2 letters waiting · 1 open ask\n"
    );
    assert_eq!(
        aimee.run(&["statusline", "--json"]).parse_json(),
        json!({ "name": "aimee", "off": false, "waiting": 2, "open_asks": 1 })
    );

    let as_founder = laptop
        .run(&["statusline", "--as", "aimee"])
        .assert_success();
    assert_eq!(as_founder, get_status_line(&laptop, AIMEES_INPUT));

    aimee.run_turn("1");
    assert_eq!(
        get_status_line(&laptop, AIMEES_INPUT),
        "Postbox: aimee · 1 open ask\n"
    );
    aimee
        .run(&["reply", &id, "--body", "Yes."])
        .assert_success();
    assert_eq!(get_status_line(&laptop, AIMEES_INPUT), "Postbox: aimee\n");
}

#[test]
fn it_prints_nothing_without_an_agent() {
    let (fleet, laptop) = Fleet::single();
    for input in [AIMEES_INPUT, "", "not JSON", "{}"] {
        assert_eq!(get_status_line(&laptop, input), "");
    }
    assert_eq!(
        get_status_line(&fleet.create_machine("new"), AIMEES_INPUT),
        ""
    );
}

#[test]
fn install_keeps_an_existing_status_line_and_uninstall_restores_it() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.machine.bind_session("aimee");
    let own = json!({ "type": "command", "command": "printf '%s' \"it's $(cat)\"", "padding": 1 });
    computer.write(SETTINGS, json!({ "statusLine": own }).to_string());

    computer.install(INSTALL_ARGS);
    assert!(
        computer
            .install(INSTALL_ARGS)
            .contains("Nothing to change.")
    );
    let installed = computer.read_json(SETTINGS)["statusLine"].take();
    let mut shell = computer.program("sh");
    shell.args(["-c", installed["command"].as_str().unwrap()]);
    assert_eq!(
        shell.run_with_stdin(AIMEES_INPUT).assert_success(),
        format!("it's {AIMEES_INPUT}\nPostbox: aimee\n")
    );

    computer.edit_json(SETTINGS, |settings| settings["model"] = json!("opus"));
    computer.run(&["uninstall"]).assert_success();
    assert_eq!(
        computer.read_json(SETTINGS),
        json!({ "statusLine": own, "model": "opus" })
    );
}

#[test]
fn uninstall_removes_only_its_own_status_line() {
    for replacement in [Value::Null, json!({ "type": "command", "command": "date" })] {
        let (_fleet, computer) = Computer::with_new_fleet();
        computer.install(INSTALL_ARGS);
        computer.edit_json(SETTINGS, |settings| {
            settings["model"] = json!("opus");
            if !replacement.is_null() {
                settings["statusLine"] = replacement.clone();
            }
        });
        computer.run(&["uninstall"]).assert_success();
        assert_eq!(computer.read_json(SETTINGS)["statusLine"], replacement);
    }
}

#[test]
fn install_refuses_a_status_line_for_another_client() {
    let (_fleet, computer) = Computer::with_new_fleet();
    let output = computer.run(&["install", "--client", "codex", "--statusline"]);
    output.assert_failure(2, "--client claude");
    assert!(!computer.path(".codex").exists());
}
