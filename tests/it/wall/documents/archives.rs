use postbox::internals::wall::document::Reason;

use super::{PHONE, assert_unreadable, build_zip, list_findings, load_fixture};

#[test]
fn entries_are_read_by_content_and_their_names_are_scanned() {
    let inner = build_zip(&[("deck.txt", &load_fixture("phones.pptx"))]);
    let zip = build_zip(&[
        ("Documents/blue-heron.md", b"Fine."),
        ("notes.png", PHONE.as_bytes()),
        ("b.zip", &inner),
    ]);
    assert_unreadable(&zip, &[]);
    assert_eq!(
        list_findings(&zip),
        [
            "a.zip/b.zip/deck.txt properties: (415) 555-0116",
            "a.zip/b.zip/deck.txt slide 2 notes: (415) 555-0111",
            "a.zip/b.zip/deck.txt slide 2: (415) 555-0110",
            "a.zip/notes.png: (415) 555-0132",
            "file names: blue-heron",
        ]
    );
}

#[test]
fn the_metadata_that_finder_adds_is_scanned_and_not_held() {
    let apple_double =
        b"\0\x05\x16\x07\0\x02\0\0Mac OS X        \0\0https://blue-heron.example/a\0";
    let zip = build_zip(&[("plan.md", b"Fine."), ("__MACOSX/._plan.md", apple_double)]);
    assert_unreadable(&zip, &[]);
    assert_eq!(
        list_findings(&zip),
        ["a.zip/__MACOSX/._plan.md: blue-heron"]
    );
}

#[test]
fn an_encrypted_damaged_or_unknown_entry_is_unreadable() {
    let zip = build_zip(&[("plan.md", b"Fine.")]);
    let find = |needle: &[u8]| memchr::memmem::find(&zip, needle).unwrap();

    let mut encrypted = zip.clone();
    let flags_offset = find(b"PK\x01\x02") + 8;
    encrypted[flags_offset] |= 1;
    assert_unreadable(&encrypted, &[("a.zip/plan.md", Reason::Encrypted)]);

    let mut damaged = zip.clone();
    damaged[find(b"Fine.")] = b'M';
    assert_unreadable(&damaged, &[("a.zip/plan.md", Reason::Malformed)]);

    assert_unreadable(&zip[..zip.len() - 30], &[("", Reason::Malformed)]);
    assert_unreadable(
        &[&zip, PHONE.as_bytes()].concat(),
        &[("", Reason::Malformed)],
    );
    assert_unreadable(
        &build_zip(&[("tool", b"\x7fELF\0")]),
        &[("a.zip/tool", Reason::UnknownFormat)],
    );
    assert_unreadable(
        &build_zip(&[("Index/Document.iwa", b"\0")]),
        &[("", Reason::UnknownFormat)],
    );
}

#[test]
fn a_location_is_one_printable_line() {
    let zip = build_zip(&[("a\n\x1b[2Jb", PHONE.as_bytes())]);
    let [finding] = &list_findings(&zip)[..] else {
        panic!("expected one finding");
    };
    assert!(!finding.contains(char::is_control), "{finding:?}");
}
