//! A throwaway copy of `state.db`, on which a sandboxed command runs like any other.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;

use super::{MIGRATIONS, Seq, StateDatabase};
use crate::Result;
use crate::error::StorageError;
use crate::platform::files;
use crate::store::db::Database;

impl StateDatabase {
    /// The database and its write-ahead log.
    pub fn list_files(path: &Path) -> [PathBuf; 2] {
        let [database, log, _] = Database::list_files(path);
        [database, log]
    }

    /// Copies into memory all but the history, so that the cost does not grow with it. Of the
    /// journal, that is what is unfinished, was sent since `sent_since`, or is after `indexed`.
    pub fn open_working_copy(
        path: &Path,
        timeout: Duration,
        sent_since: Timestamp,
        indexed: Option<Seq>,
    ) -> Result<Self> {
        let db = Database::open_in_memory(path)?;
        db.migrate(&MIGRATIONS)?;
        db.execute_batch(&format!("PRAGMA busy_timeout = {}", timeout.as_millis()))?;
        db.execute("ATTACH ? AS stored", [path.as_os_str().as_bytes()])?;
        db.execute_batch("BEGIN")?;
        if db.query_count("PRAGMA stored.user_version", [])? != MIGRATIONS.len() {
            return Err(StorageError::SchemaMismatch.into());
        }
        db.execute_batch(
            "INSERT INTO sqlite_sequence SELECT * FROM stored.sqlite_sequence;
                 INSERT INTO records SELECT * FROM stored.records;
                 INSERT INTO seats SELECT * FROM stored.seats;
                 INSERT INTO unsent SELECT * FROM stored.unsent;
                 INSERT INTO waiting SELECT * FROM stored.waiting;",
        )?;
        db.execute(
            "INSERT INTO journal SELECT * FROM stored.journal WHERE seq IN (
                     SELECT seq FROM stored.journal INDEXED BY journal_outbox
                     WHERE status NOT IN ('pushed', 'dropped')
                     UNION ALL SELECT seq FROM stored.journal
                     WHERE sender IN (SELECT name FROM seats) AND at > ?
                     UNION ALL SELECT seq FROM stored.journal WHERE seq > ?
                 )",
            (sent_since.as_second(), indexed),
        )?;
        db.execute_batch("COMMIT; DETACH stored")?;
        let identity = files::get_file_identity(path).into();
        Ok(Self { db, identity })
    }
}
