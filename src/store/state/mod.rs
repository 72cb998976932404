//! `state.db`: what is irreplaceable, and what the hook needs.

mod agent_notices;
mod batches;
mod deliveries;
mod journal;
mod local_agents;
mod push_status;
mod receipts;
pub(crate) mod records;
mod recovery;
mod restore;
mod unsent;
mod working_copy;

use std::cell::RefCell;
use std::path::Path;
use std::time::Duration;

pub(crate) use agent_notices::AgentNotice;
pub(crate) use deliveries::{Lease, PendingDelivery, PendingDeliveryKey};
pub(crate) use journal::{JournalEntry, JournalPayload, Seq};
pub(crate) use local_agents::{
    Binding, FallbackWake, LocalAgent, SessionSummary, Turn, UnsavedWork, WakeAttempt,
};
pub(crate) use push_status::{PushEvent, PushStatus, Rewrite};
pub(crate) use records::{Incident, Incidents, Record};
pub use records::{Notification, SyncState, TickState};
pub(crate) use recovery::Loss;
pub(crate) use unsent::{PriorDelivery, UnsentLetter};

use self::restore::WalStatus;
use super::db::Database;
pub use super::db::Durability;
use crate::error::{CorruptionError, StorageError};
use crate::platform::files;
use crate::{Error, Result};

/// Released migrations never change; a new schema is a new entry.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];

pub struct StateDatabase {
    db: Database,
    /// Of the file that was opened.
    identity: RefCell<Option<String>>,
}

impl StateDatabase {
    pub fn open(path: &Path, busy_timeout: Duration) -> Result<Self> {
        // SQLite would take it for a new database, and delete its log.
        if std::fs::metadata(path).is_ok_and(|file| file.len() == 0) {
            return Err(Self::build_lost_error("state.db is empty"));
        }
        // Before SQLite creates a new WAL.
        let wal_status = WalStatus::detect(path);
        let db = Database::open(path, false, busy_timeout)?;
        if db.read_pragma("user_version")? == 0 {
            return Err(Self::build_lost_error(
                "state.db has no tables, as after a restore without state.db-wal",
            ));
        }
        Self::migrate(db, wal_status)
    }

    /// The error for a `state.db` that only a sync can put right.
    pub fn build_lost_error(what: &'static str) -> Error {
        Error::from(CorruptionError::LostState { cause: what })
    }

    pub fn create(path: &Path, busy_timeout: Duration) -> Result<Self> {
        Self::migrate(
            Database::open(path, true, busy_timeout)?,
            WalStatus::Present,
        )
    }

    fn migrate(db: Database, wal_status: WalStatus) -> Result<Self> {
        if !db.migrate(&MIGRATIONS)? {
            return Err(StorageError::NewerSchema.into());
        }
        let identity = files::get_file_identity(db.path()).into();
        let state = Self { db, identity };
        // Where this cannot be written, neither can a delivery.
        let _ = state.detect_restore(wal_status);
        Ok(state)
    }

    fn is_replaced(&self) -> bool {
        files::get_file_identity(self.db.path()) != *self.identity.borrow()
    }

    /// Follows a repair or a restore to the new file. A transaction in progress stays on the old.
    pub fn reconnect_if_replaced(&self) -> Result<()> {
        if !self.is_replaced() {
            return Ok(());
        }
        let mut identity = None;
        let is_reconnected = self.db.reconnect(|busy_timeout| {
            let fresh = Self::open(self.db.path(), busy_timeout)?;
            identity = fresh.identity.take();
            Ok(fresh.db)
        })?;
        if is_reconnected {
            self.identity.replace(identity);
        }
        Ok(())
    }

    pub fn remove(path: &Path) -> Result<()> {
        Database::remove(path)
    }

    /// Runs `work` in one transaction, or as part of the one that is open.
    pub fn write<T>(&self, durability: Durability, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.db.write(durability, work).and_then(|done| {
            // A repair in another process may have moved the file during the transaction.
            if !self.is_replaced() {
                return Ok(done);
            }
            Err(StorageError::StateReplaced.into())
        })
    }

    /// Changes whenever another connection commits.
    pub fn get_revision(&self) -> Result<i64> {
        self.db.read_pragma("data_version")
    }

    pub fn has_written(&self) -> bool {
        self.db.has_written()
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
