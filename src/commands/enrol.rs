//! Starting or joining a fleet.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde::Serialize;

use crate::config::Enrolment;
use crate::engine::{Engine, roster_store};
use crate::error::SyncError;
use crate::indexer::ProgressCallback;
use crate::mail::{FORMAT, Fleet, Id, Machine, MachineState, Name, Origin, RateLimits, RosterEdit};
use crate::platform::files;
use crate::store::remote::GitUrl;
use crate::store::state::{JournalEntry, PushStatus, SyncState};
use crate::store::{Index, Remote, StateDatabase};
use crate::sync::{SyncMode, SyncSession};
use crate::trust::seal::SealKey;
use crate::trust::{Pins, Signer};
use crate::wall::Release;
use crate::{Result, sync, text};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EnrolmentRequest {
    pub enrolment: Enrolment,
    /// For a new fleet, the firm comes first.
    pub origins: Vec<Origin>,
    pub replaces: Option<Name>,
    /// The founder named the branch, so a fleet on another one is no mistake.
    pub chose_branch: bool,
    pub allow_public: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EnrolmentResult {
    Started,
    Joined,
}

/// Registers this machine's key and its founder's mailbox in one commit.
/// On failure there is no fleet here.
pub fn enrol_machine(
    engine: &Engine,
    request: &EnrolmentRequest,
    progress: ProgressCallback,
) -> Result<EnrolmentResult> {
    files::create_private_directory(engine.directory())?;
    std::fs::set_permissions(engine.directory(), PermissionsExt::from_mode(0o700))?;
    let _lock = sync::acquire_sync_lock(engine, SyncMode::Full)?;
    if engine.has_fleet_files() {
        let Enrolment {
            machine, remote, ..
        } = engine.load_enrolment()?;
        return Err(SyncError::AlreadyEnrolled {
            url: remote.redacted_url(),
            machine,
        }
        .into());
    }
    files::write_atomically(&engine.path(Engine::JOINING), b"")?;
    // The keys outlive a failure: the push may have succeeded, so a retry must use the same keys. A
    // seal key copied from an old home decrypts the sealed letters that were pending there.
    if !engine.path(Engine::SEAL_KEY).exists() {
        files::write_atomically(
            &engine.path(Engine::SEAL_KEY),
            SealKey::generate().to_file().as_bytes(),
        )?;
    }
    if !engine.path(Engine::SIGNING_KEY).exists() {
        files::write_atomically(
            &engine.path(Engine::SIGNING_KEY),
            Signer::generate()?.to_file()?.as_bytes(),
        )?;
    }
    let mut was_creating_fleet = false;
    let mut enrolled = attempt_enrolment(engine, request, progress, &mut was_creating_fleet);
    if enrolled.is_err() && was_creating_fleet {
        // Another machine may have started the fleet at the same moment.
        enrolled = attempt_enrolment(engine, request, progress, &mut was_creating_fleet);
    }
    if enrolled.is_err() {
        remove_attempt_files(engine)?;
    }
    files::remove_if_present(&engine.path(Engine::JOINING)).and(enrolled)
}

fn remove_attempt_files(engine: &Engine) -> Result<()> {
    files::remove_if_present(&engine.path(Engine::ENROLMENT))?;
    files::remove_if_present(&engine.path(Engine::MAIL_REPO))?;
    Index::remove(&engine.path(Engine::INDEX))?;
    StateDatabase::remove(&engine.path(Engine::STATE))
}

fn attempt_enrolment(
    engine: &Engine,
    request: &EnrolmentRequest,
    progress: ProgressCallback,
    was_creating_fleet: &mut bool,
) -> Result<EnrolmentResult> {
    remove_attempt_files(engine)?;
    let local_remote = engine.path(Engine::LOCAL_REMOTE);
    if Path::new(&request.enrolment.remote.url) == local_remote && !local_remote.exists() {
        Remote::create_local(&local_remote)?;
    }
    request.enrolment.write(&engine.path(Engine::ENROLMENT))?;
    engine.create_state()?;
    let session = SyncSession::begin(engine, SyncMode::Full, progress)?;
    let state = session.state;
    state.set(&SyncState {
        epoch: Some(Id::generate(engine.now())),
        ..SyncState::default()
    })?;
    session.remote().require_one_repo()?;
    sync::fetch_tip(&session)?;
    sync::store_verdict(
        &session,
        &sync::check_new_remote(&session, request.allow_public)?,
    )?;

    let fleet = state
        .find::<Pins>()?
        .is_none()
        .then(|| create_fleet(&session, request))
        .transpose()?;
    if let Some(fleet) = &fleet {
        *was_creating_fleet = true;
        state.set(&Pins::new(fleet.clone()))?;
    }
    let enrolled = if fleet.is_some() {
        EnrolmentResult::Started
    } else {
        EnrolmentResult::Joined
    };
    let machine = Machine {
        name: session.machine().clone(),
        founder: request.enrolment.founder.clone(),
        state: MachineState::Active,
        revision: 0,
        keys: vec![engine.load_signer()?.public_key()?],
        seal_key: engine.load_seal_key()?.recipient(),
    };
    let seq = roster_store::journal_edit(
        engine,
        RosterEdit::Register {
            machine,
            replaces: request.replaces.clone(),
            fleet,
        },
        Release::Nothing,
    )?;
    for origin in &request.origins {
        roster_store::journal_edit(
            engine,
            RosterEdit::AddOrigin {
                origin: origin.clone(),
            },
            Release::Nothing,
        )?;
    }
    sync::publish_outbox(&session).map_err(|error| {
        if error.as_sync().is_some_and(SyncError::is_push_rejection) {
            return SyncError::RegistrationRefused {
                source: error.into(),
            }
            .into();
        }
        error
    })?;
    if let Some(JournalEntry {
        status: PushStatus::Dropped,
        refusal,
        ..
    }) = state.get_entry(seq)?
    {
        return Err(SyncError::RegistrationConflict {
            reason: refusal.unwrap_or_default(),
        }
        .into());
    }
    // The machine is registered now, so nothing more may undo this.
    let rest = sync::exchange_presence(&session)
        .and(sync::store_last_delivery_times(engine))
        .and(sync::record_outcome(&session, &Ok(())));
    rest.unwrap_or_else(|error| engine.log(error));
    Ok(enrolled)
}

fn create_fleet(session: &SyncSession, request: &EnrolmentRequest) -> Result<Fleet> {
    let config = &request.enrolment.remote;
    let is_in_use = || {
        session
            .remote()
            .list_refs(session.get_git_timeout())
            .is_ok_and(|listing| listing.tip.is_none() && !listing.presence.is_empty())
    };
    if request.replaces.is_some() || (!request.chose_branch && is_in_use()) {
        return Err(SyncError::NoFleetOnBranch {
            url: config.redacted_url(),
            branch: config.branch.clone(),
        }
        .into());
    }
    let is_own = Path::new(&config.url).starts_with(session.engine.directory());
    let repo_name = GitUrl::parse(&config.url)
        .path
        .rsplit('/')
        .next()
        .map(|name| text::slugify(name, 40))
        .filter(|name| !is_own && !name.is_empty());
    let firm = match request.origins.first() {
        Some(firm) => firm.clone(),
        None => repo_name.as_deref().unwrap_or("firm").parse()?,
    };
    Ok(Fleet {
        format: FORMAT,
        id: Id::generate(session.engine.now()),
        name: repo_name.unwrap_or_else(|| firm.to_string()),
        origins: vec![firm],
        limits: RateLimits::default(),
        allowed: Vec::new(),
        sealed: true,
    })
}
