//! The founder's named queries.

use serde::{Deserialize, Serialize};

use super::Record;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedView {
    pub name: String,
    pub query: String,
}

impl SavedView {
    pub(crate) fn has_name(&self, name: &str) -> bool {
        unicase::eq(self.name.as_str(), name.trim())
    }
}

/// In the order in which they were first saved.
impl Record for Vec<SavedView> {
    const KEY: &'static str = "views";
}
