//! The letters that have attachments.

use super::{Index, IndexedLetter, LetterRowId};
use crate::Result;

impl Index {
    pub fn list_letters_with_attachments(&self) -> Result<Vec<IndexedLetter>> {
        // Inside a JSON string the quotes would be escaped, so only the key matches.
        let sql = r#"SELECT n FROM letters WHERE instr(header, '"attachments":[')"#;
        self.get_letters(
            self.db
                .query_rows(sql, [], |row| row.get(0).map(LetterRowId))?,
        )
    }
}
