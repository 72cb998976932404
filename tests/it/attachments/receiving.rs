use serde_json::json;

use super::*;
use crate::support::{get_column, list_problem_kinds};

#[test]
fn the_frame_gives_each_file_a_line_with_its_path() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = send_file(&laptop, "plan.txt", "The plan", &[]);
    finish_transfers(&laptop);
    mini.run(&["--tick"]).assert_success();
    crate::support::wait_until("the tick's download ends", || {
        read_attachments(&mini, &id) != [None]
    });
    let frame = mini.bind_session("craig").run_turn("t1");
    let (_, path) = frame
        .split_once("> See the files.\nFiles:\n> plan.txt (8 bytes): ")
        .expect(&frame);
    assert_eq!(std::fs::read_to_string(path).unwrap(), "The plan");
}

#[test]
fn ten_long_names_and_a_long_body_fit_in_the_frame() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let paths = Vec::from_iter((0..10).map(|index| {
        write_download(
            &laptop,
            &format!("{}{index}.txt", "plan ".repeat(38)),
            "The plan",
        )
    }));
    let mut args = vec!["--no-push", "--kind", "question"];
    args.extend(paths.iter().flat_map(|path| ["--attach", path]));
    laptop.send(
        "aimee",
        "daisy",
        "Files",
        &"A long letter. ".repeat(2_000),
        &args,
    );
    let frame = laptop.bind_session("daisy").run_turn("t1");
    assert!(
        frame.len() < postbox::internals::mail::context::MAX_BYTES,
        "{}",
        frame.len()
    );
    assert_eq!(frame.matches("(8 bytes): /").count(), 10, "{frame}");
    assert!(frame.contains("cut here"));
}

#[test]
fn save_downloads_on_demand_and_overwrites_nothing() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let paths = [("Plan.txt", "The plan"), ("budget.csv", "a,b")]
        .map(|(name, content)| write_download(&laptop, name, content));
    let id = laptop.send(
        "aimee",
        "daisy",
        "Plan",
        "Attached.",
        &["--attach", &paths[0], "--attach", &paths[1]],
    );
    finish_transfers(&laptop);
    mini.sync();
    let own_file = write_download(&mini, "own.txt", "Mine");
    std::os::unix::fs::symlink(&own_file, mini.user_home.join("Downloads/Plan.txt")).unwrap();

    let save = |args: &[&str]| mini.run_json(&[&["attachment", "save", &id], args].concat());
    let saved = save(&["plan.TXT", "--output", "~/Downloads"]);
    let path = saved[0]["path"].as_str().unwrap();
    assert!(path.ends_with("Downloads/Plan (2).txt"), "{path}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "The plan");
    assert_eq!(std::fs::read_to_string(own_file).unwrap(), "Mine");
    assert_eq!(
        save(&["Plan.txt", "--output", "Downloads"])[0]["name"],
        "Plan.txt"
    );
    assert!(!mini.user_home.join("Downloads/Plan (3).txt").exists());
    assert_eq!(read_attachments(&mini, &id)[1], None);
    assert_eq!(
        get_column(&save(&["--output", "new/directory"]), "name"),
        ["Plan.txt", "budget.csv"]
    );
    mini.run(&["attachment", "save", &id, "deck.pdf", "--output", "."])
        .assert_failure(2, "It has: Plan.txt, budget.csv.");
}

#[test]
fn save_replaces_a_stored_copy_that_was_edited() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = send_file(&laptop, "plan.txt", "The plan", &[]);
    finish_transfers(&laptop);
    finish_transfers(&mini);
    let stored = mini.get_letter(&id)["attachments"][0]["path"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(std::fs::metadata(&stored).unwrap().permissions().readonly());
    std::fs::remove_file(&stored).unwrap();
    std::fs::write(&stored, "The scam").unwrap();
    mini.run(&["attachment", "save", &id, "--output", "out"])
        .assert_success();
    assert_eq!(
        std::fs::read_to_string(mini.user_home.join("out/plan.txt")).unwrap(),
        "The plan"
    );
}

#[test]
fn a_name_from_the_remote_cannot_leave_its_directory() {
    let (fleet, laptop, mini) = Fleet::pair();
    send_file(&laptop, "plan.txt", "The plan", &[]);
    finish_transfers(&laptop);
    let hash = compute_hash("The plan");
    let list: String = ["../../../escaped", "/escaped", "..", ".zshenv"]
        .map(|name| format!("- {name} (8 bytes, sha256 {hash})\n"))
        .concat();
    let letter = format!(
        "---\nid: typed-letter\nfrom: maya\nattachment_count: 4\n---\nHi\n\nAttachments:\n{list}"
    );
    fleet
        .clone_mail()
        .write("postbox/inbox/craig/note.md", letter)
        .push();
    finish_transfers(&mini);
    mini.run(&[
        "attachment",
        "save",
        "typed-letter",
        "--output",
        "a/b/c/out",
    ])
    .assert_success();

    let output_directory = mini.user_home.join("a/b/c/out");
    assert_eq!(std::fs::read_dir(&output_directory).unwrap().count(), 4);
    for path in list_paths(fleet.directory()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if name.contains("escaped") || name.contains("zshenv") {
            assert!(name.starts_with('_'), "{path:?}");
            assert!(
                path.starts_with(&output_directory)
                    || path.starts_with(mini.home.join("attachments"))
            );
        }
    }
}

#[test]
fn a_file_whose_hash_differs_is_a_problem_until_it_is_resent() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = send_file(&laptop, "plan.txt", "The plan", &[]);
    finish_transfers(&laptop);
    let genuine_ref = list_file_refs(&fleet).remove(0);
    let other = write_download(&laptop, "other.txt", "The scam");
    laptop.send(
        "aimee",
        "daisy",
        "Other",
        "Attached.",
        &["--attach", &other],
    );
    finish_transfers(&laptop);
    let other_ref = list_file_refs(&fleet)
        .into_iter()
        .find(|name| *name != genuine_ref)
        .unwrap();
    fleet.git(&["update-ref", &genuine_ref, &other_ref]);

    crate::support::wait_until("the download fails", || {
        mini.sync();
        list_problem_kinds(&mini) == ["attachment"]
    });
    assert_eq!(read_attachments(&mini, &id), [None]);
    assert!(!mini.home.join("attachments").exists());
    mini.run(&["attachment", "save", &id, "--output", "out"])
        .assert_failure(1, "does not match");

    laptop.run(&["resend", &id]).assert_success();
    finish_transfers(&laptop);
    finish_transfers(&mini);
    assert_eq!(read_attachments(&mini, &id), [Some("The plan".into())]);
    assert_eq!(mini.list_problems(), json!([]));
}

#[test]
fn an_export_downloads_the_files_that_this_machine_lacks() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let path = write_download(&laptop, "plan.txt", "The plan");
    let id = laptop.send("aimee", "daisy", "Plan", "Attached.", &["--attach", &path]);
    finish_transfers(&laptop);
    mini.sync();
    let summary = mini.run_json(&[
        "export",
        "has:attachment",
        "--format",
        "markdown",
        "--output",
        "out",
    ]);
    assert_eq!(summary["missing_attachments"], 0);
    let exported = mini
        .user_home
        .join("out/attachments")
        .join(id)
        .join("plan.txt");
    assert_eq!(std::fs::read_to_string(exported).unwrap(), "The plan");
}
