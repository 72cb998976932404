//! The remote's default branch: what changed since a handoff, and letters left there by mistake.

use std::time::Duration;

use jiff::SignedDuration;

use super::session::{SyncMode, SyncSession, open_remote};
use crate::Result;
use crate::engine::Engine;
use crate::mail::layout::PathKind;
use crate::mail::{Problem, ProblemKind, layout};
use crate::platform::child::Timeout;
use crate::platform::{FileLock, clock, files};
use crate::store::Repo;
use crate::store::checkout::Checkout;
use crate::store::remote::{CODE_REF, RefListing};
use crate::store::state::records::DefaultBranchState;
use crate::store::state::{Durability, SyncState};

const MISPLACED_INCIDENT_PREFIX: &str = "stray:";
const MAX_STRAYS: usize = 20;
/// How often a tick checks whether a repo that holds only mail has gained a default branch.
const DISCOVERY_INTERVAL: SignedDuration = SignedDuration::from_mins(10);

pub(super) fn is_listing_due(session: &SyncSession) -> Result<bool> {
    let code: DefaultBranchState = session.state.get()?;
    Ok(match session.mode {
        SyncMode::Full => true,
        SyncMode::Tick => {
            code.listed.is_some()
                || !clock::is_within(code.last_listing, DISCOVERY_INTERVAL, session.engine.now())
        }
        SyncMode::Watch(_) | SyncMode::Poll(_) | SyncMode::Push => false,
    })
}

pub(super) fn record_listing(session: &SyncSession, listing: &RefListing) -> Result<()> {
    let now = session.engine.clock().now_in_whole_seconds();
    session.state.update(|code: &mut DefaultBranchState| {
        code.listed = listing.default_branch.map(|commit| commit.to_string());
        code.last_listing = (!session.is_local_remote()).then_some(now);
    })
}

pub(super) fn refresh_mirror(engine: &Engine, mode: SyncMode) -> Result<()> {
    let (state, path) = (engine.state()?, engine.path(Engine::CODE_REPO));
    let code: DefaultBranchState = state.get()?;
    if code.listed.is_none() || (code.listed == code.fetched && path.exists()) {
        return Ok(());
    }
    let Some(_lock) = FileLock::acquire(&engine.path("code.lock"), Duration::ZERO)? else {
        return Ok(());
    };
    Repo::remove_stale_files(&path);
    let config = engine.load_enrolment()?.remote;
    // A tick must end before the next is due.
    let limit = Duration::from_secs(20);
    let timeout = if mode == SyncMode::Full {
        Timeout::Idle(limit)
    } else {
        Timeout::Total(limit)
    };
    let remote = open_remote(engine, &config, &path);
    if let Err(error) = remote.fetch_default_branch(&path, timeout) {
        // It holds nothing of value, and may be what is broken.
        return files::remove_if_present(&path).and(Err(error));
    }
    let copy = Checkout::Bare(&path);
    let (fetched, paths) = (
        copy.resolve_commit(CODE_REF),
        copy.list_files_under(CODE_REF, &[layout::INBOX]),
    );
    state.write(Durability::Normal, || {
        state.clear_incidents(MISPLACED_INCIDENT_PREFIX)?;
        let mut misplaced_paths = paths
            .iter()
            .filter(|path| layout::classify_path(path) != PathKind::Other);
        for path in misplaced_paths.by_ref().take(MAX_STRAYS) {
            let remedy = format!(
                "Move it to the same path on the branch {}, or delete it.",
                config.branch
            );
            let problem = Problem::new(
                ProblemKind::MisplacedFile,
                format!("{path} is on the default branch, where nobody gets it."),
                remedy,
            );
            state.record_incident(&format!("{MISPLACED_INCIDENT_PREFIX}{path}"), problem, None)?;
        }
        if let count @ 1.. = misplaced_paths.count() {
            let problem = Problem::new(
                ProblemKind::MisplacedFile,
                format!("And {count} more on the default branch."),
                "They are listed as these are dealt with.",
            );
            // `~` sorts after every path under the inbox directory.
            state.record_incident(&format!("{MISPLACED_INCIDENT_PREFIX}~"), problem, None)?;
        }
        state.update(|code: &mut DefaultBranchState| code.fetched = fetched)
    })
}

/// The repo that holds the default branch, and its last fetched commit.
fn locate_default_branch(engine: &Engine) -> Result<(&'static str, Option<String>)> {
    let state = engine.state()?;
    Ok(match state.get::<DefaultBranchState>()? {
        DefaultBranchState {
            listed: Some(listed),
            fetched,
            ..
        } => (Engine::CODE_REPO, fetched.or(Some(listed))),
        DefaultBranchState { listed: None, .. } => {
            (Engine::MAIL_REPO, state.get::<SyncState>()?.tip)
        }
    })
}

pub(crate) fn get_default_branch_commit(engine: &Engine) -> Result<Option<String>> {
    Ok(locate_default_branch(engine)?.1)
}

pub(crate) fn list_default_branch_changes(engine: &Engine, from: &str) -> Result<Vec<String>> {
    let (repo, now) = locate_default_branch(engine)?;
    Ok(now
        .filter(|now| now != from)
        .map(|now| Checkout::Bare(&engine.path(repo)).list_changed_files(from, &now))
        .unwrap_or_default())
}

/// Whether the default branch, as last fetched, has a file or directory at `path`.
pub(crate) fn is_on_default_branch(engine: &Engine, path: &str) -> Result<bool> {
    let (repo, commit) = locate_default_branch(engine)?;
    let path = path.trim_start_matches("./");
    Ok(commit.is_some_and(|commit| {
        let repo = engine.path(repo);
        !Checkout::Bare(&repo)
            .list_files_under(&commit, &[path])
            .is_empty()
    }))
}
