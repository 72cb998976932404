//! Accumulates a [`Document`], and enforces the size limits.

use std::collections::{HashMap, HashSet};

use super::limits;
use super::model::{Document, Reason, Section, Unreadable};
use crate::text;

const MAX_NAME_CHARS: usize = 120;

/// The position of some content in a file, as [`Section::location`] gives it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Location(String);

impl Location {
    /// The location of `part`, such as `page 3`, inside this one.
    pub(super) fn join(&self, part: &str) -> Self {
        self.join_with(' ', part)
    }

    /// The location of an entry of the archive at this location.
    pub(super) fn join_entry(&self, path: &str) -> Self {
        self.join_with('/', path)
    }

    fn join_with(&self, separator: char, name: &str) -> Self {
        let name = text::truncate_chars(&text::to_single_line(name), MAX_NAME_CHARS);
        Self(match (self.0.as_str(), name.as_str()) {
            (only, "") | ("", only) => only.to_owned(),
            (parent, name) => format!("{parent}{separator}{name}"),
        })
    }
}

/// A file inside the one that is being read.
pub(super) struct NestedFile {
    pub location: Location,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Collector {
    document: Document,
    section_indices: HashMap<Location, usize>,
    reported: HashSet<Unreadable>,
    nested_files: Vec<NestedFile>,
    text_bytes: usize,
    expanded_bytes: usize,
    entry_count: usize,
}

impl Collector {
    /// Appends `line` to the section at `location`.
    pub(super) fn add_line(&mut self, location: &Location, line: &str) {
        self.append_text(location, "\n", line);
    }

    /// Appends `value` after a blank line, so that no detector joins it to its neighbours.
    pub(super) fn add_value(&mut self, location: &Location, value: &str) {
        self.append_text(location, "\n\n", value.trim());
    }

    fn append_text(&mut self, location: &Location, separator: &str, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        if self.text_bytes + text.len() > limits::TEXT_BYTES {
            return self.add_unreadable(&Location::default(), Reason::TextLimit);
        }
        self.text_bytes += text.len();
        let sections = &mut self.document.sections;
        if let Some(&index) = self.section_indices.get(location) {
            sections[index].text.extend([separator, text]);
        } else {
            self.section_indices
                .insert(location.clone(), sections.len());
            sections.push(Section {
                location: location.0.clone(),
                text: text.to_owned(),
            });
        }
    }

    pub(super) fn add_unreadable(&mut self, location: &Location, reason: Reason) {
        // These limits apply to the whole file, so every later entry would repeat the report.
        let location = match reason {
            Reason::ExpansionLimit | Reason::EntryLimit => String::new(),
            _ => location.0.clone(),
        };
        let unreadable = Unreadable { location, reason };
        if self.reported.insert(unreadable.clone()) {
            self.document.unreadable.push(unreadable);
        }
    }

    /// Runs `read`, and reports `location` as unreadable if it fails. The text that it added is kept.
    pub(super) fn try_read(
        &mut self,
        location: &Location,
        read: impl FnOnce(&mut Self) -> Result<(), Reason>,
    ) {
        if let Err(reason) = read(self) {
            self.add_unreadable(location, reason);
        }
    }

    /// Queues a file, which is read after the one that contains it.
    pub(super) fn add_nested_file(&mut self, location: Location, bytes: Vec<u8>) {
        self.nested_files.push(NestedFile { location, bytes });
    }

    pub(super) fn take_nested_files(&mut self) -> Vec<NestedFile> {
        std::mem::take(&mut self.nested_files)
    }

    /// How many more bytes may be decompressed.
    pub(super) fn get_expansion_budget(&self) -> usize {
        limits::EXPANDED_BYTES.saturating_sub(self.expanded_bytes)
    }

    pub(super) fn count_expanded_bytes(&mut self, byte_count: usize) -> Result<(), Reason> {
        self.expanded_bytes += byte_count;
        (self.expanded_bytes <= limits::EXPANDED_BYTES)
            .then_some(())
            .ok_or(Reason::ExpansionLimit)
    }

    pub(super) fn count_entry(&mut self) -> Result<(), Reason> {
        self.entry_count += 1;
        (self.entry_count <= limits::ENTRY_COUNT)
            .then_some(())
            .ok_or(Reason::EntryLimit)
    }

    pub(super) fn finish(self) -> Document {
        self.document
    }
}
