#!/usr/bin/env python3
"""Regenerates tests/data/documents/ from the sample text below.

Needs LibreOffice (Writer, Calc and Impress), Ghostscript, ImageMagick, ExifTool and libheif's heif-enc.
Each `phones.*` file has a phone number in every part that the wall reads. Each `clean.*` file has none.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

Rows = list[list[str | float]]

OUTPUT_DIRECTORY = Path(__file__).resolve().parent.parent / "tests/data/documents"
OASIS_PREFIXES = {
    "office": "office",
    "style": "style",
    "text": "text",
    "table": "table",
    "draw": "drawing",
    "presentation": "presentation",
    "meta": "meta",
    "number": "datastyle",
    "form": "form",
    "fo": "xsl-fo-compatible",
    "svg": "svg-compatible",
}
NAMESPACES = (
    " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in OASIS_PREFIXES.items()
    )
    + ' xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink"'
)
STYLES = """
<style:style style:name="Bold" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="Hidden" style:family="table"><style:table-properties table:display="false"/></style:style>
<number:number-style style:name="PhoneFormat"><number:number number:decimal-places="0" number:min-integer-digits="10">
<number:embedded-text number:position="7">-</number:embedded-text>
<number:embedded-text number:position="4">-</number:embedded-text></number:number></number:number-style>
<style:style style:name="Phone" style:family="table-cell" style:data-style-name="PhoneFormat"/>
<style:page-layout style:name="Page"><style:header-style/></style:page-layout>"""
AUTHOR = "<dc:creator>Maya Lindqvist</dc:creator><dc:date>2026-03-02T09:30:00</dc:date>"


def format_phone(suffix: int) -> str:
    return f"(415) 555-01{suffix}"


def format_split_phone(suffix: int) -> str:
    """A phone number in three formatting runs, each of which starts inside a group of digits."""
    return f'(41<text:span text:style-name="Bold">5) 55</text:span>5-01{suffix}'


def build_document(kind: str, body: str, description: str, header: str) -> str:
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {NAMESPACES} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.{kind}">
<office:meta><dc:title>Spring launch</dc:title><dc:subject>{description}</dc:subject>{AUTHOR}</office:meta>
<office:automatic-styles>{STYLES}</office:automatic-styles>
<office:master-styles><style:master-page style:name="{"Standard" if kind == "text" else "Default"}"
style:page-layout-name="Page"><style:header><text:p>{header}</text:p></style:header></style:master-page>
</office:master-styles><office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"""


def build_cell(value: str | float, attributes: str = "", comment: str = "") -> str:
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string">{comment}<text:p>{value}</text:p></table:table-cell>'
    return (
        f'<table:table-cell office:value-type="float" office:value="{value}" {attributes}>'
        f"<text:p>{value}</text:p></table:table-cell>"
    )


def build_table(name: str, rows: Rows, attributes: str = "") -> str:
    def format_cell(cell: str | float) -> str:
        return str(cell) if str(cell).startswith("<table:") else build_cell(cell)

    body = "".join(
        f"<table:table-row>{''.join(map(format_cell, row))}</table:table-row>"
        for row in rows
    )
    columns = (
        f'<table:table-column table:number-columns-repeated="{max(map(len, rows))}"/>'
    )
    return (
        f'<table:table table:name="{name}" {attributes}>{columns}{body}</table:table>'
    )


def build_comment(text: str) -> str:
    return f"<office:annotation>{AUTHOR}<text:p>{text}</text:p></office:annotation>"


def build_frame(text: str, attributes: str = "") -> str:
    return (
        f'<draw:frame svg:x="2cm" svg:y="2cm" svg:width="16cm" svg:height="3cm" {attributes}>'
        f"<draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>"
    )


def build_sources(
    plain: Callable[[int], str],
    split: Callable[[int], str],
    link: str,
    has_phones: bool,
) -> dict[str, str]:
    """`plain` and `split` map a two-digit suffix to the text of one part."""
    figures: Rows = [
        ["Channel", "Reach", "Clicks", "Spend"],
        ["Search", 415, 555, 1320],
        ["Social", 212, 867, 5309],
    ]
    text = f"""<text:tracked-changes><text:changed-region text:id="c1"><text:deletion>
<office:change-info>{AUTHOR}</office:change-info><text:p>{split(14)}</text:p></text:deletion></text:changed-region>
</text:tracked-changes><text:h>Spring launch</text:h><text:p>Notes: {split(10)}.</text:p>
<text:p>The copy is final.{build_comment(plain(11))}<text:change text:change-id="c1"/> See
<text:a xlink:type="simple" xlink:href="{link}">the plan</text:a>.<text:note text:note-class="footnote">
<text:note-citation>1</text:note-citation><text:note-body><text:p>{plain(12)}</text:p></text:note-body></text:note>
</text:p>{build_table("Figures", figures)}"""
    ratios: Rows = [
        ["Ratio", "Impressions"],
        [0.4111111111111111, 4155550132],
        [1234.5678901234567, 2125550188],
    ]
    spreadsheet = (
        build_table(
            "Budget",
            [
                *figures,
                [split(10), build_cell("Agreed", comment=build_comment(plain(11)))],
            ],
        )
        + build_table("Ratios", ratios)
        + build_table("Archive", [[plain(12)]], 'table:style-name="Hidden"')
    )
    if has_phones:
        spreadsheet += build_table(
            "Contacts", [["Team"], ["Role", "Mobile"], ["Design", 4155550117]]
        )
        spreadsheet += build_table(
            "Formatted", [[build_cell(4155550118, 'table:style-name="Phone"')]]
        )
    notes = build_frame(plain(11), 'presentation:class="notes"')
    presentation = (
        f'<draw:page draw:master-page-name="Default">{build_frame("Spring launch")}</draw:page>'
        f'<draw:page draw:master-page-name="Default">{build_frame(split(10))}'
        f"<presentation:notes>{notes}</presentation:notes></draw:page>"
    )
    return {
        extension: build_document(kind, body, plain(16), plain(13))
        for extension, kind, body in [
            ("fodt", "text", text),
            ("fods", "spreadsheet", spreadsheet),
            ("fodp", "presentation", presentation),
        ]
    }


