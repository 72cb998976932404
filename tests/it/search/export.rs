use std::fs;
use std::path::Path;

use postbox::internals::mail::Draft;
use serde_json::{Value, json};

use super::{build_draft, open_in_past, queue_letter};
use crate::support::{CommandOutput, Fleet, Machine, Runnable};

const SUBJECT: &str = "Angebotsprüfung für 東京, with a subject long enough to be folded ✓";
const BODY: &str = "From here on\n>From a quote\n\nFrom me = né \nend";
const PATCH: &str = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-From a\r\n+From b\r";

/// A thread of three letters, the last about another client, and a letter on its own.
fn write_letters(machine: &Machine) {
    machine.run(&["origin", "add", "blue-fin"]).assert_success();
    let root = queue_letter(
        &open_in_past(machine, 4),
        "maya",
        &build_draft("aimee", SUBJECT, BODY),
    );
    let lone = build_draft("aimee", "../=?utf-8?q?x?=", PATCH);
    queue_letter(&open_in_past(machine, 3), "maya", &lone);
    let reply = Draft {
        reply_to: Some(root),
        ..build_draft("maya", "Re: reply", "Second")
    };
    let last = Draft {
        reply_to: Some(queue_letter(&open_in_past(machine, 2), "aimee", &reply)),
        origin: "blue-fin".into(),
        ..build_draft("aimee", "Re: last", "Third")
    };
    queue_letter(&open_in_past(machine, 1), "maya", &last);
}

fn run_export(machine: &Machine, format: &str, output_path: &str, query: &[&str]) -> CommandOutput {
    let options = ["--format", format, "--output", output_path, "--json"];
    machine.run(&[&["export"], query, &options].concat())
}

fn read_files(directory: &Path) -> Vec<String> {
    let mut paths = Vec::from_iter(
        fs::read_dir(directory)
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    );
    paths.sort();
    paths
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn markdown_has_one_file_for_each_thread_with_only_the_matching_letters() {
    let (_fleet, laptop) = Fleet::single();
    write_letters(&laptop);
    let summary = run_export(&laptop, "Markdown", "~/out/firm", &["origin:northwind"]).parse_json();
    assert_eq!([&summary["letters"], &summary["files"]], [3, 2]);
    let files = read_files(&laptop.user_home.join("out/firm"));
    let thread = files
        .iter()
        .find(|file| file.starts_with(&format!("# {SUBJECT}\n")));
    let thread = thread.unwrap();
    assert!(thread.find("> From here on").unwrap() < thread.find("> Second").unwrap());
    assert!(files.len() == 2 && !files.concat().contains("Third"));
}

#[test]
fn an_export_never_overwrites_and_leaves_nothing_behind_if_it_fails() {
    let (_fleet, laptop) = Fleet::single();
    write_letters(&laptop);
    let directory = laptop.user_home.join("out");
    run_export(&laptop, "markdown", "out", &["utf"]).assert_success();
    let before = read_files(&directory);
    run_export(&laptop, "markdown", "out", &[]).assert_failure(1, "already exists");
    assert_eq!(read_files(&directory), before);

    let file = laptop.user_home.join("mine.txt");
    fs::write(&file, "mine").unwrap();
    for format in ["mbox", "markdown"] {
        run_export(&laptop, format, "mine.txt", &[]).assert_failure(1, "already exists");
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");

    assert_eq!(
        run_export(&laptop, "mbox", "none", &["walrus"]).parse_json()["letters"],
        0
    );
    run_export(&laptop, "mbox", "none", &["is:late"]).assert_failure(2, "`is:late`");
    run_export(&laptop, "pdf", "none", &[]).assert_failure(2, "markdown, mbox");
    run_export(&laptop, "mbox", "-", &[]).assert_failure(2, "needs the path");
    assert!(!laptop.user_home.join("none").exists());
}

#[test]
fn only_separators_start_with_from_in_an_mbox() {
    let (_fleet, laptop) = Fleet::single();
    write_letters(&laptop);
    run_export(&laptop, "mbox", "all.mbox", &[]).assert_success();
    let mbox = fs::read_to_string(laptop.user_home.join("all.mbox")).unwrap();
    let separators = mbox
        .lines()
        .filter(|line| line.trim_start_matches('>').starts_with("From "));
    assert_eq!(separators.count(), 4, "{mbox}");
    assert!(mbox.is_ascii() && !mbox.contains('\r'), "{mbox}");
}

#[test]
#[ignore = "needs python3"]
fn pythons_mailbox_module_threads_an_export_and_decodes_it_unchanged() {
    const SCRIPT: &str = r#"
import email, email.policy, json, mailbox
parse = lambda file: email.message_from_binary_file(file, policy=email.policy.default)
messages = list(mailbox.mbox("all.mbox", factory=parse))
positions = {message["Message-ID"]: index for index, message in enumerate(messages)}
resolve = lambda header: [positions[id] for id in (header or "").split()]
print(json.dumps([
    [m["Subject"], m.get_content(), resolve(m["In-Reply-To"]), resolve(m["References"]), len(m.defects)]
    for m in messages
]))
"#;
    let (_fleet, laptop) = Fleet::single();
    write_letters(&laptop);
    run_export(&laptop, "mbox", "all.mbox", &[]).assert_success();
    let messages: Value = laptop
        .program("python3")
        .args(["-c", SCRIPT])
        .run()
        .parse_json();
    let expected = json!([
        [SUBJECT, format!("{BODY}\n"), [], [], 0],
        ["../=?utf-8?q?x?=", format!("{PATCH}\n"), [], [], 0],
        ["Re: reply", "Second\n", [0], [0], 0],
        ["Re: last", "Third\n", [2], [0, 2], 0],
    ]);
    assert_eq!(messages, expected);
}

#[test]
fn a_purge_preview_names_the_export_of_its_origin() {
    let (_fleet, laptop) = Fleet::single();
    write_letters(&laptop);
    let preview = laptop.run(&["purge", "--origin", "blue-fin"]);
    assert!(
        preview.stdout.contains("postbox export origin:blue-fin"),
        "{preview:?}"
    );
}
