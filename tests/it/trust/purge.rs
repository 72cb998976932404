//! Permanent deletion.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::*;
use crate::support::WorkingCopy;

/// In the subjects, paths and bodies of the letters to purge. Search stems neither word.
const MARKER_WORDS: [&str; 2] = ["zanzibar", "quokka"];

pub(super) fn send_purge_target(
    machine: &Machine,
    from: &str,
    to: &str,
    extra_args: &[&str],
) -> String {
    let send = [
        "send",
        "--as",
        from,
        "--to",
        to,
        "--origin",
        "harbour-co",
        "--subject",
        "Zanzibar deal",
        "--body",
        "The quokka signs.",
        "--again",
    ];
    machine.run_json(&[&send, extra_args].concat())["id"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// Returns each file or repo under `path` that contains a marker word, reachable or not.
fn find_traces(machine: &Machine, path: &Path) -> Vec<PathBuf> {
    let has_word = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes).to_lowercase();
        MARKER_WORDS.iter().any(|word| text.contains(word))
    };
    let mut found = Vec::new();
    let contents = if path.is_dir() {
        for entry in std::fs::read_dir(path).unwrap() {
            found.extend(find_traces(machine, &entry.unwrap().path()));
        }
        let is_repo = path.join("objects").exists();
        let mut git = machine.program("git");
        git.arg("--git-dir")
            .arg(path)
            .args(["cat-file", "--batch-all-objects", "--batch"]);
        if is_repo {
            git.run().assert_success().into_bytes()
        } else {
            Vec::new()
        }
    } else {
        std::fs::read(path).unwrap()
    };
    found.extend(
        (has_word(&contents) || has_word(path.as_os_str().as_encoded_bytes()))
            .then(|| path.to_owned()),
    );
    found
}

#[track_caller]
pub(super) fn assert_no_trace(fleet: &Fleet, machines: &[&Machine]) {
    let clone = tempfile::tempdir_in(fleet.directory()).unwrap();
    let mut git = machines[0].program("git");
    git.args(["clone", "-q", "--mirror", "--no-local", fleet.url()])
        .arg(clone.path())
        .run()
        .assert_success();
    let directories = machines
        .iter()
        .map(|machine| &*machine.user_home)
        .chain([clone.path()]);
    let found: Vec<_> = directories
        .flat_map(|directory| find_traces(machines[0], directory))
        .collect();
    assert_eq!(found, [] as [PathBuf; 0]);
}

#[test]
fn nothing_of_a_purged_letter_is_left_and_other_mail_survives() {
    let (fleet, laptop, mini) = Fleet::pair();
    let before = laptop.send("aimee", "craig", "Before", "Keep me.", &[]);
    let id = send_purge_target(
        &laptop,
        "aimee",
        "craig,haiden,daisy",
        &["--persist", "memory"],
    );
    mini.sync();
    assert!(mini.bind_session("craig").run_turn("1").contains("quokka"));
    let after = mini.send("craig", "aimee", "After", "Keep me too.", &[]);
    let found = find_traces(&mini, &mini.user_home);
    for file_name in ["mail.git", "MEMORY.md"] {
        assert!(
            found.iter().any(|path| path.ends_with(file_name)),
            "{found:?}"
        );
    }
    let queued = mini.send(
        "craig",
        "aimee",
        "Queued",
        "Sent meanwhile.",
        &["--no-push"],
    );

    let (tip, preview) = (fleet.get_tip(), laptop.run(&["purge", &id[18..]]));
    assert!(preview.stdout.contains("Zanzibar deal") && preview.stdout.contains("transcripts"));
    preview.assert_failure(2, "--yes");
    assert_eq!(fleet.get_tip(), tip);
    assert_eq!(laptop.run_json(&["purge", &id[18..], "--yes"])["purged"], 1);
    assert_no_trace(&fleet, &[&laptop]);

    // This machine has not heard of the purge, and its push must not bring the letter back.
    let racing = mini.send("haiden", "daisy", "Racing", "Built on the old tip.", &[]);
    assert_no_trace(&fleet, &[&laptop, &mini]);
    assert_on_synced_rebuilt_and_new_machine(&fleet, &laptop, |machine| {
        for kept in [&before, &after, &queued, &racing] {
            assert_eq!(machine.get_letter(kept)["verified"], true);
        }
        assert_eq!(machine.get_letter_state(&before), "delivered");
        assert_problems(machine, &[]);
    });
    assert_problems(&mini, &[]);
    laptop.run(&["resend", "--all"]).assert_success();
    assert_no_trace(&fleet, &[&laptop, &mini]);
}

