//! `index.db`: listing and search. It is a function of the tip and the journal, and is disposable.

mod attachments;
mod handle;
mod lists;
mod notes;
mod ownership;
mod report;
mod rows;
mod search;
mod writer;

use std::path::Path;
use std::time::Duration;

pub(crate) use handle::IndexHandle;
pub(crate) use lists::{LetterList, MailboxCounts};
pub(crate) use notes::ManualAddressing;
pub(crate) use report::LetterSummary;
pub(crate) use rows::{IndexedLetter, LetterRowId, RecipientCopy};
pub(crate) use search::{FlagScope, SearchPlan};
use serde::{Deserialize, Serialize};
pub(crate) use writer::{FileChange, IndexInput, IndexWriter, SignedEvent};

use super::db::{Database, Durability, Json};
use super::state::Seq;
use crate::Result;
use crate::error::CorruptionError;
use crate::mail::Id;

/// Long enough for another process to index a large fleet.
const BUSY_TIMEOUT: Duration = Duration::from_secs(120);
const MIGRATIONS: [&str; 4] = [
    include_str!("schema.sql"),
    include_str!("urgent.sql"),
    include_str!("taken.sql"),
    include_str!("search.sql"),
];
const TABLES: [&str; 9] = [
    "cursor",
    "letters",
    "bodies",
    "copies",
    "tallies",
    "early_events",
    "notes",
    "vocabulary",
    "totals",
];

/// What the index is a function of.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub epoch: Option<Id>,
    pub tip: Option<String>,
    pub journal: Seq,
}

pub struct Index {
    db: Database,
}

impl Index {
    pub fn open(path: &Path) -> Result<Self> {
        let db = Database::open(path, true, BUSY_TIMEOUT)?;
        if !db.migrate(&MIGRATIONS)? {
            return Err(CorruptionError::IndexVersion.into());
        }
        Ok(Self { db })
    }

    pub fn remove(path: &Path) -> Result<()> {
        Database::remove(path)
    }

    pub fn get_cursor(&self) -> Result<Cursor> {
        Ok(self
            .db
            .query_value("SELECT cursor FROM cursor", [])?
            .map(|Json(cursor)| cursor)
            .unwrap_or_default())
    }

    /// Runs `work` in one transaction, and commits the cursor that it returns with its rows.
    pub fn advance(&self, work: impl FnOnce() -> Result<Cursor>) -> Result<()> {
        self.db.execute_batch("PRAGMA cache_size = -24576")?;
        self.db.write(Durability::Normal, || {
            let cursor = work()?;
            self.db
                .execute(
                    "INSERT OR REPLACE INTO cursor (rowid, cursor) VALUES (1, ?)",
                    [Json(cursor)],
                )
                .map(drop)
        })
    }

    /// Runs `work` on one snapshot.
    pub fn read<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.db.read(work)
    }

    pub fn clear(&self) -> Result<()> {
        TABLES
            .iter()
            .try_for_each(|table| self.db.execute_batch(&format!("DELETE FROM {table}")))?;
        self.db
            .execute_batch("INSERT INTO words (words) VALUES ('delete-all')")
    }

    pub fn truncate_wal(&self) {
        self.db.truncate_wal();
    }

    /// Leaves nothing of deleted rows in free pages or in the log.
    pub fn scrub(&self) -> Result<()> {
        self.db.scrub()
    }

    pub fn check_integrity(&self) -> Result<()> {
        self.db.check_integrity()
    }
}
