//! Documents that LibreOffice wrote, from `send --attach` to the recipient.

use super::*;

const EXTENSIONS: [&str; 7] = ["docx", "xlsx", "pptx", "pdf", "odt", "ods", "odp"];

fn get_document_path(stem: &str, extension: &str) -> String {
    format!(
        "{}/tests/data/documents/{stem}.{extension}",
        env!("CARGO_MANIFEST_DIR")
    )
}

#[test]
fn a_clean_document_of_each_format_arrives_byte_for_byte() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let paths = EXTENSIONS.map(|extension| get_document_path("clean", extension));
    let sent = try_send_files(&laptop, &paths.each_ref().map(String::as_str), &[]).parse_json();
    finish_transfers(&laptop);
    finish_transfers(&mini);
    let expected = paths.map(|path| Some(std::fs::read(path).unwrap()));
    assert!(read_attachments(&mini, sent["id"].as_str().unwrap()) == expected);
}

#[test]
fn a_document_with_a_phone_number_is_held_and_is_in_no_git_object() {
    let (fleet, laptop, _mini) = Fleet::pair();
    // The number in each of these parts is split across formatting runs.
    let locations = [
        "tracked deletions",
        "sheet Budget",
        "slide 2",
        "page 1",
        "line ",
        "sheet Budget",
        "slide 2",
    ];
    for (extension, location) in EXTENSIONS.into_iter().zip(locations) {
        let error = try_send_files(&laptop, &[&get_document_path("phones", extension)], &[])
            .assert_failure(3, &format!("phone in phones.{extension} ({location}"));
        assert!(!error.contains("555-01"), "{error}");
    }
    finish_transfers(&laptop);
    assert_eq!(list_file_refs(&fleet), [""; 0]);
    // A number inside a document is compressed, so look for the documents' signatures too.
    let (remote, local) = (fleet.dump_objects(), dump_local_objects(&laptop));
    for needle in ["555-01", "PK\x03\x04", "%PDF-", "phones."] {
        assert!(
            !remote.contains(needle) && !local.contains(needle),
            "{needle:?}"
        );
    }
}
