//! Detects a `state.db` that was restored from a backup.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use super::records::{FileIdentity, PublishedPresence};
use super::{Durability, StateDatabase, SyncState};
use crate::Result;
use crate::mail::{Problem, ProblemKind};
use crate::platform::files;
use crate::store::db::Database;

/// Postbox never deletes the WAL or its shared-memory index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WalStatus {
    Present,
    /// Both are missing: another SQLite client closed cleanly, or a backup excluded them.
    Absent,
    /// Only the WAL is missing, which no SQLite client causes.
    Deleted,
}

impl WalStatus {
    pub(super) fn detect(database_path: &Path) -> Self {
        let [_, wal_path, shm_path] = Database::list_files(database_path);
        if wal_path.exists() {
            Self::Present
        // The second check excludes a process that has created both files since the first.
        } else if shm_path.exists() && !wal_path.exists() {
            Self::Deleted
        } else {
            Self::Absent
        }
    }
}

impl StateDatabase {
    /// Since a copy was made, what waits in it may have been read and what is queued pushed.
    /// A hook may run before any sync.
    pub(super) fn detect_restore(&self, wal_status: WalStatus) -> Result<()> {
        let sentinel_path = Database::get_sentinel_path(self.db.path());
        let get_identity = || {
            let parts = [
                self.identity.borrow().clone(),
                files::get_ctime(&sentinel_path),
            ];
            FileIdentity(Some(Vec::from_iter(parts.into_iter().flatten()).join(" ")))
        };
        let is_wal_deleted = wal_status == WalStatus::Deleted;
        let current = get_identity();
        let has_sentinel = current.0 != *self.identity.borrow();
        if has_sentinel && !is_wal_deleted && self.find()? == Some(current) {
            return Ok(());
        }
        self.write(Durability::Normal, || {
            // Read again under the lock: another process may have recorded the same restore.
            let stored = self.find::<FileIdentity>()?;
            let is_restored = stored.is_some_and(|stored| stored != get_identity());
            if is_restored || is_wal_deleted {
                self.mark_possible_repeats(None)?;
                self.mark_queued_letters_attempted()?;
                self.update(|sync_state: &mut SyncState| sync_state.needs_recovery_sync = true)?;
                // Otherwise this machine's own later presence is reported as another computer's.
                self.update(|presence: &mut PublishedPresence| presence.instance_id.clear())?;
            }
            if is_wal_deleted || (is_restored && has_sentinel && wal_status == WalStatus::Absent) {
                let expiry = Timestamp::now() + SignedDuration::from_hours(72);
                self.record_incident("wal", describe_missing_wal(), Some(expiry))?;
            }
            if !sentinel_path.exists() {
                std::fs::write(&sentinel_path, "")?;
            }
            self.set(&get_identity())
        })
    }
}

fn describe_missing_wal() -> Problem {
    Problem::new(
        ProblemKind::StateRebuilt,
        "state.db-wal was deleted or left out of a backup, so the latest changes on this machine \
         may be missing: bindings, settings, drafts, and a letter stored while the database was busy.",
        "Send again whatever `postbox sent` does not list, and check `postbox agents`. \
         Back up the whole of Postbox's home.",
    )
}
