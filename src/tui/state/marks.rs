//! The marked rows of the list, to which a bulk action applies.

use super::list::{List, MarkedRange};

impl List {
    pub(crate) fn toggle_mark(&mut self) {
        self.range = None;
        if let Some(key) = self.selected_key().cloned()
            && !self.marked.remove(&key)
        {
            self.marked.insert(key);
        }
    }

    /// Starts a range at the selected row, or ends it and keeps its rows marked.
    pub(crate) fn toggle_range(&mut self) {
        if self.range.take().is_none() {
            self.range = self.selected_key().cloned().map(|anchor| MarkedRange {
                anchor,
                previous: self.marked.clone(),
            });
        }
    }

    /// Call it after input only, so that a letter which arrives inside the range is not marked.
    pub(crate) fn update_range(&mut self) {
        let Some(range) = &self.range else {
            return;
        };
        let Some(anchor) = self.items.iter().position(|(key, _)| *key == range.anchor) else {
            return self.range = None;
        };
        let rows = self.items[anchor.min(self.index)..=anchor.max(self.index)].iter();
        let keys = rows
            .filter(|(_, item)| item.is_markable())
            .map(|(key, _)| key);
        self.marked = keys.chain(&range.previous).cloned().collect();
    }

    pub(crate) fn clear_marks(&mut self) {
        self.marked.clear();
        self.range = None;
    }
}
