//! The rewrite of a purge: mail that comes meanwhile, interruptions, and files that are not mail.

use std::process::Stdio;

use super::purge::{assert_no_trace, send_purge_target};
use super::*;
use crate::support::fake_ssh::{FakeSsh, SERVE_SCRIPT, set_pre_receive_hook};
use crate::support::{WorkingCopy, build_init_args, wait_until};

/// A shell command that sends a letter from the founder of `machine`, and logs the result.
fn format_send_command(machine: &Machine, origin: &str, body: &str) -> String {
    format!(
        "env -i PATH=\"$PATH\" HOME='{0}' POSTBOX_HOME='{1}' '{2}' send --json --again --to daisy \
         --origin {origin} --subject Meanwhile --body '{body}' >> '{0}/../{3}-{origin}.json' < /dev/null",
        machine.user_home.display(),
        machine.home.display(),
        env!("CARGO_BIN_EXE_postbox"),
        machine.name,
    )
}

fn read_send_results(fleet: &Fleet, file_name: &str) -> Vec<serde_json::Value> {
    let log = std::fs::read(fleet.directory().join(file_name)).unwrap();
    let results = serde_json::Deserializer::from_slice(&log).into_iter();
    results.map(Result::unwrap).collect()
}

#[test]
fn a_purge_finishes_while_mail_keeps_coming_and_blocks_no_local_send() {
    let (fleet, laptop, mini) = Fleet::pair();
    send_purge_target(&laptop, "aimee", "craig", &[]);
    let ssh = FakeSsh::install(&laptop, &fleet);
    // The first push is the upload, and the second the local send. Each of the next six loses.
    ssh.set_script(&format!(
        r#"case "$2:$(grep -c receive-pack "${{0%/*}}/calls")" in
            *receive-pack*:1) {};;
            *receive-pack*:3) {};;
            *receive-pack*:[4-8]) {};;
        esac; {SERVE_SCRIPT}"#,
        format_send_command(&laptop, "northwind", "Local."),
        format_send_command(&mini, "harbour-co", "A late quokka."),
        format_send_command(&mini, "northwind", "Remote."),
    ));
    let result = laptop.run_json(&["purge", "--origin", "harbour-co", "--yes"]);
    assert_eq!(result["purged"], 2);
    // The script holds a marker word.
    ssh.set_script(SERVE_SCRIPT);

    let local = read_send_results(&fleet, "laptop-northwind.json");
    let remote = read_send_results(&fleet, "mini-northwind.json");
    assert_eq!((local.len(), remote.len()), (1, 5));
    for sent in local.iter().chain(&remote) {
        assert_ne!(sent["state"], "queued");
        find_path(&fleet, &[sent["id"].as_str().unwrap()]);
    }
    mini.sync();
    assert_no_trace(&fleet, &[&laptop, &mini]);
    assert_eq!(fleet.git(&["for-each-ref", "refs/postbox/purge"]), "");
    fleet.git(&["fsck", "--strict"]);
    assert_problems(&laptop, &[]);
    assert_problems(&mini, &[]);
}

#[test]
fn the_next_sync_removes_what_an_interrupted_purge_staged() {
    let (fleet, laptop, mini) = Fleet::pair();
    let (first, second) = (
        laptop.send("aimee", "craig", "First", "Purge me.", &[]),
        send_purge_target(&laptop, "aimee", "craig", &[]),
    );
    let ssh = FakeSsh::install(&laptop, &fleet);
    ssh.set_script(&format!(
        r#"[ -e '{}/refs/postbox/purge' ] && exec sleep 300; {SERVE_SCRIPT}"#,
        fleet.url()
    ));
    let mut purge = laptop.command(&["purge", &first, "--yes"]);
    let mut purge = purge.stdout(Stdio::null()).spawn().unwrap();
    let is_staged = || {
        !fleet
            .git(&["for-each-ref", "refs/postbox/purge"])
            .is_empty()
    };
    wait_until("the history is staged", is_staged);
    purge.kill().unwrap();
    purge.wait().unwrap();

    ssh.set_script(SERVE_SCRIPT);
    laptop.sync();
    assert!(!is_staged() && !laptop.home.join("purge.git").exists());
    mini.sync();
    mini.run(&["purge", &second, "--yes"]).assert_success();
    laptop.sync();
    assert_no_trace(&fleet, &[&laptop, &mini]);
    find_path(&fleet, &[&first]);
}

