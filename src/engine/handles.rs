//! The data directory, its clock and its database handles.

use std::cell::{Cell, OnceCell, RefCell};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;

use crate::config::Enrolment;
use crate::error::StorageError;
use crate::mail::{ContentHash, Roster};
use crate::platform::{Clock, files};
use crate::store::StateDatabase;
use crate::store::index::IndexHandle;
use crate::store::spool::{Request, Spool};
use crate::trust::Signer;
use crate::trust::seal::SealKey;
use crate::wall::Policy;
use crate::{Error, Result, text};

const MAX_LOG_BYTES: u64 = 128 * 1024;

/// What one [`Engine`] handle has done.
#[derive(Debug, Clone, Copy, Default)]
pub struct HandleActivity {
    pub has_sent: bool,
    pub has_pushed: bool,
}

/// The one owner of a data directory's database handles, which it opens on demand.
pub struct Engine {
    directory: PathBuf,
    clock: Clock,
    busy_timeout: Duration,
    state: OnceCell<StateDatabase>,
    index: IndexHandle,
    /// The last letter that this handle journalled, with the policy that it passed.
    pub last_checked_letter: RefCell<Option<(ContentHash, Policy)>>,
    /// The process belongs to a client session, so it may lack the network and a view of other
    /// processes without knowing.
    is_in_session: bool,
    /// This process is the `postbox` program, so it can start itself for work in the background.
    can_spawn_self: bool,
    sandbox: Option<Sandbox>,
    /// Spooled requests are being applied, which must neither push nor be spooled again.
    is_replaying: Cell<bool>,
    pub(super) activity: Cell<HandleActivity>,
}

/// A process that cannot write the stores.
struct Sandbox {
    /// `None` if the directory is missing.
    spool: Option<Spool>,
}

/// The clone shares no connection and no sandbox snapshot, so it can move to another thread.
impl Clone for Engine {
    fn clone(&self) -> Self {
        Self {
            can_spawn_self: self.can_spawn_self,
            ..Self::new(&self.directory, self.clock.clone())
                .with_busy_timeout(self.busy_timeout)
                .in_session(self.is_in_session)
        }
    }
}

impl Engine {
    pub const STATE: &str = "state.db";
    pub const INDEX: &str = "index.db";
    pub const ENROLMENT: &str = "machine.json";
    /// Present only while `init` is under way.
    pub const JOINING: &str = "joining";
    pub const SIGNING_KEY: &str = "signing.key";
    pub const SEAL_KEY: &str = "seal.key";
    pub const PRIVATE_TERMS: &str = "private-terms.txt";
    pub const MAIL_REPO: &str = "mail.git";
    pub const CODE_REPO: &str = "code.git";
    /// The objects that a purge in progress has written.
    pub const PURGE_REPO: &str = "purge.git";
    /// The remote of a fleet that has no host.
    pub const LOCAL_REMOTE: &str = "remote.git";
    /// The control sockets of shared ssh connections.
    pub const SSH_SOCKETS: &str = "ssh";
    pub const LOG: &str = "postbox.log";
    /// The only directory that a client's sandbox may write to.
    pub const SPOOL: &str = "spool";

    pub fn new(directory: impl Into<PathBuf>, clock: Clock) -> Self {
        let directory = directory.into();
        Self {
            index: IndexHandle::new(directory.join(Self::INDEX)),
            directory,
            clock,
            busy_timeout: Duration::from_secs(15),
            state: OnceCell::new(),
            last_checked_letter: RefCell::new(None),
            is_in_session: false,
            can_spawn_self: false,
            sandbox: None,
            is_replaying: Cell::new(false),
            activity: Cell::default(),
        }
    }

    /// Sets how long to wait for another process's write.
    #[must_use]
    pub fn with_busy_timeout(self, busy_timeout: Duration) -> Self {
        Self {
            busy_timeout,
            ..self
        }
    }

    #[must_use]
    pub fn in_session(self, is_in_session: bool) -> Self {
        Self {
            is_in_session,
            ..self
        }
    }

    #[must_use]
    pub fn with_background_processes(self) -> Self {
        Self {
            can_spawn_self: true,
            ..self
        }
    }

    pub fn can_spawn_self(&self) -> bool {
        self.can_spawn_self
    }

    pub fn is_in_session(&self) -> bool {
        self.is_in_session
    }

    /// A handle whose changes go to private copies of the stores, and whose requests go to `spool`.
    pub fn open_sandboxed(&self, spool: Option<Spool>, sent_since: Timestamp) -> Result<Self> {
        // The index first: it must not be ahead of the journal.
        let (index, cursor) =
            IndexHandle::open_read_only(self.path(Self::INDEX), self.path(Self::SPOOL));
        let indexed = cursor.and_then(|cursor| cursor.tip.and(Some(cursor.journal)));
        let state = StateDatabase::open_working_copy(
            &self.path(Self::STATE),
            self.busy_timeout,
            sent_since,
            indexed,
        )?;
        Ok(Self {
            state: state.into(),
            index,
            sandbox: Some(Sandbox { spool }),
            ..self.clone()
        })
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox.is_some()
    }

    pub fn index(&self) -> &IndexHandle {
        &self.index
    }

    pub fn can_reach_remote(&self) -> bool {
        !self.is_sandboxed() && !self.is_replaying.get()
    }

    pub fn replay_requests<T>(&self, apply: impl FnOnce() -> T) -> T {
        self.is_replaying.set(true);
        let result = apply();
        self.is_replaying.set(false);
        result
    }

