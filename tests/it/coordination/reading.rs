//! Short pipes, blank bodies and ids that look alike.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use super::sync_and_list_subjects;
use crate::support::{Fleet, ORIGIN, Runnable, get_column};

#[test]
fn a_short_pipe_delivers_only_what_was_written_in_full() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let body = "A long line of the letter.\n".repeat(1_500);
    for n in 0..8 {
        laptop.send("maya", "craig", &format!("Long {n}"), &body, &["--no-push"]);
    }
    laptop.sync();
    mini.sync();
    let id = &get_column(&mini.list_inbox("craig"), "id")[0];
    for command in [
        &["drain", "--json"][..],
        &["drain"],
        &["read", id],
        &["wait"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = mini
            .command(command)
            .args(["--as", "craig"])
            .stdout(writer)
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
    assert_eq!(sync_and_list_subjects(&mini, "craig").len(), 8);

    let mut drain = mini
        .command(&["drain", "--as", "craig"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let first = BufReader::new(drain.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    assert!(drain.wait().unwrap().success());
    assert!(
        first.starts_with("8 letters") && first.contains("inbox --all"),
        "{first}"
    );
    // The pipe itself holds 64 KiB, which is one of these letters.
    assert!(sync_and_list_subjects(&mini, "craig").len() >= 7);
}

#[test]
fn a_letter_whose_reader_is_killed_comes_again_as_a_possible_repeat() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let craig = mini.bind_session("craig");
    // With its quotation marks, it is more than a pipe holds.
    let id = laptop.send("aimee", "craig", "Long", &"x\n".repeat(30_000), &[]);
    let other = laptop.send("aimee", "craig", "Short", "x", &[]);
    mini.sync();
    let mut read = craig
        .command(&["read", &id])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    read.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    read.kill().unwrap();
    read.wait().unwrap();

    assert_eq!(
        craig.run(&["read", &other, "--json"]).parse_json()["repeat"],
        false
    );
    assert!(craig.start_turn("1").contains("may be a repeat: Long"));
    assert_eq!(
        get_column(&craig.run(&["drain", "--json"]).parse_json(), "repeat"),
        ["true"]
    );
}

#[test]
fn a_blank_reply_leaves_the_question_open_and_unread() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let ask = laptop.send("aimee", "craig", "Friday?", "x", &["--kind", "question"]);
    mini.sync();
    let craig = mini.bind_session("craig");
    for blank in [
        "",
        " \r\n\t",
        "\u{feff}",
        "\u{200b}\u{a0}",
        "\u{2060}\u{200d}",
    ] {
        craig
            .command(&["reply", &ask])
            .run_with_stdin(blank)
            .assert_failure(2, "blank");
        craig
            .run(&["reply", &ask, "--body", blank])
            .assert_failure(2, "blank");
        craig
            .run(&["close", &ask, "--body", blank])
            .assert_failure(2, "blank");
    }
    assert_eq!(mini.get_letter_state(&ask), "arrived");
    assert!(sync_and_list_subjects(&laptop, "aimee").is_empty());
}

#[test]
fn stdin_is_never_read_when_the_body_is_given() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let (stdin, _still_open) = std::io::pipe().unwrap();
    let mut send = laptop.command(&[
        "send",
        "--to",
        "craig",
        "--origin",
        ORIGIN,
        "--subject",
        "Hi",
        "--body",
        "hi",
    ]);
    assert!(send.stdin(stdin).output().unwrap().status.success());
    assert_eq!(sync_and_list_subjects(&mini, "craig"), ["Hi"]);
}

#[test]
fn manual_letters_with_blank_equal_or_similar_ids_each_get_their_own_receipt() {
    let (fleet, laptop, mini) = Fleet::pair();
    let working_copy = fleet.clone_mail();
    let ids = [
        "\"\"",
        "\"\"",
        "the-same-id",
        "the-same-id",
        "first-12345678",
        "second-12345678",
    ];
    for (n, id) in ids.iter().enumerate() {
        let letter = format!("---\nid: {id}\nfrom: maya\nsubject: Manual {n}\n---\nText {n}\n");
        working_copy.write(&format!("postbox/inbox/craig/{n}.md"), letter);
    }
    working_copy.push();
    mini.sync();
    let craig = mini.bind_session("craig");

    let commands: [&[&str]; 4] = [
        &["read", "12345678"],
        &["ack", "first-12345678", "12345678"],
        &["reply", "12345678", "--body", "x"],
        &["triage", "12345678", "ignore"],
    ];
    for command in commands {
        let error = craig.run(command).assert_failure(2, "ambiguous");
        assert!(error.contains("first-12345678") && error.contains("second-12345678"));
    }
    let ids = get_column(&mini.list_inbox("craig"), "id");
    assert_eq!(ids.len(), 6);
    for (read, id) in ids.iter().enumerate() {
        craig.run(&["read", id]).assert_success();
        assert_eq!(get_column(&mini.list_inbox("craig"), "id"), ids[read + 1..]);
    }
    mini.sync();
    laptop.sync();
    assert_eq!(
        get_column(&laptop.run_json(&["search", "manual"]), "state"),
        ["delivered"; 6]
    );
}
