//! Owns the connection to the index: opens it on demand, and replaces it if it is damaged or gone.

use std::cell::RefCell;
use std::path::PathBuf;

use super::{BUSY_TIMEOUT, Cursor, Index, MIGRATIONS};
use crate::Result;
use crate::platform::files;
use crate::store::db::Database;

pub struct IndexHandle {
    path: PathBuf,
    /// In a sandbox, where the stored index is copied to once it has to change.
    copy_directory: Option<PathBuf>,
    connection: RefCell<Option<(Index, Backing)>>,
}

enum Backing {
    /// The stored index, with the identity of its file.
    Shared(Option<String>),
    /// The stored index in a read transaction, with its write-ahead log.
    Pinned(Vec<u8>),
    Private,
}

impl IndexHandle {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            copy_directory: None,
            connection: RefCell::default(),
        }
    }

    /// For a process that cannot write the index. Also returns the cursor that it is pinned at.
    pub fn open_read_only(path: PathBuf, copy_directory: PathBuf) -> (Self, Option<Cursor>) {
        let is_current = |db: &Database| {
            db.read_pragma("user_version")
                .is_ok_and(|version| version == MIGRATIONS.len() as i64)
        };
        let pinned = Database::open_pinned(&path, BUSY_TIMEOUT).ok();
        let pinned = pinned
            .filter(|(db, _)| is_current(db))
            .map(|(db, log)| (Index { db }, Backing::Pinned(log)));
        let cursor = pinned
            .as_ref()
            .and_then(|(index, _)| index.get_cursor().ok());
        let handle = Self {
            path,
            copy_directory: Some(copy_directory),
            connection: pinned.into(),
        };
        (handle, cursor)
    }

    /// Runs `read` on one snapshot, after `update` has brought the index to `get_target`.
    /// A damaged index is rebuilt. A nested call reads the outer call's snapshot.
    pub fn read<T>(
        &self,
        get_target: impl Fn() -> Result<Cursor>,
        update: impl Fn(&Index) -> Result<Cursor>,
        read: impl Fn(&Index) -> Result<T>,
    ) -> Result<T> {
        let is_nested = self.connection.try_borrow_mut().is_err();
        let attempt = || {
            if !is_nested {
                let current = self
                    .connection
                    .take()
                    .filter(|(_, backing)| self.is_valid(backing));
                let mut connection = current.map_or_else(|| self.open(), Ok)?;
                if connection.0.get_cursor()? != get_target()? {
                    connection = self.make_writable(connection)?;
                    connection.0.advance(|| update(&connection.0))?;
                }
                self.connection.replace(Some(connection));
            }
            let connection = self.connection.borrow();
            let (index, _) = connection
                .as_ref()
                .expect("the outermost call has opened it");
            index.read(|| read(index))
        };
        match attempt() {
            Err(error) if error.is_corruption() && !is_nested => {
                self.connection.take();
                if self.copy_directory.is_none() {
                    Index::remove(&self.path)?;
                }
                attempt()
            }
            result => result,
        }
    }

    fn is_valid(&self, backing: &Backing) -> bool {
        !matches!(backing, Backing::Shared(identity) if *identity != files::get_file_identity(&self.path))
    }

    /// In a sandbox, an empty private index replaces one that could not be pinned.
    fn open(&self) -> Result<(Index, Backing)> {
        if self.copy_directory.is_some() {
            let db = Database::open_in_memory(&self.path)?;
            db.migrate(&MIGRATIONS)?;
            return Ok((Index { db }, Backing::Private));
        }
        let index = Index::open(&self.path)?;
        Ok((index, Backing::Shared(files::get_file_identity(&self.path))))
    }

    fn make_writable(&self, connection: (Index, Backing)) -> Result<(Index, Backing)> {
        let ((index, Backing::Pinned(log)), Some(directory)) = (&connection, &self.copy_directory)
        else {
            return Ok(connection);
        };
        let copy = index.db.copy_pinned(log, directory);
        let db = copy.or_else(|_| index.db.copy_pinned(log, &std::env::temp_dir()))?;
        Ok((Index { db }, Backing::Private))
    }
}
