//! SQLite, set up for processes that live for a millisecond.

mod column;
mod snapshot;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::types::FromSql;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Params, Row, Statement};

pub(super) use self::column::{Json, get_json, word_column};
use crate::error::{CorruptionError, StorageError};
use crate::platform::{failpoint, files};
use crate::{Error, Result};

/// Each open reads the whole log, so a long one slows every later process.
const MAX_WAL_BYTES: u64 = 256 * 1024;
/// SQLite's own handler sleeps for up to 100 ms, and so misses the gaps in a bulk write.
pub(super) const LOCK_POLL_INTERVAL: Duration = Duration::from_micros(250);
/// After this, the lock is held by a long transaction, and is polled less often.
const FAST_POLL_DURATION: Duration = Duration::from_millis(100);
const SLOW_POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// Survives a power cut: for letters and receipts.
    Full,
    /// Survives a crash of the process: for leases, and for anything that can be worked out again.
    Normal,
}

pub(super) struct Database {
    connection: RefCell<Connection>,
    path: PathBuf,
    busy_timeout: Duration,
    is_checkpoint_requested: Cell<bool>,
}

impl Database {
    /// `busy_timeout` is how long to wait for another process's write.
    pub(super) fn open(path: &Path, create: bool, busy_timeout: Duration) -> Result<Self> {
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, create);
        Self::from_connection(
            Connection::open_with_flags(path, flags)?,
            path,
            busy_timeout,
        )
    }

    fn from_connection(
        mut connection: Connection,
        path: &Path,
        busy_timeout: Duration,
    ) -> Result<Self> {
        connection.busy_handler(Some(build_busy_handler(busy_timeout)))?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self {
            connection: connection.into(),
            path: path.to_owned(),
            busy_timeout,
            is_checkpoint_requested: Cell::new(false),
        })
    }

    /// Closes the connection and takes over the one that `open` returns, unless it is in use.
    /// Returns whether it did.
    pub(super) fn reconnect(&self, open: impl FnOnce(Duration) -> Result<Self>) -> Result<bool> {
        let Ok(mut connection) = self.connection.try_borrow_mut() else {
            return Ok(false);
        };
        // Closed first: closing it later would release the new connection's POSIX locks.
        *connection = Connection::open_in_memory()?;
        *connection = open(self.busy_timeout)?.connection.into_inner();
        Ok(true)
    }

    /// The database and its two side files.
    pub(super) fn list_files(path: &Path) -> [PathBuf; 3] {
        [
            path.to_owned(),
            path.with_extension("db-wal"),
            path.with_extension("db-shm"),
        ]
    }

    /// Left by whoever finds the database damaged, since a sync might never read the same page.
    pub(super) fn get_damage_marker_path(path: &Path) -> PathBuf {
        path.with_extension("db-damaged")
    }

    /// An empty file that is never modified, so that its ctime changes only when a backup is
    /// copied over it.
    pub(super) fn get_sentinel_path(path: &Path) -> PathBuf {
        path.with_extension("db-sentinel")
    }

    fn convert_error(&self, error: rusqlite::Error) -> Error {
        let error = Error::from(error);
        if error.is_corruption() {
            let _ = std::fs::write(Self::get_damage_marker_path(&self.path), "");
        }
        error
    }

    fn with_statement<T>(
        &self,
        sql: &str,
        work: impl FnOnce(&mut Statement) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let connection = self.connection.borrow();
        let statement = connection.prepare_cached(sql);
        statement
            .and_then(|mut statement| work(&mut statement))
            .map_err(|error| self.convert_error(error))
    }

    pub(super) fn remove(path: &Path) -> Result<()> {
        files::remove_if_present(&Self::get_damage_marker_path(path))?;
        files::remove_if_present(&Self::get_sentinel_path(path))?;
        Self::list_files(path)
            .iter()
            .rev()
            .try_for_each(|file| files::remove_if_present(file))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn read_pragma(&self, name: &str) -> Result<i64> {
        Ok(self
            .connection
            .borrow()
            .pragma_query_value(None, name, |row| row.get(0))?)
    }

    /// Runs the numbered migrations that this file has not had.
    /// Returns false if it is from a later version.
    pub(super) fn migrate(&self, migrations: &[&str]) -> Result<bool> {
        let applied = || {
            self.read_pragma("user_version")
                .map(|version| version as usize)
        };
        let found = applied()?;
        if found < migrations.len() {
            self.execute_batch("PRAGMA journal_mode = WAL")?;
            self.write(Durability::Full, || {
                migrations
                    .iter()
                    .skip(applied()?)
                    .try_for_each(|sql| self.execute_batch(sql))?;
                self.execute_batch(&format!("PRAGMA user_version = {}", migrations.len()))
            })?;
        }
        Ok(found <= migrations.len())
    }

    /// Runs `work` in one transaction, or as part of the one that is open.
    pub(super) fn write<T>(
        &self,
        durability: Durability,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if !self.connection.borrow().is_autocommit() {
            return work();
        }
        // Any commit may start an automatic checkpoint.
        self.execute_batch(match durability {
            Durability::Full => {
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON"
            }
            Durability::Normal => "PRAGMA synchronous = NORMAL; PRAGMA checkpoint_fullfsync = ON",
        })?;
        let connection = self.connection.borrow();
        let transaction = rusqlite::Transaction::new_unchecked(
            &connection,
            rusqlite::TransactionBehavior::Immediate,
        )?;
        let done = work()?;
        transaction.commit()?;
        drop(connection);
        failpoint::reach();
        let is_checkpoint_requested = self.is_checkpoint_requested.take();
        if std::fs::metadata(&Self::list_files(&self.path)[1])
            .is_ok_and(|log| log.len() > MAX_WAL_BYTES)
        {
            self.truncate_wal();
        } else if is_checkpoint_requested {
            // The commit is durable in the WAL, whether or not this succeeds.
            let _ = self.run_checkpoint("PASSIVE");
        }
        Ok(done)
    }

    /// Copies the open transaction into the main file after its commit, so that a backup without
    /// the WAL contains it. Costs an fsync of each file.
    pub(super) fn request_checkpoint(&self) {
        self.is_checkpoint_requested.set(true);
    }

    /// Returns whether another connection blocked the checkpoint.
    fn run_checkpoint(&self, mode: &str) -> Result<bool> {
        // On macOS a plain fsync leaves the pages in the drive's cache while the WAL is reset.
        self.execute_batch("PRAGMA checkpoint_fullfsync = ON")?;
        let sql = format!("PRAGMA wal_checkpoint({mode})");
        Ok(self
            .connection
            .borrow()
            .query_row(&sql, [], |row| row.get(0))?)
    }

    /// Runs `work` on one snapshot, or as part of the transaction that is open.
    pub(super) fn read<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let connection = self.connection.borrow();
        let is_outermost = connection.is_autocommit();
        let _snapshot = is_outermost
            .then(|| connection.unchecked_transaction())
            .transpose()?;
        work()
    }

    /// Whether this connection has changed any row.
    pub(super) fn has_written(&self) -> bool {
        self.connection.borrow().total_changes() > 0
    }

    /// Empties the log unless someone is using it. What is in it is safe either way.
    pub(super) fn truncate_wal(&self) {
        // TRUNCATE blocks writers, so the copy and its fsyncs are done first.
        let _ = self.run_checkpoint("PASSIVE");
        self.set_busy_timeout(Duration::ZERO);
        let _ = self.run_checkpoint("TRUNCATE");
        self.set_busy_timeout(self.busy_timeout);
    }

    /// Does nothing while a statement or a transaction is open.
    fn set_busy_timeout(&self, timeout: Duration) {
        if let Ok(mut connection) = self.connection.try_borrow_mut() {
            let _ = connection.busy_handler(Some(build_busy_handler(timeout)));
        }
    }

    /// Leaves nothing of deleted rows in free pages or in the log.
    pub(super) fn scrub(&self) -> Result<()> {
        self.execute_batch("VACUUM")?;
        if self.run_checkpoint("TRUNCATE")? {
            return Err(StorageError::ScrubBlocked.into());
        }
        Ok(())
    }

    pub(super) fn check_integrity(&self) -> Result<()> {
        match self
            .query_value::<String>("PRAGMA quick_check(1)", [])?
            .as_deref()
        {
            Some("ok") => Ok(()),
            _ => Err(CorruptionError::FailedIntegrityCheck {
                path: self.path.clone(),
            }
            .into()),
        }
    }

    pub(super) fn execute_batch(&self, sql: &str) -> Result<()> {
        Ok(self.connection.borrow().execute_batch(sql)?)
    }

    /// Returns the number of rows changed.
    pub(super) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.with_statement(sql, |statement| statement.execute(params))
    }

    pub(super) fn last_rowid(&self) -> i64 {
        self.connection.borrow().last_insert_rowid()
    }

    /// The first column of the first row.
    pub(super) fn query_value<T: FromSql>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<Option<T>> {
        self.with_statement(sql, |statement| {
            statement.query_row(params, |row| row.get(0)).optional()
        })
        .map(Option::flatten)
    }

    pub(super) fn query_count(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.query_value::<i64>(sql, params)?.unwrap_or(0) as usize)
    }

    pub(super) fn query_rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.with_statement(sql, |statement| {
            statement.query_map(params, read)?.collect()
        })
    }

    /// Reads rows until `visit` returns false.
    pub(super) fn scan(
        &self,
        sql: &str,
        params: impl Params,
        mut visit: impl FnMut(&Row) -> Result<bool>,
    ) -> Result<()> {
        let connection = self.connection.borrow();
        let mut statement = connection.prepare_cached(sql)?;
        let mut rows = statement.query(params)?;
        while let Some(row) = rows.next().map_err(|error| self.convert_error(error))?
            && visit(row)?
        {}
        Ok(())
    }
}

