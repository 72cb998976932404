//! The few columns that a report reads, which spares it the parsing of each header.

use jiff::civil::Date;

use super::{Index, LetterRowId};
use crate::Result;
use crate::mail::{DeliveryProgress, Name};
use crate::store::db::get_json;

pub(crate) struct LetterSummary {
    pub sender: Name,
    pub origin: String,
    /// 0 for a sealed letter that this machine cannot open.
    pub body_bytes: u32,
    pub copies: Vec<(Name, DeliveryProgress)>,
}

pub(crate) struct OpenCopy {
    pub row_id: LetterRowId,
    pub mailbox: String,
    pub origin: String,
    pub is_overdue: bool,
}

impl Index {
    pub(crate) fn find_letter_summary(&self, row_id: LetterRowId) -> Result<Option<LetterSummary>> {
        let sql =
            "SELECT sender, header ->> 'origin', ifnull(octet_length(body), 0), mailbox, progress
                   FROM letters JOIN bodies USING (n) JOIN copies USING (n) WHERE n = ?";
        let mut summary: Option<LetterSummary> = None;
        self.db.scan(sql, [row_id.0], |row| {
            let copy = (row.get(3)?, get_json(row, 4)?);
            match &mut summary {
                Some(summary) => summary.copies.push(copy),
                None => {
                    summary = Some(LetterSummary {
                        sender: row.get(0)?,
                        origin: row.get(1)?,
                        body_bytes: row.get(2)?,
                        copies: vec![copy],
                    });
                }
            }
            Ok(true)
        })?;
        Ok(summary)
    }

    /// Every open copy, oldest first. It reads three partial indexes and no table.
    pub(crate) fn list_open_copies(&self, last_ended_day: Option<Date>) -> Result<Vec<OpenCopy>> {
        let sql = "SELECT n, mailbox, header ->> 'origin', n IN (
                       SELECT n FROM copies INDEXED BY copies_dated WHERE open AND due <= ?
                   )
                   FROM copies INDEXED BY copies_asks
                   CROSS JOIN letters INDEXED BY letters_asks USING (n)
                   WHERE open AND header ->> 'kind' IN ('question', 'delegate') ORDER BY copies.n";
        let day = last_ended_day.map(|day| day.to_string());
        self.db.query_rows(sql, [day], |row| {
            Ok(OpenCopy {
                row_id: LetterRowId(row.get(0)?),
                mailbox: row.get(1)?,
                origin: row.get(2)?,
                is_overdue: row.get(3)?,
            })
        })
    }
}
