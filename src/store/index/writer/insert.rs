//! Assigns a new letter its id, its thread and its row.

use super::{IndexInput, IndexWriter};
use crate::Result;
use crate::mail::Provenance;
use crate::store::db::Json;
use crate::store::index::{IndexedLetter, LetterRowId};

impl IndexWriter<'_> {
    pub(super) fn insert_letter(&mut self, input: &IndexInput) -> Result<IndexedLetter> {
        let db = &self.index.db;
        let IndexInput {
            key, is_verified, ..
        } = input;
        let mut header = input.header.clone();
        let mut provenance = if *is_verified {
            Provenance::Verified
        } else {
            Provenance::Unverified
        };
        match self
            .index
            .find_by_id(&key.letter)?
            .filter(|holder| holder.header.id == key.letter)
        {
            Some(holder) if *is_verified && !holder.is_verified() => {
                let alias = holder.key.derive_alias();
                let sql = "UPDATE letters SET id = ?, short = ?, provenance = ? WHERE n = ?";
                db.execute(
                    sql,
                    (&alias, alias.short(), Provenance::Changed, holder.row_id.0),
                )?;
            }
            Some(_) => (header.id, provenance) = (key.derive_alias(), Provenance::Changed),
            None => {}
        }

        let parent = self.index.find_parent(&header)?;
        let thread = match &parent {
            Some(parent) => parent.thread.clone(),
            None => header
                .thread
                .clone()
                .or_else(|| header.reply_to.clone())
                .unwrap_or_else(|| header.id.clone()),
        };
        header.reply_to = parent.map(|parent| parent.header.id).or(header.reply_to);
        let row_id = self.find_free_row_id(input.header.timestamp_ms())?;
        db.execute(
            "INSERT INTO letters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                row_id.0,
                header.id.short(),
                &header.id,
                &key.letter,
                &key.version,
                provenance,
                &header.from,
                &thread,
                &header.reply_to,
                header.is_board(),
                Json(&header),
            ),
        )?;
        db.execute("INSERT INTO bodies VALUES (?, ?)", (row_id.0, &input.body))?;
        // Manual replies that were indexed first have this letter's full or short id as their
        // thread.
        for placeholder in [header.id.as_str(), header.id.short()]
            .into_iter()
            .filter(|id| *id != thread.as_str())
        {
            if db.query_count("SELECT 1 FROM letters WHERE thread = ?", [placeholder])? > 0 {
                db.execute(
                    "UPDATE letters SET thread = ? WHERE thread = ?",
                    (&thread, placeholder),
                )?;
            }
        }
        self.unindexed_rows.push(row_id);
        let totals = self.added_totals.entry(header.from.clone());
        totals.or_default().sent += 1;
        Ok(IndexedLetter {
            row_id,
            key: key.clone(),
            provenance,
            thread,
            header,
            copies: Vec::new(),
        })
    }

    /// The first free row number at or after that millisecond.
    fn find_free_row_id(&self, millisecond: i64) -> Result<LetterRowId> {
        let first = millisecond * LetterRowId::PER_MILLISECOND;
        let mut range = LetterRowId::PER_MILLISECOND;
        loop {
            match self.index.db.query_value::<i64>(
                "SELECT max(n) FROM letters WHERE n >= ? AND n < ?",
                (first, first + range),
            )? {
                Some(last) if last + 1 == first + range => range *= 2,
                last => return Ok(LetterRowId(last.map_or(first, |last| last + 1))),
            }
        }
    }
}
