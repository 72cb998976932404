//! `wall check` on documents, which the binary reads in a child process.

use serde_json::{Value, json};

use super::{PHONE, build_zip, get_fixture_path, load_fixture};
use crate::support::{Fleet, Runnable, WorkingCopy};

#[test]
fn a_finding_names_its_part_and_never_its_value() {
    let fleet = Fleet::new();
    let machine = fleet.create_machine("laptop");
    let check = |name: &str| {
        machine
            .command(&["wall", "check"])
            .arg(get_fixture_path(name))
            .run()
    };
    assert_eq!(check("clean.pptx").assert_success(), "Nothing found.\n");
    let run = check("phones.pptx");
    assert!(
        run.stdout.contains("slide 2 notes, line 1: phone.") && !run.stdout.contains("555"),
        "{run:#?}"
    );
    run.assert_failure(3, "3 findings");
    check("scan.pdf").assert_failure(1, "scan.pdf: page 1: a picture");

    let zip = build_zip(&[
        (&format!("{PHONE} a"), PHONE.as_bytes()),
        (&format!("{PHONE} b"), b"\0"),
    ]);
    std::fs::write(machine.user_home.join("a.zip"), zip).unwrap();
    let run = machine.run(&["wall", "check", "--json", "a.zip"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert!(run.code == 3 && !run.stdout.contains("555"), "{run:#?}");
    assert_eq!(report["findings"][2]["location"], "a.zip/[removed phone] a");
    assert_eq!(
        report["unreadable"],
        json!(["a.zip/[removed phone] b: a format that the wall does not read"])
    );
}

#[test]
fn a_staged_document_is_read() {
    let fleet = Fleet::new();
    let (machine, clone) = (
        fleet.create_machine("laptop"),
        WorkingCopy::new(&fleet, "main"),
    );
    let check = |name: &str| {
        clone.write("plan", load_fixture(name)).git(&["add", "-A"]);
        machine
            .command(&["wall", "check", "--staged"])
            .current_dir(&clone.directory)
            .run()
    };
    check("clean.docx").assert_success();
    assert!(
        check("phones.docx")
            .stdout
            .contains("plan, comments, line 1: phone.")
    );
    check("scan.pdf").assert_failure(1, "cannot check plan");
}
