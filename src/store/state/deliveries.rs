//! Undelivered letters for this machine's mailboxes, and their leases.

use rusqlite::Row;

use super::StateDatabase;
use crate::Result;
use crate::mail::{Envelope, Id, LetterKey, Name, Priority, Provenance};
use crate::store::db::{Json, get_json, to_sql_limit, word_column};

/// When in a turn a letter was offered, which decides what can confirm it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lease {
    /// The hook has not written it out, and may have died. Nothing confirms it.
    Unprinted,
    TurnStart,
    MidTurn,
    AtStop,
}
word_column!(Lease {
    Unprinted = "unprinted",
    TurnStart = "turn-start",
    MidTurn = "mid-turn",
    AtStop = "at-stop",
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PendingDelivery {
    /// Rises with each letter that starts to wait.
    pub seq: i64,
    pub mailbox: Name,
    pub offers: u32,
    pub lease: Option<Lease>,
    pub envelope: Envelope,
}

impl PendingDelivery {
    /// After this many unconfirmed offers, a letter is left for `read`.
    /// The index `waiting_stuck` repeats the number.
    pub const MAX_OFFERS: u32 = 3;

    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            seq: row.get(0)?,
            mailbox: row.get(1)?,
            offers: row.get(2)?,
            lease: row.get(3)?,
            envelope: get_json(row, 4)?,
        })
    }
}

/// Enough of a waiting letter to compare it with the index.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct PendingDeliveryKey {
    pub mailbox: Name,
    pub key: LetterKey,
    pub id: Id,
    pub provenance: Provenance,
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT seq, mailbox, offers, lease, envelope FROM waiting ",
            $rest
        )
    };
}

impl StateDatabase {
    /// Makes a letter wait, unless it has been delivered here. Returns whether it is newly waiting.
    pub fn enqueue_delivery(&self, mailbox: &Name, envelope: &Envelope) -> Result<bool> {
        if self.has_receipt(mailbox, &envelope.key)? {
            return Ok(false);
        }
        let LetterKey { letter, version } = &envelope.key;
        let header = &envelope.letter.header;
        let values = (
            mailbox,
            letter,
            version,
            &header.id,
            envelope.provenance,
            envelope.priority() as u8,
            header.timestamp_ms(),
            Json(envelope),
        );
        let insert = "INSERT OR IGNORE INTO waiting
                      (mailbox, letter, version, id, provenance, rank, sent, envelope)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        Ok(self.db.execute(insert, values)? > 0)
    }

    /// Changes a pending letter's id or provenance, and keeps its `may_repeat` flag.
    pub fn relabel_delivery(&self, mailbox: &Name, envelope: &Envelope) -> Result<()> {
        let LetterKey { letter, version } = &envelope.key;
        let sql = "UPDATE waiting SET id = ?, provenance = ?, rank = ?,
                       envelope = json_set(?, '$.may_repeat', envelope -> 'may_repeat')
                   WHERE mailbox = ? AND letter = ? AND version = ?";
        let values = (
            &envelope.letter.header.id,
            envelope.provenance,
            envelope.priority() as u8,
            Json(envelope),
            mailbox,
            letter,
            version,
        );
        self.db.execute(sql, values).map(drop)
    }

    pub fn list_pending_keys(&self) -> Result<Vec<PendingDeliveryKey>> {
        self.db.query_rows(
            "SELECT mailbox, letter, version, id, provenance FROM waiting",
            [],
            |row| {
                let key = LetterKey {
                    letter: row.get(1)?,
                    version: row.get(2)?,
                };
                Ok(PendingDeliveryKey {
                    mailbox: row.get(0)?,
                    key,
                    id: row.get(3)?,
                    provenance: row.get(4)?,
                })
            },
        )
    }

    pub fn find_pending(&self, mailbox: &Name, key: &LetterKey) -> Result<Option<PendingDelivery>> {
        let sql = select!("WHERE mailbox = ? AND letter = ? AND version = ?");
        Ok(self
            .db
            .query_rows(
                sql,
                (mailbox, &key.letter, &key.version),
                PendingDelivery::from_row,
            )?
            .pop())
    }

