//! The private bare repo, through git2. A person's clone is never touched.

mod attachment;
mod build;
mod history;
mod maintenance;
mod pack;
mod rewrite;
mod scratch;
mod tree_filter;

use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use build::Commit;
pub(crate) use git2::Oid;
use git2::{ObjectType, Repository, Tree};
pub(crate) use rewrite::{HistoryFilter, HistoryRewriter};
pub(crate) use scratch::ScratchRepo;
pub(crate) use tree_filter::{FileSelector, TreeEntry};

use super::git;
use crate::error::{CorruptionError, StorageError};
use crate::mail::{Name, limits};
use crate::{Error, Result};

/// The last fetched tip of the mail branch.
pub(crate) const TIP_REF: &str = "refs/postbox/tip";
pub(crate) const PRESENCE_REFS: &str = "refs/postbox/presence/";
/// On the remote, the history that a purge in progress has rewritten. Every purge uses this name,
/// so none leaves an older history there.
pub(crate) const STAGING_REF: &str = "refs/postbox/purge";
/// Nothing that Postbox reads lies deeper.
const MAX_DEPTH: usize = 32;

pub(crate) fn format_presence_ref(machine: &Name) -> String {
    format!("{PRESENCE_REFS}{machine}")
}

impl From<git2::Error> for Error {
    fn from(source: git2::Error) -> Self {
        // An operating-system error, such as a full disk, would only get worse with a fresh clone.
        if source.class() == git2::ErrorClass::Os {
            StorageError::Repo { source }.into()
        } else {
            CorruptionError::Repo { source }.into()
        }
    }
}

/// A file that differs between two commits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Change {
    pub path: String,
    pub old: Option<Oid>,
    pub new: Option<Oid>,
}

pub(crate) struct Repo {
    repo: Repository,
    path: PathBuf,
    /// The last `(new, old)` for which `is_descendant` was false, after a walk of all history.
    last_non_descendant: Cell<Option<(Oid, Oid)>>,
}

