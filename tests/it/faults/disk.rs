//! A disk that is full, or cannot be written.

use serde_json::json;

use super::{SEND_NOTE_ARGS, build_shell_command, list_problem_kinds, send_note};
use crate::support::{Fleet, Runnable};

/// With the signal ignored, a write past the limit fails as it would on a full disk.
fn build_file_size_limit(blocks: usize) -> String {
    format!("trap '' XFSZ; ulimit -f {blocks}")
}

#[test]
fn whenever_the_disk_fills_a_letter_is_stored_or_refused() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let (mut stored, mut refused) = (Vec::new(), 0);
    for blocks in [0, 1, 16, 64, 72, 100, 150, 250, 500, 4_000] {
        laptop.run(&["--tick"]).assert_success();
        let body = format!("Room for {blocks} blocks. {}", "More words. ".repeat(2_000));
        let run = build_shell_command(&laptop, &build_file_size_limit(blocks), &SEND_NOTE_ARGS)
            .args(["--json", "--body", &body])
            .run();
        if run.code == 0 {
            stored.push(run.parse_json()["id"].as_str().unwrap().to_owned());
        } else {
            run.assert_failure(1, "not stored");
            refused += 1;
        }
        assert!(
            build_shell_command(&mini, &build_file_size_limit(blocks), &["sync"])
                .run()
                .code
                <= 1
        );
    }
    assert!(refused > 0 && !stored.is_empty());
    laptop.sync();
    mini.sync();
    stored.reverse();
    assert_eq!(
        crate::support::get_column(&mini.list_inbox("craig"), "id"),
        stored
    );
    assert_eq!(
        [list_problem_kinds(&laptop), list_problem_kinds(&mini)].concat(),
        [""; 0]
    );
}

#[test]
fn the_hook_offers_nothing_that_it_cannot_record() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let craig = mini.bind_session("craig");
    send_note(&laptop, "Deck", &[]);
    mini.sync();
    let prompt =
        json!({ "hook_event_name": "UserPromptSubmit", "session_id": craig.id, "prompt_id": "1" });
    let hook = || {
        build_shell_command(&mini, &build_file_size_limit(0), &["--hook"])
            .run_with_stdin(prompt.to_string())
            .assert_success()
    };
    let output = hook();
    assert!(
        output.contains("cannot check for mail") && !output.contains("Deck"),
        "{output}"
    );
    assert_eq!(hook(), "");
    assert!(craig.run_turn("2").contains("Deck"));
}

/// A small disk of its own for one home, which no other process can see.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs unshare, and leave to mount"]
fn a_really_full_or_read_only_home_loses_nothing() {
    use super::list_inbox_subjects;

    for (inject_fault, repair) in [
        (
            "cat /dev/zero > disk/filler 2>/dev/null || true",
            "rm disk/filler",
        ),
        ("mount -o remount,ro disk", "mount -o remount,rw disk"),
    ] {
        let (_fleet, laptop, mini) = Fleet::pair();
        let aimee = laptop.bind_session("aimee");
        send_note(&laptop, "Queued", &["--no-push"]);
        laptop.send("daisy", "aimee", "Waiting", "Morning.", &["--no-push"]);
        let prompt = json!({ "hook_event_name": "UserPromptSubmit", "session_id": aimee.id, "prompt_id": "1" });
        let script = format!(
            r#"set -e; mkdir disk; mount -t tmpfs -o size=4m none disk; cp -Rp postbox disk/
            export POSTBOX_HOME="$PWD/disk/postbox"; "$0" --tick; {inject_fault}
            "$0" "$@" --body Lost || echo "send: $?"
            echo '{prompt}' | "$0" --hook
            "$0" sync || echo "sync: $?"
            {repair}; "$0" sync; cp -Rp disk/postbox after"#
        );
        let run = laptop
            .program("unshare")
            .args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_postbox")])
            .args(SEND_NOTE_ARGS)
            .run();
        assert!(run.stderr.contains("not stored"), "{run:#?}");
        let output = run.assert_success();
        assert!(
            output.contains("send: 1")
                && output.contains("cannot check for mail")
                && !output.contains("Waiting"),
            "{output}"
        );
        let after = crate::support::Machine {
            home: laptop.user_home.join("after"),
            ..laptop
        };
        assert_eq!(
            (
                list_inbox_subjects(&after, "aimee"),
                list_problem_kinds(&after)
            ),
            (vec!["Waiting".to_owned()], vec![])
        );
        mini.sync();
        assert_eq!(list_inbox_subjects(&mini, "craig"), ["Queued"]);
    }
}
