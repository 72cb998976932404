//! A directory of attachments, as `<storage key>/<name>`. Names of one content are hard links.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::Result;
use crate::mail::{Attachment, AttachmentLocation};
use crate::platform::{failpoint, files};

/// Neither executable nor writable: every letter with this content shares the file.
const FILE_MODE: u32 = 0o400;

pub struct AttachmentStore {
    root: PathBuf,
}

/// A stored file whose hash has just been verified.
pub struct VerifiedFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

fn list_entries(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

impl AttachmentStore {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn is_empty(&self) -> bool {
        list_entries(&self.root).next().is_none()
    }

    fn get_content_directory(&self, attachment: &Attachment) -> PathBuf {
        self.root.join(attachment.sha256.storage_key())
    }

    fn get_path(&self, attachment: &Attachment) -> PathBuf {
        self.get_content_directory(attachment)
            .join(&attachment.name)
    }

    /// A file appears at its path only once it is complete and its hash has been verified.
    pub fn locate(&self, attachment: &Attachment) -> AttachmentLocation {
        let path = self.get_path(attachment);
        AttachmentLocation {
            is_present: path.is_file(),
            path,
        }
    }

    /// The content of `attachment`, under its own name or any other.
    pub fn find_content(&self, attachment: &Attachment) -> Option<VerifiedFile> {
        let others = list_entries(&self.get_content_directory(attachment));
        let mut paths = [self.get_path(attachment)].into_iter().chain(others);
        paths.find_map(|path| {
            let bytes = files::read_up_to(File::open(&path).ok()?, attachment.size).ok()??;
            attachment
                .matches(&bytes)
                .then_some(VerifiedFile { path, bytes })
        })
    }

    /// Stores `bytes`, which must match `attachment`, durably.
    pub fn insert(&self, attachment: &Attachment, bytes: &[u8]) -> Result<()> {
        if let Some(existing) = self.find_content(attachment) {
            return self.link(attachment, &existing.path);
        }
        self.create_entry(attachment, |path| {
            files::write_atomically(path, bytes)?;
            Ok(fs::set_permissions(
                path,
                Permissions::from_mode(FILE_MODE),
            )?)
        })
    }

    /// Stores the file `source`, which must match `attachment`, without copying it.
    pub fn link(&self, attachment: &Attachment, source: &Path) -> Result<()> {
        self.create_entry(attachment, |path| {
            let source_identity = files::get_file_identity(source);
            if source_identity.is_some() && source_identity == files::get_file_identity(path) {
                return Ok(());
            }
            // A name never starts with a dot, so this is no attachment's path.
            let temporary = path.with_file_name(format!(".link-{:016x}", fastrand::u64(..)));
            match fs::hard_link(source, &temporary) {
                Ok(()) => Ok(fs::rename(temporary, path)?),
                // Some file systems have no hard links.
                Err(_) => files::write_atomically(path, &fs::read(source)?),
            }
        })
    }

    fn create_entry(
        &self,
        attachment: &Attachment,
        create_file: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        let directory = self.get_content_directory(attachment);
        files::create_private_directory(&directory)?;
        create_file(&self.get_path(attachment))?;
        let directory = File::open(directory)?;
        // `remove_unreferenced` measures age from this time.
        directory.set_modified(SystemTime::now())?;
        directory.sync_all()?;
        File::open(&self.root)?.sync_all()?;
        failpoint::reach();
        Ok(())
    }

    /// Removes one name. The content stays if it has another.
    pub fn remove(&self, attachment: &Attachment) -> Result<()> {
        files::remove_if_present(&self.get_path(attachment))?;
        let _ = fs::remove_dir(self.get_content_directory(attachment));
        Ok(())
    }

    /// Removes each file that is not among `referenced`, unless it is younger than `min_age`.
    pub fn remove_unreferenced(&self, referenced: &[Attachment], min_age: Duration) -> Result<()> {
        let retained = BTreeSet::from_iter(referenced.iter().map(|file| self.get_path(file)));
        for directory in list_entries(&self.root) {
            let age = directory
                .metadata()?
                .modified()?
                .elapsed()
                .unwrap_or_default();
            if age < min_age {
                continue;
            }
            let in_directory = retained.range(directory.clone()..);
            let expected =
                Vec::from_iter(in_directory.take_while(|path| path.starts_with(&directory)));
            if expected.is_empty() {
                files::remove_if_present(&directory)?;
                continue;
            }
            let present = Vec::from_iter(expected.into_iter().filter(|path| path.is_file()));
            let listed = Vec::from_iter(list_entries(&directory));
            // An expected path that exists but is not listed is another spelling of a listed one.
            if present.iter().all(|path| listed.contains(path)) {
                let mut unreferenced = listed.iter().filter(|path| !present.contains(path));
                unreferenced.try_for_each(|path| files::remove_if_present(path))?;
            }
        }
        Ok(())
    }
}
