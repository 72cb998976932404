//! Downloads a letter's attachments on demand, and copies them to a directory.

use std::fs::Permissions;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use unicode_normalization::UnicodeNormalization;

use crate::engine::{Engine, attachments};
use crate::error::AttachmentError;
use crate::mail::{Attachment, AttachmentName, Id};
use crate::platform::files;
use crate::query::views::AttachmentView;
use crate::store::attachments::AttachmentStore;
use crate::store::index::IndexedLetter;
use crate::store::spool::Request;
use crate::sync::SyncMode;
use crate::sync::attachments::{enqueue_downloads, find_failure};
use crate::sync::transfers::{self, ProgressReporter};
use crate::{Error, Result, indexer, query};

/// How long a sandboxed command waits for a process outside to download a file.
const SANDBOX_TIMEOUT: Duration = Duration::from_secs(15);
const SANDBOX_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// How a caller waits for a download.
#[derive(Clone, Copy)]
pub struct DownloadOptions<'a> {
    pub timeout: Duration,
    pub report: ProgressReporter<'a>,
}

impl DownloadOptions<'_> {
    pub const SILENT: DownloadOptions<'static> = DownloadOptions {
        timeout: Duration::from_secs(120),
        report: &|_, _| {},
    };
}

pub(super) fn find_letter(engine: &Engine, id: &Id) -> Result<IndexedLetter> {
    indexer::with_index(engine, |index| query::find_letter(engine, index, id))
}

/// Queues the download of each file of the letter `id` that is not on this machine.
pub(crate) fn request_download(engine: &Engine, id: &Id) -> Result<()> {
    let (letter, store) = (find_letter(engine, id)?, engine.open_attachment_store());
    enqueue_downloads(engine, &letter.key, &letter.header, |file| {
        !is_intact(&store, file)
    })
}

/// Downloads what it can of the files of `letters` that are not on this machine.
pub(crate) fn prefetch_attachments(engine: &Engine, letters: &[IndexedLetter]) -> Result<()> {
    let store = engine.open_attachment_store();
    let is_missing = |file: &Attachment| !store.locate(file).is_present;
    let mut files = letters.iter().flat_map(|letter| &letter.header.attachments);
    if engine.is_sandboxed() || !files.any(is_missing) {
        return Ok(());
    }
    for letter in letters {
        enqueue_downloads(engine, &letter.key, &letter.header, is_missing)?;
    }
    transfers::start_transfers(engine, SyncMode::Push)?;
    transfers::wait_for_transfers(engine, None, Duration::MAX, &|_, _| {})
}

fn is_intact(store: &AttachmentStore, file: &Attachment) -> bool {
    store
        .find_content(file)
        .is_some_and(|found| found.path == store.locate(file).path)
}

/// Returns once each of `files`, which belong to `letter`, is on this machine with the right hash.
pub(crate) fn download_files(
    engine: &Engine,
    letter: &IndexedLetter,
    files: &[Attachment],
    download: DownloadOptions,
) -> Result<()> {
    let store = engine.open_attachment_store();
    let mut missing = Vec::from_iter(files.iter().filter(|file| !is_intact(&store, file)));
    if missing.is_empty() {
        return Ok(());
    }
    if engine.is_sandboxed() {
        let letter = letter.header.id.clone();
        engine.spool_request(|| Request::Download { letter })?;
        let started = Instant::now();
        while started.elapsed() < SANDBOX_TIMEOUT
            && !missing.iter().all(|file| store.locate(file).is_present)
        {
            std::thread::sleep(SANDBOX_POLL_INTERVAL);
        }
    } else {
        enqueue_downloads(engine, &letter.key, &letter.header, |file| {
            missing.contains(&file)
        })?;
        transfers::start_transfers(engine, SyncMode::Push)?;
        transfers::wait_for_transfers(
            engine,
            Some(&letter.key.letter),
            download.timeout,
            download.report,
        )?;
    }
    missing.retain(|file| !is_intact(&store, file));
    let Some(file) = missing.first() else {
        return Ok(());
    };
    let failure = find_failure(engine, &letter.key, file)?;
    Err(AttachmentError::NotDownloaded {
        name: file.name.clone(),
        reason: failure.map_or_else(
            || "its download has not finished".to_owned(),
            |failure| failure.to_string(),
        ),
    }
    .into())
}

/// Copies the attachment `name` of the letter `id`, or all of them, into `output_directory`.
/// Returns each with the path of its copy.
pub fn save_attachments(
    engine: &Engine,
    id: &Id,
    name: Option<&str>,
    output_directory: &Path,
    download: DownloadOptions,
) -> Result<Vec<AttachmentView>> {
    let letter = find_letter(engine, id)?;
    let files = select_files(&letter, name)?;
    download_files(engine, &letter, &files, download)?;
    let save = |attachment: Attachment| {
        let bytes = attachments::load_bytes(engine, &attachment)?;
        let path = Some(write_copy(&attachment.name, &bytes, output_directory)?);
        Ok(AttachmentView { attachment, path })
    };
    files.into_iter().map(save).collect()
}

/// If no name equals `name`, those that differ only in case or Unicode normalisation match.
fn select_files(
    letter: &IndexedLetter,
    name: Option<&str>,
) -> Result<Vec<Attachment>, AttachmentError> {
    let (id, all) = (letter.header.id.clone(), &letter.header.attachments);
    let name = match name {
        _ if all.is_empty() => return Err(AttachmentError::NoAttachments { id }),
        Some(name) => name,
        None => return Ok(all.clone()),
    };
    let fold = |name: &str| name.nfkc().collect::<String>().to_lowercase();
    let mut files = all.clone();
    files.retain(|file| fold(file.name.as_str()) == fold(name));
    if files.iter().any(|file| file.name.as_str() == name) {
        files.retain(|file| file.name.as_str() == name);
    }
    if files.is_empty() {
        let known = all.iter().map(|file| file.name.clone()).collect();
        return Err(AttachmentError::UnknownName { id, known });
    }
    Ok(files)
}

/// Writes `bytes` into `output_directory`, and returns the copy's path. Nothing is overwritten and
/// no link is followed: if `name` is taken by other content, the copy is numbered.
pub(super) fn write_copy(
    name: &AttachmentName,
    bytes: &[u8],
    output_directory: &Path,
) -> Result<PathBuf> {
    let copy = || -> std::io::Result<PathBuf> {
        let directory = std::path::absolute(files::expand_home(output_directory))?;
        std::fs::create_dir_all(&directory)?;
        let mut temporary = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(&directory)?;
        temporary.write_all(bytes)?;
        let mut number = 1;
        loop {
            let path = directory.join(name.with_number(number));
            match temporary.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
                    return Err(failure.error);
                }
                Err(_) if has_content(&path, bytes) => return Ok(path),
                Err(failure) => (temporary, number) = (failure.file, number + 1),
            }
        }
    };
    copy().map_err(|error| {
        Error::from(error).context(format_args!(
            "cannot save in {}",
            output_directory.display()
        ))
    })
}

fn has_content(path: &Path, bytes: &[u8]) -> bool {
    let metadata = path.symlink_metadata();
    metadata.is_ok_and(|metadata| metadata.is_file() && metadata.len() == bytes.len() as u64)
        && std::fs::read(path).is_ok_and(|existing| existing == bytes)
}
