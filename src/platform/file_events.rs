//! File change notifications: inotify on Linux, kqueue on macOS.

use std::io;
use std::path::PathBuf;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// Dropping it ends the notifications.
pub(crate) struct FileSubscription {
    _watcher: RecommendedWatcher,
}

impl FileSubscription {
    /// Calls `on_change` from another thread when one of `paths` changes, or an entry of one that
    /// is a directory. Each path must exist.
    pub(crate) fn new(
        paths: &[PathBuf],
        on_change: impl Fn() + Send + 'static,
    ) -> io::Result<Self> {
        // Reads are excluded, or the subscriber would notify itself.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher =
            RecommendedWatcher::new(move |_| on_change(), config).map_err(io::Error::other)?;
        for path in paths {
            watcher
                .watch(path, RecursiveMode::NonRecursive)
                .map_err(io::Error::other)?;
        }
        Ok(Self { _watcher: watcher })
    }
}