#[test]
fn an_origin_goes_with_its_asks_replies_sealed_and_unsent_letters() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ask = send_purge_target(&laptop, "aimee", "craig", &["--kind", "question"]);
    let sealed = send_purge_target(&laptop, "aimee", "haiden", &["--sealed"]);
    let kept = laptop.send("aimee", "craig", "Ours", "The firm's own.", &[]);
    mini.sync();
    mini.run(&["read", &sealed, "--as", "haiden"])
        .assert_success();
    mini.run(&[
        "reply",
        &ask,
        "--as",
        "craig",
        "--body",
        "The quokka agrees.",
    ])
    .assert_success();
    push_file(
        &fleet,
        "postbox/inbox/noor/zanzibar.md",
        "from: maya\norigin: Harbour Co\n\nQuokka, manual.",
    );
    send_purge_target(&laptop, "aimee", "noor", &["--no-push"]);
    let held = [
        "send",
        "--to",
        "craig",
        "--origin",
        "harbour-co",
        "--subject",
        "Zanzibar",
        "--body",
        "My mobile is +44 7911 123456.",
    ];
    assert_eq!(laptop.run(&held).code, 3);

    assert_eq!(
        laptop.run_json(&["purge", "--origin", "Harbour Co", "--yes"])["purged"],
        6
    );
    mini.sync();
    laptop.sync();
    assert_no_trace(&fleet, &[&laptop, &mini]);
    assert_eq!(get_column(&mini.list_inbox("craig"), "id"), [kept]);
    assert_problems(&laptop, &[]);
    assert_problems(&mini, &[]);
    laptop
        .run(&["purge", "--origin", "harbour-co", "--yes"])
        .assert_failure(1, "nothing was purged");
}

#[test]
fn replies_are_named_or_taken_along() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = send_purge_target(&laptop, "aimee", "craig", &["--kind", "delegate"]);
    mini.sync();
    mini.run(&["close", &id, "--as", "craig"]).assert_success();
    mini.sync();
    // The reply has not been fetched here yet.
    let preview = laptop.run(&["purge", &id]).stdout;
    assert!(preview.contains("--with-replies"), "{preview}");
    assert_eq!(
        mini.run_json(&["purge", &id, "--with-replies", "--yes"])["purged"],
        2
    );
    laptop.sync();
    assert_no_trace(&fleet, &[&laptop, &mini]);
}

#[test]
fn a_backup_or_a_damaged_database_keeps_no_copy() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = send_purge_target(&laptop, "aimee", "craig", &[]);
    let backup = copy_machine(&fleet, &laptop, "backup");
    let aside = backup.home.join("damaged-earlier");
    std::fs::create_dir(&aside).unwrap();
    for file in ["state.db", "state.db-wal"] {
        std::fs::copy(laptop.home.join(file), aside.join(file)).unwrap();
    }
    mini.sync();
    mini.run(&["purge", &id, "--yes"]).assert_success();
    backup.sync();
    assert_no_trace(&fleet, &[&backup, &mini]);
}

#[test]
fn a_fleet_that_began_with_no_host_keeps_no_copy() {
    for moves in [false, true] {
        let fleet = Fleet::new();
        let laptop = fleet.create_machine("laptop");
        laptop
            .run(&[
                "init",
                "--founder",
                "maya",
                "--machine",
                "laptop",
                "--origin",
                "harbour-co",
            ])
            .assert_success();
        laptop.run(&["agent", "add", "aimee"]).assert_success();
        let id = send_purge_target(&laptop, "maya", "aimee", &[]);
        if moves {
            laptop.run(&["remote", "set", fleet.url()]).assert_success();
        }
        laptop.run(&["purge", &id, "--yes"]).assert_success();
        assert_no_trace(&fleet, &[&laptop]);
    }
}

#[test]
fn a_retired_machines_other_letters_stay_verified() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = send_purge_target(&laptop, "aimee", "craig", &[]);
    let kept = laptop.send("aimee", "craig", "Ours", "Keep me.", &[]);
    mini.run(&["machine", "retire", "laptop"]).assert_success();
    mini.run(&["purge", &id, "--yes"]).assert_success();
    assert_no_trace(&fleet, &[&mini]);
    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
        assert_eq!(machine.get_letter(&kept)["verified"], true)
    });
}

#[test]
fn a_purged_letter_put_back_is_not_delivered() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = send_purge_target(&laptop, "aimee", "craig", &[]);
    let path = find_path(&fleet, &[&id]);
    let letter = read_from_tip(&fleet, &path);
    laptop.run(&["purge", &id, "--yes"]).assert_success();
    push_file(&fleet, &path, letter);
    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
        assert_eq!(machine.run_json(&["search", "quokka"]), json!([]))
    });
}

