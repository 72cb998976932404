//! The repo that a purge writes to and uploads from. It borrows the mail repo's objects, so the
//! purge needs no lock on that.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::Repo;
use crate::Result;
use crate::platform::files;
use crate::store::git;

/// A clone of the mail repo, made of hard links, that can be repacked while a sync runs.
const SNAPSHOT: &str = "snapshot.git";
const PACK_DIRECTORY: &str = "objects/pack";

pub(crate) struct ScratchRepo(PathBuf);

impl ScratchRepo {
    /// Replaces whatever is at `path`. Call it with the lock for `source` held.
    pub(crate) fn create(source: &Repo, path: &Path) -> Result<Self> {
        let (source, path) = (
            std::path::absolute(&source.path)?,
            std::path::absolute(path)?,
        );
        files::remove_if_present(&path)?;
        git::create_bare(&path, "main")?;
        git::clone_mirror(&source, &path.join(SNAPSHOT))?;
        let alternates = [path.join(SNAPSHOT), source].map(|repo| repo.join("objects"));
        let lines = alternates
            .each_ref()
            .map(|path| path.as_os_str().as_bytes());
        std::fs::write(path.join("objects/info/alternates"), lines.join(&b'\n'))?;
        Ok(Self(path))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    /// Indexes the original history. A rewritten one shares no commit with it, so without a bitmap
    /// a push would send again every letter and tree that the remote has.
    pub(crate) fn write_bitmap(&self) -> Result<()> {
        let mut git = git::build_bare_command(&self.0.join(SNAPSHOT));
        git.args([
            "repack",
            "-dq",
            "--geometric=2",
            "--write-midx",
            "--write-bitmap-index",
        ]);
        git::run(&mut git, git::LOCAL_TIMEOUT).map(drop)
    }

    /// Call it with the lock for `destination` held.
    pub(crate) fn move_packs_to(&self, destination: &Repo) -> Result<()> {
        for entry in std::fs::read_dir(self.0.join(PACK_DIRECTORY))? {
            let index = Path::new(PACK_DIRECTORY).join(entry?.file_name());
            if index
                .extension()
                .is_some_and(|extension| extension == "idx")
            {
                // The index last, since it is what makes a pack visible.
                for file in [index.with_extension("pack"), index] {
                    std::fs::rename(self.0.join(&file), destination.path.join(&file))?;
                }
            }
        }
        Ok(())
    }
}
