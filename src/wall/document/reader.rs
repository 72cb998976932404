//! Chooses the reader for a file, and for each file nested in it.

use super::archive::{self, Archive};
use super::collector::{Collector, Location};
use super::format::{Format, detect_format};
use super::model::{Document, Reason};
use super::{limits, markup, office, open_document, pdf, picture, plain_text};

/// Whether [`parse_document`] runs no parser on `bytes`.
pub(crate) fn is_plain_text(bytes: &[u8]) -> bool {
    detect_format(bytes) == Format::Text
}

/// `name` only prefixes the locations of an archive's entries; the format is detected from `bytes`.
pub(crate) fn parse_document(name: &str, bytes: &[u8]) -> Document {
    let mut collector = Collector::default();
    let root = Location::default();
    collector.try_read(&root, |collector| {
        read_file(collector, &root, &root.join(name), bytes)
    });
    for depth in 1.. {
        let files = collector.take_nested_files();
        if files.is_empty() {
            break;
        }
        for file in files {
            collector.try_read(&file.location, |collector| {
                if depth > limits::NESTING_DEPTH {
                    return Err(Reason::DepthLimit);
                }
                read_file(collector, &file.location, &file.location, &file.bytes)
            });
        }
    }
    collector.finish()
}

fn read_file(
    collector: &mut Collector,
    location: &Location,
    entry_prefix: &Location,
    bytes: &[u8],
) -> Result<(), Reason> {
    match detect_format(bytes) {
        Format::Text => plain_text::read_text(collector, location, bytes),
        Format::Svg => markup::read_markup(collector, location, bytes).and(Err(Reason::Drawing)),
        Format::Pdf => pdf::read_pdf(collector, location, bytes),
        Format::Zip => archive::open_archive(collector, location, bytes, |collector, archive| {
            let result = read_archive(collector, location, entry_prefix, archive);
            read_entry_names(collector, location, archive);
            result
        }),
        Format::Picture => Err(picture::read_metadata(collector, location, bytes)),
        Format::FinderMetadata => {
            plain_text::read_strings(collector, location, bytes);
            Ok(())
        }
        Format::EncryptedOffice => Err(Reason::Encrypted),
        Format::Font | Format::Unknown => plain_text::read_unknown(collector, location, bytes),
    }
}

fn read_archive(
    collector: &mut Collector,
    location: &Location,
    entry_prefix: &Location,
    archive: &Archive,
) -> Result<(), Reason> {
    let has_entry = |path| archive.find_entry(path).is_some();
    if has_entry("[Content_Types].xml") {
        return office::read_package(collector, location, archive);
    }
    if has_entry("META-INF/manifest.xml") && has_entry("mimetype") {
        return open_document::read_package(collector, location, archive);
    }
    // Pages, Numbers and Keynote: one report, instead of one for each of their many entries.
    if has_entry("Index/Document.iwa") {
        return Err(Reason::UnknownFormat);
    }
    for entry in &archive.entries {
        let location = entry_prefix.join_entry(&entry.path);
        match entry.decompress(collector) {
            Ok(bytes) if bytes.is_empty() => {}
            Ok(bytes) => collector.add_nested_file(location, bytes),
            Err(reason) => collector.add_unreadable(&location, reason),
        }
    }
    Ok(())
}

fn read_entry_names(collector: &mut Collector, location: &Location, archive: &Archive) {
    let names = location.join("file names");
    for entry in &archive.entries {
        // A `Documents` directory inside an archive is not a private path.
        collector.add_value(&names, &plain_text::split_path(&entry.path));
    }
}
