use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use crate::{Error, Result};

fn add_path_context(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::from(error).context(format_args!("cannot {verb} {}", path.display()))
}

/// Expands a leading `~` to the user's home directory.
pub(crate) fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    let expanded = path
        .strip_prefix("~")
        .ok()
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    expanded.unwrap_or_else(|| path.to_owned())
}

pub(crate) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(add_path_context("read", path)),
    }
}

/// Reads `source` to the end, or returns `None` once it exceeds `limit` bytes.
pub(crate) fn read_up_to(source: impl Read, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= limit).then_some(bytes))
}

/// Atomically replaces `path` with a file that only its owner can read.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let directory = path.parent().unwrap_or(Path::new("."));
        let mut file = tempfile::NamedTempFile::new_in(directory)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        File::open(directory)?.sync_all()
    };
    write().map_err(add_path_context("write", path))
}

pub(crate) fn create_private_directory(path: &Path) -> Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(path)
        .map_err(add_path_context("create", path))
}

/// Removes a file, or a directory recursively.
pub fn remove_if_present(path: &Path) -> Result<()> {
    match if path.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    } {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(add_path_context("remove", path)),
    }
}

/// The inode and creation time, which differ in any copy, even one restored to the same path.
pub fn get_file_identity(path: &Path) -> Option<String> {
    let file = fs::metadata(path).ok()?;
    let created = file
        .created()
        .ok()
        .and_then(|created| created.duration_since(UNIX_EPOCH).ok());
    Some(format!(
        "{} {}",
        file.ino(),
        created.unwrap_or_default().as_nanos()
    ))
}

/// The inode's change time. Unlike the modification time, no copying tool can preserve it.
pub(crate) fn get_ctime(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    Some(format!("{}.{:09}", metadata.ctime(), metadata.ctime_nsec()))
}

/// The root of the git checkout that contains `directory`, found without spawning git.
pub(crate) fn find_checkout_root(directory: &Path) -> Option<&Path> {
    directory
        .ancestors()
        .find(|root| root.join(".git").exists())
}

/// The working directory. If that has been removed, its last path as the shell knows it.
pub(crate) fn get_working_directory() -> PathBuf {
    std::env::current_dir()
        .ok()
        .or_else(|| std::env::var_os("PWD").map(PathBuf::from))
        .filter(|directory| directory.is_absolute())
        .unwrap_or_else(|| "/".into())
}

/// Removes `.` and `..` components, without reading the file system.
pub(crate) fn normalise_path(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normalised.pop()),
            component => normalised.push(component),
        }
    }
    normalised
}
