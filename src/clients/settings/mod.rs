//! Entries in a client's settings file, independent of the file's format.

pub(crate) mod status_line;

use serde_json::Value;

use crate::error::DocumentError;

/// The path of a setting, outermost name first.
pub(crate) type Key<'a> = &'a [&'a str];

/// The JSON syntax that a client accepts. It ignores a whole file that has any other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JsonDialect {
    Strict,
    WithComments,
    WithCommentsAndTrailingCommas,
}

/// A parsed settings file. Every edit is idempotent, and preserves the rest of the text.
pub trait Document {
    fn get(&self, key: Key) -> Option<Value>;
    fn set(&mut self, key: Key, value: &Value) -> Result<(), DocumentError>;
    /// Also removes the parents that become empty, as `remove_item` does.
    fn unset(&mut self, key: Key);
    fn add_item(&mut self, key: Key, item: &str) -> Result<(), DocumentError>;
    fn remove_item(&mut self, key: Key, item: &str);
    fn text(&self) -> String;
}

#[derive(Debug, Clone)]
pub enum Entry {
    Setting(Key<'static>, Value),
    /// One string in a list that the user may also add to.
    Item(Key<'static>, String),
    /// A status line command, which wraps the user's own.
    StatusLine(Key<'static>, String),
}

impl Entry {
    pub fn add_to(&self, document: &mut dyn Document) -> Result<(), DocumentError> {
        match self {
            Self::Setting(key, value) => document.set(key, value),
            Self::Item(key, item) => document.add_item(key, item),
            Self::StatusLine(key, command) => status_line::wrap_command(document, key, command),
        }
    }

    pub fn remove_from(&self, document: &mut dyn Document) -> Result<(), DocumentError> {
        match self {
            Self::Setting(key, _) => document.unset(key),
            Self::Item(key, item) => document.remove_item(key, item),
            Self::StatusLine(key, _) => return status_line::unwrap_command(document, key),
        }
        Ok(())
    }
}
