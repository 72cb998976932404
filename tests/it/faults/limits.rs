//! Input that is huge or built to exhaust a parser, under a 200 MB cap on memory on Linux.

use serde_json::json;

use super::{
    SEND_NOTE_ARGS, build_shell_command, list_inbox_subjects, list_problem_kinds, send_note,
};
use crate::support::{Fleet, Runnable, Session};

/// macOS does not count mapped memory against `ulimit -d`, and may refuse to set it.
const MEMORY_LIMIT: &str = if cfg!(target_os = "linux") {
    "ulimit -d 200000"
} else {
    "true"
};

/// The limit is on CPU time, because wall-clock time depends on the machine's load.
fn build_resource_limits() -> String {
    format!("{MEMORY_LIMIT}; ulimit -t 5")
}

#[test]
fn a_huge_or_endless_body_is_refused() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let huge = laptop.user_home.join("huge.md");
    std::fs::File::create(&huge)
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    build_shell_command(&laptop, &build_resource_limits(), &SEND_NOTE_ARGS)
        .arg("--file")
        .arg(huge)
        .run()
        .assert_failure(4, "64 KiB");
    build_shell_command(
        &laptop,
        &format!("{}; exec </dev/zero", build_resource_limits()),
        &SEND_NOTE_ARGS,
    )
    .run()
    .assert_failure(4, "64 KiB");
}

fn build_billion_laughs() -> String {
    let level = |n: usize| {
        format!(
            "l{}: &l{} [{}]\n",
            n + 1,
            n + 1,
            format!("*l{n},").repeat(9)
        )
    };
    format!("l0: &l0 ha\n{}", (0..12).map(level).collect::<String>())
}

#[test]
fn a_letter_that_is_huge_or_elaborate_blocks_no_other() {
    let (fleet, laptop, mini) = Fleet::pair();
    fleet.git(&["config", "core.bigFileThreshold", "1m"]);
    // A kept pack is reused for each fetch, so the huge blob is compressed only once.
    fleet.git(&["config", "receive.unpackLimit", "1"]);
    let clone = fleet.clone_mail();
    let letter = |header: &str| format!("---\nfrom: maya\n{header}\n---\nHello");
    clone
        .write(
            "postbox/inbox/craig/deep.md",
            letter(&format!("to: {}", "[".repeat(10_000))),
        )
        .write(
            "postbox/inbox/craig/laughs.md",
            letter(&build_billion_laughs()),
        )
        .write(
            "postbox/inbox/craig/long.md",
            letter(&"key: value\n".repeat(10_000)),
        );
    let huge = std::fs::File::create(clone.directory.join("postbox/inbox/craig/huge.md")).unwrap();
    huge.set_len(210_000_000).unwrap();
    clone.git(&["config", "core.bigFileThreshold", "1m"]);
    clone.git(&["config", "core.compression", "1"]);
    clone.push();
    send_note(&laptop, "Deck", &[]);

    // Git itself has to hash the huge file once.
    build_shell_command(&mini, MEMORY_LIMIT, &["sync"])
        .run()
        .assert_success();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Deck"]);
    assert_eq!(list_problem_kinds(&mini), ["unreadable-file"; 4]);
    std::fs::remove_file(mini.home.join("index.db")).unwrap();
    build_shell_command(&mini, &build_resource_limits(), &["status"])
        .run()
        .assert_success();
}

#[test]
fn a_fleet_file_built_to_exhaust_the_parser_blocks_no_mail() {
    let (fleet, laptop, mini) = Fleet::pair();
    let good = fleet.clone_mail().read("postbox/fleet.yaml");
    let extras = [
        build_billion_laughs(),
        format!(
            "a: &a {}\nb: [{}]",
            "x".repeat(100_000),
            "*a,".repeat(40_000)
        ),
        format!(
            "a: &a [{}]\nb: [{}]",
            "x,".repeat(40_000),
            "*a,".repeat(40_000)
        ),
        format!("a: {}", "[".repeat(200_000)),
        format!("a: {}", "[\"]\",".repeat(50_000)),
        format!("a:\n{}x", "- ".repeat(100_000)),
    ];
    for (round, extra) in extras.iter().enumerate() {
        fleet
            .clone_mail()
            .write("postbox/fleet.yaml", format!("{good}{extra}\n"))
            .push();
        build_shell_command(&laptop, &build_resource_limits(), &["sync"])
            .run()
            .assert_success();
        send_note(&laptop, &format!("Note {round}"), &[]);
        build_shell_command(&mini, &build_resource_limits(), &["sync"])
            .run()
            .assert_success();
        assert_eq!(
            (
                list_inbox_subjects(&mini, "craig").len(),
                list_problem_kinds(&mini)
            ),
            (round + 1, vec!["roster-file".to_owned()])
        );
    }
}

#[test]
fn the_hook_reads_any_input_to_its_end() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    let id = laptop.send("daisy", "aimee", "Deck", "Morning.", &[]);
    // Unlike the harness, this fails if the hook stops reading early.
    let hook = |session: &Session, input: String| {
        std::fs::write(laptop.user_home.join("event.json"), input).unwrap();
        let script = r#"{ cat event.json || echo cut >&2; } | "$0" --hook"#;
        let mut shell = session.machine.program("sh");
        let run = shell
            .args(["-c", script, env!("CARGO_BIN_EXE_postbox")])
            .run();
        assert_eq!(run.stderr, "");
        run.assert_success()
    };
    let huge = "x".repeat(5_000_000);

    let unknown_party = Session::new(&laptop, "another-editor");
    for (session, event) in [
        (&aimee, "sessionStart"),
        (&aimee, "beforeSubmitPrompt"),
        (&unknown_party, "sessionStart"),
    ] {
        let input = json!({ "hook_event_name": event, "session_id": session.id, "session_title": "daisy", "prompt": huge });
        assert_eq!(hook(session, input.to_string()), "");
    }
    assert_eq!(hook(&aimee, format!("not JSON {huge}")), "");
    unknown_party.run(&["inbox"]).assert_failure(4, "claim");

    let event = |name: &str, extra_args: &str| {
        format!(
            r#"{{"hook_event_name":"{name}","session_id":"{}","prompt_id":"1",{extra_args}}}"#,
            aimee.id
        )
    };
    let offered = hook(
        &aimee,
        event(
            "UserPromptSubmit",
            r#""prompt":"cut \ud83d","session_title":"cut \ud83d""#,
        ),
    );
    assert!(
        offered.contains("Deck") && !offered.contains("repeat"),
        "{offered}"
    );
    hook(
        &aimee,
        event(
            "PostToolUse",
            &format!(r#""tool_response":{{"stdout":"{huge}\ud83d"}}"#),
        ),
    );
    assert_eq!(laptop.get_letter_state(&id), "delivered");
}
