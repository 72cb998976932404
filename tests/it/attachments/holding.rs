use serde_json::json;

use super::*;
use crate::support::pty::{self, Pty};
use crate::support::{ORIGIN, get_column};

fn spawn_on_terminal(machine: &Machine, args: &[&str]) -> Pty {
    let mut command = pty::build_command(env!("CARGO_BIN_EXE_postbox"), &machine.user_home);
    command.env("POSTBOX_HOME", &machine.home);
    command.args(args);
    Pty::spawn(command, pty::create_size(250, 40))
}

fn get_only_held(machine: &Machine) -> (String, Value) {
    let held = machine.run_json(&["wall", "held"]);
    assert_eq!(held.as_array().unwrap().len(), 1, "{held}");
    (held[0]["id"].as_str().unwrap().to_owned(), held[0].clone())
}

#[test]
fn a_finding_names_the_file_and_its_content_is_in_no_git_object() {
    let (fleet, laptop, mini) = Fleet::pair();
    let clean = write_download(&laptop, "plan.txt", "The plan");
    let private = write_download(
        &laptop,
        "notes.txt",
        format!("Notes\nCall her mobile on {PHONE}"),
    );
    let error = try_send_files(&laptop, &[&clean, &private], &[])
        .assert_failure(3, "phone in notes.txt (line 2)");
    laptop.sync();
    let (id, held) = get_only_held(&laptop);
    let finding = &held["findings"][0];
    assert_eq!(
        [
            &finding["class"],
            &finding["field"],
            &finding["file"],
            &finding["location"]
        ],
        ["phone", "attachments", "notes.txt", "line 2"]
    );
    let exposed = [
        error,
        held.to_string(),
        fleet.dump_objects(),
        dump_local_objects(&laptop),
    ]
    .concat();
    assert!(!exposed.contains("7911") && !exposed.contains("The plan"));

    laptop.run(&["wall", "redact", &id]).assert_success();
    finish_transfers(&laptop);
    finish_transfers(&mini);
    assert_eq!(read_attachments(&mini, &id), [Some("The plan".into())]);
    assert!(
        !fleet.dump_objects().contains("7911") && !is_stored_below(&laptop.home, "7911 123456")
    );
}

#[test]
fn a_private_term_in_a_name_is_held_and_a_discard_deletes_the_file() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    laptop
        .run(&["wall", "private", "add", "Heron"])
        .assert_success();
    let path = write_download(&laptop, "Heron plan.txt", "A harmless plan");
    try_send_files(&laptop, &[&path], &[])
        .assert_failure(3, "private-term in the name of attachment 1");
    let (id, held) = get_only_held(&laptop);
    assert!(!held.to_string().contains("Heron"), "{held}");
    laptop.run(&["wall", "discard", &id]).assert_success();
    assert!(!is_stored_below(&laptop.home, "A harmless plan"));
}

#[test]
fn the_names_that_computers_give_to_files_are_not_held() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let paths = [
        "Screenshot 2027-01-08 at 14.22.52.txt",
        "Screenshot 2027-01-08 at 2.22.52\u{202f}PM.txt",
        "IMG_20270108_142252.txt",
        "PXL_20270108_142252123.txt",
        "export-1799235030.csv",
        "logo@2x.txt",
    ]
    .map(|name| write_download(&laptop, name, "The plan"));
    try_send_files(
        &laptop,
        &paths.each_ref().map(String::as_str),
        &["--no-push"],
    )
    .assert_success();
}

