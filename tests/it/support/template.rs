//! Fleets that are built once for each test process, and copied for each test.
//!
//! A set-up runs dozens of git processes, and a copy runs none.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::path::{Path, PathBuf};

use postbox::internals::engine::Engine;
use postbox::internals::platform::{Clock, files};
use postbox::internals::store::state::records::PublishedPresence;
use rusqlite::config::DbConfig;
use tempfile::TempDir;

use super::scratch::{create_scratch_directory, list_paths};

/// A directory tree in memory, by relative path. A directory has no contents.
pub struct DirectorySnapshot(BTreeMap<PathBuf, (Permissions, Option<Vec<u8>>)>);

impl DirectorySnapshot {
    pub fn capture(root: &Path) -> Self {
        let read_entry = |path: PathBuf| {
            let metadata = path.metadata().unwrap();
            let contents = metadata.is_file().then(|| fs::read(&path).unwrap());
            let relative_path = path.strip_prefix(root).unwrap().to_owned();
            (relative_path, (metadata.permissions(), contents))
        };
        Self(list_paths(root).into_iter().map(read_entry).collect())
    }

    pub fn write_to(&self, root: &Path) {
        for (relative_path, (permissions, contents)) in &self.0 {
            let path = root.join(relative_path);
            match contents {
                Some(bytes) => fs::write(&path, bytes).unwrap(),
                None => fs::create_dir_all(&path).unwrap(),
            }
            fs::set_permissions(path, permissions.clone()).unwrap();
        }
    }
}

/// A scratch directory with a remote and its machines, from which independent copies are made.
pub struct FleetTemplate {
    snapshot: DirectorySnapshot,
    original_root: PathBuf,
    /// Each machine's data directory, relative to the root.
    homes: Vec<PathBuf>,
}

impl FleetTemplate {
    /// No engine may be open under `root`, and the original must not be used afterwards.
    pub fn capture(root: &Path) -> Self {
        let mut homes = Vec::new();
        for path in list_paths(root) {
            if path.ends_with(Engine::ENROLMENT) {
                let home = path.parent().unwrap();
                // Without the record of its inode, a copy does not detect a restore.
                let sql = "DELETE FROM records WHERE key = 'identity'";
                execute_and_checkpoint(&home.join(Engine::STATE), sql);
                execute_and_checkpoint(&home.join(Engine::INDEX), "");
                homes.push(home.strip_prefix(root).unwrap().to_owned());
            }
        }
        Self {
            snapshot: DirectorySnapshot::capture(root),
            original_root: root.to_owned(),
            homes,
        }
    }

    pub fn instantiate(&self) -> TempDir {
        let directory = create_scratch_directory();
        self.write_to(directory.path());
        directory
    }

    pub fn write_to(&self, root: &Path) {
        self.snapshot.write_to(root);
        for home in self.homes.iter().map(|home| root.join(home)) {
            let enrolment_path = home.join(Engine::ENROLMENT);
            let enrolment = fs::read_to_string(&enrolment_path)
                .unwrap()
                .replace(self.original_root.to_str().unwrap(), root.to_str().unwrap());
            fs::write(enrolment_path, enrolment).unwrap();

            // Otherwise the next sync detects a copied key, and marks letters as repeats.
            let instance_id = files::get_file_identity(&home.join(Engine::SIGNING_KEY)).unwrap();
            Engine::new(&home, Clock::default())
                .state()
                .unwrap()
                .update(|presence: &mut PublishedPresence| presence.instance_id = instance_id)
                .unwrap();
        }
    }
}

/// Leaves an empty WAL beside the database. Postbox never deletes that file.
fn execute_and_checkpoint(database_path: &Path, sql: &str) {
    let connection = rusqlite::Connection::open(database_path).unwrap();
    connection
        .set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)
        .unwrap();
    connection.execute_batch(sql).unwrap();
    connection
        .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
        .unwrap();
}
