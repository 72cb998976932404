//! What interrupts the watcher's sleep: a marker, the spool, or one of its own threads.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use jiff::Timestamp;
use strum::IntoEnumIterator;

use crate::Result;
use crate::commands::spool;
use crate::engine::{Engine, Marker};
use crate::platform::{FileSubscription, RateLimiter, files};

/// Bounds the watcher's CPU time, however fast hooks or sandboxed commands write.
const EVENT_BURST: u32 = 10;
const EVENT_INTERVAL: Duration = Duration::from_millis(100);
/// Where the system refuses file notifications.
const FALLBACK_POLL_INTERVAL: Duration = Duration::from_millis(250);

/// The modification times of the watched files. An event says only that these may have changed.
#[derive(Default, PartialEq, Eq)]
pub(super) struct FileTimes {
    /// Of the session and dashboard markers.
    pub activity: [Timestamp; 2],
    pub change: Timestamp,
    pub push: Timestamp,
    pub spool: Option<SystemTime>,
}

impl FileTimes {
    pub(super) fn read(engine: &Engine) -> Self {
        let spool = engine.path(Engine::SPOOL).symlink_metadata();
        Self {
            activity: [Marker::Session, Marker::Dashboard].map(|marker| marker.read_time(engine)),
            change: Marker::Change.read_time(engine),
            push: Marker::Push.read_time(engine),
            spool: spool.and_then(|spool| spool.modified()).ok(),
        }
    }
}

pub(super) struct EventQueue {
    /// It holds one event, so events that arrive together coalesce.
    sender: SyncSender<()>,
    receiver: Receiver<()>,
    limiter: RateLimiter,
    subscription: Option<FileSubscription>,
    /// The identity of each watched file when it was subscribed to.
    identities: Vec<Option<String>>,
}

impl EventQueue {
    pub(super) fn new() -> Self {
        let (sender, receiver) = mpsc::sync_channel(1);
        Self {
            sender,
            receiver,
            limiter: RateLimiter::new(EVENT_BURST, EVENT_INTERVAL, Instant::now()),
            subscription: None,
            identities: Vec::new(),
        }
    }

    /// A function that ends [`Self::wait_for_event`] from any thread.
    pub(super) fn create_notifier(&self) -> impl Fn() + Send + 'static {
        let sender = self.sender.clone();
        move || _ = sender.try_send(())
    }

    /// Subscribes to the markers and the spool, and again after one of them has been replaced.
    pub(super) fn refresh_subscription(&mut self, engine: &Engine) {
        let markers = Marker::iter().map(|marker| marker.get_path(engine));
        let paths: Vec<PathBuf> = markers.chain([engine.path(Engine::SPOOL)]).collect();
        let list_identities =
            || Vec::from_iter(paths.iter().map(|path| files::get_file_identity(path)));
        if self.identities == list_identities() {
            return;
        }
        let created = create_watched_files(engine);
        self.identities = list_identities();
        self.subscription = created
            .and_then(|()| Ok(FileSubscription::new(&paths, self.create_notifier())?))
            .inspect_err(|error| engine.log(format_args!("watcher: polling files: {error}")))
            .ok();
    }

    pub(super) fn wait_for_event(&mut self, timeout: Duration) {
        let timeout = match self.subscription {
            Some(_) => timeout,
            None => timeout.min(FALLBACK_POLL_INTERVAL),
        };
        let _ = self.receiver.recv_timeout(timeout);
        self.limiter.wait_for_token();
    }
}

fn create_watched_files(engine: &Engine) -> Result<()> {
    Marker::iter().try_for_each(|marker| marker.create_if_missing(engine))?;
    spool::maintain_directory(engine)
}
