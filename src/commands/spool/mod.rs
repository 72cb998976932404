//! The sandbox boundary.
//!
//! A sandboxed command can read the home but write only the spool. It runs on private copies of
//! the stores, with the pending requests replayed on them, and leaves a request for its own change.
//! The next process outside the sandbox applies that request under the rules as they stand then.

pub(crate) mod apply;

use std::io::ErrorKind;
use std::time::Duration;

use jiff::SignedDuration;

use super::send::rate_limit;
use crate::engine::{Actor, Engine};
use crate::error::SyncError;
use crate::mail::{Id, Problem, ProblemKind};
use crate::platform::{FileLock, files};
use crate::query::views::LetterView;
use crate::store::StateDatabase;
use crate::store::spool::{Request, Spool, SpooledRequest};
use crate::{Error, Result, query};

/// Outside the spool, so that a sandbox can neither hold nor replace it.
const IMPORT_LOCK: &str = "spool.lock";
const IMPORT_LOCK_TIMEOUT: Duration = Duration::from_secs(30);
const SANDBOX_LOCK_TIMEOUT: Duration = Duration::from_secs(1);
const INCIDENT: &str = "spool:";
const INCIDENT_LIFETIME: SignedDuration = SignedDuration::from_hours(24);

/// A fresh handle that includes everything that sandboxed commands have done so far.
pub(crate) fn open_engine(engine: &Engine) -> Result<Engine> {
    if is_read_only(engine) {
        return open_sandboxed(engine);
    }
    let engine = engine.clone();
    import_requests(&engine).unwrap_or_else(|error| engine.log(error.context("spool")));
    Ok(engine)
}

/// Attempts a write, since some sandboxes do not affect `access`.
pub(crate) fn is_read_only(engine: &Engine) -> bool {
    let probe = std::fs::File::options()
        .write(true)
        .open(engine.path(Engine::ENROLMENT));
    probe.is_err_and(|error| {
        matches!(
            error.kind(),
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem
        )
    }) && tempfile::tempfile_in(engine.directory()).is_err()
}

fn open_sandboxed(engine: &Engine) -> Result<Engine> {
    let mut spool = Spool::open(&engine.path(Engine::SPOOL)).ok();
    // Before the stores are copied, so that a request which is imported meanwhile is not missed.
    let mut pending = Vec::new();
    if let Some(spool) = &mut spool {
        spool.lock(SANDBOX_LOCK_TIMEOUT)?;
        pending.extend(
            spool
                .list_requests()
                .iter()
                .filter_map(|name| spool.read(name)),
        );
    }
    let engine = engine.open_sandboxed(spool, engine.now() - rate_limit::RATE_LIMIT_WINDOW)?;
    for request in pending {
        // The import meets any failure again, and reports it.
        let _ = apply_request(&engine, request);
    }
    Ok(engine)
}

/// Cheap enough for the hook.
pub(crate) fn has_requests(engine: &Engine) -> bool {
    Spool::open(&engine.path(Engine::SPOOL)).is_ok_and(|spool| spool.has_requests())
}

/// Applies and removes each pending request. One that fails with a transient error stays.
pub(crate) fn import_requests(engine: &Engine) -> Result<()> {
    if !has_requests(engine) {
        return Ok(());
    }
    let spool = Spool::open(&engine.path(Engine::SPOOL))?;
    let _lock = FileLock::acquire(&engine.path(IMPORT_LOCK), IMPORT_LOCK_TIMEOUT)?
        .ok_or(SyncError::LockTimeout)?;
    let (mut outcome, mut imported_files) = (Ok(()), Vec::new());
    for name in spool.list_requests() {
        let request = spool.read(&name);
        let files = request.as_ref().map(|spooled| spooled.request.list_files());
        match request.map(|request| apply_request(engine, request)) {
            Some(Err(error)) => outcome = outcome.and(Err(error)),
            Some(Ok(())) => {
                spool.remove(&name);
                imported_files.extend(files.into_iter().flatten());
            }
            None => {
                engine.log("spool: a file that is not a request was removed");
                spool.remove(&name);
            }
        }
    }
    // A request that remains may have the same content.
    if !imported_files.is_empty() && !spool.has_requests() {
        imported_files
            .iter()
            .for_each(|file| spool.remove_attachment(file));
    }
    outcome
}

/// Fails only if trying again may help.
fn apply_request(engine: &Engine, request: SpooledRequest) -> Result<()> {
    match engine.replay_requests(|| apply::execute_request(engine, request)) {
        Err(error) if error.is_transient() => Err(error),
        Err(refusal) if !engine.is_sandboxed() => report_refusal(engine, &refusal),
        _ => Ok(()),
    }
}

/// The command has already reported success to its agent.
fn report_refusal(engine: &Engine, refusal: &Error) -> Result<()> {
    let problem = Problem::new(
        ProblemKind::EditDropped,
        format!("A sandboxed agent's command was not applied: {}.", refusal),
        "Have the agent run it again if it is still needed.",
    );
    engine
        .state()?
        .record_incident(INCIDENT, problem, Some(engine.now() + INCIDENT_LIFETIME))
}

/// Creates the spool if it is missing or has been replaced, and removes what killed commands left.
pub(crate) fn maintain_directory(engine: &Engine) -> Result<()> {
    let path = engine.path(Engine::SPOOL);
    if let Ok(spool) = Spool::open(&path) {
        spool.remove_stale_temporary_files();
        return Ok(());
    }
    // The path may be a link or a file.
    let _ = std::fs::remove_file(&path);
    files::create_private_directory(&path)
}

/// `resend` for a sandboxed agent: the next check for mail pushes the letter.
pub(crate) fn request_resend(engine: &Engine, actor: &Actor, id: &Id) -> Result<LetterView> {
    let letter = query::get_letter(engine, id)?;
    if letter.from != actor.name {
        return Err(engine.refuse_in_sandbox(&format!("resend {}'s letter", letter.from)));
    }
    engine.spool_request(|| Request::Resend {
        agent: actor.name.clone(),
        letter: letter.id.clone(),
    })?;
    Ok(letter)
}

/// Differs after any change that [`open_engine`] would show, and opens no database.
pub(crate) fn read_change_stamp(engine: &Engine) -> impl PartialEq + use<> {
    let files = StateDatabase::list_files(&engine.path(Engine::STATE)).map(|path| {
        let metadata = path.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    });
    let requests = Spool::open(&engine.path(Engine::SPOOL)).map(|spool| spool.list_requests());
    (files, requests.ok())
}
