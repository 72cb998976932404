//! What the index keeps besides letters: problems, sealed paths, handoffs and tombstones.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Index;
use crate::Result;
use crate::mail::{ContentHash, Handoff, LetterKey, Name, Problem};
use crate::store::db::{Json, get_json};

const PROBLEM: &str = "problem";
const SEALED: &str = "sealed";
const ADDRESSED: &str = "addressed";
const HANDOFF: &str = "handoff";
const PURGED: &str = "purged";
const REFETCHED: &str = "refetched";

/// A manual letter whose `to:` names more than the inbox that contains it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ManualAddressing {
    pub inbox: Name,
    pub to: Vec<Name>,
    /// The same in each copy, however it was saved.
    pub text: ContentHash,
}

impl Index {
    fn put_note(&self, kind: &str, key: &str, note: &impl Serialize) -> Result<()> {
        self.db
            .execute(
                "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)",
                (kind, key, Json(note)),
            )
            .map(drop)
    }

    fn list_notes<T: DeserializeOwned>(&self, kind: &str) -> Result<Vec<(String, T)>> {
        self.db.query_rows(
            "SELECT key, note FROM notes WHERE kind = ?",
            [kind],
            |row| Ok((row.get(0)?, get_json(row, 1)?)),
        )
    }

    /// Forgets a path that has changed or left the tip.
    pub fn remove_path_notes(&self, path: &str) -> Result<()> {
        self.db
            .execute(
                "DELETE FROM notes WHERE kind IN (?, ?, ?) AND key = ?",
                (PROBLEM, SEALED, ADDRESSED, path),
            )
            .map(drop)
    }

    pub fn record_problem(&self, path: &str, problem: &Problem) -> Result<()> {
        self.put_note(PROBLEM, path, problem)
    }

    pub fn list_problems(&self) -> Result<Vec<Problem>> {
        Ok(self
            .list_notes(PROBLEM)?
            .into_iter()
            .map(|(_, problem)| problem)
            .collect())
    }

    pub fn record_addressing(&self, path: &str, letter: &ManualAddressing) -> Result<()> {
        self.put_note(ADDRESSED, path, letter)
    }

    /// By path.
    pub fn list_addressing(&self) -> Result<Vec<(String, ManualAddressing)>> {
        self.list_notes(ADDRESSED)
    }

    pub fn record_sealed(&self, path: &str, key: &LetterKey) -> Result<()> {
        self.put_note(SEALED, path, key)
    }

    /// The sealed letters on the tip, by path.
    pub fn list_sealed(&self) -> Result<Vec<(String, LetterKey)>> {
        self.list_notes(SEALED)
    }

    /// Keeps a handoff if it is its agent's latest.
    pub fn record_handoff(&self, handoff: &Handoff) -> Result<()> {
        match self.get_handoff(&handoff.agent)? {
            Some(latest) if latest.id > handoff.id => Ok(()),
            _ => self.put_note(HANDOFF, handoff.agent.as_str(), handoff),
        }
    }

    pub fn get_handoff(&self, agent: &Name) -> Result<Option<Handoff>> {
        Ok(self
            .db
            .query_value(
                "SELECT note FROM notes WHERE kind = ? AND key = ?",
                (HANDOFF, agent),
            )?
            .map(|Json(handoff)| handoff))
    }

    pub(super) fn record_purged(&self, key: &LetterKey) -> Result<()> {
        self.put_note(PURGED, key.derive_alias().as_str(), key)
    }

    /// An erased letter came back and has left the tip again, so its bytes are in the repo.
    pub fn record_refetched(&self, key: &LetterKey) -> Result<()> {
        self.put_note(REFETCHED, key.derive_alias().as_str(), key)
    }

    pub fn list_refetched(&self) -> Result<Vec<LetterKey>> {
        self.list_keys(REFETCHED)
    }

    fn list_keys(&self, kind: &str) -> Result<Vec<LetterKey>> {
        Ok(self
            .list_notes(kind)?
            .into_iter()
            .map(|(_, key)| key)
            .collect())
    }

    /// The keys that signed tombstones name. An id is not enough: another manual letter at the same
    /// path has the same id.
    pub fn list_purged(&self) -> Result<Vec<LetterKey>> {
        self.list_keys(PURGED)
    }
}
