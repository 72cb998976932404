//! What has been delivered on this machine.

use super::StateDatabase;
use crate::Result;
use crate::mail::{ContentHash, Envelope, Id, LetterKey, Name};
use crate::store::db::{Json, get_json};

impl StateDatabase {
    /// Each letter that waits for the mailbox here, or has been delivered to it.
    pub fn list_seen_letters(&self, mailbox: &Name) -> Result<Vec<(ContentHash, Id)>> {
        let sql = "SELECT version, letter FROM waiting WHERE mailbox = ?1
                   UNION ALL SELECT version, letter FROM receipts WHERE mailbox = ?1";
        self.db
            .query_rows(sql, [mailbox], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn has_receipt(&self, mailbox: &Name, key: &LetterKey) -> Result<bool> {
        let sql = "SELECT 1 FROM receipts WHERE mailbox = ? AND letter = ? AND version = ?";
        Ok(self
            .db
            .query_count(sql, (mailbox, &key.letter, &key.version))?
            > 0)
    }

    /// Records a delivery. Returns whether it is the first.
    pub fn add_receipt(&self, mailbox: &Name, envelope: &Envelope) -> Result<bool> {
        let key = &envelope.key;
        let values = (mailbox, &key.letter, &key.version);
        self.db.execute(
            "DELETE FROM waiting WHERE mailbox = ? AND letter = ? AND version = ?",
            values,
        )?;
        let sealed = Some(envelope)
            .filter(|envelope| envelope.letter.header.sealed)
            .map(Json);
        Ok(self.db.execute(
            "INSERT OR IGNORE INTO receipts VALUES (?, ?, ?, ?)",
            (mailbox, &key.letter, &key.version, sealed),
        )? > 0)
    }

    /// The letters that this machine holds whatever becomes of the remote:
    /// waiting ones and sealed ones.
    pub fn scan_retained_letters(
        &self,
        mut visit: impl FnMut(Name, Envelope) -> Result<()>,
    ) -> Result<()> {
        let sql = "SELECT mailbox, envelope FROM waiting
                   UNION ALL SELECT mailbox, sealed FROM receipts WHERE sealed NOT NULL";
        self.db.scan(sql, [], |row| {
            visit(row.get(0)?, get_json(row, 1)?).map(|()| true)
        })
    }
}
