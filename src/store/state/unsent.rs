//! Held letters and drafts. They are in no git object.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Durability, StateDatabase};
use crate::Result;
use crate::mail::{AuthorKind, Draft, Header, Id, Name};
use crate::store::db::{Json, get_json};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnsentLetter {
    pub id: Id,
    pub from: Name,
    pub by: Option<AuthorKind>,
    pub saved: Timestamp,
    /// Stopped by the wall, as opposed to a draft that nobody has tried to send.
    pub is_held: bool,
    pub draft: Draft,
    /// For a letter that was held after it was queued: the local recipients that were offered it.
    #[serde(default)]
    pub prior_deliveries: BTreeMap<Name, PriorDelivery>,
}

impl UnsentLetter {
    /// A held letter with the id, author and time of `header`.
    pub(crate) fn new_held(
        header: &Header,
        draft: Draft,
        prior_deliveries: BTreeMap<Name, PriorDelivery>,
    ) -> Self {
        Self {
            id: header.id.clone(),
            from: header.from.clone(),
            by: header.by,
            saved: header.sent,
            is_held: true,
            draft,
            prior_deliveries,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PriorDelivery {
    Confirmed,
    Unconfirmed,
}

impl StateDatabase {
    pub fn save_unsent(&self, unsent: &UnsentLetter) -> Result<()> {
        let values = (&unsent.id, unsent.is_held, Json(unsent));
        self.write(Durability::Full, || {
            if unsent.is_held {
                self.db.request_checkpoint();
            }
            self.db
                .execute("INSERT OR REPLACE INTO unsent VALUES (?, ?, ?)", values)
                .map(drop)
        })
    }

    /// Newest first.
    pub fn list_held_letters(&self) -> Result<Vec<UnsentLetter>> {
        self.list_unsent(true)
    }

    /// Newest first.
    pub fn list_drafts(&self) -> Result<Vec<UnsentLetter>> {
        self.list_unsent(false)
    }

    fn list_unsent(&self, is_held: bool) -> Result<Vec<UnsentLetter>> {
        self.db.query_rows(
            "SELECT unsent FROM unsent WHERE held = ? ORDER BY id DESC",
            [is_held],
            |row| get_json(row, 0),
        )
    }

    /// Overwrites it as it goes, since it may hold a secret. Returns whether there was one.
    pub fn remove_unsent(&self, id: &Id) -> Result<bool> {
        self.db.execute_batch("PRAGMA secure_delete = ON")?;
        Ok(self.db.execute("DELETE FROM unsent WHERE id = ?", [id])? > 0)
    }
}
