//! What `install` has done on this computer, so that `doctor` can check it and `uninstall` can undo
//! it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::change::{Action, Change, OriginalFile};
use super::profile::Profile;
use crate::Result;
use crate::engine::Engine;
use crate::error::SetupError;
use crate::mail::Id;
use crate::platform::files;
use crate::platform::scheduler::SchedulerJob;

const FILE_NAME: &str = "installed.json";
pub(super) const BACKUP_DIRECTORY: &str = "backups";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct InstallManifest {
    pub profiles: Vec<Profile>,
    pub scheduled: Option<ScheduledJob>,
    /// The files that `--git-hook` added a line to.
    pub git_hooks: BTreeSet<PathBuf>,
    /// The working copies that `--git-hook` was run in.
    pub git_repos: BTreeSet<PathBuf>,
    /// The directories that `install` created; `uninstall` removes the empty ones.
    #[serde(rename = "folders")]
    pub(super) created_directories: BTreeSet<PathBuf>,
    pub(super) edits: BTreeMap<PathBuf, EditRecord>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScheduledJob {
    pub job: SchedulerJob,
    pub binary: PathBuf,
    pub search_path: String,
    /// The job's own `SSH_AUTH_SOCK`, if it has one.
    #[serde(default)]
    pub ssh_agent_socket: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct EditRecord {
    /// The backup from before the first install; `None` if there was no file.
    original: Option<String>,
    /// A digest of the file as Postbox left it.
    written: Id,
}

fn compute_digest(bytes: &[u8]) -> Id {
    Id::derive_from(&[&String::from_utf8_lossy(bytes)])
}

impl InstallManifest {
    pub fn read(engine: &Engine) -> Result<Self> {
        let path = engine.path(FILE_NAME);
        let Some(bytes) = files::read_if_present(&path)? else {
            return Ok(Self::default());
        };
        serde_json::from_slice(&bytes).map_err(|_| SetupError::InvalidManifest { path }.into())
    }

    pub(super) fn write(&self, engine: &Engine) -> Result<()> {
        if *self == Self::read(engine)? {
            return Ok(());
        }
        files::create_private_directory(engine.directory())?;
        files::write_atomically(&engine.path(FILE_NAME), &serde_json::to_vec_pretty(self)?)
    }

    /// Backs up the file that `change` edits, and records which backup is the original.
    pub(super) fn record_change(&mut self, engine: &Engine, change: &Change) -> Result<()> {
        self.created_directories
            .extend(change.list_missing_directories());
        let Action::Write { before, after, .. } = &change.action else {
            return Ok(());
        };
        let backup = before
            .as_deref()
            .map(|bytes| write_backup(engine, &change.path, bytes))
            .transpose()?;
        let Some(written) = after.as_deref().map(compute_digest) else {
            return Ok(());
        };
        match (self.edits.get_mut(&change.path), before) {
            (Some(edit), Some(before)) if edit.written == compute_digest(before) => {
                edit.written = written
            }
            // It was edited since the last install, so the original must never be restored.
            (Some(_), Some(_)) => {}
            _ => drop(self.edits.insert(
                change.path.clone(),
                EditRecord {
                    original: backup,
                    written,
                },
            )),
        }
        Ok(())
    }

    /// Whether `current` is the file at `path` as the last install left it.
    pub(super) fn is_unchanged(&self, path: &Path, current: &[u8]) -> bool {
        self.edits
            .get(path)
            .is_some_and(|edit| edit.written == compute_digest(current))
    }

    pub(super) fn get_original(&self, engine: &Engine, path: &Path) -> Option<OriginalFile> {
        match &self.edits.get(path)?.original {
            None => Some(OriginalFile::Absent),
            Some(name) => std::fs::read(engine.path(BACKUP_DIRECTORY).join(name))
                .ok()
                .map(OriginalFile::Bytes),
        }
    }
}

fn write_backup(engine: &Engine, path: &Path, bytes: &[u8]) -> Result<String> {
    let name = format!(
        "{}-{}",
        compute_digest(bytes).short(),
        path.file_name().unwrap_or_default().display()
    );
    files::create_private_directory(&engine.path(BACKUP_DIRECTORY))?;
    files::write_atomically(&engine.path(BACKUP_DIRECTORY).join(&name), bytes).map(|()| name)
}
