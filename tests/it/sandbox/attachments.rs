//! Files that go through the spool, and files that a sandbox reads.

use postbox::internals::mail::FileHash;
use serde_json::json;

use super::{SandboxedSession, confine_command, run_tick};
use crate::attachments::{
    PHONE, finish_transfers, is_stored_below, read_attachments, write_download,
};
use crate::support::{Fleet, ORIGIN, Runnable, get_column};

#[test]
fn a_file_crosses_from_one_sandbox_to_another() {
    let (_fleet, laptop, mini) = Fleet::pair_for_sandbox();
    let (aimee, craig) = (
        SandboxedSession::claim(&laptop, "aimee"),
        SandboxedSession::claim(&mini, "craig"),
    );
    let path = write_download(&laptop, "plan.txt", "The plan");
    let args = [
        "send",
        "--to",
        "craig",
        "--origin",
        ORIGIN,
        "--subject",
        "Plan",
        "--body",
        "Attached.",
        "--attach",
        &path,
    ];
    let id = aimee.run_json(&args)["id"].as_str().unwrap().to_owned();
    std::fs::remove_file(path).unwrap();
    assert_eq!(
        aimee.run_json(&["sent"])[0]["attachments"][0]["name"],
        "plan.txt"
    );
    finish_transfers(&laptop);
    assert!(!is_stored_below(&laptop.home.join("spool"), "The plan"));

    finish_transfers(&mini);
    let letter = craig.run_json(&["read", &id]);
    let mut cat = mini.program("cat");
    cat.arg(letter["attachments"][0]["path"].as_str().unwrap());
    assert_eq!(
        confine_command(&mini, &cat).run().assert_success(),
        "The plan"
    );

    let forward = craig.run_json(&["forward", &id, "--to", "daisy"]);
    finish_transfers(&mini);
    finish_transfers(&laptop);
    assert_eq!(
        read_attachments(&laptop, forward["id"].as_str().unwrap()),
        [Some("The plan".into())]
    );
}

#[test]
fn spooled_files_are_checked_again_whatever_the_request_claims() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let spool = laptop.home.join("spool");
    std::fs::create_dir_all(&spool).unwrap();
    let private = format!("Call her mobile on {PHONE}");
    let linked = write_download(&laptop, "linked.txt", "The linked plan");
    for (index, (claimed, to)) in [
        (private.as_str(), "craig"),
        ("A harmless plan", "craig"),
        ("The linked plan", "craig"),
        (&private, "nobody"),
    ]
    .into_iter()
    .enumerate()
    {
        let hash = FileHash::from_bytes(claimed.as_bytes());
        let file = spool.join(format!("{}.attachment", hash.storage_key()));
        match index {
            2 => std::os::unix::fs::symlink(&linked, file).unwrap(),
            _ => std::fs::write(file, &private).unwrap(),
        }
        let attachment = json!({
            "file": { "name": "../notes.txt", "size": claimed.len(), "sha256": hash },
            "was_location_removed": false,
            "findings": [],
        });
        let request = json!({
            "type": "send", "agent": "aimee", "id": format!("forged-{index:08}"), "sent": jiff::Timestamp::now(),
            "draft": { "to": to, "origin": ORIGIN, "subject": format!("Note {index}"), "body": "Attached.", "attachments": [attachment] },
        });
        std::fs::write(spool.join(format!("{index}.json")), request.to_string()).unwrap();
    }
    run_tick(&laptop);
    laptop.sync();
    let held = laptop.run_json(&["wall", "held"]);
    let classes = held
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .flat_map(|letter| get_column(&letter["findings"], "class"));
    assert_eq!(
        Vec::from_iter(classes),
        ["phone", "unreadable", "unreadable", "phone"]
    );
    let objects = fleet.dump_objects();
    assert!(!objects.contains("7911") && !objects.contains("notes.txt"));
}
