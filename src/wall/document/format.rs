//! Identifies a file's format from its content.

use memchr::memmem;

use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Svg,
    Pdf,
    Zip,
    Picture,
    Font,
    /// `.DS_Store` and the `._` files that Finder adds to an archive.
    FinderMetadata,
    EncryptedOffice,
    Unknown,
}

/// How far into a file its signature may start.
const HEADER_BYTES: usize = 1024;
/// A larger `._` file has a resource fork, which may be a picture.
const MAX_FINDER_METADATA_BYTES: usize = 64 * 1024;

pub(super) fn detect_format(bytes: &[u8]) -> Format {
    let header = &bytes[..bytes.len().min(HEADER_BYTES)];
    // A file of ASCII can be a PDF, and a text can mention the signature.
    let is_pdf = header.starts_with(b"%PDF-")
        || memmem::find(header, b"%PDF-").is_some() && bytes.trim_ascii_end().ends_with(b"%%EOF");
    if is_pdf {
        return Format::Pdf;
    }
    // Decoding a large binary file would take longer than parsing it.
    if header.contains(&0) && encoding_rs::Encoding::for_bom(header).is_none() {
        return detect_binary_format(bytes);
    }
    match text::decode(bytes) {
        Ok(text) if is_svg(&text) => Format::Svg,
        Ok(_) => Format::Text,
        Err(_) => detect_binary_format(bytes),
    }
}

fn is_svg(text: &str) -> bool {
    let header = text::truncate_bytes(text, HEADER_BYTES);
    let mut tags = header.trim_start().split('<');
    tags.next() == Some("")
        && tags
            .find(|tag| !tag.starts_with(['?', '!']))
            .is_some_and(|root| root.starts_with("svg"))
}

fn detect_binary_format(bytes: &[u8]) -> Format {
    let has_signature = |offset: usize, signatures: &[&[u8]]| {
        let tail = bytes.get(offset..).unwrap_or_default();
        signatures
            .iter()
            .any(|signature| tail.starts_with(signature))
    };
    let is_picture = has_signature(
        0,
        &[
            b"\xff\xd8\xff",
            b"\x89PNG",
            b"GIF8",
            b"II*\0",
            b"MM\0*",
            b"8BPS",
            // JPEG XR, WMF, and LibreOffice's metafile.
            b"II\xbc",
            b"\xd7\xcd\xc6\x9a",
            b"\x01\0\x09\0\0\x03",
            b"VCLMTF",
        ],
    ) || has_signature(0, &[b"BM"]) && has_signature(6, &[b"\0\0\0\0"])
        || has_signature(8, &[b"WEBP"])
        || has_signature(40, &[b" EMF"])
        || has_signature(4, &[b"ftyphe", b"ftypmif", b"ftypmsf", b"ftypavi"]);

    if has_signature(0, &[b"PK\x03\x04", b"PK\x05\x06"]) {
        Format::Zip
    } else if is_picture {
        Format::Picture
    } else if has_signature(0, &[b"\0\x01\0\0\0", b"OTTO"]) || has_signature(34, &[b"LP"]) {
        Format::Font
    } else if has_signature(0, &[b"\0\x05\x16\x07", b"\0\0\0\x01Bud1"])
        && bytes.len() <= MAX_FINDER_METADATA_BYTES
    {
        Format::FinderMetadata
    } else if has_signature(0, &[b"\xd0\xcf\x11\xe0"])
        && memmem::find(bytes, b"E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0").is_some()
    {
        Format::EncryptedOffice
    } else {
        Format::Unknown
    }
}
