//! Whether a file in a user's clone has reached its remote.
//!
//! It uses git2, which runs no filter or hook from the clone's config and needs no temporary file.

use std::path::Path;

use git2::{Oid, Repository, StatusOptions};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileStatus {
    Pushed,
    Unpushed,
    Modified,
    Untracked,
    Missing,
}

/// `path` is relative to `root`, the top of the clone, and may be a directory. Returns `None` if
/// git2 cannot read the clone.
pub(crate) fn get_file_status(root: &Path, path: &Path) -> Option<FileStatus> {
    let repo = Repository::open(root).ok()?;
    let find_entry = |commit: Oid| {
        let tree = repo.find_commit(commit).ok()?.tree().ok()?;
        Some(tree.get_path(path).ok()?.id())
    };
    let remote_refs = repo.references_glob("refs/remotes/*").ok()?;
    let remote_tips = Vec::from_iter(remote_refs.flatten().filter_map(|tip| tip.target()));
    let head = repo.refname_to_id("HEAD").ok();
    let Some((head, committed)) = head.zip(head.and_then(find_entry)) else {
        return Some(if root.join(path).exists() {
            FileStatus::Untracked
        } else if remote_tips.iter().any(|&tip| find_entry(tip).is_some()) {
            FileStatus::Pushed
        } else {
            FileStatus::Missing
        });
    };

    let mut options = StatusOptions::new();
    options
        .pathspec(path)
        .ok()?
        .disable_pathspec_match(true)
        .include_untracked(true)
        .exclude_submodules(true);
    let changes = repo.statuses(Some(&mut options));
    if changes.is_ok_and(|changes| !changes.is_empty()) {
        return Some(FileStatus::Modified);
    }
    let has_same_entry = |commit: Oid| find_entry(commit) == Some(committed);
    // The remote may have changed the file since this clone's version was pushed.
    let is_pushed = remote_tips.iter().copied().any(has_same_entry)
        || repo
            .merge_base_many(&[&[head], &remote_tips[..]].concat())
            .is_ok_and(has_same_entry);
    Some(if is_pushed {
        FileStatus::Pushed
    } else {
        FileStatus::Unpushed
    })
}
