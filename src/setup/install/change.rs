//! Changes to other programs' files, each of which can be previewed and reverted.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::SetupError;
use crate::platform::files;
use crate::{Error, Result};

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Change {
    pub path: PathBuf,
    /// What is added or removed, for the user.
    #[serde(rename = "what")]
    pub description: String,
    #[serde(skip)]
    pub(super) action: Action,
}

#[derive(Debug, Clone)]
pub(super) enum Action {
    /// `None` is no file.
    Write {
        before: Option<Vec<u8>>,
        after: Option<Vec<u8>>,
        new_mode: u32,
    },
    MoveTo(PathBuf),
}

impl Change {
    /// `None` if `before` equals `after`.
    pub(super) fn write(
        path: &Path,
        description: impl Into<String>,
        before: Option<Vec<u8>>,
        after: Option<Vec<u8>>,
    ) -> Option<Self> {
        (before != after).then(|| Self {
            path: path.to_owned(),
            description: description.into(),
            action: Action::Write {
                before,
                after,
                new_mode: 0o600,
            },
        })
    }

    /// For a file that is wholly Postbox's.
    pub(super) fn replace(
        path: &Path,
        description: &str,
        after: Option<Vec<u8>>,
    ) -> Result<Option<Self>> {
        Ok(
            Self::write(path, description, files::read_if_present(path)?, after)
                .map(|change| change.with_new_file_mode(0o644)),
        )
    }

    pub(super) fn move_to(path: &Path, description: &str, to: &Path) -> Self {
        Self {
            path: path.to_owned(),
            description: description.to_owned(),
            action: Action::MoveTo(to.to_owned()),
        }
    }

    pub(super) fn with_new_file_mode(mut self, mode: u32) -> Self {
        if let Action::Write { new_mode, .. } = &mut self.action {
            *new_mode = mode;
        }
        self
    }

    pub(crate) fn verb(&self) -> &'static str {
        match &self.action {
            Action::Write { before: None, .. } => "create",
            Action::Write { after: None, .. } => "remove",
            Action::Write { .. } => "edit",
            Action::MoveTo(_) => "move",
        }
    }

    /// The directories that applying it will create, outermost first.
    pub(super) fn list_missing_directories(&self) -> Vec<PathBuf> {
        let mut missing: Vec<PathBuf> = self
            .path
            .ancestors()
            .skip(1)
            .take_while(|directory| !directory.exists())
            .map(Path::to_owned)
            .collect();
        missing.reverse();
        missing
    }

    pub(super) fn apply(&self) -> Result<()> {
        match &self.action {
            Action::Write { before, .. } if files::read_if_present(&self.path)? != *before => {
                Err(SetupError::ConcurrentEdit {
                    path: self.path.clone(),
                }
                .into())
            }
            Action::Write {
                after, new_mode, ..
            } => write_or_remove(&self.path, after.as_deref(), *new_mode),
            Action::MoveTo(to) => Ok(fs::rename(&self.path, to)?),
        }
    }

    pub(super) fn undo(&self) -> Result<()> {
        match &self.action {
            Action::Write {
                before, new_mode, ..
            } => write_or_remove(&self.path, before.as_deref(), *new_mode),
            Action::MoveTo(to) => Ok(fs::rename(to, &self.path)?),
        }
    }
}

/// Writes through a link, and keeps the file's mode.
fn write_or_remove(path: &Path, bytes: Option<&[u8]>, new_mode: u32) -> Result<()> {
    let directory = path.parent().unwrap_or(path);
    let target = path
        .canonicalize()
        .or_else(|_| path.read_link().map(|dangling| directory.join(dangling)))
        .unwrap_or_else(|_| path.to_owned());
    let Some(bytes) = bytes else {
        return files::remove_if_present(&target);
    };
    let mode = target
        .metadata()
        .map_or(Permissions::from_mode(new_mode), |file| file.permissions());
    fs::create_dir_all(directory).map_err(|error| {
        Error::from(error).context(format_args!("cannot create {}", directory.display()))
    })?;
    files::write_atomically(&target, bytes)?;
    Ok(fs::set_permissions(&target, mode)?)
}

/// A file as it was before the first install.
pub(crate) enum OriginalFile {
    Absent,
    Bytes(Vec<u8>),
}
