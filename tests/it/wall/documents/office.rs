//! Markup that Word, Excel and PowerPoint write, and LibreOffice does not.

use postbox::internals::wall::document::Reason;

use super::{PHONE, assert_unreadable, build_zip, list_findings, load_fixture};

/// Each part is the type of its relationship, its path and its content.
fn build_package(parts: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let relationships = String::from_iter(parts.iter().map(|(kind, path, _)| {
        format!(r#"<Relationship Id="{path}" Type="http://example.com/{kind}" Target="{path}"/>"#)
    }));
    let relationships = format!("<Relationships>{relationships}</Relationships>");
    let mut entries = vec![
        ("[Content_Types].xml", &b"<Types/>"[..]),
        ("_rels/.rels", relationships.as_bytes()),
    ];
    entries.extend(parts.iter().map(|&(_, path, content)| (path, content)));
    build_zip(&entries)
}

fn build_word_file(body: &str) -> Vec<u8> {
    let document = format!("<w:document>{body}</w:document>");
    build_package(&[("officeDocument", "word/document.xml", document.as_bytes())])
}

#[test]
fn a_paragraph_is_read_with_its_tracked_changes_accepted_and_rejected() {
    let file = build_word_file(
        "<w:p>\n <w:r><w:t>(415) 555</w:t><w:noBreakHyphen/><w:t>01</w:t></w:r>\n \
         <w:del><w:r><w:delText>32</w:delText></w:r></w:del><w:ins><w:r><w:t>&#x34;7</w:t></w:r></w:ins></w:p>",
    );
    assert_eq!(
        list_findings(&file),
        [": (415) 555-0147", "tracked deletions: (415) 555-0132"]
    );
}

#[test]
fn field_codes_alternative_text_text_boxes_and_unknown_elements_are_read() {
    for body in [
        r#"<w:p><w:r><w:instrText>QUOTE "(415) 55</w:instrText></w:r><w:r><w:instrText>5-0132"</w:instrText></w:r></w:p>"#,
        r#"<w:p><w:drawing><wp:docPr descr="(415) 555-0132"/></w:drawing></w:p>"#,
        "<w:p><w:t>(415) 55</w:t><w:drawing><wp:posOffset>635</wp:posOffset><w:p><w:t>Box</w:t></w:p></w:drawing>\
         <w:t>5-0132</w:t></w:p>",
        "<sheetData><row><c><v>(415) 555-0132</v></c></row></sheetData>",
        "<new:element>(415) 555-0132</new:element>",
    ] {
        assert_eq!(
            list_findings(&build_word_file(body)),
            [format!(": {PHONE}")],
            "{body}"
        );
    }
}

#[test]
fn the_directory_that_excel_records_is_scanned_only_for_private_terms() {
    let list = |directory: &str| {
        let workbook = format!(
            r#"<workbook><x15ac:absPath url="/Users/maya/Documents/{directory}/"/></workbook>"#
        );
        list_findings(&build_package(&[(
            "officeDocument",
            "xl/workbook.xml",
            workbook.as_bytes(),
        )]))
    };
    assert_eq!(list("Northwind"), [""; 0]);
    assert_eq!(list("Blue Heron"), [": Blue Heron"]);
}

#[test]
fn cells_are_read_as_excel_shows_them() {
    let styles = br##"<styleSheet><numFmt numFmtId="164" formatCode="[&lt;=9999999]###\-####;\(###\)\ ###\-####"/>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>"##;
    let sheet = br#"<worksheet><sheetData>
        <row><c r="A1" s="1"><v>4.155550132E9</v></c></row>
        <row><c r="A2" t="inlineStr"><is><r><t>(415) 5</t></r><r><t>55-0133</t></r></is></c></row>
        <row><c r="A3" t="str"><f>HYPERLINK("tel:+14155550134","Desk")</f><v>Desk</v></c></row>
        </sheetData><oddFooter>&amp;L&amp;"Arial"&amp;12Blue Heron&amp;R&amp;P</oddFooter></worksheet>"#;
    let file = build_package(&[
        ("styles", "xl/styles.xml", styles),
        (
            "sharedStrings",
            "xl/sharedStrings.xml",
            b"<sst><si><t>(415) 555-0135</t></si></sst>",
        ),
        ("worksheet", "xl/sheet1.xml", sheet),
    ]);
    assert_eq!(
        list_findings(&file),
        [
            ": (415) 555-0132",
            ": (415) 555-0133",
            ": +14155550134",
            ": Blue Heron",
            "deleted cells: (415) 555-0135"
        ]
    );
}

#[test]
fn an_embedded_file_is_read_and_a_picture_is_held_but_a_thumbnail_is_not() {
    let picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    assert_unreadable(
        &build_package(&[("thumbnail", "docProps/thumbnail.png", picture)]),
        &[],
    );
    assert_unreadable(
        &build_package(&[("image", "word/media/1.png", picture)]),
        &[("", Reason::Picture)],
    );
    assert_unreadable(
        &build_package(&[(
            "thumbnail",
            "docProps/thumbnail.jpeg",
            &load_fixture("photo.jpg"),
        )]),
        &[("thumbnail", Reason::PictureWithLocation)],
    );
    assert_unreadable(
        &build_package(&[("vbaProject", "word/vbaProject.bin", b"\xd0\xcf\x11\xe0\0")]),
        &[("embedded vbaProject.bin", Reason::UnknownFormat)],
    );
    let file = build_package(&[(
        "package",
        "word/embeddings/b.xlsx",
        &load_fixture("phones.xlsx"),
    )]);
    assert!(
        list_findings(&file).contains(&"embedded b.xlsx sheet Archive: (415) 555-0112".to_owned())
    );
}

#[test]
fn a_malformed_part_is_unreadable_and_its_text_is_still_scanned() {
    let file = build_word_file("<w:p><w:t>(415) 555-0132</w:t>");
    assert_unreadable(&file, &[("", Reason::Malformed)]);
    assert_eq!(list_findings(&file), [format!(": {PHONE}")]);
}
