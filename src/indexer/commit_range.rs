//! Reads and verifies the files that differ between the indexed commit and the tip.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, mpsc};

use jiff::Timestamp;
use rayon::prelude::*;

use super::ingest::Indexer;
use super::progress::{ProgressCallback, SyncPhase};
use super::verifier::{FileSource, FileVerifier, ParsedFile};
use crate::error::CorruptionError;
use crate::mail::layout::PathKind;
use crate::mail::{Name, Roster, layout};
use crate::store::index::FileChange;
use crate::store::repo::Change;
use crate::store::state::SyncState;
use crate::store::{Oid, Repo};
use crate::{Error, Result};

/// Files read and verified at a time, while the batch before is being written.
const BATCH_SIZE: usize = 512;
/// A ULID and `.md`: the suffix of every file name that Postbox generates.
const DATED_SUFFIX_BYTES: usize = 29;

/// The commits from just after `old`, or from the root, to the tip.
pub(super) struct CommitRange {
    repo: Mutex<Repo>,
    old: Option<Oid>,
    tip: Oid,
    /// Loaded only for a manually written letter.
    first_parent_history: OnceLock<Vec<Oid>>,
}

struct ChangedFile {
    path: String,
    blob: Oid,
    change: FileChange,
}

impl ChangedFile {
    /// Removals, then events, then letters oldest first.
    fn sort_key(&self) -> (bool, bool, &[u8]) {
        let suffix = &self.path.as_bytes()[self.path.len().saturating_sub(DATED_SUFFIX_BYTES)..];
        (
            self.change == FileChange::Added,
            !self.path.starts_with(layout::EVENTS),
            suffix,
        )
    }
}

impl CommitRange {
    pub(super) fn new(repo: Repo, old: Option<Oid>, sync_state: &SyncState) -> Result<Self> {
        let tip = repo
            .find_commit(sync_state.tip.as_deref())
            .ok_or_else(|| Error::from(CorruptionError::MissingTip))?;
        Ok(Self {
            repo: Mutex::new(repo),
            old,
            tip,
            first_parent_history: OnceLock::new(),
        })
    }

    fn lock_repo(&self) -> MutexGuard<'_, Repo> {
        self.repo.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For each retired machine, the files of this span that were there before it retired.
    pub(super) fn list_files_before_retirement(
        &self,
        roster: &Roster,
        sync_state: &SyncState,
    ) -> Result<BTreeMap<Name, HashSet<Oid>>> {
        let (repo, mut earlier) = (self.lock_repo(), BTreeMap::new());
        for machine in roster
            .machines
            .values()
            .filter(|machine| !machine.is_active())
        {
            // A retirement that is still in the outbox comes after all that is on the tip.
            let commit = sync_state
                .retirements
                .get(&machine.name)
                .or(sync_state.tip.as_ref());
            let Some(commit) = repo.find_commit(commit.map(String::as_str)) else {
                continue;
            };
            if !self
                .old
                .map_or(Ok(false), |old| repo.is_descendant(old, commit))?
            {
                let changes = repo.list_changes(self.old, commit, &is_mail_directory)?;
                earlier.insert(
                    machine.name.clone(),
                    changes
                        .into_iter()
                        .filter_map(|change| change.new)
                        .collect(),
                );
            }
        }
        Ok(earlier)
    }

    pub(super) fn ingest(
        &self,
        verifier: &FileVerifier,
        indexer: &mut Indexer,
        progress: ProgressCallback,
    ) -> Result<()> {
        let files = self.list_changed_files()?;
        let mut write = |batch: &[ChangedFile], parsed_files: Result<Vec<ParsedFile>>| {
            batch
                .iter()
                .zip(parsed_files?)
                .try_for_each(|(file, parsed)| indexer.add_file(&file.path, parsed, file.change))
        };
        if files.len() <= BATCH_SIZE {
            return write(&files, self.parse_batch(verifier, &files));
        }
        std::thread::scope(|scope| {
            let (sender, judged) = mpsc::sync_channel(2);
            let mut batches = files.chunks(BATCH_SIZE);
            scope.spawn(move || {
                batches.all(|batch| {
                    sender
                        .send((batch, self.parse_batch(verifier, batch)))
                        .is_ok()
                })
            });
            judged
                .into_iter()
                .enumerate()
                .try_for_each(|(i, (batch, parsed_files))| {
                    progress(SyncPhase::Indexing {
                        done: i * BATCH_SIZE,
                        total: files.len(),
                    });
                    write(batch, parsed_files)
                })
        })
    }

    fn list_changed_files(&self) -> Result<Vec<ChangedFile>> {
        let changes = self
            .lock_repo()
            .list_changes(self.old, self.tip, &is_mail_directory)?;
        let mut files = Vec::with_capacity(changes.len());
        for Change { path, old, new } in changes {
            if layout::classify_path_including_hidden(&path) != PathKind::Other {
                files.extend(old.map(|blob| ChangedFile {
                    path: path.clone(),
                    blob,
                    change: FileChange::Removed,
                }));
                files.extend(new.map(|blob| ChangedFile {
                    path,
                    blob,
                    change: FileChange::Added,
                }));
            }
        }
        files.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        Ok(files)
    }

    fn parse_batch(
        &self,
        verifier: &FileVerifier,
        batch: &[ChangedFile],
    ) -> Result<Vec<ParsedFile>> {
        let contents: Vec<_> = batch
            .iter()
            .map(|file| self.lock_repo().read_blob(file.blob))
            .collect::<Result<_>>()?;
        let judge_one = |(file, bytes): (&ChangedFile, &Option<Vec<u8>>)| {
            verifier.parse_file(
                &file.path,
                bytes.as_deref(),
                FileSource::Tip(file.blob),
                || self.find_commit_time(file),
            )
        };
        // A handful of files is not worth starting threads for.
        Ok(if batch.len() < BATCH_SIZE {
            batch.iter().zip(&contents).map(judge_one).collect()
        } else {
            batch.par_iter().zip(&contents).map(judge_one).collect()
        })
    }

    /// Files are written once, so the commit that added one can be found by halving.
    fn find_commit_time(&self, file: &ChangedFile) -> Timestamp {
        let repo = self.lock_repo();
        let line = self.first_parent_history.get_or_init(|| {
            repo.list_first_parent_history(self.old, self.tip)
                .unwrap_or_default()
        });
        let before_tip = &line[..line.len().saturating_sub(1)];
        let lacks_it =
            |&commit: &Oid| repo.find_blob(commit, &file.path).ok().flatten() != Some(file.blob);
        let commit = before_tip
            .get(before_tip.partition_point(lacks_it))
            .unwrap_or(&self.tip);
        repo.get_commit_time(*commit)
            .unwrap_or(Timestamp::UNIX_EPOCH)
    }
}

pub(crate) fn is_mail_directory(directory: &str) -> bool {
    directory.contains('/') || directory.eq_ignore_ascii_case(layout::ROOT)
}
