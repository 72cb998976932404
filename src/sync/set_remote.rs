//! Moving a fleet to another remote.

use super::session::{SyncMode, SyncSession};
use super::{attachments, exchange, fetch, session, visibility};
use crate::config::RemoteConfig;
use crate::engine::{Engine, FounderProof, policy};
use crate::error::SyncError;
use crate::mail::layout;
use crate::store::state::records::VisibilityCheck;
use crate::trust::Pins;
use crate::{Result, text};

/// Changes this machine's remote, and pushes the whole history to one without the mail branch.
/// Returns a warning if the remote lacks letters sent from here.
pub(crate) fn set_remote(
    engine: &Engine,
    _: FounderProof,
    config: RemoteConfig,
    allow_public: bool,
) -> Result<Option<String>> {
    let fleet = engine.load_roster()?.fleet.id;
    {
        let _lock = session::acquire_sync_lock(engine, SyncMode::Full)?;
        let mut session = SyncSession::begin(engine, SyncMode::Full, &|_| {})?;
        // The old remote may be gone for good; if it is not, its newest mail must come along.
        fetch::fetch_tip(&session).unwrap_or_else(|error| engine.log(error));
        let history = session.repo.get_fetched_commit()?;
        let is_same_url = session.enrolment.remote.redacted_url() == config.redacted_url();
        session.enrolment.remote = config;
        session.remote().require_one_repo()?;
        let listing = session
            .remote()
            .list_refs(session.get_git_timeout())
            .map_err(|failure| session.build_unreachable_error(failure))?;
        session.was_reached.set(true);
        // Setting the same URL again must not let one refusal clear a public verdict.
        if is_same_url && !allow_public && session.state.get::<VisibilityCheck>()?.is_public {
            visibility::require_private(&session)?;
        }
        let verdict = visibility::check_new_remote(&session, allow_public)?;
        match (listing.tip, history) {
            (None, Some(history)) => {
                policy::require_private_terms(engine)?;
                session
                    .remote()
                    .push_mail(history, None, session.get_git_timeout())
                    .map_err(|failure| session.build_unreachable_error(failure))?
            }
            (None, None) => {
                return Err(SyncError::NothingToMove.into());
            }
            (Some(_), _) => {
                let theirs = session
                    .remote()
                    .fetch_to_temporary_ref(session.get_git_timeout())
                    .map_err(|failure| session.build_unreachable_error(failure))?;
                let found = session
                    .repo
                    .read_file_and_remove_ref(theirs, layout::FLEET)?
                    .and_then(|bytes| Pins::from_fleet_file(&bytes).ok());
                if found.is_none_or(|found| found.roster.fleet.id != fleet) {
                    return Err(SyncError::ForeignBranch {
                        branch: session.enrolment.remote.branch.clone(),
                    }
                    .into());
                }
            }
        }
        visibility::store_verdict(&session, &verdict)?;
        session.enrolment.write(&engine.path(Engine::ENROLMENT))?;
    }
    attachments::enqueue_restores(engine)?;
    exchange::run_sync(engine, SyncMode::Full, &|_| {})?;
    let missing = engine
        .state()?
        .list_missing_from_remote()?
        .iter()
        .filter(|entry| entry.is_letter())
        .count();
    Ok((missing > 0).then(|| {
        format!(
            "It lacks {} sent from here. Unless that was removed on purpose, \
             run `postbox resend --all`.",
            text::format_count(missing, "letter")
        )
    }))
}
