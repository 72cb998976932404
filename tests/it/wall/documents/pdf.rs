use postbox::internals::wall::document::Reason;

use super::{PHONE, assert_unreadable, build_pdf, format_stream, list_findings, load_fixture};

fn format_content(operators: &str) -> String {
    format_stream("", &format!("BT /F1 10 Tf 72 700 Td {operators} ET"))
}

#[test]
fn glyphs_are_joined_by_position() {
    for operators in [
        r"[(\(41) 20 (5\)) -280 (55) -15 (5-0132)] TJ",
        r"(\(415\) 55) Tj ET BT /F1 10 Tf 109.2 700 Td (5-0132) Tj",
        r"3 Tr (Notes) Tj 0 -12 Td (\(415\) 555-0132) Tj",
    ] {
        let pdf = build_pdf("", &[&format_content(operators)]);
        assert_eq!(
            list_findings(&pdf),
            [format!("page 1: {PHONE}")],
            "{operators}"
        );
    }
    let columns = build_pdf(
        "",
        &[&format_content(
            "(415) Tj 40 0 Td (555) Tj 40 0 Td (0132) Tj",
        )],
    );
    assert_eq!(list_findings(&columns), [""; 0]);
}

#[test]
fn a_font_is_decoded_by_its_glyph_names_or_reported() {
    let content = format_content("/F2 10 Tf <01020304050604070809> Tj");
    let build = |names: &str| {
        let font = format!("<< /Subtype /Type1 /Encoding << /Differences [1 {names}] >> >>");
        build_pdf("", &[&content, &font])
    };
    assert_eq!(
        list_findings(&build("/B /l /uni0075 /e /space /H.sc /r /oacute /n")),
        ["page 1: Blue Heron"]
    );
    assert_unreadable(&build("/g1 /g2 /g3"), &[("page 1", Reason::UnmappedFont)]);
}

#[test]
fn form_fields_embedded_files_and_deleted_pages_are_read() {
    let pdf = build_pdf(
        "/Annots [5 0 R]",
        &[
            &format_content("(Fine) Tj"),
            "<< /Subtype /Widget /FT /Tx /T (Mobile) /V (4155550131) >>",
            "<< /Type /Filespec /F (notes.txt) /EF << /F 7 0 R >> >>",
            &format_stream("/Type /EmbeddedFile", PHONE),
            "<< /Type /Page /Contents 9 0 R /Resources << /Font << /F1 << /BaseFont /Helvetica >> >> >> >>",
            &format_content(r"(\(415\) 555-0133) Tj"),
            "<< /Title (Blue Heron) /Source (/Users/maya/Documents/plan.indd) >>",
        ],
    );
    assert_unreadable(&pdf, &[]);
    assert_eq!(
        list_findings(&pdf),
        [
            "embedded notes.txt: (415) 555-0132",
            "metadata: Blue Heron",
            "page 1 annotations: 4155550131",
            "undisplayed content: (415) 555-0133",
        ]
    );
}

#[test]
fn text_that_an_incremental_save_replaced_is_read() {
    let original =
        String::from_utf8(build_pdf("", &[&format_content(r"(\(415\) 555-0132) Tj")])).unwrap();
    let previous_table = original.find("xref").unwrap();
    let object = format!("4 0 obj\n{}\nendobj\n", format_content("(Removed) Tj"));
    let updated = format!(
        "{original}{object}xref\n4 1\n{:010} 00000 n \ntrailer\n<< /Size 5 /Root 1 0 R /Prev {previous_table} >>\n\
         startxref\n{}\n%%EOF\n",
        original.len(),
        original.len() + object.len()
    );
    assert_eq!(
        list_findings(updated.as_bytes()),
        [format!("earlier revision page 1: {PHONE}")]
    );
}

#[test]
fn a_scan_outlines_encryption_and_damage_are_unreadable() {
    assert_unreadable(&load_fixture("scan.pdf"), &[("page 1", Reason::Picture)]);
    assert_unreadable(
        &load_fixture("outlines.pdf"),
        &[("page 1", Reason::Drawing)],
    );
    assert_unreadable(&load_fixture("encrypted.pdf"), &[("", Reason::Encrypted)]);
    let clean = load_fixture("clean.pdf");
    assert_unreadable(&clean[..clean.len() - 20], &[("", Reason::Malformed)]);
    assert_unreadable(
        &build_pdf("", &[&format_content("(unterminated Tj")]),
        &[("page 1", Reason::Malformed)],
    );
    assert_unreadable(&build_pdf("", &[]), &[("page 1", Reason::Malformed)]);

    let compressed = format_stream("/Filter /BrotliDecode", "abc");
    assert_unreadable(
        &build_pdf("", &[&compressed]),
        &[("page 1", Reason::UnknownFormat)],
    );

    let draw = format_stream("/Subtype /Form /BBox [0 0 1 1]", "/X1 Do");
    assert_unreadable(
        &build_pdf("", &[&draw, &draw]),
        &[("page 1", Reason::Malformed)],
    );
}
