//! Held letters: corrected, redacted, discarded, or released on a terminal.

use std::io::{Read, Write};

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use super::scan::build_token;
use crate::support::{Fleet, Machine, get_column};

const BODY: &str = "The studio is on 020 7946 0377 until six.";

pub fn list_held_ids(machine: &Machine) -> Vec<String> {
    get_column(&machine.run_json(&["wall", "held"]), "id")
}

pub fn send_held_letter(machine: &Machine, subject: &str, body: &str) -> String {
    machine
        .try_send("aimee", "craig", subject, body, &[])
        .assert_failure(3, "held");
    list_held_ids(machine).remove(0)
}

/// Runs `wall release` on a terminal, with `answers` as input. Returns the exit code and output.
pub fn run_release(machine: &Machine, id: &str, answers: &str) -> (u32, String) {
    let template = machine.command(&["wall", "release", id]);
    let mut command = CommandBuilder::new(template.get_program());
    command.args(template.get_args());
    command.env_clear();
    for (name, value) in template.get_envs() {
        command.env(name, value.unwrap_or_default());
    }
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut child = pty.slave.spawn_command(command).unwrap();
    drop(pty.slave);
    let mut keyboard = pty.master.take_writer().unwrap();
    // It may have exited without asking anything.
    let _ = keyboard.write_all(answers.as_bytes());
    let mut screen = String::new();
    pty.master
        .try_clone_reader()
        .unwrap()
        .read_to_string(&mut screen)
        .unwrap();
    (child.wait().unwrap().exit_code(), screen)
}

#[test]
fn a_corrected_resend_replaces_its_held_letter_and_no_other() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let other = send_held_letter(&laptop, "Courier", "Her cell is 212-555-0147.");
    send_held_letter(&laptop, "Studio", BODY);
    send_held_letter(&laptop, "Studio", "It is 020 7946 0377.");
    assert_eq!(list_held_ids(&laptop).len(), 2);
    laptop.send(
        "aimee",
        "craig",
        "Studio",
        "The number is on the website.",
        &[],
    );
    assert_eq!(list_held_ids(&laptop), [other]);
}

#[test]
fn a_letter_with_another_subject_replaces_a_held_one_only_if_the_subject_was_at_fault() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let first = send_held_letter(&laptop, "Studio", BODY);
    let second = send_held_letter(&laptop, "Courier", BODY);
    send_held_letter(&laptop, "Call 212-555-0147", "About the shoot.");
    laptop.send("aimee", "craig", "Call the studio", "About the shoot.", &[]);
    assert_eq!(list_held_ids(&laptop), [second, first]);
}

#[test]
fn release_needs_a_founder_a_terminal_and_a_yes() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = send_held_letter(&laptop, "Studio", BODY);
    laptop
        .bind_session("aimee")
        .run(&["wall", "release", &id])
        .assert_failure(4, "founders only");
    laptop
        .run(&["wall", "release", &id])
        .assert_failure(4, "needs a terminal");
    assert_eq!(run_release(&laptop, &id, "\n").0, 3);
    assert!(!fleet.dump_objects().contains(BODY));

    let (code, screen) = run_release(&laptop, &id[18..], "y\n");
    assert!(code == 0 && screen.contains(BODY), "{screen}");
    mini.sync();
    let letter = mini.get_letter(&id);
    assert_eq!(
        (letter["from"].as_str(), letter["released_by"].as_str()),
        (Some("aimee"), Some("maya"))
    );
    assert!(list_held_ids(&laptop).is_empty());
    send_held_letter(&laptop, "Studio again", BODY);
}

#[test]
fn a_secret_takes_a_second_yes_and_is_never_always_allowed() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let id = send_held_letter(&laptop, "Access", &format!("{BODY} Use {}.", build_token()));
    assert_eq!(run_release(&laptop, &id, "a\nn\n").0, 3);
    assert!(!fleet.dump_objects().contains("7946 0377"));
    assert_eq!(run_release(&laptop, &id, "a\ny\n").0, 0);
    let rules = fleet.git(&["show", "postbox:postbox/fleet.yaml"]);
    assert!(rules.contains("020 7946 0377") && !rules.contains(&build_token()));
}

#[test]
fn an_allowed_value_passes_here_but_not_yet_on_another_machine() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = send_held_letter(&laptop, "Studio", BODY);
    assert_eq!(run_release(&laptop, &id, "a\n").0, 0);
    laptop.send("daisy", "haiden", "Studio", "Ring +44 20 7946 0377.", &[]);
    mini.sync();
    mini.try_send("craig", "aimee", "Studio", BODY, &[])
        .assert_failure(3, "phone");
}

#[test]
fn a_private_term_cannot_be_released_but_can_be_redacted() {
    let (fleet, laptop, _mini) = Fleet::pair();
    laptop
        .run(&["wall", "private", "add", "Blue Heron"])
        .assert_success();
    let id = send_held_letter(&laptop, "Blue Heron", BODY);
    let (code, screen) = run_release(&laptop, &id, "y\n");
    assert!(
        code == 3 && screen.contains("cannot be sent as it is"),
        "{screen}"
    );

    laptop
        .bind_session("aimee")
        .run(&["wall", "redact", &id])
        .assert_failure(4, "founders only");
    laptop.run(&["wall", "redact", &id]).assert_success();
    let remote = fleet.dump_objects().to_lowercase();
    assert!(remote.contains("the studio is on [removed phone] until six."));
    assert!(!remote.contains("heron") && !remote.contains("7946 0377"));
    assert!(list_held_ids(&laptop).is_empty());
}

#[test]
fn an_agent_may_discard_only_its_own_letter() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let id = send_held_letter(&laptop, "Studio", BODY);
    laptop
        .bind_session("daisy")
        .run(&["wall", "discard", &id])
        .assert_failure(4, "aimee's");
    laptop
        .bind_session("aimee")
        .run(&["wall", "discard", &id])
        .assert_success();
    laptop
        .run(&["wall", "discard", &id])
        .assert_failure(1, "no held letter");
}
