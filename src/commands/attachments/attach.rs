//! Reads the files that a sender names. Only their names and bytes are kept, never their paths.

use std::fs::File;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use crate::Result;
use crate::engine::letter_builder::{self, LetterBuilder};
use crate::engine::{Engine, attachments};
use crate::error::AttachmentError;
use crate::mail::{AttachmentName, Draft, limits};
use crate::platform::files;
use crate::wall::Violation;

/// Stores a copy of each of `paths`, and adds it to `draft`. If one is refused, none is stored.
pub(crate) fn attach_files(engine: &Engine, draft: &mut Draft, paths: &[PathBuf]) -> Result<()> {
    let mut sizes = Vec::from_iter(draft.list_files().map(|file| file.size));
    letter_builder::validate_attachment_sizes(&vec![0; sizes.len() + paths.len()])?;
    let mut contents = Vec::new();
    for path in paths {
        let bytes = read_file(engine, &files::expand_home(path))?;
        sizes.push(bytes.len());
        letter_builder::validate_attachment_sizes(&sizes)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        contents.push((AttachmentName::sanitise(&name), bytes));
    }
    let mut contents = contents.into_iter();
    contents
        .try_for_each(|(name, bytes)| attachments::stage_attachment(engine, draft, name, &bytes))
}

fn read_file(engine: &Engine, path: &Path) -> Result<Vec<u8>, AttachmentError> {
    let unreadable = |source| AttachmentError::Unreadable {
        path: path.to_owned(),
        source,
    };
    // Before it is opened, since opening a device can have effects.
    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(AttachmentError::Directory {
            path: path.to_owned(),
        });
    }
    if !metadata.is_file() {
        return Err(AttachmentError::SpecialFile {
            path: path.to_owned(),
        });
    }
    if is_internal_file(engine, path) {
        return Err(AttachmentError::InDataDirectory {
            path: path.to_owned(),
        });
    }
    // If a pipe has replaced the file meanwhile, this does not block.
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let bytes = rustix::fs::open(path, flags, Mode::empty())
        .map_err(std::io::Error::from)
        .and_then(|file| files::read_up_to(File::from(file), limits::ATTACHMENT_BYTES))
        .map_err(unreadable)?;
    bytes.ok_or_else(|| AttachmentError::FileTooLarge {
        path: path.to_owned(),
    })
}

/// Whether `path` is in the data directory, and is not an attachment.
fn is_internal_file(engine: &Engine, path: &Path) -> bool {
    let (Ok(path), Ok(directory)) = (path.canonicalize(), engine.directory().canonicalize()) else {
        return false;
    };
    path.strip_prefix(directory).is_ok_and(|relative| {
        !relative.starts_with(Engine::ATTACHMENTS)
            && !relative.starts_with(Engine::STAGED_ATTACHMENTS)
    })
}

/// Scans the attachments of `draft` that have no result yet, and returns all of its violations.
pub(crate) fn scan_draft(engine: &Engine, draft: &mut Draft) -> Result<Vec<Violation>> {
    let builder = LetterBuilder::open(engine)?;
    for attachment in draft
        .attachments
        .iter_mut()
        .filter(|attachment| attachment.findings.is_none())
    {
        attachments::scan_attachments(engine, &builder.gate, std::slice::from_mut(attachment));
    }
    Ok(builder.find_violations(draft))
}

/// A sentence for each picture of `draft` that has lost its location data.
pub(crate) fn describe_removed_locations(draft: &Draft) -> impl Iterator<Item = String> {
    let stripped = draft
        .attachments
        .iter()
        .filter(|attachment| attachment.was_location_removed);
    stripped.map(|attachment| {
        format!(
            "Location data was removed from {}; the original is unchanged.",
            attachment.file.name
        )
    })
}