#[test]
fn a_purge_uploads_no_letter_that_the_remote_has() {
    const FILE_BYTES: usize = 100_000;
    let (fleet, laptop, _mini) = Fleet::pair();
    let noise = Vec::from_iter(std::iter::repeat_with(|| fastrand::u8(..)).take(FILE_BYTES));
    fleet
        .clone_mail()
        .write("postbox/inbox/craig/large.md", noise)
        .push();
    let id = send_purge_target(&laptop, "aimee", "craig", &[]);
    let (ssh, uploads) = (
        FakeSsh::install(&laptop, &fleet),
        fleet.directory().join("uploads"),
    );
    ssh.set_script(&format!(r#"tee -a '{}' | sh -c "$2""#, uploads.display()));
    laptop.run(&["purge", &id, "--yes"]).assert_success();
    let upload_bytes = std::fs::read(uploads).unwrap().len();
    assert!(
        (1_000..FILE_BYTES / 2).contains(&upload_bytes),
        "{upload_bytes}"
    );
}

#[test]
fn a_host_that_takes_only_branches_is_purged_too() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let id = send_purge_target(&laptop, "aimee", "craig", &[]);
    set_pre_receive_hook(&fleet, "! grep -qv ' refs/heads/'");
    laptop.run(&["purge", &id, "--yes"]).assert_success();
    assert_no_trace(&fleet, &[&laptop]);
    laptop.sync();
    assert!(!laptop.home.join("purge.git").exists());
}

#[test]
fn stray_files_and_merges_are_kept_and_a_stray_copy_of_the_letter_is_not() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let id = send_purge_target(&laptop, "aimee", "craig", &[]);
    let letter = read_from_tip(&fleet, &find_path(&fleet, &[&id]));
    let clone = fleet.clone_mail();
    clone.git(&["branch", "side"]);
    clone
        .write("deleted.txt", "Gone.")
        .write("copy.md", letter)
        .push();
    clone.git(&["rm", "-q", "deleted.txt"]);
    let kept = [".DS_Store", ".obsidian/app.json", "README.md", "try.sh"];
    for path in kept {
        clone.write(path, "Keep me.");
    }
    clone.push();
    let side = clone.git(&["commit-tree", "-p", "side", "-m", "Zanzibar", "side^{tree}"]);
    clone.git(&["merge", "-q", "--no-edit", side.trim()]);
    clone.git(&["push", "-q", "origin", "HEAD:postbox"]);
    let format_history = |tip| fleet.git(&["log", "--topo-order", "--format=%an %ad %cn %cd", tip]);
    let before = format_history("postbox");

    assert_eq!(laptop.run_json(&["purge", &id, "--yes"])["purged"], 1);
    assert_no_trace(&fleet, &[&laptop]);
    let mut strays = fleet.list_files();
    strays.retain(|path| !path.starts_with("postbox/"));
    assert_eq!(strays, kept);
    assert_eq!(format_history("postbox~"), before);
    assert_eq!(
        fleet.git(&["rev-list", "--merges", "--count", "postbox"]),
        "1\n"
    );
    fleet.git(&["fsck", "--strict"]);
}

#[test]
fn top_level_source_files_are_the_firms_code_and_a_starter_readme_is_not() {
    for (earlier_file, later_files, is_code) in [
        ("README.md", &[][..], false),
        ("app.py", &[], true),
        ("README.md", &["index.html", "style.css"], true),
    ] {
        let fleet = Fleet::new();
        WorkingCopy::new(&fleet, "main")
            .write(earlier_file, "Text.")
            .push();
        let laptop = fleet.create_machine("laptop");
        let mut init = laptop.command(&build_init_args(fleet.url(), "maya", "laptop"));
        init.args(["--origin", "harbour-co", "--branch", "main"])
            .run()
            .assert_success();
        laptop.run(&["agent", "add", "aimee"]).assert_success();
        let id = send_purge_target(&laptop, "maya", "aimee", &[]);
        for path in later_files {
            WorkingCopy::new(&fleet, "main").write(path, "Text.").push();
        }
        let output = laptop.run(&["purge", &id, "--yes"]);
        assert_eq!(
            output.code,
            if is_code { 4 } else { 0 },
            "{earlier_file} {later_files:?}"
        );
    }
}
