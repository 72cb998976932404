//! Reading one letter.

use jiff::Timestamp;

use super::Index;
use crate::error::CorruptionError;
use crate::mail::{CheckedHeader, DeliveryProgress, Header, Id, LetterKey, Name, Provenance};
use crate::store::db::get_json;
use crate::{Error, Result};

/// A letter's row number: its millisecond, with ten bits to spare for ties.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LetterRowId(pub(super) i64);

impl LetterRowId {
    pub(super) const PER_MILLISECOND: i64 = 1024;

    /// Before every letter sent from then on.
    pub fn first_at(time: Timestamp) -> Self {
        Self(time.as_millisecond() * Self::PER_MILLISECOND)
    }

    pub fn sent(self) -> Timestamp {
        Timestamp::from_second(self.0 / Self::PER_MILLISECOND / 1_000)
            .unwrap_or(Timestamp::UNIX_EPOCH)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IndexedLetter {
    pub row_id: LetterRowId,
    pub key: LetterKey,
    pub provenance: Provenance,
    pub thread: Id,
    /// Its `id` is the one that the letter goes by here, which is unique.
    pub header: Header,
    pub copies: Vec<RecipientCopy>,
}

impl IndexedLetter {
    pub fn is_verified(&self) -> bool {
        self.provenance == Provenance::Verified
    }

    pub(crate) fn get_checked_header(&self) -> CheckedHeader<'_> {
        CheckedHeader {
            header: &self.header,
            is_verified: self.is_verified(),
        }
    }

    /// A sealed letter that nobody is left to pick up.
    pub fn is_sealed_and_delivered(&self) -> bool {
        self.header.sealed && self.is_verified() && !self.is_pending()
    }

    /// For at least one recipient.
    pub fn is_pending(&self) -> bool {
        self.copies.iter().any(|copy| copy.progress.is_pending())
    }

    /// Before any recipient had it.
    pub fn is_recalled(&self) -> bool {
        self.copies.iter().all(|copy| copy.progress.is_recalled())
    }

    pub fn find_copy(&self, mailbox: &Name) -> Option<&RecipientCopy> {
        self.copies.iter().find(|copy| copy.mailbox == *mailbox)
    }
}

/// One recipient's copy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RecipientCopy {
    pub mailbox: Name,
    /// Its paths on the tip.
    pub file_count: i64,
    pub progress: DeliveryProgress,
}

impl Index {
    pub fn get_letter(&self, row_id: LetterRowId) -> Result<IndexedLetter> {
        let sql =
            "SELECT id, claimed, version, provenance, thread, header FROM letters WHERE n = ?";
        let mut found = self.db.query_rows(sql, [row_id.0], |row| {
            Ok(IndexedLetter {
                row_id,
                key: LetterKey {
                    letter: row.get(1)?,
                    version: row.get(2)?,
                },
                provenance: row.get(3)?,
                thread: row.get(4)?,
                header: Header {
                    id: row.get(0)?,
                    ..get_json(row, 5)?
                },
                copies: Vec::new(),
            })
        })?;
        let mut letter = found
            .pop()
            .ok_or_else(|| Error::from(CorruptionError::MissingIndexRow))?;
        letter.copies = self.db.query_rows(
            "SELECT mailbox, files, progress FROM copies WHERE n = ?",
            [row_id.0],
            |row| {
                Ok(RecipientCopy {
                    mailbox: row.get(0)?,
                    file_count: row.get(1)?,
                    progress: get_json(row, 2)?,
                })
            },
        )?;
        Ok(letter)
    }

    pub fn get_letters(
        &self,
        row_ids: impl IntoIterator<Item = LetterRowId>,
    ) -> Result<Vec<IndexedLetter>> {
        row_ids
            .into_iter()
            .map(|row_id| self.get_letter(row_id))
            .collect()
    }

    /// `None` for a sealed letter that this machine cannot open.
    pub fn get_body(&self, row_id: LetterRowId) -> Result<Option<String>> {
        self.db
            .query_value("SELECT body FROM bodies WHERE n = ?", [row_id.0])
    }

    /// The letter with exactly this id, or else all whose ids end with it.
    pub fn list_matching_ids(&self, input: &Id) -> Result<Vec<(LetterRowId, Id)>> {
        let sql = "SELECT n, id FROM letters WHERE short = ?";
        let mut found = self.db.query_rows(sql, [input.short()], |row| {
            Ok((LetterRowId(row.get(0)?), row.get::<_, Id>(1)?))
        })?;
        let has_exact = found.iter().any(|(_, id)| id == input);
        found.retain(|(_, id)| {
            if has_exact {
                id == input
            } else {
                id.as_str().ends_with(input.as_str())
            }
        });
        Ok(found)
    }

    /// The one letter that an id, whole or short, stands for.
    pub fn find_by_id(&self, id: &Id) -> Result<Option<IndexedLetter>> {
        match self.list_matching_ids(id)?[..] {
            [(row_id, _)] => self.get_letter(row_id).map(Some),
            _ => Ok(None),
        }
    }

    /// The letter that this one replies to, if it is here.
    pub fn find_parent(&self, header: &Header) -> Result<Option<IndexedLetter>> {
        header
            .reply_to
            .as_ref()
            .map_or(Ok(None), |id| self.find_by_id(id))
    }

    pub fn find_by_key(&self, key: &LetterKey) -> Result<Option<IndexedLetter>> {
        let sql = "SELECT n FROM letters WHERE short IN (?, ?) AND claimed = ? AND version = ?";
        let found = self.db.query_value(
            sql,
            (
                key.letter.short(),
                key.derive_alias().short(),
                &key.letter,
                &key.version,
            ),
        )?;
        found.map(|n| self.get_letter(LetterRowId(n))).transpose()
    }
}
