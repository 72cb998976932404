use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::*;
use crate::support::fake_ssh::{FakeSsh, SERVE_SCRIPT, is_running, set_pre_receive_hook};
use crate::support::{get_column, list_problem_kinds, wait_until};

/// Rejects each attachment, and accepts all else.
const REJECT_FILES_SCRIPT: &str = "! grep -q refs/postbox/files";

/// Makes the next transfer of a file on `machine` stall after `byte_count` bytes.
fn stall_next_transfer(machine: &Machine, ssh: &FakeSsh, byte_count: usize) {
    let (home, marker) = (machine.home.display(), machine.user_home.join("stalled"));
    let marker = marker.display();
    let relay = format!(
        "{{ dd bs=1 count={byte_count} 2>/dev/null; echo $$ > '{marker}/pid'; sleep 600; }}"
    );
    ssh.set_script(&format!(
        r#"[ -d '{home}/transfer.git' ] && mkdir '{marker}' 2>/dev/null || {SERVE_SCRIPT}
case $2 in
git-receive-pack*) {relay} | sh -c "$2" ;;
*) sh -c "$2" | {relay} ;;
esac"#
    ));
}

/// Returns the pid of the `postbox` process whose transfer has stalled.
fn wait_for_stall(machine: &Machine) -> i32 {
    let read_pid = || {
        std::fs::read_to_string(machine.user_home.join("stalled/pid"))
            .ok()?
            .trim()
            .parse()
            .ok()
    };
    wait_until("a transfer stalls", || read_pid().is_some());
    let mut system = System::new().unwrap();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    let script = system.process(sysinfo::Pid::from_u32(read_pid().unwrap()));
    let mut ancestors = std::iter::successors(script, |process| system.process(process.parent()?));
    let transfer = ancestors
        .find(|process| process.name() == "postbox")
        .unwrap();
    transfer.pid().as_u32().cast_signed()
}

fn kill_transfer(pid: i32) {
    kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
    wait_until("the transfer ends", || !is_running(pid));
}

/// About 60 KB of words that compress to about 10 KB.
fn generate_text() -> String {
    let (words, mut random) = (
        [
            "deck", "plan", "draft", "page", "chart", "logo", "team", "copy",
        ],
        fastrand::Rng::with_seed(1),
    );
    (0..12_000)
        .map(|index| {
            format!(
                "{}{}",
                random.choice(words).unwrap(),
                if index % 9 == 8 { '\n' } else { ' ' }
            )
        })
        .collect()
}

#[test]
fn mail_passes_a_stalled_upload_which_finishes_after_a_kill() {
    let (fleet, laptop, mini) = Fleet::pair();
    let (ssh, content) = (FakeSsh::install(&laptop, &fleet), generate_text());
    stall_next_transfer(&laptop, &ssh, 2_000);
    let id = send_file(&laptop, "plan.txt", &content, &["--no-push"]);
    laptop.run(&["--tick"]).assert_success();
    let pid = wait_for_stall(&laptop);

    let later = laptop
        .try_send("aimee", "craig", "Later", "No file.", &[])
        .parse_json();
    assert_eq!(later["state"], "pushed");
    mini.sync();
    assert_eq!(
        get_column(&mini.list_inbox("craig"), "subject"),
        ["Later", "Files"]
    );
    let frame = mini.bind_session("craig").run_turn("t1");
    assert!(
        frame.contains("KB), not here yet: /") && frame.contains("attachment save"),
        "{frame}"
    );
    assert_eq!(
        laptop.run_json(&["status"])["transfers"],
        json!({ "files": 1, "bytes": content.len() })
    );
    assert_eq!(mini.list_problems(), json!([]));

    kill_transfer(pid);
    assert_eq!(list_file_refs(&fleet), [""; 0]);
    finish_transfers(&laptop);
    finish_transfers(&mini);
    assert_eq!(read_attachments(&mini, &id), [Some(content.into())]);
}

