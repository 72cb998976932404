//! Validates a damaged `state.db`, and salvages what is readable.

use std::path::Path;

use rusqlite::Row;
use rusqlite::types::Value;

use super::records::{RECORD_TYPES, RecordType};
use super::{Durability, LocalAgent, StateDatabase};
use crate::Result;
use crate::mail::{Envelope, Name};
use crate::platform::files;
use crate::store::db::{Database, get_json};

/// Data that repair could not read. Waiting letters are never lost: they come from the index.
#[derive(Debug, Clone)]
pub enum Loss {
    Journal,
    /// Held letters and drafts.
    Unsent,
    /// An unknown set of agents' rows.
    LocalAgents,
    LocalAgent(Name),
    Record(&'static RecordType),
}

impl Loss {
    /// For a database that cannot be opened.
    pub fn list_all() -> Vec<Self> {
        let tables = [Self::Journal, Self::Unsent, Self::LocalAgents].into_iter();
        tables
            .chain(RECORD_TYPES.iter().map(Self::Record))
            .collect()
    }
}

impl StateDatabase {
    /// Whether some process has found damage since the last check.
    pub fn is_marked_damaged(path: &Path) -> bool {
        Database::get_damage_marker_path(path).exists()
    }

    pub fn clear_damage_marker(path: &Path) -> Result<()> {
        files::remove_if_present(&Database::get_damage_marker_path(path))
    }

    /// Fails on damage that deleting a record or an agent's row cannot repair.
    pub fn check_tables(&self) -> Result<()> {
        self.check_integrity()?;
        self.scan_retained_letters(|_, _| Ok(()))?;
        self.check_journal().and_then(|()| self.check_unsent())
    }

    fn check_journal(&self) -> Result<()> {
        self.scan_journal(0, |_| Ok(()))?;
        let sql = "SELECT sealed FROM receipts WHERE sealed NOT NULL";
        self.db
            .query_rows(sql, [], |row| get_json::<Envelope>(row, 0).map(drop))
            .map(drop)
    }

    fn check_unsent(&self) -> Result<()> {
        self.list_held_letters().and(self.list_drafts()).map(drop)
    }

    /// Deletes each record and each agent's row that does not parse. Call it in a transaction.
    pub fn remove_unreadable_rows(&self) -> Result<Vec<Loss>> {
        let mut losses = Vec::new();
        let local_agents = self
            .db
            .query_rows("SELECT name, seat FROM seats", [], |row| {
                let is_valid = get_json::<LocalAgent>(row, 1).is_ok();
                Ok((row.get::<_, Value>(0)?, row.get::<_, Name>(0), is_valid))
            })?;
        for (key, name, _) in local_agents.into_iter().filter(|(.., is_valid)| !is_valid) {
            self.db.execute("DELETE FROM seats WHERE name = ?", [key])?;
            if let Ok(name) = &name {
                self.end_leases(name)?;
            }
            losses.push(name.map_or(Loss::LocalAgents, Loss::LocalAgent));
        }
        for record in RECORD_TYPES {
            let sql = "SELECT CAST(value AS BLOB) FROM records WHERE key = ?";
            let value = self.db.query_value::<Vec<u8>>(sql, [record.key])?;
            if value.is_some_and(|json| !(record.is_valid)(&json)) {
                self.db
                    .execute("DELETE FROM records WHERE key = ?", [record.key])?;
                losses.push(Loss::Record(record));
            }
        }
        Ok(losses)
    }

    /// Copies what is readable in `damaged` into this new database. Records and agents' rows are
    /// copied one by one, unparsed; follow it with [`Self::remove_unreadable_rows`].
    pub fn copy_readable_rows(&self, damaged: &Self) -> Result<Vec<Loss>> {
        let mut losses = Vec::new();
        // A receipt without its event would leave a letter undelivered for ever.
        if damaged.check_journal().is_err()
            || !self.copy_tables(damaged, &["journal", "receipts"])?
        {
            losses.push(Loss::Journal);
        }
        if damaged.check_unsent().is_err() || !self.copy_tables(damaged, &["unsent"])? {
            losses.push(Loss::Unsent);
        }
        self.write(Durability::Full, || {
            if !is_readable(self.copy_rows(damaged, "seats"))? {
                losses.push(Loss::LocalAgents);
            }
            if is_readable(self.copy_rows(damaged, "records"))? {
                return Ok(());
            }
            // A scan stops at the first corrupt page, but a lookup can reach the pages after it.
            for record in RECORD_TYPES {
                let sql = "SELECT * FROM records WHERE key = ?";
                let copy_row = |row: &Row| self.insert_row("records", row).map(|()| true);
                if !is_readable(damaged.db.scan(sql, [record.key], copy_row))? {
                    losses.push(Loss::Record(record));
                }
            }
            Ok(())
        })?;
        Ok(losses)
    }

    /// Copies all of `tables` or none. Returns whether it copied them.
    fn copy_tables(&self, damaged: &Self, tables: &[&str]) -> Result<bool> {
        let is_intact = |table: &&str| {
            let sql = format!("PRAGMA quick_check({table})");
            let verdict = damaged.db.query_value::<String>(&sql, []);
            verdict.is_ok_and(|verdict| verdict.as_deref() == Some("ok"))
        };
        if !tables.iter().all(is_intact) {
            return Ok(false);
        }
        is_readable(self.write(Durability::Full, || {
            tables
                .iter()
                .try_for_each(|table| self.copy_rows(damaged, table))
        }))
    }

    fn copy_rows(&self, damaged: &Self, table: &str) -> Result<()> {
        let sql = format!("SELECT * FROM {table}");
        damaged
            .db
            .scan(&sql, [], |row| self.insert_row(table, row).map(|()| true))
    }

    /// A value that is invalid UTF-8, or NULL where that is forbidden, is inserted as empty text.
    fn insert_row(&self, table: &str, row: &Row) -> Result<()> {
        let is_key_value_table = matches!(table, "records" | "seats");
        let get_value = |index| match row.get(index) {
            Ok(Value::Null) if is_key_value_table && (table, index) != ("seats", 1) => {
                Value::Text(String::new())
            }
            value => value.unwrap_or(Value::Text(String::new())),
        };
        let column_count = row.as_ref().column_count();
        let placeholders = vec!["?"; column_count].join(", ");
        let sql = format!("INSERT OR REPLACE INTO {table} VALUES ({placeholders})");
        let values = rusqlite::params_from_iter((0..column_count).map(get_value));
        self.db.execute(&sql, values).map(drop)
    }

    /// Moves the database at `path` and its log into `backup_directory`, and replaces it with this
    /// one.
    pub fn replace(self, path: &Path, backup_directory: &Path) -> Result<()> {
        let own = self.db.path().to_owned();
        self.scrub()?;
        drop(self);
        // The main file first: without its log it would open as a valid, older database.
        for file in Database::list_files(path)
            .iter()
            .filter(|file| file.exists())
        {
            std::fs::rename(
                file,
                backup_directory.join(file.file_name().unwrap_or_default()),
            )?;
        }
        files::remove_if_present(&Database::get_sentinel_path(path))?;
        std::fs::rename(&own, path)?;
        Database::remove(&own).and(Self::clear_damage_marker(path))
    }
}

/// Any failure other than damage, such as a full disk, stops the repair and discards nothing.
fn is_readable(result: Result<()>) -> Result<bool> {
    match result {
        Err(error) if error.is_corruption() => Ok(false),
        result => result.map(|()| true),
    }
}
