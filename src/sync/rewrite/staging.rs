//! Uploads a rewritten history to a ref of its own, so that the push which replaces the branch is
//! as short as a letter's, and can win against other machines' mail.

use std::time::Duration;

use crate::Result;
use crate::config::RemoteConfig;
use crate::engine::Engine;
use crate::error::SyncError;
use crate::platform::child::Timeout;
use crate::platform::{FileLock, files};
use crate::store::repo::Commit;
use crate::sync::session::{IDLE_TIMEOUT, SyncSession, open_remote};

const LOCK_FILE: &str = "purge.lock";

pub(super) fn acquire_purge_lock(engine: &Engine) -> Result<FileLock> {
    let lock = FileLock::acquire(&engine.path(LOCK_FILE), Duration::ZERO)?;
    Ok(lock.ok_or(SyncError::PurgeRunning)?)
}

/// Some hosts refuse refs of their own naming. The push of the branch then uploads everything.
pub(super) fn stage_history(engine: &Engine, config: &RemoteConfig, tip: Commit) {
    let scratch_repo = engine.path(Engine::PURGE_REPO);
    let remote = open_remote(engine, config, &scratch_repo);
    if let Err(failure) = remote.push_staged_history(Some(tip), Timeout::Idle(IDLE_TIMEOUT)) {
        engine.log(format_args!(
            "the rewritten history was not staged: {failure}"
        ));
    }
}

/// Removes the staging ref and the scratch repo. If the ref may be left, an empty directory stays
/// for [`remove_abandoned_history`] to find.
pub(super) fn remove_staged_history(engine: &Engine, config: &RemoteConfig) -> Result<()> {
    let (scratch_repo, repo) = (
        engine.path(Engine::PURGE_REPO),
        engine.path(Engine::MAIL_REPO),
    );
    if !scratch_repo.exists() {
        return Ok(());
    }
    let remote = open_remote(engine, config, &repo);
    let deleted = remote.push_staged_history(None, Timeout::Idle(IDLE_TIMEOUT));
    files::remove_if_present(&scratch_repo)?;
    deleted.or_else(|_| files::create_private_directory(&scratch_repo))
}

/// Cleans up after an interrupted purge, whose history holds letters that may be purged later.
/// Call it once the remote has answered.
pub(crate) fn remove_abandoned_history(session: &SyncSession) -> Result<()> {
    let scratch_repo = session.engine.path(Engine::PURGE_REPO);
    if !scratch_repo.exists() {
        return Ok(());
    }
    let Ok(_lock) = acquire_purge_lock(session.engine) else {
        return Ok(());
    };
    match session
        .remote()
        .push_staged_history(None, session.get_git_timeout())
    {
        Err(failure) if failure.timed_out => Err(failure.into()),
        _ => files::remove_if_present(&scratch_repo),
    }
}
