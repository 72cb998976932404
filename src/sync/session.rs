//! The context of one sync: its mode, lock, timeouts and statistics.

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::config::{Enrolment, RemoteConfig};
use crate::engine::Engine;
use crate::error::{GitError, SyncError};
use crate::indexer::ProgressCallback;
use crate::mail::Name;
use crate::platform::FileLock;
use crate::platform::child::Timeout;
use crate::store::remote::GitUrl;
use crate::store::{Remote, Repo, StateDatabase, repo};
use crate::{Error, Result};

const BACKGROUND_LOCK_TIMEOUT: Duration = Duration::from_secs(1);
pub(super) const IDLE_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a send may keep retrying while the remote answers but other machines push first.
const MAX_CONTENDED_PUSH_DURATION: Duration = Duration::from_secs(55);

impl SyncMode {
    /// How long a sync may wait for the lock or retry its push.
    fn get_timeout(self) -> Duration {
        match self {
            Self::Full => Duration::from_secs(120),
            Self::Tick => Duration::from_secs(30),
            Self::Watch(limit) | Self::Poll(limit) => limit.min(IDLE_TIMEOUT),
            Self::Push => Duration::from_secs(10),
        }
    }
}

/// Takes the machine's sync lock. A background sync gets `None` if another sync holds it.
pub(crate) fn acquire_sync_lock(engine: &Engine, mode: SyncMode) -> Result<Option<FileLock>> {
    let path = engine.path("sync.lock");
    match mode {
        SyncMode::Tick | SyncMode::Watch(_) | SyncMode::Poll(_) => {
            FileLock::acquire(&path, BACKGROUND_LOCK_TIMEOUT)
        }
        SyncMode::Full | SyncMode::Push => {
            let lock = FileLock::acquire(&path, mode.get_timeout() / 2)?;
            Ok(Some(lock.ok_or(SyncError::LockTimeout)?))
        }
    }
}

/// The remote, over this machine's shared ssh connection. `repo` is what it fetches into.
pub(super) fn open_remote<'a>(
    engine: &Engine,
    config: &'a RemoteConfig,
    repo: &'a Path,
) -> Remote<'a> {
    Remote::new(config, repo).with_socket_directory(engine.path(Engine::SSH_SOCKETS))
}

pub(crate) struct SyncSession<'a> {
    pub engine: &'a Engine,
    pub state: &'a StateDatabase,
    pub enrolment: Enrolment,
    pub repo: Repo,
    pub mode: SyncMode,
    pub progress: ProgressCallback<'a>,
    started: Instant,
    deadline: Cell<Instant>,
    /// Pushes that were rejected because another machine had moved the tip.
    pub rejection_count: Cell<u32>,
    pub arrived: Cell<usize>,
    pub pushed: Cell<usize>,
    /// The remote has answered in this session.
    pub was_reached: Cell<bool>,
    /// This session has reserved the interval's one push of receipts and presence.
    pub may_push_receipts: Cell<bool>,
}

impl<'a> SyncSession<'a> {
    /// Call it with the lock held.
    pub(crate) fn begin(
        engine: &'a Engine,
        mode: SyncMode,
        progress: ProgressCallback<'a>,
    ) -> Result<Self> {
        let path = engine.path(Engine::MAIL_REPO);
        Repo::remove_stale_files(&path);
        Ok(Self {
            engine,
            state: engine.state()?,
            enrolment: engine.load_enrolment()?,
            repo: Repo::open_or_create(&path)?,
            mode,
            progress,
            started: Instant::now(),
            deadline: Cell::new(Instant::now() + mode.get_timeout()),
            rejection_count: Cell::new(0),
            arrived: Cell::new(0),
            pushed: Cell::new(0),
            was_reached: Cell::new(false),
            may_push_receipts: Cell::new(matches!(mode, SyncMode::Full | SyncMode::Push)),
        })
    }

