use std::os::unix::fs::MetadataExt;

use serde_json::json;

use super::*;
use crate::support::get_column;

const MIB: usize = 1024 * 1024;

#[test]
fn files_arrive_byte_for_byte_under_their_names_and_without_their_paths() {
    let (fleet, laptop, mini) = Fleet::pair();
    let files = [
        ("Q3 plan.md", "# Plan\r\nShip it\r\n"),
        ("見積.csv", "a,b\n"),
        ("empty.txt", ""),
    ];
    let paths = files.map(|(name, content)| write_download(&laptop, name, content));
    let sent = try_send_files(
        &laptop,
        &paths.each_ref().map(String::as_str),
        &["--no-push"],
    )
    .parse_json();
    let id = sent["id"].as_str().unwrap();
    std::fs::remove_dir_all(laptop.user_home.join("Downloads")).unwrap();
    finish_transfers(&laptop);
    finish_transfers(&mini);

    let letter = mini.get_letter(id);
    assert_eq!(
        (&letter["verified"], &letter["body"]),
        (&json!(true), &json!("See the files."))
    );
    let attachments = &letter["attachments"];
    assert_eq!(get_column(attachments, "name"), files.map(|(name, _)| name));
    assert_eq!(
        get_column(attachments, "sha256"),
        files.map(|(_, content)| compute_hash(content))
    );
    assert_eq!(attachments[1]["size"], 4);
    assert_eq!(
        read_attachments(&mini, id),
        files.map(|(_, content)| Some(content.into()))
    );
    assert!(!fleet.dump_objects().contains("Downloads"));
    assert!(!dump_local_objects(&mini).contains("Ship it"));
    assert_eq!(mini.list_problems(), json!([]));
}

#[test]
fn an_invalid_path_or_size_is_refused_and_nothing_is_stored() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let tip = fleet.get_tip();
    let valid = write_download(&laptop, "valid.txt", "Valid");
    let oversized = write_download(&laptop, "big.txt", vec![b' '; 10 * MIB + 1]);
    let large = write_download(&laptop, "large.txt", vec![b' '; 9 * MIB]);
    let pipe = laptop.user_home.join("pipe");
    laptop.program("mkfifo").arg(&pipe).run().assert_success();
    for (paths, code, message) in [
        (vec!["missing.pdf"], 2, "No such file"),
        (vec!["Downloads"], 2, "is a directory"),
        (vec!["/dev/zero"], 2, "device, pipe or socket"),
        (vec!["pipe"], 2, "device, pipe or socket"),
        (vec!["postbox/seal.key"], 4, "Postbox's own files"),
        (vec![&oversized], 4, "10 MiB"),
        (vec![&large; 3], 4, "25 MiB"),
        (vec![&valid; 10], 4, "at most 10 attachments, not 11"),
    ] {
        try_send_files(&laptop, &[&[valid.as_str()], &paths[..]].concat(), &[])
            .assert_failure(code, message);
    }
    assert_eq!(laptop.run_json(&["sent", "--as", "aimee"]), json!([]));
    assert_eq!(fleet.get_tip(), tip);
    assert!(!is_stored_below(&laptop.home, "valid.txt"));
}

#[test]
fn equal_names_are_numbered_and_a_retry_is_not_sent_twice() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let first = write_download(&laptop, "a/notes.txt", "First");
    let second = write_download(&laptop, "b/notes.txt", "Second");
    let send = || {
        try_send_files(
            &laptop,
            &[&first, &second, "~/Downloads/a/notes.txt"],
            &["--no-push"],
        )
        .parse_json()
    };
    assert_eq!(
        get_column(&send()["attachments"], "name"),
        ["notes.txt", "notes (2).txt"]
    );
    assert_eq!(send()["duplicate"], true);
    write_download(&laptop, "b/notes.txt", "Second, revised");
    assert_eq!(send()["duplicate"], false);
}

#[test]
fn identical_content_is_stored_once_on_the_remote_and_on_each_machine() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ids = ["deck.txt", "copy.txt"].map(|name| send_file(&laptop, name, "One deck", &[]));
    finish_transfers(&laptop);
    finish_transfers(&mini);
    let received = mini.get_letter(&ids[0])["attachments"][0]["path"].clone();
    mini.run(&[
        "reply",
        &ids[0],
        "--as",
        "craig",
        "--body",
        "Back",
        "--attach",
        received.as_str().unwrap(),
    ])
    .assert_success();
    finish_transfers(&mini);

    assert_eq!(list_file_refs(&fleet).len(), 1);
    assert_eq!(fleet.dump_objects().matches("One deck").count(), 1);
    for machine in [&laptop, &mini] {
        let inodes = ids.each_ref().map(|id| {
            let letter = machine.get_letter(id);
            std::fs::metadata(letter["attachments"][0]["path"].as_str().unwrap())
                .unwrap()
                .ino()
        });
        assert_eq!(inodes[0], inodes[1]);
    }
}

#[test]
fn a_forward_carries_the_files_even_from_a_machine_that_lacked_them() {
    let (fleet, laptop, mini) = Fleet::pair();
    let path = write_download(&laptop, "plan.txt", "The plan");
    let id = laptop.send("aimee", "daisy", "Plan", "Attached.", &["--attach", &path]);
    finish_transfers(&laptop);
    mini.sync();
    assert_eq!(read_attachments(&mini, &id), [None]);
    let forward = mini.run_json(&["forward", &id, "--to", "haiden"]);
    let forward_id = forward["id"].as_str().unwrap();
    assert_eq!(
        read_attachments(&mini, forward_id),
        [Some("The plan".into())]
    );
    assert!(
        !mini.get_letter(forward_id)["body"]
            .to_string()
            .contains("sha256")
    );
    finish_transfers(&mini);
    assert_eq!(list_file_refs(&fleet).len(), 1);
}

#[test]
fn a_sealed_letter_reveals_neither_content_nor_name_nor_hash() {
    let (fleet, laptop, mini) = Fleet::pair();
    let studio = fleet.join("studio", "ravi", &[]);
    let content = "The merger terms";
    let args = ["--sealed", "--option", "Sign", "--option", "Wait"];
    let id = send_file(&laptop, "merger.txt", content, &args);
    finish_transfers(&laptop);
    studio.sync();
    finish_transfers(&mini);
    assert_eq!(read_attachments(&mini, &id), [Some(content.into())]);
    assert_eq!(mini.get_letter(&id)["options"], json!(["Sign", "Wait"]));

    let public = fleet.dump_objects() + &list_file_refs(&fleet).join("\n");
    assert!(!public.contains("merger") && !public.contains(&compute_hash(content)[..16]));
    assert_eq!(studio.get_letter(&id)["attachments"], json!([]));
    studio
        .run(&["attachment", "save", &id, "--output", "out"])
        .assert_failure(2, "has no attachment");
}