#[test]
fn a_purge_brings_back_nothing_that_a_person_removed() {
    for is_scrubbed in [false, true] {
        let (fleet, laptop, mini) = Fleet::pair();
        let purged_id = send_purge_target(&mini, "craig", "aimee", &[]);
        let earlier = fleet.get_tip();
        let removed = laptop.send("aimee", "craig", "Removed", "By hand.", &[]);
        mini.sync();
        mini.bind_session("craig").run_turn("1");
        mini.sync();
        laptop.sync();
        if is_scrubbed {
            fleet.git(&["update-ref", "refs/heads/postbox", &earlier]);
        } else {
            let clone = fleet.clone_mail();
            clone.git(&["rm", "-q", &find_path(&fleet, &[&removed])]);
            clone.push();
            laptop.sync();
        }
        mini.run(&["purge", &purged_id, "--yes"]).assert_success();
        laptop.sync();
        assert!(
            !fleet
                .list_files()
                .iter()
                .any(|path| path.contains(&removed))
        );
        assert_eq!(
            laptop.list_problems().to_string().contains(&removed),
            is_scrubbed
        );
    }
}

#[test]
fn a_purge_that_an_old_copy_of_the_branch_undoes_is_reported_and_can_be_repeated() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = send_purge_target(&laptop, "aimee", "craig", &[]);
    mini.sync();
    laptop.run(&["purge", &id, "--yes"]).assert_success();
    fleet.git(&["branch", "-D", "postbox"]);
    mini.run(&["resend", "--all"]).assert_success();

    laptop.sync();
    mini.sync();
    assert_eq!(mini.list_inbox("craig"), json!([]));
    for machine in [&laptop, &mini] {
        assert!(
            machine
                .list_problems()
                .to_string()
                .contains(&format!("postbox purge {id}"))
        );
    }
    laptop.run(&["purge", &id, "--yes"]).assert_success();
    mini.sync();
    assert_no_trace(&fleet, &[&laptop, &mini]);
    assert_problems(&laptop, &[]);
    assert_problems(&mini, &[]);
}

#[test]
fn a_manual_letter_at_a_purged_path_still_arrives() {
    let (fleet, laptop, mini) = Fleet::pair();
    let path = "postbox/inbox/craig/letter.md";
    for body in ["A quokka.", "Another quokka."] {
        push_file(&fleet, path, format!("from: maya\n\n{body}"));
        laptop.sync();
        mini.sync();
        let id = get_column(&mini.list_inbox("craig"), "id").remove(0);
        laptop.run(&["purge", &id, "--yes"]).assert_success();
    }
    push_file(&fleet, path, "from: maya\n\nSomething new.");
    mini.sync();
    assert!(
        mini.bind_session("craig")
            .run_turn("1")
            .contains("Something new.")
    );
    assert_no_trace(&fleet, &[&laptop, &mini]);
}

#[test]
fn a_branch_with_the_firms_code_is_never_rewritten() {
    let fleet = Fleet::new();
    WorkingCopy::new(&fleet, "main")
        .write("src/app.js", "run();")
        .push();
    let laptop = fleet.create_machine("laptop");
    let init = [
        &build_init_args(fleet.url(), "maya", "laptop")[..],
        &["--origin", "harbour-co", "--branch", "main"],
    ]
    .concat();
    laptop.run(&init).assert_success();
    laptop.run(&["agent", "add", "aimee"]).assert_success();
    let id = send_purge_target(&laptop, "maya", "aimee", &[]);
    laptop
        .run(&["purge", &id])
        .assert_failure(4, "not Postbox's");
    // Their history would be rewritten too, so deleting them changes nothing.
    let clone = WorkingCopy::new(&fleet, "main");
    clone.git(&["rm", "-q", "src/app.js"]);
    clone.push();
    let tip = fleet.git(&["rev-parse", "main"]);
    laptop
        .run(&["purge", &id, "--yes"])
        .assert_failure(4, "not Postbox's");
    assert_eq!(fleet.git(&["rev-parse", "main"]), tip);
    assert_eq!(get_column(&laptop.list_inbox("aimee"), "id"), [id]);
}

#[test]
fn a_host_that_forbids_rewriting_leaves_everything_as_it_was() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let id = send_purge_target(&laptop, "aimee", "craig", &[]);
    fleet.git(&["config", "receive.denyNonFastForwards", "true"]);
    laptop
        .run(&["purge", &id, "--yes"])
        .assert_failure(1, "Allow force pushes");
    fleet.run_offline(|| {
        laptop
            .run(&["purge", &id, "--yes"])
            .assert_failure(1, "cannot reach")
    });
    assert_eq!(laptop.get_letter_state(&id), "pushed");
    assert_eq!(fleet.git(&["for-each-ref", "refs/postbox/purge"]), "");
}
