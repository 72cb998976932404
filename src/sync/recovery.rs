//! Replaces whichever store is damaged. Only `state.db` holds anything that the remote does not.

use std::time::Duration;

use super::session::{SyncMode, SyncSession};
use super::{reconcile, state_loss};
use crate::engine::Engine;
use crate::mail::Id;
use crate::platform::files;
use crate::store::state::{Durability, Loss};
use crate::store::{Repo, StateDatabase};
use crate::{Error, Result};

const NEW_STATE: &str = "new-state.db";
/// Kept until the remote proves to have the branch, since this may be the last copy of it.
const DAMAGED_REPO: &str = "mail.git.damaged";

/// Runs `exchange`, and again after each repair that it calls for. Call it with the sync lock held.
pub(super) fn run_with_repairs<T>(
    engine: &Engine,
    exchange: impl Fn(&Engine, bool) -> Result<T>,
) -> Result<T> {
    let is_replaced = StateDatabase::is_marked_damaged(&engine.path(Engine::STATE))
        && repair_state(engine, false)?;
    let mut outcome = exchange(engine, is_replaced);
    // Once for the database, and once for the repo.
    for _ in 0..2 {
        let Some(error) = outcome.as_ref().err().filter(|error| error.is_corruption()) else {
            break;
        };
        engine.log(error);
        if !repair_state(
            engine,
            StateDatabase::is_marked_damaged(&engine.path(Engine::STATE)),
        )? {
            move_damaged_repo(engine)?;
        }
        outcome = exchange(engine, true);
    }
    let has_branch = || {
        Repo::open(&engine.path(Engine::MAIL_REPO))
            .and_then(|repo| repo.get_tip())
            .is_ok_and(|tip| tip.is_some())
    };
    if engine.path(DAMAGED_REPO).exists() && has_branch() {
        files::remove_if_present(&engine.path(DAMAGED_REPO))?;
    }
    outcome
}

fn move_damaged_repo(engine: &Engine) -> Result<()> {
    let (repo, backup_directory) = (engine.path(Engine::MAIL_REPO), engine.path(DAMAGED_REPO));
    if repo.exists() && !backup_directory.exists() {
        std::fs::rename(&repo, backup_directory)?;
    }
    files::remove_if_present(&repo)
}

/// Repairs `state.db` if it fails its checks or `has_stopped_sync`. Returns whether it did.
fn repair_state(engine: &Engine, has_stopped_sync: bool) -> Result<bool> {
    // A new connection has no cached pages that could hide the damage.
    let (probe, path) = (engine.clone(), engine.path(Engine::STATE));
    let checked = probe.state().and_then(|state| {
        state.check_tables()?;
        // In place, so that an unreadable row costs no lease and restarts no dashboard.
        state.write(Durability::Full, || {
            let losses = state.remove_unreadable_rows()?;
            state_loss::recover_rows(engine, state, losses)
        })
    });
    match checked {
        Err(error) if !error.is_corruption() => return Err(error),
        Err(error) => rebuild_state(probe, &error)?,
        Ok(true) => StateDatabase::clear_damage_marker(&path)?,
        Ok(false) if has_stopped_sync => rebuild_state(
            probe,
            &StateDatabase::build_lost_error("state.db holds an unreadable row"),
        )?,
        Ok(false) => return StateDatabase::clear_damage_marker(&path).map(|()| false),
    }

    // From the last fetched tip, so that mail works again even offline.
    SyncSession::begin(engine, SyncMode::Full, &|_| {})
        .and_then(|session| reconcile::apply_tip(&session, &[]))
        .unwrap_or_else(|error| engine.log(error));
    Ok(true)
}

/// Takes `engine` by value, since its connection must be closed before the file is moved.
fn rebuild_state(engine: Engine, cause: &Error) -> Result<()> {
    // Built to one side, so that a crash leaves either no new database or a whole one.
    let backup_directory = engine.path(&format!("damaged-{}", Id::generate(engine.now())));
    StateDatabase::remove(&engine.path(NEW_STATE))?;
    let fresh = StateDatabase::create(&engine.path(NEW_STATE), Duration::ZERO)?;
    let mut losses = match engine.state() {
        Ok(damaged) => fresh.copy_readable_rows(damaged)?,
        Err(_) => Loss::list_all(),
    };
    fresh.write(Durability::Full, || {
        losses.extend(fresh.remove_unreadable_rows()?);
        state_loss::recover_database(&engine, &fresh, &losses, cause, &backup_directory)
    })?;
    let path = engine.path(Engine::STATE);
    drop(engine);
    files::create_private_directory(&backup_directory)?;
    fresh.replace(&path, &backup_directory)
}
