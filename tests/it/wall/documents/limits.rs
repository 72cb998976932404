use postbox::internals::wall::document::Reason;

use super::{PHONE, assert_unreadable, build_pdf, build_zip, format_stream, list_findings};
use crate::support::{Fleet, Runnable};

/// Runs `wall check` on `bytes`, with the memory of each process capped at 1 GiB where the system can, and returns stderr.
fn check_unreadable_file(bytes: &[u8]) -> String {
    let fleet = Fleet::new();
    let machine = fleet.create_machine("laptop");
    std::fs::write(machine.user_home.join("file"), bytes).unwrap();
    let script = r#"ulimit -d 1048576 2>/dev/null; exec "$0" wall check file"#;
    let run = machine
        .program("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_postbox")])
        .run();
    assert_eq!((run.code, run.stdout.as_str()), (1, ""), "{run:#?}");
    run.stderr
}

/// A PDF whose content is 2 bytes, and grows 64 times with each of `filter_count` filters.
fn build_expanding_pdf(filter_count: usize) -> Vec<u8> {
    let filters = format!(
        "/Filter [/ASCIIHexDecode {}]",
        "/RunLengthDecode ".repeat(filter_count)
    );
    // Each filter ends at the byte 80, and passes on those of the later filters as a literal run.
    let terminators = (1..filter_count).fold("80".to_owned(), |inner, _| {
        format!("{:02x}{inner}80", inner.len() / 2 - 1)
    });
    build_pdf(
        "",
        &[&format_stream(&filters, &format!("8181{terminators}>"))],
    )
}

#[test]
fn nesting_is_read_to_four_levels() {
    let nest = |depth| {
        (0..depth).fold(PHONE.as_bytes().to_vec(), |inner, _| {
            build_zip(&[("z", &inner)])
        })
    };
    assert_eq!(list_findings(&nest(4)), [format!("a.zip/z/z/z/z: {PHONE}")]);
    assert_unreadable(&nest(5), &[("a.zip/z/z/z/z/z", Reason::DepthLimit)]);
}

#[test]
fn too_many_entries_or_too_much_text_is_unreadable() {
    assert_unreadable(
        &build_zip(&vec![("empty", &b""[..]); 10_001]),
        &[("", Reason::EntryLimit)],
    );
    assert_unreadable(
        &vec![b'a'; 16 * 1024 * 1024 + 1],
        &[("", Reason::TextLimit)],
    );
}

#[test]
fn an_archive_that_expands_too_far_is_unreadable() {
    // Every record of the directory refers to the same 8 MiB entry.
    let zip = build_zip(&[("zeros", &vec![0; 8 * 1024 * 1024])]);
    let archive = rawzip::ZipArchive::from_slice(&zip).unwrap();
    let (directory_offset, end_offset) = (
        archive.directory_offset() as usize,
        archive.eocd_offset() as usize,
    );
    let directory = zip[directory_offset..end_offset].repeat(17);
    let mut end_record = zip[end_offset..].to_vec();
    end_record[8..12].copy_from_slice(&[17, 0, 17, 0]);
    end_record[12..16].copy_from_slice(&(directory.len() as u32).to_le_bytes());
    let error =
        check_unreadable_file(&[&zip[..directory_offset], &directory, &end_record].concat());
    assert!(error.contains("expands to more than 128 MiB"), "{error}");
}

#[test]
fn a_parser_that_runs_out_of_memory_ends_only_its_own_process() {
    let error = check_unreadable_file(&build_expanding_pdf(6));
    // On a slow machine the timeout is reached first.
    assert!(
        error.contains("512 MiB of memory") || error.contains("20 s to read"),
        "{error}"
    );
}

#[test]
fn nesting_that_would_overflow_the_stack_is_not_clean() {
    let operand = "[".repeat(200_000) + &"]".repeat(200_000);
    let error = check_unreadable_file(&build_pdf(
        "",
        &[&format_stream("", &format!("{operand} TJ"))],
    ));
    assert!(
        error.contains("reader failed") || error.contains("damaged content"),
        "{error}"
    );
}
