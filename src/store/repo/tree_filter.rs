//! Removes files from trees, deciding about each entry once however many trees hold it.

use std::borrow::Cow;
use std::collections::HashMap;

use git2::{Odb, Oid};

use super::MAX_DEPTH;
use super::pack::DeltaBase;
use crate::Result;

const OID_BYTES: usize = 20;

pub(crate) trait FileSelector {
    /// Whether anything below `directory` may be removed. Any other directory is not read.
    fn should_enter(&self, directory: &str) -> bool;
    fn should_remove(&mut self, path: &str, blob: Oid) -> Result<bool>;
}

/// One entry of a tree object, as git stores it: the mode, a space, the name, a NUL and the id.
#[derive(Clone, Copy)]
pub(crate) struct TreeEntry<'a>(&'a [u8]);

impl<'a> TreeEntry<'a> {
    pub(super) fn parse_tree(mut bytes: &'a [u8]) -> Result<Vec<Self>> {
        let mut entries = Vec::new();
        while !bytes.is_empty() {
            let label = std::ffi::CStr::from_bytes_until_nul(bytes).ok();
            let entry = label
                .and_then(|label| bytes.split_off(..label.count_bytes() + 1 + OID_BYTES))
                .ok_or_else(|| git2::Error::from_str("a tree object is truncated"))?;
            entries.push(Self(entry));
        }
        Ok(entries)
    }

    /// The mode and the name, with their terminator.
    fn label(self) -> &'a [u8] {
        &self.0[..self.0.len() - OID_BYTES]
    }

    fn id(self) -> Result<Oid> {
        Ok(Oid::from_bytes(&self.0[self.label().len()..])?)
    }

    pub(crate) fn name(self) -> Cow<'a, str> {
        let label = &self.label()[..self.label().len() - 1];
        let name = label.splitn(2, |&byte| byte == b' ').last();
        String::from_utf8_lossy(name.unwrap_or_default())
    }

    /// Some tools pad the mode with a zero.
    pub(crate) fn is_directory(self) -> bool {
        self.0.starts_with(b"40000 ") || self.0.starts_with(b"040000 ")
    }

    fn is_submodule(self) -> bool {
        self.0.starts_with(b"160000 ")
    }
}

/// Stores a tree's bytes, given the previous version of the same directory, and returns its id.
pub(super) type WriteTree<'a> = &'a mut dyn FnMut(Vec<u8>, &mut Option<DeltaBase>) -> Result<Oid>;

/// What has been decided about one directory, over all of its versions.
#[derive(Default)]
pub(super) struct DirectoryFilter {
    /// Empty for the root, and otherwise with a trailing slash.
    path: String,
    /// For each raw entry, the id that it keeps, or `None` if it is removed.
    results: HashMap<Box<[u8]>, Option<Oid>>,
    subdirectories: HashMap<String, DirectoryFilter>,
    delta_base: Option<DeltaBase>,
}

pub(super) struct TreeFilter<'a> {
    pub odb: &'a Odb<'a>,
    pub selector: &'a mut dyn FileSelector,
    pub write_tree: WriteTree<'a>,
}

impl TreeFilter<'_> {
    /// Returns the id of `tree` without the selected files. That may be the empty tree.
    pub(super) fn filter_root(&mut self, root: &mut DirectoryFilter, tree: Oid) -> Result<Oid> {
        match self.filter_tree(root, tree)? {
            Some(filtered) => Ok(filtered),
            None => (self.write_tree)(Vec::new(), &mut None),
        }
    }

    /// `None` if no entry is left.
    fn filter_tree(&mut self, directory: &mut DirectoryFilter, tree: Oid) -> Result<Option<Oid>> {
        let original = self.odb.read(tree)?;
        let mut filtered = Vec::with_capacity(original.len());
        for entry in TreeEntry::parse_tree(original.data())? {
            let result = match directory.results.get(entry.0) {
                Some(&result) => result,
                None => {
                    let result = self.filter_entry(directory, entry)?;
                    *directory.results.entry(entry.0.into()).or_insert(result)
                }
            };
            if let Some(id) = result {
                filtered.extend_from_slice(entry.label());
                filtered.extend_from_slice(id.as_bytes());
            }
        }
        if filtered.is_empty() {
            Ok(None)
        } else if filtered == original.data() {
            Ok(Some(tree))
        } else {
            (self.write_tree)(filtered, &mut directory.delta_base).map(Some)
        }
    }

    fn filter_entry(
        &mut self,
        parent: &mut DirectoryFilter,
        entry: TreeEntry,
    ) -> Result<Option<Oid>> {
        let (id, path) = (entry.id()?, format!("{}{}", parent.path, entry.name()));
        if !entry.is_directory() {
            let is_removed = !entry.is_submodule() && self.selector.should_remove(&path, id)?;
            return Ok((!is_removed).then_some(id));
        }
        if !self.selector.should_enter(&path) || path.matches('/').count() >= MAX_DEPTH {
            return Ok(Some(id));
        }
        let subdirectory = parent
            .subdirectories
            .entry(path)
            .or_insert_with_key(|path| DirectoryFilter {
                path: format!("{path}/"),
                ..DirectoryFilter::default()
            });
        self.filter_tree(subdirectory, id)
    }
}
