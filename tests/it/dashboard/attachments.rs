//! Attaching in the composer, and a letter's files in the reader.

use postbox::internals::engine::attachments::stage_attachment;
use postbox::internals::mail::{AttachmentName, Kind};
use postbox::internals::query::views::LetterView;
use postbox::internals::tui::Event;

use super::agency::{Agency, PHONE, build_draft, run_full_sync, send_draft};
use super::driver::Driver;
use crate::attachments::BINARY;

/// Opens the composer on a complete letter to craig. Returns the directory that holds `files`.
fn start_letter(driver: &mut Driver, files: &[(&str, &[u8])]) -> String {
    let directory = driver.agency.directory.path().join("My files");
    std::fs::create_dir(&directory).unwrap();
    for (name, bytes) in files {
        std::fs::write(directory.join(name), bytes).unwrap();
    }
    driver
        .press("c ctrl+u")
        .type_text("craig\nQuokka\n\n")
        .press("right enter")
        .type_text("See the files.");
    directory.to_str().unwrap().to_owned()
}

fn read_on_peer(driver: &Driver) -> (LetterView, Vec<Vec<u8>>) {
    let letter = driver.agency.find_on_peer("Quokka").unwrap();
    let paths = letter
        .attachments
        .iter()
        .map(|view| view.path.as_ref().unwrap());
    let contents = paths.map(|path| std::fs::read(path).unwrap()).collect();
    (letter, contents)
}

#[test]
fn a_path_is_completed_and_dropped_files_are_attached() {
    let driver = &mut Driver::open(Agency::new());
    let files: [(&str, &[u8]); 3] = [
        ("budget.csv", b"a,b"),
        ("Q3 plan.txt", b"Plan"),
        ("logo.txt", b"Logo"),
    ];
    let directory = start_letter(driver, &files);
    driver
        .press("ctrl+o")
        .type_text(directory.trim_end_matches("les"))
        .press("tab")
        .assert_contains("Q3 plan.txt")
        .type_text("bud\n")
        .assert_contains("Attached budget.csv");
    let dropped = format!(
        "{0}/Q3\\ plan.txt {0}/logo.txt ",
        directory.replace(' ', "\\ ")
    );
    driver
        .send_event(Event::Paste(dropped))
        .assert_contains("budget.csv, Q3 plan.txt, logo.txt")
        .send_event(Event::Paste("/no/such/file".to_owned()))
        .press("ctrl+o")
        .click("Remove logo.txt")
        .press("ctrl+s enter")
        .advance_clock(30);
    let (letter, contents) = read_on_peer(driver);
    assert_eq!(contents, [files[0].1, files[1].1]);
    assert_eq!(letter.released_by, None);
    assert!(driver.agency.find_on_peer("such file").is_some());
}

#[test]
fn a_finding_blocks_the_review_which_confirms_an_unreadable_file() {
    let driver = &mut Driver::open(Agency::new());
    let private = format!("Call her mobile on {PHONE}");
    let directory = start_letter(
        driver,
        &[("notes.txt", private.as_bytes()), ("scan.bin", BINARY)],
    );
    driver
        .send_event(Event::Paste(format!(
            "{directory}/notes.txt\n{directory}/scan.bin"
        )))
        .assert_contains("In notes.txt (line 1)")
        .press("ctrl+s")
        .assert_contains("The wall holds this letter")
        .press("ctrl+r ctrl+s")
        .assert_contains("Not checked: scan.bin")
        .assert_contains("Enter: confirm and send")
        .press("enter")
        .advance_clock(30);
    let (letter, contents) = read_on_peer(driver);
    assert_eq!(contents, [BINARY]);
    assert_eq!(letter.released_by.unwrap().as_str(), "maya");
}

#[test]
fn a_received_file_is_previewed_and_saved_and_a_script_is_never_opened() {
    let agency = Agency::new();
    let mut draft = build_draft("maya", Kind::Fyi, "Quokka", "See the files.");
    for (name, content) in [
        ("plan.txt", "Launch on \u{1b}[31mFriday"),
        ("run.command", "echo hi"),
        ("deck.txt", "#!/bin/sh"),
    ] {
        stage_attachment(
            &agency.mini,
            &mut draft,
            AttachmentName::sanitise(name),
            content.as_bytes(),
        )
        .unwrap();
    }
    send_draft(&agency.mini, "craig", &draft);
    run_full_sync(&agency.laptop);
    let output_directory = agency.directory.path().join("saved");
    let driver = &mut Driver::open(agency);
    driver
        .find("Quokka")
        .assert_contains("run.command (7 bytes)")
        .press("O enter")
        .assert_contains("Launch on Friday")
        .press("esc O")
        .type_text("Open run\n")
        .assert_contains("could run a program")
        .press("esc O")
        .type_text("Open deck\n")
        .assert_contains("That did not work")
        .press("esc O")
        .type_text("Save run\n")
        .press("ctrl+u")
        .type_text(&format!("{}\n", output_directory.display()))
        .assert_contains("Saved as");
    assert_eq!(
        std::fs::read(output_directory.join("run.command")).unwrap(),
        b"echo hi"
    );
}

#[test]
fn an_agents_unreadable_file_is_released_from_the_held_list() {
    let agency = Agency::new();
    let mut draft = build_draft("craig", Kind::Fyi, "Quokka", "See the files.");
    stage_attachment(
        &agency.laptop,
        &mut draft,
        AttachmentName::sanitise("scan.bin"),
        BINARY,
    )
    .unwrap();
    let actor = postbox::internals::engine::Actor::new("aimee".parse().unwrap());
    postbox::internals::commands::send::send_letter(
        &agency.laptop,
        &actor,
        &draft,
        Default::default(),
    )
    .unwrap();
    let driver = &mut Driver::open(agency);
    driver
        .find("Held by the wall")
        .assert_contains("In scan.bin")
        .press("O enter")
        .assert_contains("Not shown")
        .press("esc ctrl+l")
        .assert_not_contains("always allow")
        .press("enter");
    assert_eq!(read_on_peer(driver).1, [BINARY]);
}
