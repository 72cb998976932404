//! Takes files out of commits that exist already.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use git2::{ObjectType, Oid};

use super::build::{Commit, MESSAGE};
use super::pack::PackWriter;
use super::tree_filter::{DirectoryFilter, FileSelector, TreeEntry, TreeFilter};
use super::{Repo, ScratchRepo};
use crate::Result;

pub(crate) trait HistoryFilter: FileSelector {
    /// Is shown the root directory of each commit, and stops the rewrite by failing.
    fn check_root(&mut self, entries: &[TreeEntry]) -> Result<()>;
}

/// Rewrites a history of `repo`, and then whatever is added to it, into `scratch_repo`.
pub(crate) struct HistoryRewriter<'a> {
    repo: &'a Repo,
    scratch_repo: &'a ScratchRepo,
    /// The original tip of what has been rewritten so far.
    last_tip: Option<Oid>,
    rewritten_commits: HashMap<Oid, Oid>,
    root: DirectoryFilter,
    pack: PackWriter,
}

impl<'a> HistoryRewriter<'a> {
    pub(crate) fn new(repo: &'a Repo, scratch_repo: &'a ScratchRepo) -> Self {
        Self {
            repo,
            scratch_repo,
            last_tip: None,
            rewritten_commits: HashMap::new(),
            root: DirectoryFilter::default(),
            pack: PackWriter::default(),
        }
    }

    /// Rewrites the commits up to `tip` that no earlier call has, and returns the new tip.
    pub(crate) fn rewrite_up_to(
        &mut self,
        tip: Oid,
        filter: &mut impl HistoryFilter,
    ) -> Result<Commit> {
        let (odb, mut walk) = (self.repo.repo.odb()?, self.repo.repo.revwalk()?);
        walk.set_sorting(git2::Sort::TOPOLOGICAL | git2::Sort::REVERSE)?;
        walk.push(tip)?;
        self.last_tip
            .map_or(Ok(()), |last_tip| walk.hide(last_tip))?;
        for id in walk {
            let original = self.repo.repo.find_commit(id?)?;
            self.repo
                .check_root(original.id(), |entries| filter.check_root(entries))?;
            let mut tree_filter = TreeFilter {
                odb: &odb,
                selector: filter,
                write_tree: &mut |bytes, base| self.pack.add_tree(bytes, base),
            };
            let tree = tree_filter.filter_root(&mut self.root, original.tree_id())?;
            let bytes = self.format_commit(&original, tree)?;
            let rewritten = self.pack.add_commit(&bytes, original.id())?;
            self.rewritten_commits.insert(original.id(), rewritten);
        }
        self.pack.flush(self.scratch_repo.path())?;
        self.last_tip = Some(tip);
        self.get_rewritten(tip).map(Commit)
    }

    fn get_rewritten(&self, commit: Oid) -> Result<Oid> {
        let rewritten = self.rewritten_commits.get(&commit).copied();
        Ok(rewritten.ok_or_else(|| git2::Error::from_str("a commit precedes its parent"))?)
    }

    /// Drops the message, in which a person may have named the file that they added.
    fn format_commit(&self, original: &git2::Commit, tree: Oid) -> Result<Vec<u8>> {
        let mut bytes = format!("tree {tree}\n").into_bytes();
        for parent in original.parent_ids() {
            writeln!(bytes, "parent {}", self.get_rewritten(parent)?)?;
        }
        for line in original
            .raw_header_bytes()
            .split_inclusive(|&byte| byte == b'\n')
        {
            if line.starts_with(b"author ") || line.starts_with(b"committer ") {
                bytes.extend_from_slice(line);
            }
        }
        write!(bytes, "\n{MESSAGE}")?;
        Ok(bytes)
    }
}

/// Selects every file whose blob is not in the set.
struct KeptBlobs<'a>(&'a HashSet<Oid>);

impl FileSelector for KeptBlobs<'_> {
    fn should_enter(&self, _directory: &str) -> bool {
        true
    }

    fn should_remove(&mut self, _path: &str, blob: Oid) -> Result<bool> {
        Ok(!self.0.contains(&blob))
    }
}

impl Repo {
    /// Shows the root directory of `commit` to `check`.
    pub(crate) fn check_root(
        &self,
        commit: Oid,
        check: impl FnOnce(&[TreeEntry]) -> Result<()>,
    ) -> Result<()> {
        let (odb, tree) = (self.repo.odb()?, self.repo.find_commit(commit)?.tree_id());
        check(&TreeEntry::parse_tree(odb.read(tree)?.data())?)
    }

    /// The files of `commit` that are among `kept_blobs`, in a commit with no history.
    pub(crate) fn create_filtered_commit(
        &self,
        commit: Oid,
        kept_blobs: &HashSet<Oid>,
    ) -> Result<Oid> {
        let (odb, original) = (self.repo.odb()?, self.repo.find_commit(commit)?);
        let mut tree_filter = TreeFilter {
            odb: &odb,
            selector: &mut KeptBlobs(kept_blobs),
            write_tree: &mut |bytes, _| Ok(odb.write(ObjectType::Tree, &bytes)?),
        };
        let tree = tree_filter.filter_root(&mut DirectoryFilter::default(), original.tree_id())?;
        let (author, tree) = (original.author(), self.repo.find_tree(tree)?);
        Ok(self
            .repo
            .commit(None, &author, &author, MESSAGE, &tree, &[])?)
    }

    /// Lets go of what a ref holds, if there is such a ref.
    pub(crate) fn remove_ref(&self, name: &str) -> Result<()> {
        let found = super::map_not_found_to_none(self.repo.find_reference(name))?;
        Ok(found.map_or(Ok(()), |mut found| found.delete())?)
    }
}
