//! Housekeeping. All of it runs under the lock for that repo, so no other git of ours is at work.

use std::path::Path;
use std::time::{Duration, Instant};

use super::{Oid, Repo};
use crate::error::CorruptionError;
use crate::platform::files;
use crate::store::git;
use crate::{Error, Result};

/// Sampled from one of 256 directories of loose objects: about 2,000 objects in all.
const LOOSE_SAMPLE_LIMIT: usize = 8;
/// Files, at two or three a pack.
const PACK_LIMIT: usize = 90;
/// Git holds the lock on a ref for milliseconds.
const STALE_LOCK_AGE: Duration = Duration::from_secs(4);

fn read_directory(directory: &Path) -> impl Iterator<Item = std::fs::DirEntry> + use<> {
    std::fs::read_dir(directory).into_iter().flatten().flatten()
}

impl Repo {
    /// Removes the locks and half-written packs that a killed git leaves behind.
    pub(crate) fn remove_stale_files(repo: &Path) {
        let mut directories = vec![repo.to_owned()];
        while let Some(directory) = directories.pop() {
            for entry in read_directory(&directory) {
                let name = entry.file_name().to_string_lossy().into_owned();
                let is_loose_directory = name.len() == 2 && directory.ends_with("objects");
                if name.ends_with(".lock")
                    || name.starts_with("tmp_")
                    || name.starts_with(".tmp-")
                    || name.ends_with(".keep")
                    || name == "gc.pid"
                {
                    let _ = std::fs::remove_file(entry.path());
                } else if !is_loose_directory && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    directories.push(entry.path());
                }
            }
        }
    }

    /// Removes the locks on these refs of a shared repo, once it is clear that
    /// their holders are dead.
    pub(crate) fn break_stale_locks(repo: &Path, refs: &[String]) {
        let started = Instant::now();
        let locks = refs.iter().map(|name| repo.join(format!("{name}.lock")));
        let held: Vec<_> = locks
            .filter_map(|lock| Some((files::get_file_identity(&lock)?, lock)))
            .collect();
        for (identity, lock) in held {
            while files::get_file_identity(&lock).as_ref() == Some(&identity) {
                let age = lock
                    .metadata()
                    .ok()
                    .and_then(|lock| lock.modified().ok()?.elapsed().ok());
                if age.unwrap_or_default().max(started.elapsed()) > STALE_LOCK_AGE {
                    let _ = std::fs::remove_file(&lock);
                    break;
                }
                std::thread::sleep(Duration::from_millis(10));
            }
        }
    }

    pub(crate) fn repack_if_due(&self) -> Result<()> {
        let count = |directory| read_directory(&self.path.join(directory)).count();
        if count("objects/17") > LOOSE_SAMPLE_LIMIT || count("objects/pack") > PACK_LIMIT {
            git::run(
                git::build_bare_command(&self.path).args([
                    "repack",
                    "-dq",
                    "--geometric=2",
                    "--no-write-bitmap-index",
                ]),
                git::LOCAL_TIMEOUT,
            )?;
        }
        Ok(())
    }

    /// Drops every object that no ref reaches.
    pub(crate) fn erase_unreachable(repo: &Path) -> Result<()> {
        git::run(
            git::build_bare_command(repo).args(["reflog", "expire", "--expire=now", "--all"]),
            git::LOCAL_TIMEOUT,
        )?;
        Self::remove_stale_files(repo);
        git::run(
            git::build_bare_command(repo).args(["repack", "-adq", "--no-write-bitmap-index"]),
            git::LOCAL_TIMEOUT,
        )?;
        // All that is reachable is now packed, so `git prune` need not walk the history again.
        let objects = read_directory(&repo.join("objects"));
        let loose =
            objects.filter(|entry| entry.file_name() != "pack" && entry.file_name() != "info");
        let commit_graphs =
            ["commit-graph", "commit-graphs"].map(|name| repo.join("objects/info").join(name));
        loose
            .map(|entry| entry.path())
            .chain(commit_graphs)
            .try_for_each(|path| files::remove_if_present(&path))
    }

    /// Reads back the files that a push of `new` would send or build on.
    pub(crate) fn check_changes(&self, old: Option<Oid>, new: Oid) -> Result<()> {
        self.list_changes(old, new, &|_| true)?
            .into_iter()
            .flat_map(|change| change.old.into_iter().chain(change.new))
            .try_for_each(|blob| self.read_blob(blob).map(drop))
    }

    /// git2 does not fsync, so a power cut can leave an object empty.
    pub(crate) fn check_integrity(&self) -> Result<()> {
        let checked = git::try_run(
            git::build_bare_command(&self.path).args(["fsck", "--no-dangling"]),
            git::LOCAL_TIMEOUT,
        );
        checked
            .map(drop)
            .map_err(|_| Error::from(CorruptionError::FailedRepoCheck))
    }
}
