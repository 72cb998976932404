//! The ordered sets of rows that a search intersects.

use jiff::civil::Date;
use rusqlite::ToSql;

use crate::Result;
use crate::mail::Name;
use crate::store::db::Json;
use crate::store::index::{Index, LetterRowId};

/// The rows that a [`SourceCursor`] reads with one statement.
const BATCH_SIZE: usize = 256;

/// Each is read from one index, newest first. A list of mailboxes restricts it to their copies,
/// unless the list is empty.
pub(super) enum RowSource {
    All,
    /// An FTS5 expression.
    FullText(String),
    Open(Vec<Name>),
    Unread(Vec<Name>),
    /// Open, and due on or before that day.
    DueBy(Date, Vec<Name>),
    /// Sorted, newest first.
    Listed(Vec<LetterRowId>),
}

fn build_copies_sql(index_name: &str, condition: &str) -> String {
    format!(
        "SELECT DISTINCT n FROM copies INDEXED BY {index_name}
         WHERE n BETWEEN ?1 AND ?2 AND {condition}
         AND (?3 = '[]' OR instr(?3, '\"' || mailbox || '\"')) ORDER BY n DESC"
    )
}

impl RowSource {
    /// Calls `visit` for each row from `last` down to `first`, until it returns false.
    pub(super) fn scan(
        &self,
        index: &Index,
        (first, last): (LetterRowId, LetterRowId),
        mut visit: impl FnMut(LetterRowId) -> Result<bool>,
    ) -> Result<()> {
        let mut scan_sql = |sql: &str, values: &[&dyn ToSql]| {
            let parameters = [&[&first.0 as &dyn ToSql, &last.0], values].concat();
            let visit_row = |row: &rusqlite::Row| visit(LetterRowId(row.get(0)?));
            index.db.scan(sql, &parameters[..], visit_row)
        };
        match self {
            Self::All => scan_sql(
                "SELECT n FROM letters WHERE n BETWEEN ?1 AND ?2 ORDER BY n DESC",
                &[],
            ),
            Self::FullText(expression) => scan_sql(
                "SELECT rowid FROM words WHERE rowid >= ?1 AND rowid <= ?2 AND words MATCH ?3
                 ORDER BY rowid DESC",
                &[expression],
            ),
            Self::Open(mailboxes) => scan_sql(
                &build_copies_sql("copies_asks", "open"),
                &[&Json(mailboxes)],
            ),
            Self::Unread(mailboxes) => scan_sql(
                &build_copies_sql("copies_unread", "pending"),
                &[&Json(mailboxes)],
            ),
            Self::DueBy(day, mailboxes) => scan_sql(
                &build_copies_sql("copies_dated", "open AND due <= ?4"),
                &[&Json(mailboxes), &day.to_string()],
            ),
            Self::Listed(row_ids) => {
                for row_id in row_ids.iter().skip_while(|row_id| **row_id > last) {
                    if *row_id < first || !visit(*row_id)? {
                        break;
                    }
                }
                Ok(())
            }
        }
    }
}

/// Seeks backwards through a [`RowSource`].
pub(super) struct SourceCursor<'a> {
    source: &'a RowSource,
    /// The unconsumed rows of the last batch, oldest first.
    batch: Vec<LetterRowId>,
}

impl<'a> SourceCursor<'a> {
    pub(super) fn new(source: &'a RowSource) -> Self {
        Self {
            source,
            batch: Vec::new(),
        }
    }

    /// The newest row in `range`, whose end must not exceed that of the previous call.
    pub(super) fn seek(
        &mut self,
        index: &Index,
        range: (LetterRowId, LetterRowId),
    ) -> Result<Option<LetterRowId>> {
        while self.batch.pop_if(|row_id| *row_id > range.1).is_some() {}
        if self.batch.is_empty() {
            self.source.scan(index, range, |row_id| {
                self.batch.push(row_id);
                Ok(self.batch.len() < BATCH_SIZE)
            })?;
            self.batch.reverse();
        }
        Ok(self.batch.last().copied())
    }
}
