//! Edits a client's JSON settings, preserving the rest of the text.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use crate::clients::settings::{Document, JsonDialect, Key};
use crate::error::DocumentError;

pub(crate) struct JsonDocument {
    root: CstRootNode,
    root_object: CstObject,
}

impl JsonDocument {
    pub(crate) fn parse(text: &str, dialect: JsonDialect) -> Result<Self, DocumentError> {
        let text = if text.trim().is_empty() { "{}\n" } else { text };
        let to_error = |error: &dyn std::fmt::Display| DocumentError::InvalidJson {
            reason: error.to_string(),
        };
        if dialect == JsonDialect::Strict {
            serde_json::from_str::<serde::de::IgnoredAny>(text)
                .map_err(|error| to_error(&error))?;
        }
        let options = ParseOptions {
            allow_comments: dialect != JsonDialect::Strict,
            allow_trailing_commas: dialect == JsonDialect::WithCommentsAndTrailingCommas,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let root = CstRootNode::parse(text, &options).map_err(|error| to_error(&error))?;
        let root_object = root.object_value().ok_or(DocumentError::RootNotObject)?;
        Ok(Self { root, root_object })
    }

    /// The object that holds the key's last part, and that part.
    fn find_parent<'a>(&self, key: Key<'a>) -> Option<(CstObject, &'a str)> {
        let (name, parents) = key.split_last()?;
        let parent = parents
            .iter()
            .try_fold(self.root_object.clone(), |object, name| {
                object.object_value(name)
            })?;
        Some((parent, name))
    }

    fn find_or_create_parent<'a>(
        &self,
        key: Key<'a>,
    ) -> Result<(CstObject, &'a str), DocumentError> {
        let parents = key.split_last().map_or(key, |(_, parents)| parents);
        parents
            .iter()
            .try_fold(self.root_object.clone(), |object, name| {
                object.object_value_or_create(name)
            });
        self.find_parent(key)
            .ok_or_else(|| DocumentError::NotObject {
                key: parents.join("."),
            })
    }

    pub(crate) fn get(&self, key: Key) -> Option<Value> {
        let (parent, name) = self.find_parent(key)?;
        Some(to_json_value(&parent.get(name)?.value()?))
    }

    pub(crate) fn list_elements(&self, key: Key) -> Vec<CstNode> {
        let list = self
            .find_parent(key)
            .and_then(|(parent, name)| parent.array_value(name));
        list.map(|list| list.elements()).unwrap_or_default()
    }

    pub(crate) fn get_or_create_array(&self, key: Key) -> Result<CstArray, DocumentError> {
        let (parent, name) = self.find_or_create_parent(key)?;
        parent
            .array_value_or_create(name)
            .ok_or_else(|| DocumentError::NotList { key: key.join(".") })
    }

    /// Removes the key if it holds nothing, and then each parent that this leaves empty.
    pub(crate) fn prune(&self, key: Key) {
        let is_empty = |value: Value| {
            value.as_array().is_some_and(Vec::is_empty)
                || value.as_object().is_some_and(|map| map.is_empty())
        };
        if self.get(key).is_some_and(is_empty) {
            self.remove(key);
        }
    }

    fn remove(&self, key: Key) {
        if let Some(property) = self
            .find_parent(key)
            .and_then(|(parent, name)| parent.get(name))
        {
            property.remove();
            self.prune(&key[..key.len() - 1]);
        }
    }
}

impl Document for JsonDocument {
    fn get(&self, key: Key) -> Option<Value> {
        Self::get(self, key)
    }

    fn set(&mut self, key: Key, value: &Value) -> Result<(), DocumentError> {
        if self.get(key).as_ref() != Some(value) {
            let (parent, name) = self.find_or_create_parent(key)?;
            match parent.get(name) {
                Some(property) => property.set_value(to_cst_input(value)),
                None => drop(parent.append(name, to_cst_input(value))),
            }
        }
        Ok(())
    }

    fn unset(&mut self, key: Key) {
        self.remove(key);
    }

    fn add_item(&mut self, key: Key, item: &str) -> Result<(), DocumentError> {
        let list = self.get_or_create_array(key)?;
        if !list
            .elements()
            .iter()
            .any(|element| to_json_value(element) == item)
        {
            if list.elements().is_empty() {
                list.ensure_multiline();
            }
            list.append(item.into());
        }
        Ok(())
    }

    fn remove_item(&mut self, key: Key, item: &str) {
        if let Some(element) = self
            .list_elements(key)
            .into_iter()
            .find(|element| to_json_value(element) == item)
        {
            element.remove();
            self.prune(key);
        }
    }

    fn text(&self) -> String {
        self.root.to_string()
    }
}

pub(super) fn to_json_value(node: &CstNode) -> Value {
    jsonc_parser::parse_to_serde_value(&node.to_string(), &ParseOptions::default())
        .unwrap_or_default()
}

pub(super) fn to_cst_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_cst_input).collect()),
        Value::Object(map) => CstInputValue::Object(
            map.iter()
                .map(|(name, value)| (name.clone(), to_cst_input(value)))
                .collect(),
        ),
    }
}
