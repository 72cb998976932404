//! Private views of a database, for a process that may read it but not write it.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::Database;
use crate::Result;
use crate::platform::files;

impl Database {
    /// An empty in-memory substitute for the database at `path`.
    pub(crate) fn open_in_memory(path: &Path) -> Result<Self> {
        Self::from_connection(Connection::open_in_memory()?, path, Duration::ZERO)
    }

    /// Opens the database in a read transaction that lasts until it is dropped.
    /// Also returns its write-ahead log as of that moment.
    pub(crate) fn open_pinned(path: &Path, timeout: Duration) -> Result<(Self, Vec<u8>)> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let db = Self::from_connection(Connection::open_with_flags(path, flags)?, path, timeout)?;
        db.execute_batch("BEGIN")?;
        db.read_pragma("schema_version")?;
        let log = files::read_if_present(&Self::list_files(path)[1])?;
        Ok((db, log.unwrap_or_default()))
    }

    /// A writable copy of a pinned database, which no other process can open.
    ///
    /// While the transaction lasts, a checkpoint writes only pages that `log` overrides, so the
    /// file can be copied as it is. On APFS that is a clone, which takes constant time.
    pub(crate) fn copy_pinned(&self, log: &[u8], directory: &Path) -> Result<Self> {
        let path = directory.join(format!(".copy-{:016x}.db", fastrand::u64(..)));
        let copy = || {
            std::fs::copy(&self.path, &path)?;
            std::fs::write(&Self::list_files(&path)[1], log)?;
            let copy = Self::open(&path, false, Duration::ZERO)?;
            copy.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
            copy.read_pragma("schema_version").map(|_| copy)
        };
        let copy = copy();
        Self::remove(&path).and(copy)
    }
}
