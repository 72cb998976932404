//! Lists of letters, newest first. Each reads one index and stops at its limit.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::ToSql;

use super::{Index, LetterRowId};
use crate::Result;
use crate::mail::{Id, LetterKey, Name, Triage};
use crate::store::db::Json;
use crate::store::state::PendingDeliveryKey;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LetterList<'a> {
    All,
    From(&'a Name),
    To(&'a Name),
    /// Undelivered letters and open asks.
    Inbox(&'a Name),
    Pending(&'a Name),
    OpenAsks,
    OpenAsksTo(&'a Name),
    /// Shared asks that are open under their taker.
    TakenAsks,
    /// The urgent letters of `Inbox`.
    UrgentInbox(&'a Name),
    /// The urgent letters of `OpenAsks`.
    UrgentAsks,
    /// Open asks that are due on or before a day, earliest first.
    DueBy(Date),
    Triaged(Triage),
    /// The open tasks of one mailbox.
    Tasks(&'a Name),
    Board,
    Thread(&'a Id),
    Replies(&'a Id),
    /// Undelivered, and not on the tip.
    Unpushed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct MailboxCounts {
    pub waiting: usize,
    pub open_asks: usize,
    pub last_delivery: Option<Timestamp>,
}

impl<'a> LetterList<'a> {
    fn to_sql(self) -> (&'static str, Option<Box<dyn ToSql + 'a>>) {
        fn bind_value<'a>(
            sql: &'static str,
            value: impl ToSql + 'a,
        ) -> (&'static str, Option<Box<dyn ToSql + 'a>>) {
            (sql, Some(Box::new(value)))
        }
        match self {
            Self::All => ("SELECT n FROM letters ORDER BY n DESC", None),
            Self::From(name) => bind_value(
                "SELECT n FROM letters WHERE sender = ? ORDER BY n DESC",
                name,
            ),
            Self::To(name) => bind_value(
                "SELECT n FROM copies INDEXED BY copies_mailbox WHERE mailbox = ? ORDER BY n DESC",
                name,
            ),
            Self::Inbox(name) => bind_value(
                "SELECT n FROM copies INDEXED BY copies_pending WHERE mailbox = ?1 AND pending
                 UNION SELECT n FROM copies INDEXED BY copies_open WHERE mailbox = ?1 AND open
                 ORDER BY n DESC",
                name,
            ),
            Self::Pending(name) => bind_value(
                "SELECT n FROM copies INDEXED BY copies_pending
                 WHERE mailbox = ? AND pending ORDER BY n DESC",
                name,
            ),
            Self::OpenAsksTo(name) => bind_value(
                "SELECT n FROM copies INDEXED BY copies_open
                 WHERE mailbox = ? AND open ORDER BY n DESC",
                name,
            ),
            Self::TakenAsks => (
                "SELECT DISTINCT n FROM copies INDEXED BY copies_taken
                 WHERE open AND progress ->> 'taken' NOT NULL ORDER BY n DESC",
                None,
            ),
            Self::OpenAsks => (
                "SELECT DISTINCT n FROM copies INDEXED BY copies_asks WHERE open ORDER BY n DESC",
                None,
            ),
            Self::UrgentInbox(name) => bind_value(
                "SELECT n FROM letters INDEXED BY letters_urgent
                 WHERE header ->> 'urgent' AND provenance = 'verified' AND EXISTS (
                     SELECT 1 FROM copies
                     WHERE copies.n = letters.n AND mailbox = ? AND (pending OR open)
                 ) ORDER BY n DESC",
                name,
            ),
            Self::UrgentAsks => (
                "SELECT n FROM letters INDEXED BY letters_urgent
                 WHERE header ->> 'urgent' AND provenance = 'verified'
                 AND EXISTS (SELECT 1 FROM copies WHERE copies.n = letters.n AND open)
                 ORDER BY n DESC",
                None,
            ),
            Self::DueBy(day) => bind_value(
                "SELECT DISTINCT n FROM copies INDEXED BY copies_due
                 WHERE open AND due <= ? ORDER BY due",
                day.to_string(),
            ),
            Self::Triaged(triage) => bind_value(
                "SELECT DISTINCT n FROM copies INDEXED BY copies_triage
                 WHERE triage = ? ORDER BY n DESC",
                Json(triage),
            ),
            Self::Tasks(name) => bind_value(
                r#"SELECT n FROM copies INDEXED BY copies_triage
                   WHERE triage = '"task"' AND mailbox = ? ORDER BY n DESC"#,
                name,
            ),
            Self::Board => (
                "SELECT n FROM letters INDEXED BY letters_board WHERE board ORDER BY n DESC",
                None,
            ),
            Self::Thread(id) => {
                bind_value("SELECT n FROM letters WHERE thread = ? ORDER BY n DESC", id)
            }
            Self::Replies(id) => bind_value(
                "SELECT n FROM letters WHERE reply_to = ? ORDER BY n DESC",
                id,
            ),
            Self::Unpushed => (
                "SELECT DISTINCT n FROM copies INDEXED BY copies_unpushed
                 WHERE pending AND files = 0 ORDER BY n DESC",
                None,
            ),
        }
    }
}

impl Index {
    /// Shows `visit` each letter of a list until it returns false.
    pub fn scan(
        &self,
        list: LetterList,
        mut visit: impl FnMut(LetterRowId) -> Result<bool>,
    ) -> Result<()> {
        let (sql, value) = list.to_sql();
        self.db.scan(sql, rusqlite::params_from_iter(value), |row| {
            visit(LetterRowId(row.get(0)?))
        })
    }

    pub fn list(&self, list: LetterList, limit: usize) -> Result<Vec<LetterRowId>> {
        let mut row_ids = Vec::new();
        self.scan(list, |row_id| {
            row_ids.push(row_id);
            Ok(row_ids.len() < limit)
        })?;
        row_ids.truncate(limit);
        Ok(row_ids)
    }

    /// All of `list` except the letters in `excluded`.
    pub fn list_excluding(
        &self,
        list: LetterList,
        excluded: &HashSet<LetterRowId>,
    ) -> Result<Vec<LetterRowId>> {
        let mut row_ids = self.list(list, usize::MAX)?;
        row_ids.retain(|row_id| !excluded.contains(row_id));
        Ok(row_ids)
    }

    pub fn get_thread_id(&self, row_id: LetterRowId) -> Result<Option<Id>> {
        self.db
            .query_value("SELECT thread FROM letters WHERE n = ?", [row_id.0])
    }

    /// The first `limit` letters of `list`, and the number of letters after them.
    /// The list is counted only if it is longer than `limit`.
    pub fn list_page(&self, list: LetterList, limit: usize) -> Result<(Vec<LetterRowId>, usize)> {
        let mut row_ids = self.list(list, limit.saturating_add(1))?;
        if row_ids.len() <= limit {
            return Ok((row_ids, 0));
        }
        row_ids.truncate(limit);
        Ok((row_ids, self.count(list)?.saturating_sub(limit)))
    }

    /// A list that grows with the history has a maintained count, and is not scanned.
    pub fn count(&self, list: LetterList) -> Result<usize> {
        let count_for = |name: &Name, sql| self.db.query_count(sql, [name]);
        match list {
            LetterList::All => self.db.query_count("SELECT sum(sent) FROM totals", []),
            LetterList::From(name) => count_for(name, "SELECT sent FROM totals WHERE mailbox = ?"),
            LetterList::To(name) => {
                count_for(name, "SELECT received FROM totals WHERE mailbox = ?")
            }
            LetterList::Inbox(name) => count_for(
                name,
                "SELECT waiting + (SELECT count(*) FROM copies INDEXED BY copies_open
                                   WHERE mailbox = ?1 AND open AND NOT pending)
                 FROM tallies WHERE mailbox = ?1",
            ),
            _ => self.count_by_scanning(list),
        }
    }

    fn count_by_scanning(&self, list: LetterList) -> Result<usize> {
        let (sql, value) = list.to_sql();
        let unordered = sql
            .rsplit_once("ORDER BY")
            .map_or(sql, |(select, _)| select);
        self.db.query_count(
            &format!("SELECT count(*) FROM ({unordered})"),
            rusqlite::params_from_iter(value),
        )
    }

    /// Counts the letters of `thread` that were not sent by `sender`.
    pub fn count_letters_from_others(&self, thread: &Id, sender: &Name) -> Result<usize> {
        let sql = "SELECT count(*) FROM letters INDEXED BY letters_thread
                   WHERE thread = ? AND sender <> ?";
        self.db.query_count(sql, (thread, sender))
    }

    /// Counts the letters to or from a name that were sent in a span of time.
    pub fn count_traffic(&self, name: &Name, from: Timestamp, until: Timestamp) -> Result<usize> {
        let sql = "SELECT (SELECT count(*) FROM letters WHERE sender = ?1 AND n >= ?2 AND n < ?3)
                   + (SELECT count(*) FROM copies INDEXED BY copies_mailbox
                   WHERE mailbox = ?1 AND n >= ?2 AND n < ?3)";
        self.db.query_count(
            sql,
            (
                name,
                LetterRowId::first_at(from).0,
                LetterRowId::first_at(until).0,
            ),
        )
    }

    /// Of the letters sent since then:
    /// how many copies there are, were picked up, and are asks that ended.
    pub fn count_activity_since(&self, since: Timestamp) -> Result<[usize; 3]> {
        let sql = "SELECT count(*), total(instr(progress, 'delivered') > 0),
                   total(instr(progress, 'answered') OR instr(progress, 'closed'))
                   FROM copies WHERE n >= ?";
        let counts = self
            .db
            .query_rows(sql, [LetterRowId::first_at(since).0], |row| {
                Ok([row.get::<_, f64>(0)?, row.get(1)?, row.get(2)?])
            })?;
        Ok(counts
            .first()
            .map_or([0; 3], |counts| counts.map(|count| count as usize)))
    }

    /// Each name that has ever been written to.
    pub fn get_mailbox_counts(&self) -> Result<BTreeMap<Name, MailboxCounts>> {
        let rows = self.db.query_rows(
            "SELECT mailbox, waiting, open, collected FROM tallies",
            [],
            |row| {
                let collected = row
                    .get::<_, Option<i64>>(3)?
                    .and_then(|second| Timestamp::from_second(second).ok());
                let counts = MailboxCounts {
                    waiting: row.get::<_, u32>(1)? as usize,
                    open_asks: row.get::<_, u32>(2)? as usize,
                    last_delivery: collected,
                };
                Ok((row.get(0)?, counts))
            },
        )?;
        Ok(rows.into_iter().collect())
    }

    pub fn get_oldest_pending(&self, mailbox: &Name) -> Result<Option<Timestamp>> {
        let sql = "SELECT n FROM copies INDEXED BY copies_pending
                   WHERE mailbox = ? AND pending ORDER BY n";
        Ok(self
            .db
            .query_value(sql, [mailbox])?
            .map(|n| LetterRowId(n).sent()))
    }

    pub fn list_pending_keys(
        &self,
        mailbox: &Name,
    ) -> Result<Vec<(LetterRowId, PendingDeliveryKey)>> {
        let sql = "SELECT n, claimed, version, id, provenance
                   FROM copies INDEXED BY copies_pending JOIN letters USING (n)
                   WHERE mailbox = ? AND pending ORDER BY n";
        self.db.query_rows(sql, [mailbox], |row| {
            let key = LetterKey {
                letter: row.get(1)?,
                version: row.get(2)?,
            };
            Ok((
                LetterRowId(row.get(0)?),
                PendingDeliveryKey {
                    mailbox: mailbox.clone(),
                    key,
                    id: row.get(3)?,
                    provenance: row.get(4)?,
                },
            ))
        })
    }

    /// Every letter that claims that id.
    pub fn list_claiming_id(&self, id: &Id) -> Result<Vec<LetterRowId>> {
        self.db
            .query_rows("SELECT n FROM letters WHERE claimed = ?", [id], |row| {
                row.get(0).map(LetterRowId)
            })
    }

    pub fn list_by_origin(&self, origin: &str) -> Result<Vec<LetterRowId>> {
        self.db.query_rows(
            "SELECT n FROM letters WHERE header ->> 'origin' = ?",
            [origin],
            |row| row.get(0).map(LetterRowId),
        )
    }
}
