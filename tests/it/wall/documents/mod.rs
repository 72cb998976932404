//! What the wall reads in a file. `scripts/document_fixtures.py` makes the fixtures.

mod archives;
mod check;
mod limits;
mod office;
mod pdf;
mod pictures;

use std::io::Write;
use std::path::{Path, PathBuf};

use postbox::internals::engine::document_reader::read_document;
use postbox::internals::wall::document::Reason;
use postbox::internals::wall::{Gate, Policy};

const PHONE: &str = "(415) 555-0132";

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data/documents")
        .join(name)
}

fn load_fixture(name: &str) -> Vec<u8> {
    std::fs::read(get_fixture_path(name)).unwrap()
}

/// Each finding as `location: value`, sorted and without duplicates. `Blue Heron` is a private term.
fn list_findings(bytes: &[u8]) -> Vec<String> {
    let gate = Gate::new(Policy {
        private_terms: vec!["Blue Heron".to_owned()],
        ..Policy::default()
    });
    let mut findings = Vec::new();
    for section in read_document("a.zip", bytes).sections {
        for finding in gate.scan(&section.text) {
            let value = &section.text[finding.start..finding.end];
            findings.push(format!("{}: {value}", section.location));
        }
    }
    findings.sort();
    findings.dedup();
    findings
}

#[track_caller]
fn assert_unreadable(bytes: &[u8], expected: &[(&str, Reason)]) {
    let unreadable = read_document("a.zip", bytes).unreadable;
    let actual = Vec::from_iter(
        unreadable
            .iter()
            .map(|part| (part.location.as_str(), part.reason)),
    );
    assert_eq!(actual, expected);
}

fn build_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for &(path, content) in entries {
        let (mut entry, config) = archive.new_file(path).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn format_stream(dictionary: &str, content: &str) -> String {
    format!(
        "<< {dictionary} /Length {} >>\nstream\n{content}\nendstream",
        content.len()
    )
}

/// A PDF with one page, which has the font `/F1`. Object 4 is its content, and `objects` are numbered from 4.
fn build_pdf(page_entries: &str, objects: &[&str]) -> Vec<u8> {
    let font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
    let page = format!(
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R \
         /Resources << /Font << /F1 {font} /F2 5 0 R >> /XObject << /X1 5 0 R >> >> {page_entries} >>"
    );
    let structure = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        &page,
    ];
    let (mut pdf, mut table) = (String::from("%PDF-1.7\n"), String::new());
    for (index, object) in structure.iter().chain(objects).enumerate() {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    let (size, table_offset) = (objects.len() + 4, pdf.len());
    format!(
        "{pdf}xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n<< /Size {size} /Root 1 0 R >>\n\
         startxref\n{table_offset}\n%%EOF\n"
    )
    .into_bytes()
}

#[test]
fn a_clean_document_of_each_format_is_read_whole_and_has_no_finding() {
    for extension in ["docx", "xlsx", "pptx", "odt", "ods", "odp", "pdf"] {
        let bytes = load_fixture(&format!("clean.{extension}"));
        assert_unreadable(&bytes, &[]);
        assert_eq!(list_findings(&bytes), [""; 0], "{extension}");
        let sections = read_document("clean", &bytes).sections;
        assert!(
            sections
                .iter()
                .any(|section| section.text.contains("Ready for review")),
            "{extension}"
        );
    }
}

#[test]
fn a_phone_number_is_found_in_every_part_of_each_format() {
    let reports = ["docx", "xlsx", "pptx", "odt", "ods", "odp", "pdf"].map(|extension| {
        let bytes = load_fixture(&format!("phones.{extension}"));
        assert_unreadable(&bytes, &[]);
        format!("# {extension}\n{}", list_findings(&bytes).join("\n"))
    });
    insta::assert_snapshot!(reports.join("\n\n"));
}

#[test]
fn text_that_contains_an_encoded_file_is_not_clean() {
    let data_url = format!("![](data:image/png;base64,{})", "iVBORw0K".repeat(40));
    assert_unreadable(data_url.as_bytes(), &[("", Reason::Base64)]);
    assert_unreadable(br"{\rtf1 Blue Her\'6fn}", &[("", Reason::UnknownFormat)]);
    assert_unreadable(
        b"A PDF starts with %PDF-, and a URL with data:image/png;base64,...",
        &[],
    );
    assert_unreadable(b"", &[]);

    let svg = b"<?xml version='1.0'?><svg><text>(415) <tspan>555</tspan>-0132</text></svg>";
    assert_unreadable(svg, &[("", Reason::Drawing)]);
    assert_eq!(list_findings(svg), [format!(": {PHONE}")]);
}