    /// Makes a sandboxed command's change last. Anywhere else it is stored already.
    pub fn spool_request(&self, build_request: impl FnOnce() -> Request) -> Result<()> {
        if !self.is_sandboxed() || self.is_replaying.get() {
            return Ok(());
        }
        let request = build_request();
        if let Some(name) = request.agent()
            && self.state()?.find_local_agent(name)?.is_none()
        {
            return Err(self.refuse_in_sandbox(&format!("act as {name}")));
        }
        self.get_sandbox_spool()?.push(&request)
    }

    /// Fails outside a sandbox, and if the spool's directory is missing.
    pub(super) fn get_sandbox_spool(&self) -> Result<&Spool> {
        let spool = self
            .sandbox
            .as_ref()
            .and_then(|sandbox| sandbox.spool.as_ref());
        spool.ok_or_else(|| {
            let source = Error::from(std::io::Error::from(std::io::ErrorKind::NotFound));
            let source = source.context(self.path(Self::SPOOL).display()).into();
            StorageError::SpoolUnwritable { source }.into()
        })
    }

    pub fn refuse_in_sandbox(&self, action: &str) -> Error {
        Error::from(StorageError::ReadOnlyHome {
            path: self.directory.clone(),
            action: action.to_owned(),
        })
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.join(name)
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn has_fleet(&self) -> bool {
        self.path(Self::ENROLMENT).exists() && !self.path(Self::JOINING).exists()
    }

    fn build_no_fleet_error(&self) -> Error {
        if self.has_fleet_files() {
            return self.build_lost_file_error(Self::ENROLMENT);
        }
        Error::from(StorageError::NoFleet {
            path: self.directory.clone(),
        })
    }

    pub fn load_enrolment(&self) -> Result<Enrolment> {
        Enrolment::read(&self.path(Self::ENROLMENT))?.ok_or_else(|| self.build_no_fleet_error())
    }

    /// Opens `state.db` on first use, and again whenever a repair or a restore has replaced it.
    pub fn state(&self) -> Result<&StateDatabase> {
        let explain = |error| match (self.has_fleet(), self.path(Self::STATE).exists()) {
            (false, _) => self.build_no_fleet_error(),
            (true, false) => StateDatabase::build_lost_error("state.db is missing"),
            (true, true) => error,
        };
        match self.state.get() {
            Some(working_copy) if self.is_sandboxed() => Ok(working_copy),
            Some(state) => state
                .reconnect_if_replaced()
                .map(|()| state)
                .map_err(explain),
            None => {
                let state = StateDatabase::open(&self.path(Self::STATE), self.busy_timeout)
                    .map_err(explain)?;
                Ok(self.state.get_or_init(|| state))
            }
        }
    }

    pub fn create_state(&self) -> Result<()> {
        StateDatabase::create(&self.path(Self::STATE), self.busy_timeout).map(drop)
    }

    /// Changes whenever another handle or process has changed anything.
    pub fn get_revision(&self) -> Result<i64> {
        self.state()?.get_revision()
    }

    /// Whether this handle has changed a row of `state.db`, and not of a sandbox's copy.
    pub fn has_written(&self) -> bool {
        !self.is_sandboxed() && self.state.get().is_some_and(StateDatabase::has_written)
    }

    pub fn get_activity(&self) -> HandleActivity {
        self.activity.get()
    }

    /// The roster in force, with this machine's unpushed edits.
    pub fn load_roster(&self) -> Result<Roster> {
        self.state()?.find()?.ok_or_else(|| {
            if self.has_fleet() {
                StateDatabase::build_lost_error("state.db holds no roster")
            } else {
                self.build_no_fleet_error()
            }
        })
    }

    pub fn load_signer(&self) -> Result<Signer> {
        Ok(Signer::from_file(&self.read_key_file(Self::SIGNING_KEY)?)?)
    }

    pub fn load_seal_key(&self) -> Result<SealKey> {
        Ok(SealKey::from_file(&self.read_key_file(Self::SEAL_KEY)?)?)
    }

    fn read_key_file(&self, name: &str) -> Result<Vec<u8>> {
        files::read_if_present(&self.path(name))?.ok_or_else(|| self.build_lost_file_error(name))
    }

    /// The error for a file that nothing can rebuild.
    pub fn build_lost_file_error(&self, name: &str) -> Error {
        Error::from(StorageError::LostFile {
            path: self.path(name),
        })
    }

    /// A fleet was joined here, whether or not its files are all there.
    pub fn has_fleet_files(&self) -> bool {
        (self.path(Self::ENROLMENT).exists() || self.path(Self::STATE).exists())
            && !self.path(Self::JOINING).exists()
    }

    /// Adds a line to the log, which must never be given a body, a subject or a credential.
    pub fn log(&self, line: impl std::fmt::Display) {
        let path = self.path(Self::LOG);
        if std::fs::metadata(&path).is_ok_and(|log| log.len() > MAX_LOG_BYTES) {
            let _ = std::fs::rename(&path, path.with_extension("log.1"));
        }
        // A log that cannot be written must not stop the mail.
        if let Ok(mut log) = std::fs::File::options()
            .create(true)
            .append(true)
            .open(path)
        {
            let line = format!(
                "{} {}\n",
                self.clock.now_in_whole_seconds(),
                text::to_single_line(&line.to_string())
            );
            let _ = log.write_all(line.as_bytes());
        }
    }
}
