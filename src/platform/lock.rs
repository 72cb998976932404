//! Advisory file locks, which the kernel releases when their holder dies.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::{Error, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(3);

pub(crate) struct FileLock(File);

impl FileLock {
    /// Creates `path` if necessary. `None` if another process still holds it after `timeout`.
    pub(crate) fn acquire(path: &Path, timeout: Duration) -> Result<Option<Self>> {
        let mut options = File::options();
        let file = options.create(true).truncate(false).write(true).open(path);
        let file = file.map_err(|error| {
            Error::from(error).context(format_args!("cannot open {}", path.display()))
        })?;
        Self::acquire_open(file, timeout)
    }

    /// Probes with a shared lock, so that two probes do not mistake each other for the holder.
    pub(crate) fn is_held(path: &Path) -> bool {
        File::open(path)
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub(crate) fn acquire_open(file: File, timeout: Duration) -> Result<Option<Self>> {
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Self(file))),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) if started.elapsed() >= timeout => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(POLL_INTERVAL),
            }
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough while a child that has not been exec'd shares the descriptor.
        let _ = self.0.unlock();
    }
}