impl Repo {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let repo =
            Repository::open_bare(path).map_err(|source| CorruptionError::Repo { source })?;
        Ok(Self {
            repo,
            path: path.to_owned(),
            last_non_descendant: Cell::new(None),
        })
    }

    pub(crate) fn open_or_create(path: &Path) -> Result<Self> {
        if !path.exists() {
            git::create_bare(path, "main")?;
        }
        Self::open(path)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn get_tip(&self) -> Result<Option<Oid>> {
        map_not_found_to_none(self.repo.refname_to_id(TIP_REF))
    }

    pub(crate) fn set_ref(&self, name: &str, commit: Oid) -> Result<()> {
        Ok(self.repo.reference(name, commit, true, "").map(drop)?)
    }

    /// The presence commits, by ref name.
    pub(crate) fn list_presence_refs(&self) -> Result<BTreeMap<String, Oid>> {
        let mut refs = BTreeMap::new();
        for reference in self.repo.references_glob(&format!("{PRESENCE_REFS}*"))? {
            let reference = reference?;
            refs.extend(reference.target().map(|commit| {
                (
                    String::from_utf8_lossy(reference.name_bytes()).into_owned(),
                    commit,
                )
            }));
        }
        Ok(refs)
    }

    /// The commit with this id, if it is here. After a purge or a fresh clone it may not be.
    pub(crate) fn find_commit(&self, id: Option<&str>) -> Option<Oid> {
        id?.parse()
            .ok()
            .filter(|&commit| self.repo.find_commit(commit).is_ok())
    }

    /// A file's bytes, or `None` if it is over the limit, in which case it is never loaded.
    pub(crate) fn read_blob(&self, blob: Oid) -> Result<Option<Vec<u8>>> {
        self.read_blob_up_to(blob, limits::FILE_BYTES)
    }

    fn read_blob_up_to(&self, blob: Oid, max_bytes: usize) -> Result<Option<Vec<u8>>> {
        let odb = self.repo.odb()?;
        if odb.read_header(blob)?.0 > max_bytes {
            return Ok(None);
        }
        Ok(Some(odb.read(blob)?.data().to_vec()))
    }

    pub(crate) fn find_blob(&self, commit: Oid, path: &str) -> Result<Option<Oid>> {
        let entry = map_not_found_to_none(self.get_tree(commit)?.get_path(Path::new(path)))?;
        Ok(entry
            .filter(|entry| entry.kind() == Some(ObjectType::Blob))
            .map(|entry| entry.id()))
    }

    pub(crate) fn read_file(&self, commit: Oid, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self
            .find_blob(commit, path)?
            .map(|blob| self.read_blob(blob))
            .transpose()?
            .flatten())
    }

    /// Reads one file from a ref, and deletes the ref.
    pub(crate) fn read_file_and_remove_ref(
        &self,
        name: &str,
        path: &str,
    ) -> Result<Option<Vec<u8>>> {
        let commit = self.repo.refname_to_id(name)?;
        self.repo.find_reference(name)?.delete()?;
        self.read_file(commit, path)
    }

    fn get_tree(&self, commit: Oid) -> Result<Tree<'_>> {
        Ok(self.repo.find_commit(commit)?.tree()?)
    }

    /// The files that differ, in the directories for which `enter` holds. Equal subtrees are
    /// skipped unread.
    pub(crate) fn list_changes(
        &self,
        old: Option<Oid>,
        new: Oid,
        enter: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Change>> {
        let old = old.map(|commit| self.get_tree(commit)).transpose()?;
        let mut changes = Vec::new();
        self.diff_trees(
            old.as_ref(),
            Some(&self.get_tree(new)?),
            "",
            enter,
            &mut changes,
        )?;
        Ok(changes)
    }

    fn diff_trees(
        &self,
        old: Option<&Tree>,
        new: Option<&Tree>,
        directory: &str,
        enter: &dyn Fn(&str) -> bool,
        changes: &mut Vec<Change>,
    ) -> Result<()> {
        let mut olds = old.into_iter().flat_map(Tree::iter).peekable();
        let mut news = new.into_iter().flat_map(Tree::iter).peekable();
        // Both trees are in git's order, so one pass pairs them up.
        while let Some(order) = match (olds.peek(), news.peek()) {
            (Some(old), Some(new)) => Some(old.cmp(new)),
            (old, new) => old
                .map(|_| Ordering::Less)
                .or(new.map(|_| Ordering::Greater)),
        } {
            let pair = [
                olds.next_if(|_| order.is_le()),
                news.next_if(|_| order.is_ge()),
            ];
            let [old, new] = pair
                .each_ref()
                .map(|entry| entry.as_ref().map(git2::TreeEntry::id));
            let Some(entry) = pair.iter().flatten().next().filter(|_| old != new) else {
                continue;
            };
            let path = format!("{directory}{}", String::from_utf8_lossy(entry.name_bytes()));
            if pair
                .iter()
                .flatten()
                .all(|entry| entry.kind() == Some(ObjectType::Blob))
            {
                changes.push(Change { path, old, new });
            } else if entry.kind() == Some(ObjectType::Tree)
                && enter(&path)
                && path.matches('/').count() < MAX_DEPTH
            {
                let [old, new] =
                    [old, new].map(|id| id.map(|id| self.repo.find_tree(id)).transpose());
                self.diff_trees(
                    old?.as_ref(),
                    new?.as_ref(),
                    &format!("{path}/"),
                    enter,
                    changes,
                )?;
            }
        }
        Ok(())
    }
}

fn map_not_found_to_none<T>(found: Result<T, git2::Error>) -> Result<Option<T>> {
    match found {
        Err(error)
            if error.code() == git2::ErrorCode::NotFound
                && error.class() != git2::ErrorClass::Odb =>
        {
            Ok(None)
        }
        found => Ok(Some(found?)),
    }
}