#[test]
fn mail_passes_a_stalled_download_which_finishes_after_a_kill() {
    let (fleet, laptop, mini) = Fleet::pair();
    let (ssh, content) = (FakeSsh::install(&mini, &fleet), generate_text());
    let id = send_file(&laptop, "plan.txt", &content, &[]);
    finish_transfers(&laptop);
    stall_next_transfer(&mini, &ssh, 3_000);
    mini.run(&["--tick"]).assert_success();
    let pid = wait_for_stall(&mini);

    laptop.send("aimee", "craig", "Later", "No file.", &[]);
    mini.run(&["--tick"]).assert_success();
    assert_eq!(
        get_column(&mini.list_inbox("craig"), "subject"),
        ["Later", "Files"]
    );

    kill_transfer(pid);
    assert_eq!(read_attachments(&mini, &id), [None]);
    finish_transfers(&mini);
    assert_eq!(read_attachments(&mini, &id), [Some(content.into())]);
    assert!(!mini.home.join("transfer.git").exists());
}

#[test]
fn a_host_that_refuses_files_is_one_problem_and_blocks_no_mail() {
    let (fleet, laptop, mini) = Fleet::pair();
    set_pre_receive_hook(&fleet, REJECT_FILES_SCRIPT);
    let id = send_file(&laptop, "plan.txt", "The plan", &[]);
    wait_until("the failures are reported", || {
        laptop.sync();
        list_problem_kinds(&laptop) == ["attachment"]
    });
    mini.sync();
    mini.run(&["attachment", "save", &id, "--output", "out"])
        .assert_failure(1, "has not uploaded it yet");

    set_pre_receive_hook(&fleet, "true");
    finish_transfers(&laptop);
    finish_transfers(&mini);
    assert_eq!(read_attachments(&mini, &id), [Some("The plan".into())]);
    assert_eq!(laptop.list_problems(), json!([]));
}

#[test]
fn a_term_that_is_added_before_the_upload_keeps_the_file_here() {
    let (fleet, laptop, _mini) = Fleet::pair();
    set_pre_receive_hook(&fleet, REJECT_FILES_SCRIPT);
    send_file(&laptop, "plan.txt", "The Heron plan", &[]);
    laptop
        .run(&["wall", "private", "add", "Heron"])
        .assert_success();
    wait_until("the wall stops the upload", || {
        laptop.sync();
        laptop
            .list_problems()
            .to_string()
            .contains("the wall now stops it")
    });
    set_pre_receive_hook(&fleet, "true");
    laptop.sync();
    assert!(!fleet.dump_objects().contains("Heron"));
}

#[test]
fn a_letter_that_is_recalled_before_its_push_uploads_nothing() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let id = send_file(&laptop, "plan.txt", "The plan", &["--no-push"]);
    laptop
        .run(&["recall", &id, "--as", "aimee"])
        .assert_success();
    finish_transfers(&laptop);
    assert!(!fleet.dump_objects().contains("The plan"));
}

#[test]
fn an_idle_tick_makes_one_connection_whatever_files_the_remote_has() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&mini, &fleet);
    send_file(&laptop, "plan.txt", "The plan", &[]);
    finish_transfers(&laptop);
    finish_transfers(&mini);
    mini.sync();
    ssh.set_script(SERVE_SCRIPT);
    mini.run(&["--tick"]).assert_success();
    assert_eq!(ssh.list_call_pids().len(), 1);
}

#[test]
fn the_files_follow_a_fleet_to_a_new_remote() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let ids = [&[][..], &["--sealed"]].map(|args| send_file(&laptop, "plan.txt", "The plan", args));
    finish_transfers(&laptop);
    let new_host = Fleet::new();
    laptop
        .run(&["remote", "set", new_host.url()])
        .assert_success();
    finish_transfers(&laptop);
    assert_eq!(list_file_refs(&new_host).len(), 2);
    mini.run(&["remote", "set", new_host.url()])
        .assert_success();
    finish_transfers(&mini);
    for id in ids {
        assert_eq!(read_attachments(&mini, &id), [Some("The plan".into())]);
    }
}
