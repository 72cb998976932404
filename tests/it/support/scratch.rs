//! Temporary directories.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// Returns a tmpfs, where `fsync` is free, if it is large enough and allows scripts to run.
#[cfg(target_os = "linux")]
fn find_tmpfs() -> Option<PathBuf> {
    use rustix::fs::{StatVfsMountFlags, statvfs};

    const PATH: &str = "/dev/shm";
    /// A container often has 64 MiB, which is less than one copy of the executable.
    const MIN_FREE_BYTES: u64 = 1 << 30;

    let status = statvfs(PATH).ok()?;
    let restrictions = StatVfsMountFlags::NOEXEC | StatVfsMountFlags::RDONLY;
    let has_capacity = status.f_bavail * status.f_frsize >= MIN_FREE_BYTES;
    (has_capacity && !status.f_flag.intersects(restrictions)).then(|| PATH.into())
}

#[cfg(not(target_os = "linux"))]
fn find_tmpfs() -> Option<PathBuf> {
    None
}

pub fn create_scratch_directory() -> TempDir {
    create_scratch_directory_in(&find_tmpfs().unwrap_or_else(std::env::temp_dir))
}

/// The path is canonical, as Postbox stores a local remote's, and short enough for a socket.
pub fn create_scratch_directory_in(parent_directory: &Path) -> TempDir {
    tempfile::Builder::new()
        .prefix("pb")
        .tempdir_in(parent_directory.canonicalize().unwrap())
        .unwrap()
}

/// Returns `path`, if it exists, and every file and directory below it.
pub fn list_paths(path: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(path.exists().then(|| path.to_owned()));
    if path.is_dir() {
        for entry in std::fs::read_dir(path).unwrap() {
            paths.extend(list_paths(&entry.unwrap().path()));
        }
    }
    paths
}
