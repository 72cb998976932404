//! Previews, opens or saves one attachment of a letter, a held letter or a draft.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::save::{self, DownloadOptions};
use crate::engine::document_reader::read_document;
use crate::engine::{Engine, attachments};
use crate::error::AttachmentError;
use crate::mail::{Attachment, AttachmentName, Id};
use crate::platform::desktop;
use crate::{Result, text};

const MAX_PREVIEW_BYTES: usize = 32 * 1024;

/// The desktop chooses a program by extension. These name passive formats; any other may be a
/// program, an installer, a link, or a document that runs scripts or macros.
const OPENABLE_EXTENSIONS: &str = "txt md markdown log csv tsv json rtf pdf \
    docx xlsx pptx odt ods odp pages numbers key \
    png jpg jpeg gif webp heic heif avif tif tiff bmp mp3 m4a wav mp4 mov";

/// The first bytes of a script, and of ELF, Mach-O and universal binaries.
const EXECUTABLE_SIGNATURES: [&[u8]; 5] = [
    b"#!",
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xce\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AttachmentTarget {
    /// `None` for a draft or a held letter.
    pub letter: Option<Id>,
    pub file: Attachment,
}

impl AttachmentTarget {
    /// Downloads the file if necessary, and returns its verified bytes.
    fn load_bytes(&self, engine: &Engine) -> Result<Vec<u8>> {
        if let Some(id) = &self.letter {
            let (letter, files) = (
                save::find_letter(engine, id)?,
                std::slice::from_ref(&self.file),
            );
            save::download_files(engine, &letter, files, DownloadOptions::SILENT)?;
        }
        Ok(attachments::load_bytes(engine, &self.file)?)
    }
}

pub(crate) fn has_openable_extension(name: &AttachmentName) -> bool {
    let extension = name.split_extension().1.trim_start_matches('.');
    OPENABLE_EXTENSIONS
        .split_whitespace()
        .any(|known| known.eq_ignore_ascii_case(extension))
}

fn require_openable(name: &AttachmentName, bytes: &[u8]) -> Result<(), AttachmentError> {
    let is_executable = EXECUTABLE_SIGNATURES
        .iter()
        .any(|signature| bytes.starts_with(signature));
    if is_executable || !has_openable_extension(name) {
        return Err(AttachmentError::UnsafeToOpen { name: name.clone() });
    }
    Ok(())
}

/// Opens the stored, read-only file in the desktop's program for its type.
pub(crate) fn open_attachment(engine: &Engine, target: &AttachmentTarget) -> Result<()> {
    let name = &target.file.name;
    require_openable(name, &target.load_bytes(engine)?)?;
    let path = std::path::absolute(attachments::locate_unsent(engine, &target.file).path)?;
    if !desktop::launch_opener(path.as_os_str()) {
        return Err(AttachmentError::NoOpener { name: name.clone() }.into());
    }
    Ok(())
}

/// The printable text that the wall reads in the file, after a list of what it cannot read.
pub(crate) fn build_preview(engine: &Engine, target: &AttachmentTarget) -> Result<String> {
    let document = read_document(target.file.name.as_str(), &target.load_bytes(engine)?);
    let mut preview = String::new();
    for part in &document.unreadable {
        let _ = writeln!(preview, "(Not shown: {part}.)");
    }
    for section in &document.sections {
        if !section.location.is_empty() {
            let _ = writeln!(preview, "\n[{}]", section.location);
        }
        let _ = writeln!(preview, "{}", section.text.trim_end());
    }
    let shown = text::truncate_bytes(&preview, MAX_PREVIEW_BYTES);
    let ending = match preview.len() - shown.len() {
        0 if text::is_blank(shown) => "(It has no text.)".to_owned(),
        0 => String::new(),
        omitted_bytes => format!("\n(Cut here; {} more.)", text::format_size(omitted_bytes)),
    };
    Ok(text::to_printable(shown.trim_start_matches('\n')) + &ending)
}

/// Returns the path of the copy.
pub(crate) fn save_attachment(
    engine: &Engine,
    target: &AttachmentTarget,
    output_directory: &Path,
) -> Result<PathBuf> {
    save::write_copy(
        &target.file.name,
        &target.load_bytes(engine)?,
        output_directory,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_passive_formats_are_openable() {
        let is_openable =
            |name, bytes: &[u8]| require_openable(&AttachmentName::sanitise(name), bytes).is_ok();
        assert!(is_openable("Deck.PDF", b"%PDF") && is_openable("notes.md", b"# Notes"));
        for name in [
            "run.command",
            "deck.pdf.app",
            "a.pkg",
            "a.html",
            "a.svg",
            "a.xlsm",
            "a.webloc",
            "run",
            "pdf",
        ] {
            assert!(!is_openable(name, b"text"), "{name}");
        }
        assert!(!is_openable("deck.pdf", b"#!/bin/sh") && !is_openable("a.png", b"\x7fELF"));
    }
}