    pub(crate) fn machine(&self) -> &Name {
        &self.enrolment.machine
    }

    /// Who a commit is by, and when.
    pub(crate) fn get_author(&self) -> (&Name, jiff::Timestamp) {
        (self.machine(), self.engine.now())
    }

    pub(crate) fn remote(&self) -> Remote<'_> {
        open_remote(self.engine, &self.enrolment.remote, self.repo.path())
    }

    pub(crate) fn is_local_remote(&self) -> bool {
        Path::new(&self.enrolment.remote.url).is_absolute()
    }

    pub(crate) fn get_remaining_time(&self) -> Duration {
        self.deadline
            .get()
            .saturating_duration_since(Instant::now())
    }

    /// The deadline of a send is for a remote that hangs, so it starts again after each answer, and
    /// after the local work before each push.
    pub(super) fn restart_deadline(&self, delay: Duration) {
        if self.mode == SyncMode::Push {
            let restarted = Instant::now() + delay + self.mode.get_timeout();
            self.deadline
                .set(restarted.min(self.started + MAX_CONTENDED_PUSH_DURATION));
        }
    }

    /// Whether a send has retried for as long as it may, or another mode has reached its deadline.
    fn is_out_of_time(&self) -> bool {
        match self.mode {
            SyncMode::Push => self.started.elapsed() >= MAX_CONTENDED_PUSH_DURATION,
            _ => self.get_remaining_time().is_zero(),
        }
    }

    pub(super) fn count_active_machines(&self) -> Result<u32> {
        let machines = self.engine.load_roster()?.machines.into_values();
        Ok(machines.map(|machine| u32::from(machine.is_active())).sum())
    }

    pub(crate) fn get_git_timeout(&self) -> Timeout {
        match self.mode {
            SyncMode::Full | SyncMode::Tick => Timeout::Idle(IDLE_TIMEOUT),
            SyncMode::Watch(_) | SyncMode::Poll(_) | SyncMode::Push => {
                Timeout::Total(self.get_remaining_time())
            }
        }
    }

    pub(crate) fn remove_stale_remote_locks(&self) {
        self.remote().break_stale_locks(&[
            "HEAD".to_owned(),
            format!("refs/heads/{}", self.enrolment.remote.branch),
            repo::format_presence_ref(self.machine()),
        ]);
    }

    pub(crate) fn build_unreachable_error(&self, failure: GitError) -> Error {
        // The remote has been answering, and the retries used up the time.
        if failure.timed_out && self.rejection_count.get() > 0 && self.is_out_of_time() {
            return SyncError::RemoteBusy.into();
        }
        Error::from(SyncError::Unreachable {
            url: self.enrolment.remote.redacted_url(),
            is_local: self.is_local_remote(),
            https_url: GitUrl::parse(&self.enrolment.remote.url).to_https_alternative(),
            source: failure,
        })
    }

    pub(crate) fn get_stats(&self) -> Result<SyncStats> {
        Ok(SyncStats {
            arrived: self.arrived.get(),
            pushed: self.pushed.get(),
            queued: self.state.list_queued_letters()?.len(),
        })
    }
}

/// The caller of a sync, which determines its scope and its timeouts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SyncMode {
    /// A person requested it: it ignores the backoff and pushes everything.
    Full,
    /// The scheduler or the dashboard:
    /// it backs off after failures and limits its pushes of receipts.
    Tick,
    /// Someone is watching for an answer: like a tick, but for mail only and no longer than this.
    Watch(Duration),
    /// Like `Watch`, for a command that may itself lack the network: its failures delay no tick.
    Poll(Duration),
    /// After a send or an edit:
    /// it pushes the outbox, gives a silent remote ten seconds, and fetches only if it has to.
    Push,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct SyncStats {
    /// Letters that came for this machine's mailboxes.
    pub arrived: usize,
    pub pushed: usize,
    /// Letters that are still in the outbox.
    pub queued: usize,
}
