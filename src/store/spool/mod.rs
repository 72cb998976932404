//! The one directory that a sandbox may write: a queue of requests, one JSON file each.
//!
//! Whoever can write there can also plant links, pipes and huge files, so every access goes through
//! the directory's descriptor, follows no link and reads a bounded size.

mod attachments;
mod request;

use std::ffi::{CStr, CString};
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use rustix::fs::{AtFlags, Dir, Mode, OFlags};

pub(crate) use self::request::Request;
use crate::Result;
use crate::error::StorageError;
use crate::mail::limits;
use crate::platform::{FileLock, files};

/// A body of the largest size fits, however much of it JSON escapes.
const MAX_REQUEST_BYTES: usize = 8 * limits::BODY_BYTES;
/// The maximum number of pending requests, and of requests in one import.
pub(crate) const MAX_REQUESTS: usize = 1_000;
const SUFFIX: &str = ".json";
/// Any other file of this age belongs to a command that was killed.
const TEMPORARY_FILE_LIFETIME: SignedDuration = SignedDuration::from_mins(10);

pub struct Spool {
    directory: File,
    path: PathBuf,
    lock: Option<FileLock>,
}

pub struct SpooledRequest {
    pub request: Request,
    /// The file's change time, which its writer cannot choose.
    pub written: Timestamp,
}

impl Spool {
    /// Fails if `path` is a link.
    pub fn open(path: &Path) -> io::Result<Self> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        Ok(Self {
            directory: rustix::fs::open(path, flags, Mode::empty())?.into(),
            path: path.to_owned(),
            lock: None,
        })
    }

    /// Serialises sandboxed commands, so that each sees the requests of the last.
    /// After `timeout` it proceeds unlocked: the holder may be waiting for this command's output.
    pub fn lock(&mut self, timeout: Duration) -> Result<()> {
        self.lock = FileLock::acquire_open(self.directory.try_clone()?, timeout)?;
        Ok(())
    }

    fn list_names(&self) -> impl Iterator<Item = CString> {
        let entries = Dir::read_from(&self.directory).into_iter().flatten();
        entries.map_while(|entry| Some(entry.ok()?.file_name().to_owned()))
    }

    pub fn has_requests(&self) -> bool {
        self.list_names().any(|name| is_request(&name))
    }

    /// The file names of the oldest [`MAX_REQUESTS`] requests, oldest first.
    pub fn list_requests(&self) -> Vec<CString> {
        let mut names = Vec::from_iter(self.list_names().filter(|name| is_request(name)));
        names.sort_unstable();
        names.truncate(MAX_REQUESTS);
        names
    }

    /// `None` if the file has gone, or is not a request.
    pub fn read(&self, name: &CStr) -> Option<SpooledRequest> {
        let (bytes, metadata) = self.read_file(name, MAX_REQUEST_BYTES)?;
        Some(SpooledRequest {
            request: serde_json::from_slice(&bytes).ok()?,
            written: Timestamp::from_second(metadata.ctime()).ok()?,
        })
    }

    /// `None` unless `name` is a regular file of at most `max_bytes`.
    fn read_file(&self, name: &CStr, max_bytes: usize) -> Option<(Vec<u8>, Metadata)> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = rustix::fs::openat(&self.directory, name, flags, Mode::empty());
        let file = File::from(file.ok()?);
        let metadata = file.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((files::read_up_to(file, max_bytes).ok()??, metadata))
    }

    /// Stores a request durably.
    pub fn push(&self, request: &Request) -> Result<()> {
        let bytes = serde_json::to_vec(request)?;
        if bytes.len() > MAX_REQUEST_BYTES {
            return Err(StorageError::RequestTooLarge {
                size: bytes.len(),
                limit: MAX_REQUEST_BYTES,
            }
            .into());
        }
        if self.list_requests().len() == MAX_REQUESTS {
            return Err(StorageError::SpoolFull {
                limit: MAX_REQUESTS,
                path: self.path.clone(),
            }
            .into());
        }
        let (nanoseconds, nonce) = (Timestamp::now().as_nanosecond(), fastrand::u32(..));
        self.write_file(&format!("{nanoseconds:020}-{nonce:08x}{SUFFIX}"), &bytes)
    }

    fn write_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        files::write_atomically(&self.path.join(name), bytes).map_err(|error| {
            StorageError::SpoolUnwritable {
                source: error.into(),
            }
            .into()
        })
    }

    /// Takes an entry out of the queue. A directory is renamed, never entered.
    pub fn remove(&self, name: &CStr) {
        if rustix::fs::unlinkat(&self.directory, name, AtFlags::empty()).is_err() {
            let ignored = format!("ignored-{:016x}", fastrand::u64(..));
            let _ = rustix::fs::renameat(&self.directory, name, &self.directory, ignored);
        }
    }

    /// They may hold the text of letters.
    pub fn remove_stale_temporary_files(&self) {
        let cutoff = (Timestamp::now() - TEMPORARY_FILE_LIFETIME).as_second();
        let has_requests = self.has_requests();
        let may_be_needed =
            |name: &CStr| is_request(name) || (has_requests && attachments::is_attachment(name));
        for name in self.list_names().filter(|name| !may_be_needed(name)) {
            let status = rustix::fs::statat(&self.directory, &name, AtFlags::SYMLINK_NOFOLLOW);
            if status.is_ok_and(|status| status.st_ctime < cutoff) {
                let _ = rustix::fs::unlinkat(&self.directory, &name, AtFlags::empty());
            }
        }
    }
}

fn is_request(name: &CStr) -> bool {
    name.to_bytes().ends_with(SUFFIX.as_bytes())
}
