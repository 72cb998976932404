//! Edits a client's TOML settings, preserving comments and order.

use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use crate::clients::settings::{Document, Key};
use crate::error::DocumentError;

pub(super) struct TomlDocument(DocumentMut);

impl TomlDocument {
    pub(super) fn parse(text: &str) -> Result<Self, DocumentError> {
        text.parse()
            .map(Self)
            .map_err(|error: toml_edit::TomlError| {
                let before = error
                    .span()
                    .and_then(|span| text.get(..span.start))
                    .unwrap_or_default();
                DocumentError::InvalidToml {
                    reason: error.message().to_owned(),
                    line: before.matches('\n').count() + 1,
                }
            })
    }

    /// The table that holds the key's last part, and that part.
    fn find_parent<'a>(
        &mut self,
        key: Key<'a>,
        create: bool,
    ) -> Option<(&mut dyn TableLike, &'a str)> {
        let (name, parents) = key.split_last()?;
        let mut table: &mut dyn TableLike = self.0.as_table_mut();
        for parent in parents {
            if create && !table.contains_key(parent) {
                let mut child = Table::new();
                child.set_implicit(true);
                table.insert(parent, Item::Table(child));
            }
            table = table.get_mut(parent)?.as_table_like_mut()?;
        }
        Some((table, name))
    }

    fn find_or_create_parent<'a>(
        &mut self,
        key: Key<'a>,
    ) -> Result<(&mut dyn TableLike, &'a str), DocumentError> {
        self.find_parent(key, true)
            .ok_or_else(|| DocumentError::NotInTable { key: key.join(".") })
    }
}

impl Document for TomlDocument {
    fn get(&self, key: Key) -> Option<Value> {
        key.iter()
            .try_fold(self.0.as_item(), |item, name| item.get(name))
            .map(convert_to_json)
    }

    fn set(&mut self, key: Key, value: &Value) -> Result<(), DocumentError> {
        // Postbox sets only strings and lists of strings, which JSON and TOML write alike.
        let mut new_value: toml_edit::Value =
            value
                .to_string()
                .parse()
                .map_err(|_| DocumentError::UnsupportedValue {
                    value: value.to_string(),
                })?;
        if self.get(key).as_ref() == Some(value) {
            return Ok(());
        }
        let (table, name) = self.find_or_create_parent(key)?;
        match table.get_mut(name).and_then(Item::as_value_mut) {
            // Replacing only the value keeps the comments above and after it.
            Some(existing) => {
                *new_value.decor_mut() = existing.decor().clone();
                *existing = new_value;
            }
            None => drop(table.insert(name, Item::Value(new_value))),
        }
        Ok(())
    }

    fn unset(&mut self, key: Key) {
        let Some((table, name)) = self.find_parent(key, false) else {
            return;
        };
        if table.remove(name).is_some() && table.is_empty() {
            self.unset(&key[..key.len() - 1]);
        }
    }

    fn add_item(&mut self, key: Key, item: &str) -> Result<(), DocumentError> {
        let (table, name) = self.find_or_create_parent(key)?;
        let list = table
            .entry(name)
            .or_insert(toml_edit::value(Array::new()))
            .as_array_mut();
        let list = list.ok_or_else(|| DocumentError::NotList { key: key.join(".") })?;
        if !list.iter().any(|known| known.as_str() == Some(item)) {
            list.push(item);
        }
        Ok(())
    }

    fn remove_item(&mut self, key: Key, item: &str) {
        let list = self
            .find_parent(key, false)
            .and_then(|(table, name)| table.get_mut(name)?.as_array_mut());
        if let Some(list) = list
            && let Some(index) = { list.iter().position(|known| known.as_str() == Some(item)) }
        {
            list.remove(index);
            if list.is_empty() {
                self.unset(key);
            }
        }
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

/// Postbox reads only strings, arrays and tables; any other value becomes `null`.
fn convert_to_json(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        let entries = table.iter();
        entries
            .map(|(name, item)| (name, convert_to_json(item)))
            .collect()
    } else if let Some(array) = item.as_array() {
        array.iter().map(toml_edit::Value::as_str).collect()
    } else {
        item.as_str().into()
    }
}