#[test]
fn an_unreadable_file_waits_until_a_founder_looks_and_releases_it() {
    let (fleet, laptop, mini) = Fleet::pair();
    let path = write_download(&laptop, "scan.bin", BINARY);
    try_send_files(&laptop, &[&path], &[]).assert_failure(3, "unreadable content in scan.bin");
    // Without a terminal, the founder's own send is a script's.
    laptop
        .try_send("maya", "craig", "Other", "Attached.", &["--attach", &path])
        .assert_failure(3, "unreadable");
    let ids = get_column(&laptop.run_json(&["wall", "held"]), "id");
    laptop.run(&["wall", "discard", &ids[0]]).assert_success();
    laptop.sync();
    assert!(!fleet.dump_objects().contains("opaque-content"));

    let (id, held) = get_only_held(&laptop);
    let staged = held["attachments"][0]["path"].as_str().unwrap();
    assert_eq!(std::fs::read(staged).unwrap(), BINARY);
    spawn_on_terminal(&laptop, &["wall", "release", &id])
        .wait_for_text(staged)
        .wait_for_text("Send it as it is?")
        .type_text("y\r")
        .wait_for_text("to craig: pushed");
    finish_transfers(&mini);
    assert_eq!(read_attachments(&mini, &id), [Some(BINARY.into())]);
    assert_eq!(mini.get_letter(&id)["released_by"], "maya");
}

#[test]
fn another_file_under_the_same_subject_does_not_replace_a_held_letter() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    for name in ["first.bin", "second.bin"] {
        let path = write_download(&laptop, name, [BINARY, name.as_bytes()].concat());
        try_send_files(&laptop, &[&path], &[]).assert_failure(3, "unreadable");
    }
    assert_eq!(laptop.run_json(&["status"])["held"], 2);
}

#[test]
fn a_founder_in_person_confirms_only_what_the_wall_cannot_read() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let opaque = write_download(&laptop, "scan.bin", BINARY);
    let private = write_download(&laptop, "notes.txt", format!("Call her mobile on {PHONE}"));
    let send = |subject: &str, extra_args: &[&str]| {
        let args = [
            "send",
            "--to",
            "craig",
            "--origin",
            ORIGIN,
            "--subject",
            subject,
            "--body",
            subject,
            "--attach",
            &opaque,
        ];
        spawn_on_terminal(&laptop, &[&args, extra_args].concat())
    };
    send("Confirmed", &[])
        .wait_for_text("[y/N]")
        .type_text("y\r")
        .wait_for_text("to craig: pushed");
    send("Declined", &[])
        .wait_for_text("[y/N]")
        .type_text("\r")
        .wait_for_text("Found unreadable");
    send("Private", &["--attach", &private]).wait_for_text("Found phone");
    finish_transfers(&mini);
    let inbox = mini.list_inbox("craig");
    assert_eq!(get_column(&inbox, "subject"), ["Confirmed"]);
    assert_eq!(
        read_attachments(&mini, &get_column(&inbox, "id")[0]),
        [Some(BINARY.into())]
    );
}

#[test]
fn a_term_that_is_added_before_the_push_holds_the_letter_with_its_file() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let id = send_file(&laptop, "plan.txt", "The Heron plan", &["--no-push"]);
    laptop
        .run(&["wall", "private", "add", "Heron"])
        .assert_success();
    finish_transfers(&laptop);
    let (held_id, held) = get_only_held(&laptop);
    assert_eq!(
        (held_id, &held["findings"][0]["file"]),
        (id, &json!("plan.txt"))
    );
    let objects = fleet.dump_objects();
    assert!(!objects.contains("Heron") && !objects.contains("plan.txt"));
}

#[test]
fn a_picture_is_sent_without_its_location_and_the_sender_is_told() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let photo = include_bytes!("../../data/documents/photo.jpg");
    let path = write_download(&laptop, "photo.jpg", photo);
    let note = "Location data was removed from photo.jpg";
    try_send_files(&laptop, &[&path], &[]).assert_failure(3, note);
    spawn_on_terminal(&laptop, &["wall", "release", &get_only_held(&laptop).0])
        .wait_for_text(note)
        .wait_for_text("Send it as it is?")
        .type_text("y\r")
        .wait_for_text("to craig: pushed");
    finish_transfers(&mini);
    let received = read_attachments(&mini, &get_column(&mini.list_inbox("craig"), "id")[0]);
    let has_location = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains("GPSLatitude");
    assert!(has_location(photo) && !has_location(received[0].as_ref().unwrap()));
    assert_eq!(std::fs::read(path).unwrap(), photo);
}