def run_program(*args: str | Path) -> None:
    subprocess.run([str(arg) for arg in args], check=True, stdout=subprocess.DEVNULL)


def convert_documents(
    directory: Path, target: str, sources: Iterable[str | Path]
) -> None:
    run_program(
        "soffice",
        f"-env:UserInstallation={(directory / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        target,
        "--outdir",
        OUTPUT_DIRECTORY,
        *sources,
    )


def format_pdf_target(**options: str) -> str:
    fields = (
        f'"{name}":{{"type":"{"boolean" if value == "true" else "string"}","value":"{value}"}}'
        for name, value in options.items()
    )
    return f"pdf:writer_pdf_Export:{{{','.join(fields)}}}"


def write_documents(directory: Path) -> None:
    def get_clean_text(_suffix: int) -> str:
        return "Ready for review"

    for stem, sources in [
        (
            "phones",
            build_sources(
                format_phone, format_split_phone, "tel:+14155550115", has_phones=True
            ),
        ),
        (
            "clean",
            build_sources(
                get_clean_text,
                get_clean_text,
                "https://example.com/plan",
                has_phones=False,
            ),
        ),
    ]:
        for extension, source in sources.items():
            (directory / f"{stem}.{extension}").write_text(source)
    for extension, targets in [
        ("fodt", ["docx", "odt", format_pdf_target(ExportNotes="true")]),
        ("fods", ["xlsx", "ods"]),
        ("fodp", ["pptx", "odp"]),
    ]:
        for target in targets:
            convert_documents(directory, target, directory.glob(f"*.{extension}"))
    encrypted = shutil.copy(directory / "clean.fodt", directory / "encrypted.fodt")
    convert_documents(
        directory,
        format_pdf_target(EncryptFile="true", DocumentOpenPassword="sample"),
        [encrypted],
    )
    (directory / "outlines.ps").write_text(
        f"/Times-Roman 12 selectfont 72 720 moveto (Call {format_phone(10)}) show showpage"
    )
    run_program(
        "gs",
        "-q",
        "-sDEVICE=pdfwrite",
        "-dNoOutputFonts",
        "-o",
        OUTPUT_DIRECTORY / "outlines.pdf",
        directory / "outlines.ps",
    )


def write_pictures(directory: Path) -> None:
    run_program(
        "convert",
        "-size",
        "16x16",
        "gradient:navy-gold",
        "-depth",
        "8",
        "-strip",
        directory / "photo.png",
    )
    run_program(
        "heif-enc", directory / "photo.png", "-o", OUTPUT_DIRECTORY / "photo.heic"
    )
    for extension in ["jpg", "png", "webp", "tiff"]:
        run_program(
            "convert",
            directory / "photo.png",
            "-strip",
            OUTPUT_DIRECTORY / f"photo.{extension}",
        )
    convert_documents(
        directory,
        "pdf",
        [shutil.copy(OUTPUT_DIRECTORY / "photo.jpg", directory / "scan.jpg")],
    )
    run_program(
        "exiftool",
        "-q",
        "-overwrite_original",
        f"-EXIF:ImageDescription={format_phone(10)}",
        f"-XMP-dc:Title={format_phone(11)}",
        "-EXIF:GPSLatitude=51.5007",
        "-EXIF:GPSLatitudeRef=N",
        "-EXIF:GPSLongitude=0.1246",
        "-EXIF:GPSLongitudeRef=W",
        "-EXIF:GPSMapDatum=Greenwich",
        "-XMP-exif:GPSLatitude=51.5007",
        "-XMP-photoshop:City=Greenwich",
        *OUTPUT_DIRECTORY.glob("photo.*"),
    )
    run_program(
        "exiftool",
        "-q",
        "-overwrite_original",
        "-IPTC:City=Greenwich",
        OUTPUT_DIRECTORY / "photo.jpg",
        OUTPUT_DIRECTORY / "photo.tiff",
    )
    # ImageMagick stores the blocks as compressed hexadecimal.
    run_program(
        "convert",
        OUTPUT_DIRECTORY / "photo.jpg",
        OUTPUT_DIRECTORY / "photo-converted.png",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        write_documents(Path(temporary_directory))
        write_pictures(Path(temporary_directory))
