//! Text files, and the strings in small binary files.

use super::collector::{Collector, Location};
use super::model::Reason;
use crate::text;

const MIN_STRING_CHARS: usize = 6;
/// A shorter `data:` URL is a placeholder, or a text's mention of the syntax.
const MIN_BASE64_CHARS: usize = 200;

pub(super) fn read_text(
    collector: &mut Collector,
    location: &Location,
    bytes: &[u8],
) -> Result<(), Reason> {
    let text = text::decode(bytes).map_err(|_| Reason::LegacyEncoding)?;
    collector.add_line(location, &text);
    // RTF and PostScript split words with escapes, and contain pictures as hexadecimal.
    if text.starts_with(r"{\rtf") || text.starts_with("%!PS") {
        Err(Reason::UnknownFormat)
    } else if has_base64_content(&text) {
        Err(Reason::Base64)
    } else {
        Ok(())
    }
}

/// Whether `text` contains a file as a `data:` URL, a MIME part, or an element of a flat XML document.
fn has_base64_content(text: &str) -> bool {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(byte);
    let starts_with_base64 = |tail: &str| {
        let prefix = tail.trim_start().as_bytes().get(..MIN_BASE64_CHARS);
        prefix.is_some_and(|prefix| prefix.iter().all(is_base64))
    };
    text.contains("\nContent-Transfer-Encoding: base64")
        || text.contains("<office:binary-data>")
        || [";base64,", "<pkg:binaryData>"]
            .iter()
            .any(|marker| text.split(marker).skip(1).any(starts_with_base64))
}

/// Reads a file of no known format. If it is text in an 8-bit encoding, its ASCII is still scanned.
pub(super) fn read_unknown(
    collector: &mut Collector,
    location: &Location,
    bytes: &[u8],
) -> Result<(), Reason> {
    let is_binary = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    if bytes.iter().any(is_binary) {
        return Err(Reason::UnknownFormat);
    }
    collector.add_line(location, &decode_lossy(bytes));
    Err(Reason::LegacyEncoding)
}

/// Decodes a metadata value as Unicode if it is valid, and otherwise as Windows-1252.
pub(super) fn decode_lossy(bytes: &[u8]) -> String {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = if is_malformed {
        encoding_rs::WINDOWS_1252.decode(bytes).0
    } else {
        text
    };
    text.replace('\0', " ")
}

/// Adds each run of printable ASCII in `bytes`, whether it has one byte a character or two. The tags of a
/// property list end a run, since `<key>` would label the next word as a secret.
pub(super) fn read_strings(collector: &mut Collector, location: &Location, bytes: &[u8]) {
    let narrow_units = |start: usize| -> Vec<u8> {
        let (units, _) = bytes.get(start..).unwrap_or_default().as_chunks();
        let to_byte = |&unit| u8::try_from(u16::from_le_bytes(unit)).unwrap_or(0);
        units.iter().chain([&[0; 2]]).map(to_byte).collect()
    };
    for characters in [bytes, &narrow_units(0), &narrow_units(1)] {
        let runs = characters.split(|byte| !(b' '..=b'~').contains(byte) || b"<>".contains(byte));
        for run in runs.filter(|run| run.len() >= MIN_STRING_CHARS) {
            collector.add_value(location, &split_path(&String::from_utf8_lossy(run)));
        }
    }
}

/// Programs record where a file was saved. That is no reference for the reader to open, so it must not match as a
/// private path, but its words can be private terms.
pub(super) fn split_path(path: &str) -> String {
    path.replace(['/', '\\'], " ")
}

pub(super) fn is_path(value: &str) -> bool {
    value.starts_with(['/', '\\', '.', '~']) || value.starts_with("file:") || value.contains(":\\")
}
