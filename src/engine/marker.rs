//! Empty files whose modification times tell the watcher what other processes have done.
//!
//! Setting one takes no lock, and works whether or not a watcher runs.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use jiff::Timestamp;

use super::handles::{Engine, HandleActivity};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumIter)]
pub enum Marker {
    /// A client session ran a hook or a command.
    Session,
    /// The heartbeat of an open dashboard.
    Dashboard,
    /// Something was written to `state.db`.
    Change,
    /// This machine moved the mail branch on the remote.
    Push,
}

impl Marker {
    pub fn get_path(self, engine: &Engine) -> PathBuf {
        engine.path(match self {
            Self::Session => "session.marker",
            Self::Dashboard => "dashboard.marker",
            Self::Change => "change.marker",
            Self::Push => "push.marker",
        })
    }

    /// Sets the marker to the current time. Fails in a sandbox.
    pub fn touch(self, engine: &Engine) -> io::Result<()> {
        let mut options = File::options();
        let options = options.create(true).truncate(false).write(true);
        let file = options.open(self.get_path(engine))?;
        file.set_modified(engine.now().try_into().map_err(io::Error::other)?)
    }

    /// Creates a marker that was never set, so that it can be watched.
    pub fn create_if_missing(self, engine: &Engine) -> io::Result<()> {
        match File::create_new(self.get_path(engine)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            created => created?.set_modified(std::time::UNIX_EPOCH),
        }
    }

    /// The Unix epoch if the marker was never set.
    pub fn read_time(self, engine: &Engine) -> Timestamp {
        let modified = self
            .get_path(engine)
            .metadata()
            .and_then(|file| file.modified());
        modified
            .ok()
            .and_then(|time| time.try_into().ok())
            .unwrap_or_default()
    }
}

impl Engine {
    /// Call it once a letter is stored, so that a local recipient's wake does not wait for the push.
    pub fn record_send(&self) {
        self.activity.update(|activity| HandleActivity {
            has_sent: true,
            ..activity
        });
        // Without the marker, the next poll finds the letter.
        let _ = Marker::Change.touch(self);
    }

    /// Call it after each push to the mail branch, so that the watcher signals its LAN peers.
    pub fn record_push(&self) {
        self.activity.update(|activity| HandleActivity {
            has_pushed: true,
            ..activity
        });
        let _ = Marker::Push.touch(self);
    }
}