    /// A mailbox's `max_count` highest-priority letters, offered or not.
    pub fn list_pending(&self, mailbox: &Name, max_count: usize) -> Result<Vec<PendingDelivery>> {
        // In two halves, since the index is in this order only within one kind of lease.
        let sql = select!(
            "WHERE NOT recalled AND seq IN (
                 SELECT seq FROM waiting WHERE mailbox = ?1 AND lease > ''
                 UNION ALL
                 SELECT * FROM (
                     SELECT seq FROM waiting WHERE mailbox = ?1 AND lease IS NULL
                     ORDER BY rank, sent LIMIT ?2
                 )
             ) ORDER BY rank, sent, seq LIMIT ?2"
        );
        self.db.query_rows(
            sql,
            (mailbox, to_sql_limit(max_count)),
            PendingDelivery::from_row,
        )
    }

    /// Counts a mailbox's waiting letters, up to `cap`.
    pub fn count_pending(&self, mailbox: &Name, cap: usize) -> Result<usize> {
        let sql = "SELECT count(*) FROM (SELECT 1 FROM waiting WHERE mailbox = ? LIMIT ?)";
        self.db.query_count(sql, (mailbox, to_sql_limit(cap)))
    }

    /// The letters, for any mailbox, that began to wait after `seq`.
    pub fn list_pending_after(&self, seq: i64) -> Result<Vec<PendingDelivery>> {
        self.db.query_rows(
            select!("WHERE seq > ? AND NOT recalled ORDER BY seq"),
            [seq],
            PendingDelivery::from_row,
        )
    }

    /// Calls `visit` on each offerable letter up to `max_rank`, highest priority first, until it
    /// returns false.
    pub fn scan_offerable(
        &self,
        mailbox: &Name,
        max_rank: Priority,
        mut visit: impl FnMut(PendingDelivery) -> bool,
    ) -> Result<()> {
        let sql = select!(
            "WHERE mailbox = ? AND lease IS NULL AND rank <= ? AND offers < ? ORDER BY rank, sent"
        );
        self.db.scan(
            sql,
            (mailbox, max_rank as u8, PendingDelivery::MAX_OFFERS),
            |row| Ok(visit(PendingDelivery::from_row(row)?)),
        )
    }

    /// Counts the waiting letters that no turn is reading, stuck ones included, up to `cap`.
    pub fn count_unleased(&self, mailbox: &Name, cap: usize) -> Result<usize> {
        let sql = "SELECT count(*) FROM (SELECT 1 FROM waiting
                   WHERE mailbox = ? AND lease IS NULL LIMIT ?)";
        self.db.query_count(sql, (mailbox, to_sql_limit(cap)))
    }

    /// Counts the letters that may be offered, up to `cap`.
    pub fn count_offerable(&self, mailbox: &Name, cap: usize) -> Result<usize> {
        let sql = "SELECT count(*) FROM (SELECT 1 FROM waiting
                   WHERE mailbox = ? AND lease IS NULL AND offers < ? LIMIT ?)";
        self.db.query_count(
            sql,
            (mailbox, PendingDelivery::MAX_OFFERS, to_sql_limit(cap)),
        )
    }

    /// The id of each stuck letter, with its mailbox.
    pub fn list_stuck(&self) -> Result<Vec<(Name, Id)>> {
        let sql = "SELECT mailbox, id FROM waiting INDEXED BY waiting_stuck
                   WHERE offers >= 3 AND lease IS NULL";
        self.db
            .query_rows(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn start_lease(&self, seq: i64) -> Result<()> {
        self.db
            .execute(
                "UPDATE waiting SET lease = ?, offers = offers + 1 WHERE seq = ?",
                (Lease::Unprinted, seq),
            )
            .map(drop)
    }

    /// One statement and no more, since the hook exits next and Codex drops what a dead hook wrote.
    pub fn mark_printed(&self, letters: &[i64], lease: Lease) -> Result<()> {
        let sql = "UPDATE waiting SET lease = ?
                   WHERE seq IN (SELECT value FROM json_each(?)) AND lease = ?";
        self.db
            .execute(sql, (lease, Json(letters), Lease::Unprinted))
            .map(drop)
    }

    pub fn list_leased(&self, mailbox: &Name) -> Result<Vec<PendingDelivery>> {
        self.db.query_rows(
            select!("WHERE mailbox = ? AND lease > ''"),
            [mailbox],
            PendingDelivery::from_row,
        )
    }

    /// Ends a mailbox's leases, so that what was not confirmed comes again.
    pub fn end_leases(&self, mailbox: &Name) -> Result<()> {
        if self.db.query_count(
            "SELECT 1 FROM waiting WHERE mailbox = ? AND lease > ''",
            [mailbox],
        )? > 0
        {
            self.db.execute(
                "DELETE FROM waiting WHERE mailbox = ? AND lease > '' AND recalled",
                [mailbox],
            )?;
            self.db.execute(
                "UPDATE waiting SET lease = NULL WHERE mailbox = ? AND lease > ''",
                [mailbox],
            )?;
        }
        Ok(())
    }

    /// Stops a letter being offered.
    /// One that a model is reading now stays until its turn ends, to be confirmed.
    pub fn withdraw_delivery(&self, mailbox: &Name, key: &LetterKey) -> Result<()> {
        let values = (mailbox, &key.letter, &key.version);
        self.db.execute(
            "DELETE FROM waiting
             WHERE mailbox = ? AND letter = ? AND version = ? AND lease IS NULL",
            values,
        )?;
        self.db
            .execute(
                "UPDATE waiting SET recalled = 1 WHERE mailbox = ? AND letter = ? AND version = ?",
                values,
            )
            .map(drop)
    }

    /// Deletes one recipient's copy of a letter, whether it is waiting or delivered.
    pub fn erase_copy(&self, mailbox: &Name, letter: &Id) -> Result<()> {
        ["waiting", "receipts"].iter().try_for_each(|table| {
            let sql = format!("DELETE FROM {table} WHERE mailbox = ? AND letter = ?");
            self.db.execute(&sql, (mailbox, letter)).map(drop)
        })
    }

    /// For a letter that is about to be printed:
    /// if the printer dies before confirming, it comes again marked.
    pub fn mark_possible_repeat(&self, mailbox: &Name, key: &LetterKey) -> Result<()> {
        let sql = "UPDATE waiting SET envelope = json_set(envelope, '$.may_repeat', json('true'))
                   WHERE mailbox = ? AND letter = ? AND version = ?";
        self.db
            .execute(sql, (mailbox, &key.letter, &key.version))
            .map(drop)
    }

    /// Marks all that waits for one mailbox, or for any.
    pub fn mark_possible_repeats(&self, mailbox: Option<&Name>) -> Result<()> {
        let sql = "UPDATE waiting SET envelope = json_set(envelope, '$.may_repeat', json('true'))
                   WHERE ?1 IS NULL OR mailbox = ?1";
        self.db.execute(sql, [mailbox]).map(drop)
    }
}
