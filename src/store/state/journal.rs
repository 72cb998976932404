//! The sequenced journal of all that this machine sends. Files are kept after the push.

use jiff::Timestamp;
use rusqlite::Row;

use super::{PushEvent, PushStatus, StateDatabase};
use crate::Result;
use crate::mail::{ContentHash, Event, Header, Id, Name, RosterEdit};
use crate::store::db::{Json, get_json};
use crate::store::{OutgoingFile, OutgoingFileKind};
use crate::wall::Checked;

pub(crate) type Seq = i64;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum JournalPayload {
    File(OutgoingFile),
    /// Not yet bundled into a signed file: the hook holds no key.
    Event(Event),
    Edit(Box<RosterEdit>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JournalEntry {
    pub seq: Seq,
    pub status: PushStatus,
    /// Of a letter or a handoff.
    pub id: Option<Id>,
    pub sender: Option<Name>,
    /// Why the host, or the roster, last refused it.
    pub refusal: Option<String>,
    pub payload: JournalPayload,
}

/// What is needed to recognise a retry of a letter.
pub(crate) struct RecentLetter {
    pub id: Id,
    pub fingerprint: Option<ContentHash>,
    pub paths: Vec<String>,
}

impl JournalEntry {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let outgoing = match row.get_ref(5)?.as_str()? {
            "event" => JournalPayload::Event(get_json(row, 7)?),
            "edit" => JournalPayload::Edit(get_json(row, 7)?),
            _ => JournalPayload::File(OutgoingFile {
                kind: row.get(5)?,
                paths: get_json(row, 6)?,
                bytes: row.get(7)?,
            }),
        };
        Ok(Self {
            seq: row.get(0)?,
            status: row.get(1)?,
            id: row.get(2)?,
            sender: row.get(3)?,
            refusal: row.get(4)?,
            payload: outgoing,
        })
    }

    pub fn as_file(&self) -> Option<&OutgoingFile> {
        match &self.payload {
            JournalPayload::File(file) => Some(file),
            _ => None,
        }
    }

    pub fn as_edit(&self) -> Option<&RosterEdit> {
        match &self.payload {
            JournalPayload::Edit(edit) => Some(edit),
            _ => None,
        }
    }

    /// The size of its file, which a change of status writes again.
    pub fn count_bytes(&self) -> usize {
        self.as_file().map_or(0, |file| file.bytes.len())
    }

    pub fn is_letter(&self) -> bool {
        self.as_file()
            .is_some_and(|file| file.kind == OutgoingFileKind::Letter)
    }
}

macro_rules! select {
    ($($rest:literal),*) => {
        concat!(
            "SELECT seq, status, id, sender, refusal, kind, paths, bytes FROM journal ",
            $($rest),*
        )
    };
}

/// The first condition must match the partial index's exactly, or SQLite does not use the index.
macro_rules! unfinished {
    ($rest:literal) => {
        select!(
            "INDEXED BY journal_outbox WHERE status NOT IN ('pushed', 'dropped') ",
            $rest,
            " ORDER BY seq"
        )
    };
}

impl StateDatabase {
    /// `fingerprint` is the same for a letter that is sent twice.
    pub fn journal_letter(
        &self,
        file: &OutgoingFile,
        header: &Header,
        fingerprint: &ContentHash,
    ) -> Result<Seq> {
        let sql = "INSERT INTO journal (kind, status, id, sender, at, fingerprint, paths, bytes)
                   VALUES (?, 'queued', ?, ?, ?, ?, ?, ?)";
        let values = (
            file.kind,
            &header.id,
            &header.from,
            header.sent.as_second(),
            fingerprint,
            Json(&file.paths),
            &file.bytes,
        );
        self.db.request_checkpoint();
        self.db.execute(sql, values).map(|_| self.db.last_rowid())
    }

    pub fn journal_file(&self, file: &OutgoingFile, id: Option<&Id>) -> Result<Seq> {
        // Only a handoff has an id. A lost receipt costs no more than a marked repeat.
        if id.is_some() {
            self.db.request_checkpoint();
        }
        let sql =
            "INSERT INTO journal (kind, status, id, paths, bytes) VALUES (?, 'queued', ?, ?, ?)";
        self.db
            .execute(sql, (file.kind, id, Json(&file.paths), &file.bytes))
            .map(|_| self.db.last_rowid())
    }

    /// Keeps a file that is on the remote already, so that it is missed if it goes.
    pub fn journal_pushed(&self, file: &OutgoingFile, letter: Option<&Header>) -> Result<()> {
        let sql = "INSERT INTO journal (kind, status, id, sender, at, paths, bytes)
                   VALUES (?, 'pushed', ?, ?, ?, ?, ?)";
        let values = (
            file.kind,
            letter.map(|header| &header.id),
            letter.map(|header| &header.from),
            letter.map(|header| header.sent.as_second()),
            Json(&file.paths),
            &file.bytes,
        );
        self.db.execute(sql, values).map(drop)
    }

    pub fn journal_event(&self, event: &Event) -> Result<()> {
        self.db
            .execute(
                "INSERT INTO journal (kind, status, bytes) VALUES ('event', 'queued', ?)",
                [Json(event)],
            )
            .map(drop)
    }

    pub fn journal_edit(&self, edit: &Checked<RosterEdit>) -> Result<Seq> {
        let sql = "INSERT INTO journal (kind, status, bytes) VALUES ('edit', 'queued', ?)";
        self.db.request_checkpoint();
        self.db
            .execute(sql, [Json(&**edit)])
            .map(|_| self.db.last_rowid())
    }

    pub fn get_entry(&self, seq: Seq) -> Result<Option<JournalEntry>> {
        Ok(self
            .db
            .query_rows(select!("WHERE seq = ?"), [seq], JournalEntry::from_row)?
            .pop())
    }

    /// All that is still to be pushed, oldest first.
    pub fn list_outbox(&self) -> Result<Vec<JournalEntry>> {
        self.db.query_rows(
            unfinished!("AND status <> 'withheld'"),
            [],
            JournalEntry::from_row,
        )
    }

    pub fn list_missing_from_remote(&self) -> Result<Vec<JournalEntry>> {
        self.db.query_rows(
            unfinished!("AND status = 'withheld'"),
            [],
            JournalEntry::from_row,
        )
    }

    pub fn list_refused(&self) -> Result<Vec<JournalEntry>> {
        self.db.query_rows(
            unfinished!("AND refusal NOT NULL"),
            [],
            JournalEntry::from_row,
        )
    }

    pub fn list_unpushed_edits(&self) -> Result<Vec<JournalEntry>> {
        self.db
            .query_rows(unfinished!("AND kind = 'edit'"), [], JournalEntry::from_row)
    }

    /// The ids of the letters that are still to be pushed, newest first.
    pub fn list_queued_letters(&self) -> Result<Vec<Id>> {
        let sql = "SELECT id FROM journal INDEXED BY journal_outbox
                   WHERE status NOT IN ('pushed', 'dropped') AND kind = 'letter' ORDER BY seq DESC";
        self.db.query_rows(sql, [], |row| row.get(0))
    }

    /// A letter that `sender` sent from here at that second.
    pub fn find_sent_letter(
        &self,
        sender: &Name,
        sent: Timestamp,
        id: &Id,
    ) -> Result<Option<JournalEntry>> {
        let sql = select!("WHERE sender = ? AND at = ? AND id = ?");
        Ok(self
            .db
            .query_rows(sql, (sender, sent.as_second(), id), JournalEntry::from_row)?
            .pop())
    }

    /// The highest number ever given out.
    pub fn get_last_seq(&self) -> Result<Seq> {
        Ok(self
            .db
            .query_value("SELECT seq FROM sqlite_sequence WHERE name = 'journal'", [])?
            .unwrap_or(0))
    }

    /// Shows `visit` each entry after `seq`, oldest first.
    pub fn scan_journal(
        &self,
        seq: Seq,
        mut visit: impl FnMut(JournalEntry) -> Result<()>,
    ) -> Result<()> {
        self.db
            .scan(select!("WHERE seq > ? ORDER BY seq"), [seq], |row| {
                visit(JournalEntry::from_row(row)?).map(|()| true)
            })
    }

    /// Applies `event` to an entry. Returns its new status, if that has changed.
    pub fn apply_push_event(
        &self,
        entry: &JournalEntry,
        event: PushEvent,
    ) -> Result<Option<PushStatus>> {
        let next = entry.status.apply(event);
        // The host's last refusal stands until the entry is pushed or a person intervenes.
        let refusal = entry
            .refusal
            .as_deref()
            .filter(|_| event == PushEvent::AbsentAfterFetch);
        next.map(|status| self.set_status(entry.seq, status, refusal).map(|()| status))
            .transpose()
    }

    pub fn set_status(&self, seq: Seq, status: PushStatus, refusal: Option<&str>) -> Result<()> {
        self.db
            .execute(
                "UPDATE journal SET status = ?, refusal = ? WHERE seq = ?",
                (status, refusal, seq),
            )
            .map(drop)
    }

    /// Notes the host's reason, unless the entry has been dropped meanwhile.
    pub fn record_refusal(&self, seq: Seq, reason: &str) -> Result<()> {
        self.db
            .execute(
                "UPDATE journal SET refusal = ? WHERE seq = ? AND status <> 'dropped'",
                (reason, seq),
            )
            .map(drop)
    }

    /// Records that a push is about to start. Returns false if the entry was dropped meanwhile.
    pub fn mark_attempted(&self, seq: Seq) -> Result<bool> {
        let sql = "UPDATE journal SET status = 'attempted'
                   WHERE seq = ? AND status IN ('queued', 'attempted')";
        Ok(self.db.execute(sql, [seq])? > 0)
    }

    /// For a journal that is a copy: the original may have pushed its queued letters.
    pub(super) fn mark_queued_letters_attempted(&self) -> Result<()> {
        self.db.execute_batch(
            "UPDATE journal INDEXED BY journal_outbox SET status = 'attempted'
             WHERE status NOT IN ('pushed', 'dropped') AND kind = 'letter' AND status = 'queued'",
        )
    }

    /// Replaces the destination paths of an unpushed file. Its signed bytes do not change.
    pub fn set_entry_paths(&self, seq: Seq, paths: &[&String]) -> Result<()> {
        let sql = "UPDATE journal SET paths = ?, fingerprint = NULL WHERE seq = ?";
        self.db.execute(sql, (Json(paths), seq)).map(drop)
    }

    pub fn remove_entry(&self, seq: Seq) -> Result<()> {
        self.db
            .execute("DELETE FROM journal WHERE seq = ?", [seq])
            .map(drop)
    }

    /// Deletes every stored copy of these letters.
    pub fn erase_letters(&self, ids: &[Id]) -> Result<()> {
        for column in [
            "journal WHERE id",
            "waiting WHERE letter",
            "receipts WHERE letter",
        ] {
            self.db.execute(
                &format!("DELETE FROM {column} IN (SELECT value FROM json_each(?))"),
                [Json(ids)],
            )?;
        }
        Ok(())
    }

    pub fn count_sent_since(&self, sender: &Name, since: Timestamp) -> Result<usize> {
        self.db.query_count(
            "SELECT count(*) FROM journal WHERE sender = ? AND at > ?",
            (sender, since.as_second()),
        )
    }

    /// The letters that `sender` has sent from here after `since`, newest first.
    pub(crate) fn list_sent_since(
        &self,
        sender: &Name,
        since: Timestamp,
    ) -> Result<Vec<RecentLetter>> {
        let sql = "SELECT id, fingerprint, paths FROM journal INDEXED BY journal_recent
                   WHERE sender = ? AND at > ? ORDER BY seq DESC";
        self.db.query_rows(sql, (sender, since.as_second()), |row| {
            Ok(RecentLetter {
                id: row.get(0)?,
                fingerprint: row.get(1)?,
                paths: get_json(row, 2)?,
            })
        })
    }

    /// Lets a recalled letter be sent again at once.
    pub fn clear_fingerprint(&self, seq: Seq) -> Result<()> {
        self.db
            .execute("UPDATE journal SET fingerprint = NULL WHERE seq = ?", [seq])
            .map(drop)
    }
}
