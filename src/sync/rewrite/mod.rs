//! The remote half of a purge: rewrites the branch without some letters, and adds their tombstones.
//!
//! The history is rewritten and uploaded without the sync lock, so mail keeps moving. Under the
//! lock, only the commits that have come since are rewritten.

mod code_detector;
mod filter;
mod staging;

use self::code_detector::CodeDetector;
use self::filter::PurgeFilter;
pub(crate) use self::filter::PurgeSet;
pub(super) use self::staging::remove_abandoned_history;
use super::erase::collect_ids;
use super::publish::events;
use super::session::SyncSession;
use super::{fetch, visibility};
use crate::Result;
use crate::config::Enrolment;
use crate::engine::{Engine, roster_store};
use crate::error::SyncError;
use crate::mail::{Event, EventKind};
use crate::platform::run_concurrently;
use crate::store::repo::{self, HistoryRewriter, ScratchRepo};
use crate::store::state::{Durability, SyncState};
use crate::store::{Oid, Repo};

/// Each attempt takes one fetch and one small push.
const MAX_PUSH_ATTEMPTS: usize = 50;
/// The rewrite starts again only if somebody else rewrites the branch meanwhile.
const MAX_REWRITES: usize = 3;

/// Fetches, so that a preview shows all that would go, and refuses now what would be refused later.
pub(crate) fn prepare_purge(engine: &Engine) -> Result<()> {
    fetch::with_fresh_tip(engine, |session| {
        let mut detector = CodeDetector::new(&session.enrolment.remote.branch);
        session.repo.get_tip()?.map_or(Ok(()), |tip| {
            session
                .repo
                .check_root(tip, |entries| detector.check_root(entries))
        })
    })
}

/// Rewrites the branch under a lease and leaves a signed tombstone.
/// Returns how many letters it names.
pub(crate) fn rewrite_history(engine: &Engine, purge_set: &PurgeSet) -> Result<usize> {
    let enrolment = engine.load_enrolment()?;
    let _lock = staging::acquire_purge_lock(engine)?;
    let outcome = (0..MAX_REWRITES)
        .find_map(|_| attempt_rewrite(engine, &enrolment, purge_set).transpose())
        .unwrap_or_else(|| Err(SyncError::RewriteContended.into()));
    staging::remove_staged_history(engine, &enrolment.remote)
        .unwrap_or_else(|error| engine.log(error));
    outcome
}

/// `None` if somebody else has rewritten the branch meanwhile.
fn attempt_rewrite(
    engine: &Engine,
    enrolment: &Enrolment,
    purge_set: &PurgeSet,
) -> Result<Option<usize>> {
    let (initial_tip, scratch_repo) = fetch::with_fresh_tip(engine, |session| {
        let tip = get_writable_tip(session)?;
        Ok((
            tip,
            ScratchRepo::create(&session.repo, &engine.path(Engine::PURGE_REPO))?,
        ))
    })?;
    let repo = Repo::open(&engine.path(Engine::MAIL_REPO))?;
    let mut filter = PurgeFilter::new(&repo, enrolment, purge_set);
    let mut rewriter = HistoryRewriter::new(&repo, &scratch_repo);
    let (indexed, rewritten) = run_concurrently(
        || scratch_repo.write_bitmap(),
        || rewriter.rewrite_up_to(initial_tip, &mut filter),
    );
    // Without the bitmap, the upload is only larger.
    indexed.unwrap_or_else(|error| engine.log(error));
    match rewritten {
        Ok(_) if filter.tombstones.is_empty() => return Ok(Some(0)),
        Ok(rewritten) => staging::stage_history(engine, &enrolment.remote, rewritten),
        // A sync has fetched another purge, and erased objects that were being read.
        Err(_) if !is_in_history(&repo, initial_tip)? => return Ok(None),
        Err(error) => return Err(error),
    }
    fetch::with_fresh_tip(engine, |session| {
        let mut tip = initial_tip;
        for _ in 0..MAX_PUSH_ATTEMPTS {
            if !is_in_history(&session.repo, tip)? {
                return Ok(None);
            }
            tip = get_writable_tip(session)?;
            let rewritten = rewriter.rewrite_up_to(tip, &mut filter)?;
            scratch_repo.move_packs_to(&session.repo)?;
            if replace_branch(session, tip, rewritten.id(), &filter)? {
                return Ok(Some(collect_ids(filter.tombstones.keys()).len()));
            }
        }
        Err(SyncError::RewriteContended.into())
    })
}

fn get_writable_tip(session: &SyncSession) -> Result<Oid> {
    roster_store::require_writable(&session.engine.load_roster()?, session.machine())?;
    visibility::require_private(session)?;
    let branch_is_missing = session.state.get::<SyncState>()?.branch_is_missing;
    let tip = session.repo.get_tip()?.filter(|_| !branch_is_missing);
    Ok(tip.ok_or(SyncError::NoBranchToRewrite)?)
}

/// Whether the last fetched tip is `commit`, or descends from it. The commit may have been erased.
fn is_in_history(repo: &Repo, commit: Oid) -> Result<bool> {
    let tip = repo.get_tip()?;
    Ok(tip.is_some_and(|tip| repo.is_descendant(tip, commit).unwrap_or(false)))
}

/// Pushes the tombstones on `rewritten` under a lease on `tip`, and fetches. Returns false if
/// another push came first.
fn replace_branch(
    session: &SyncSession,
    tip: Oid,
    rewritten: Oid,
    filter: &PurgeFilter,
) -> Result<bool> {
    let now = session.engine.clock().now_in_whole_seconds();
    let build_event = |(key, mailbox)| Event::new(EventKind::Purged, key, mailbox, now);
    let events = Vec::from_iter(filter.tombstones.iter().map(build_event));
    let files = events::build_event_files(session, &events)?;
    let Some(commit) = session.repo.create_commit(
        Some(rewritten),
        &Vec::from_iter(&files),
        &[],
        session.get_author(),
    )?
    else {
        return Ok(false);
    };
    session.remove_stale_remote_locks();
    let pushed = session
        .remote()
        .push_mail(commit, Some(tip), session.get_git_timeout());
    if pushed.is_ok() {
        session.engine.record_push();
        session.repo.set_ref(repo::TIP_REF, commit.id())?;
    }
    fetch::fetch_without_listing(session, &[])?;
    match pushed {
        Err(failure) if session.repo.get_tip()? == Some(tip) => {
            Err(SyncError::RewriteRefused { source: failure }.into())
        }
        _ if is_in_history(&session.repo, commit.id())? => {
            session.state.write(Durability::Full, || {
                files
                    .iter()
                    .try_for_each(|file| session.state.journal_pushed(file, None))
            })?;
            Ok(true)
        }
        _ => Ok(false),
    }
}
