//! Small values, each stored whole as JSON under one key.

mod asks;
mod automation;
mod lan;
mod registry;
mod sessions;
mod sync;
#[cfg(test)]
mod tests;
mod transfers;
mod triage;
mod views;

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use self::asks::*;
pub(crate) use self::automation::*;
pub(crate) use self::lan::*;
pub(crate) use self::registry::{RECORD_TYPES, RecordType};
pub use self::sessions::*;
pub use self::sync::*;
pub(crate) use self::transfers::*;
pub(crate) use self::triage::*;
pub(crate) use self::views::SavedView;
use super::{Durability, StateDatabase};
use crate::Result;
use crate::mail::{Id, Name, Problem, Roster};
use crate::store::db::Json;
use crate::trust::Pins;

/// A stored value. Its JSON is part of the format: add fields with defaults, and never rename one.
/// Add each new type to [`RECORD_TYPES`], so that repair can validate it.
pub trait Record: Serialize + DeserializeOwned {
    const KEY: &'static str;
}

impl StateDatabase {
    pub fn find<T: Record>(&self) -> Result<Option<T>> {
        Ok(self
            .db
            .query_value("SELECT value FROM records WHERE key = ?", [T::KEY])?
            .map(|Json(value)| value))
    }

    pub fn get<T: Record + Default>(&self) -> Result<T> {
        Ok(self.find()?.unwrap_or_default())
    }

    /// Writes nothing if the value is unchanged, so that an idle sync does not refresh the
    /// dashboard.
    pub fn set<T: Record>(&self, value: &T) -> Result<()> {
        let sql = "INSERT INTO records VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET value = ?2 WHERE value <> ?2";
        self.write(Durability::Normal, || {
            self.db.execute(sql, (T::KEY, Json(value))).map(drop)
        })
    }

    pub fn update<T: Record + Default, R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        self.write(Durability::Normal, || {
            let mut value = self.get()?;
            let result = change(&mut value);
            self.set(&value).map(|()| result)
        })
    }

    /// Queues a notice for the next tick to show.
    pub fn enqueue_notification(&self, text: String) -> Result<()> {
        self.update(|notices: &mut Vec<Notification>| {
            let notice = Notification { text };
            if !notices.contains(&notice) {
                notices.push(notice);
            }
        })
    }
}

/// The roster as of the last tip.
impl Record for Pins {
    const KEY: &'static str = "pins";
}

/// The pinned roster with this machine's unpushed edits applied.
impl Record for Roster {
    const KEY: &'static str = "roster";
}

/// How far this machine has followed the remote.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncState {
    /// The commit that the pins are as of, and that the index follows.
    pub tip: Option<String>,
    /// The commit that the journal and the waiting letters are as of.
    #[serde(rename = "settled")]
    pub reconciled_commit: Option<String>,
    /// Renewed when who signs for whom changes, which makes the index start again.
    pub epoch: Option<Id>,
    /// The epoch that the waiting letters are as of.
    #[serde(rename = "settled_epoch")]
    pub reconciled_epoch: Option<Id>,
    /// The commit that retired each retired machine. What it signed later counts for nothing.
    pub retirements: BTreeMap<Name, String>,
    /// The local, unshared mailboxes at the last reconciliation of pending deliveries.
    #[serde(rename = "local")]
    pub local_mailboxes: Vec<Name>,
    pub branch_is_missing: bool,
    /// This `state.db` was restored or rebuilt, so it may lack what an earlier one sent and
    /// delivered, and the remote has not answered since.
    #[serde(rename = "is_behind")]
    pub needs_recovery_sync: bool,
}

impl Record for SyncState {
    const KEY: &'static str = "synced";
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TickState {
    /// When a scheduler was installed to run the tick; `None` if there is none.
    pub scheduled: Option<Timestamp>,
    pub last: Option<Timestamp>,
    /// When the hook first found the tick overdue.
    pub missed: Option<Timestamp>,
    /// The hook has reported that the tick has stopped.
    #[serde(rename = "told")]
    pub was_notified: bool,
}

impl Record for TickState {
    const KEY: &'static str = "ticks";
}

/// A line for the person. It names senders and counts, never a body.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notification {
    pub text: String,
}

impl Record for Vec<Notification> {
    const KEY: &'static str = "notices";
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incident {
    pub problem: Problem,
    /// `None`: it lasts until it is cleared.
    pub until: Option<Timestamp>,
}

/// Problems that cannot be worked out from what is stored, by a key of the raiser's choosing.
pub(crate) type Incidents = BTreeMap<String, Incident>;

impl Record for Incidents {
    const KEY: &'static str = "incidents";
}

impl StateDatabase {
    pub fn record_incident(
        &self,
        key: &str,
        problem: Problem,
        until: Option<Timestamp>,
    ) -> Result<()> {
        self.update(|incidents: &mut Incidents| {
            drop(incidents.insert(key.to_owned(), Incident { problem, until }))
        })
    }

    /// Clears each incident whose key starts with `prefix`.
    pub fn clear_incidents(&self, prefix: &str) -> Result<()> {
        if !self
            .get::<Incidents>()?
            .keys()
            .any(|key| key.starts_with(prefix))
        {
            return Ok(());
        }
        self.update(|incidents: &mut Incidents| incidents.retain(|key, _| !key.starts_with(prefix)))
    }
}

/// Which file this database was when it was last opened, and its sentinel's ctime.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct FileIdentity(pub Option<String>);

impl Record for FileIdentity {
    const KEY: &'static str = "identity";
}
