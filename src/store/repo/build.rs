//! Builds the commits that are pushed. New bytes enter only as [`OutgoingFile`]s.

use std::collections::BTreeMap;

use git2::{FileMode, ObjectType, Oid, Signature, Tree};
use jiff::Timestamp;

use super::Repo;
use crate::Result;
use crate::mail::{ContentHash, Name};
use crate::store::{OutgoingFile, OutgoingFileKind};

/// Constant, so that it reveals nothing about the mail; `[skip ci]` saves the repo's CI minutes.
pub(super) const MESSAGE: &str = "Postbox mail [skip ci]\n";

/// A commit that may be pushed: all that it adds has passed the gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Commit(pub(super) Oid);

impl Commit {
    pub(crate) fn id(self) -> Oid {
        self.0
    }
}

/// A relative path, and the blob to store there or `None` to remove it.
type Edit<'a> = (&'a str, Option<Oid>);

impl Repo {
    /// Commits on `parent`, or returns `None` if the tree would not change.
    pub(crate) fn create_commit(
        &self,
        parent: Option<Oid>,
        files: &[&OutgoingFile],
        removals: &[&str],
        author: (&Name, Timestamp),
    ) -> Result<Option<Commit>> {
        let mut edits: Vec<Edit> = removals.iter().map(|path| (*path, None)).collect();
        for file in files {
            let blob = self.repo.blob(&file.bytes)?;
            edits.extend(file.paths.iter().map(|path| (path.as_str(), Some(blob))));
        }
        let base = parent.map(|parent| self.get_tree(parent)).transpose()?;
        let tree = self.edit_tree(base.as_ref(), &edits)?;
        if Some(tree.id()) == base.map(|base| base.id()) {
            return Ok(None);
        }
        self.commit_tree(&tree, parent, author).map(Some)
    }

    /// A commit with no history, holding the tip's tree less some paths.
    pub(crate) fn create_root_commit(
        &self,
        tip: Oid,
        removals: &[&str],
        author: (&Name, Timestamp),
    ) -> Result<Commit> {
        let edits: Vec<Edit> = removals.iter().map(|path| (*path, None)).collect();
        self.commit_tree(
            &self.edit_tree(Some(&self.get_tree(tip)?), &edits)?,
            None,
            author,
        )
    }

    /// The last fetched tip, all of which has been on the remote already.
    pub(crate) fn get_fetched_commit(&self) -> Result<Option<Commit>> {
        Ok(self.get_tip()?.map(Commit))
    }

    /// A letter that is on the remote already, if one of its paths has that version.
    pub(crate) fn find_letter_file(
        &self,
        tip: Oid,
        paths: Vec<String>,
        version: &ContentHash,
    ) -> Result<Option<OutgoingFile>> {
        for path in &paths {
            let found = self.read_file(tip, path)?;
            if let Some(bytes) = found.filter(|bytes| ContentHash::from_bytes(bytes) == *version) {
                return Ok(Some(OutgoingFile {
                    kind: OutgoingFileKind::Letter,
                    paths,
                    bytes,
                }));
            }
        }
        Ok(None)
    }

    fn commit_tree(
        &self,
        tree: &Tree,
        parent: Option<Oid>,
        (machine, now): (&Name, Timestamp),
    ) -> Result<Commit> {
        // Git's own config would leak a personal address.
        let author = Signature::new(
            machine.as_str(),
            &format!("{machine}@postbox.invalid"),
            &git2::Time::new(now.as_second(), 0),
        )?;
        let parent = parent
            .map(|parent| self.repo.find_commit(parent))
            .transpose()?;
        Ok(Commit(self.repo.commit(
            None,
            &author,
            &author,
            MESSAGE,
            tree,
            &Vec::from_iter(&parent),
        )?))
    }

    /// A file at the path of a directory is replaced, so that it cannot block mail.
    fn edit_tree(&self, base: Option<&Tree>, edits: &[Edit]) -> Result<Tree<'_>> {
        let mut builder = self.repo.treebuilder(base)?;
        let mut below: BTreeMap<&str, Vec<Edit>> = BTreeMap::new();
        for &(path, blob) in edits {
            match (path.split_once('/'), blob) {
                (Some((directory, rest)), _) => {
                    below.entry(directory).or_default().push((rest, blob))
                }
                (None, Some(blob)) => drop(builder.insert(path, blob, FileMode::Blob.into())?),
                (None, None) if builder.get(path)?.is_some() => builder.remove(path)?,
                (None, None) => {}
            }
        }
        for (directory, edits) in below {
            let existing = builder
                .get(directory)?
                .filter(|entry| entry.kind() == Some(ObjectType::Tree))
                .map(|entry| entry.id());
            let subtree = self.edit_tree(
                existing
                    .map(|id| self.repo.find_tree(id))
                    .transpose()?
                    .as_ref(),
                &edits,
            )?;
            if !subtree.is_empty() {
                builder.insert(directory, subtree.id(), FileMode::Tree.into())?;
            } else if existing.is_some() {
                builder.remove(directory)?;
            }
        }
        Ok(self.repo.find_tree(builder.write()?)?)
    }
}
