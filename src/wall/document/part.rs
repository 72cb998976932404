//! Reads one part of an Office or OpenDocument package, by its content.

use super::archive::Entry;
use super::collector::{Collector, Location};
use super::format::{Format, detect_format};
use super::model::Reason;
use super::{markup, picture, plain_text, xml};

/// A larger picture is not the preview that a program generated.
const MAX_PREVIEW_BYTES: usize = 512 * 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PartKind {
    Content,
    /// A picture that the program rendered from content that the wall reads.
    Preview,
    /// Printer or layout settings that are not XML.
    Settings,
    /// An embedded font, which Word obfuscates.
    Font,
}

pub(super) fn read_part(
    collector: &mut Collector,
    location: &Location,
    entry: &Entry,
    kind: PartKind,
) {
    collector.try_read(location, |collector| {
        let bytes = entry.decompress(collector)?;
        match (detect_format(&bytes), kind) {
            _ if bytes.is_empty() => {}
            (Format::Text, _) if xml::is_xml(&bytes) => {
                markup::read_markup(collector, location, &bytes)?
            }
            (Format::Picture, _) => {
                let reason = picture::read_metadata(collector, location, &bytes);
                let is_preview = kind == PartKind::Preview && bytes.len() <= MAX_PREVIEW_BYTES;
                if !is_preview || reason != Reason::Picture {
                    return Err(reason);
                }
            }
            (Format::Font, _) | (Format::Unknown, PartKind::Font) => {}
            (Format::Text | Format::Unknown, PartKind::Settings) => {
                plain_text::read_strings(collector, location, &bytes)
            }
            _ => {
                let name = format!("embedded {}", entry.get_file_name());
                collector.add_nested_file(location.join(&name), bytes);
            }
        }
        Ok(())
    });
}