/// Polls for a lock until `timeout`. SQLite passes the number of earlier calls for that lock.
fn build_busy_handler(timeout: Duration) -> impl FnMut(i32) -> bool + Send {
    let mut wait_start = Instant::now();
    move |call_count| {
        if call_count == 0 {
            wait_start = Instant::now();
        }
        match wait_start.elapsed() {
            elapsed if elapsed >= timeout => return false,
            elapsed if elapsed < FAST_POLL_DURATION => std::thread::sleep(LOCK_POLL_INTERVAL),
            _ => std::thread::sleep(SLOW_POLL_INTERVAL),
        }
        true
    }
}

/// A row count as SQLite takes it.
pub(super) fn to_sql_limit(rows: usize) -> i64 {
    rows.try_into().unwrap_or(i64::MAX)
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let is_malformed = matches!(
            error,
            rusqlite::Error::FromSqlConversionFailure(..)
                | rusqlite::Error::InvalidColumnType(..)
                | rusqlite::Error::Utf8Error(..)
        );
        let source = error;
        match source.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                CorruptionError::Database { source }.into()
            }
            _ if is_malformed => CorruptionError::UnreadableRow { source }.into(),
            Some(ErrorCode::DatabaseBusy) => StorageError::Busy { source }.into(),
            _ => StorageError::Database { source }.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_checkpoint_uses_a_full_fsync() {
        let operations: [fn(&Database); 4] = [
            Database::truncate_wal,
            |db| db.scrub().unwrap(),
            |db| db.write(Durability::Normal, || Ok(())).unwrap(),
            |db| db.write(Durability::Full, || Ok(())).unwrap(),
        ];
        for operation in operations {
            let directory = tempfile::tempdir().unwrap();
            let db =
                Database::open(&directory.path().join("test.db"), true, Duration::ZERO).unwrap();
            operation(&db);
            assert_eq!(db.read_pragma("checkpoint_fullfsync").unwrap(), 1);
        }
    }
}
