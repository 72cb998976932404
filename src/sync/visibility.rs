//! The public-repo check. Mail must not be pushed where anyone can read it.

use jiff::{SignedDuration, Timestamp};

use super::fetch;
use super::session::{SyncMode, SyncSession};
use crate::engine::{Engine, FounderProof};
use crate::error::{SyncError, VisibilityStage};
use crate::mail::{Problem, ProblemKind};
use crate::platform::clock;
use crate::store::remote::Visibility;
use crate::store::state::records::VisibilityCheck;
use crate::{Error, Result};

const CHECK_INTERVAL: SignedDuration = SignedDuration::from_hours(24);
/// How long ticks must see only refusals before a public verdict is cleared.
const DENIAL_PERIOD: SignedDuration = SignedDuration::from_mins(10);
/// A host that drops the check's packets would otherwise delay every tick by the timeout.
const TIMEOUT_RETRY_INTERVAL: SignedDuration = SignedDuration::from_mins(10);
const INCIDENT: &str = "public";

impl VisibilityCheck {
    /// For a remote that has not been checked yet.
    pub fn unchecked(is_allowed: bool) -> Self {
        Self {
            is_allowed,
            ..Self::default()
        }
    }

    fn is_due(&self, mode: SyncMode, now: Timestamp) -> bool {
        let is_stale = !clock::is_within(self.checked, CHECK_INTERVAL, now);
        match mode {
            _ if self.checked.is_none() => true,
            SyncMode::Full => self.is_public || is_stale,
            SyncMode::Tick => {
                self.is_public
                    || (is_stale
                        && !clock::is_within(self.last_timeout, TIMEOUT_RETRY_INTERVAL, now))
            }
            SyncMode::Watch(_) | SyncMode::Poll(_) | SyncMode::Push => false,
        }
    }

    /// Updates the verdict with one probe's result.
    fn apply_result(&mut self, visibility: &Visibility, mode: SyncMode, now: Timestamp) {
        let verdict = |is_public| Self {
            checked: Some(now),
            is_public,
            ..Self::default()
        };
        match visibility {
            Visibility::Public => *self = verdict(true),
            Visibility::Unknown(failure) => self.last_timeout = failure.timed_out.then_some(now),
            Visibility::Denied | Visibility::Uncheckable if !self.is_public => {
                *self = verdict(false)
            }
            // The endpoint existed when the repo was found public, so this failure is transient.
            Visibility::Uncheckable => {}
            Visibility::Denied => match self.first_denial.filter(|first| *first <= now) {
                None => self.first_denial = Some(now),
                Some(first)
                    if mode == SyncMode::Full || now.duration_since(first) >= DENIAL_PERIOD =>
                {
                    *self = verdict(false)
                }
                Some(_) => {}
            },
        }
    }
}

pub(crate) fn allow_public(engine: &Engine, _: FounderProof) -> Result<()> {
    engine.state()?.set(&VisibilityCheck::unchecked(true))?;
    engine.state()?.clear_incidents(INCIDENT)
}

/// Probes the remote if that is due, and updates `check`. Returns why nothing may be pushed, if so.
fn find_push_blocker(
    session: &SyncSession,
    check: &mut VisibilityCheck,
    stage: VisibilityStage,
) -> Result<Option<SyncError>> {
    if check.is_allowed || session.is_local_remote() {
        return Ok(None);
    }
    let (now, url) = (
        session.engine.now(),
        session.enrolment.remote.redacted_url(),
    );
    if check.is_due(session.mode, now) {
        // Offline, every host would appear to have no anonymous endpoint.
        if !session.was_reached.get() {
            fetch::fetch_tip(session)?;
        }
        let visibility = session.remote().probe_visibility()?;
        check.apply_result(&visibility, session.mode, now);
        if let (Visibility::Unknown(source), None) = (visibility, check.checked) {
            return Ok(Some(SyncError::UnknownVisibility { url, stage, source }));
        }
    }
    let stage = check
        .first_denial
        .map_or(stage, |_| VisibilityStage::DeniedOnce);
    Ok(check
        .is_public
        .then_some(SyncError::PublicRemote { url, stage }))
}

/// Checks daily, and in every sync while the repo is public or has no verdict.
pub(crate) fn require_private(session: &SyncSession) -> Result<()> {
    let mut check: VisibilityCheck = session.state.get()?;
    if check.is_allowed || session.is_local_remote() {
        return Ok(());
    }
    let blocker = find_push_blocker(session, &mut check, VisibilityStage::InUse)?;
    session.state.set(&check)?;
    let kind = match blocker {
        Some(SyncError::PublicRemote { .. }) => ProblemKind::PublicRepo,
        _ => ProblemKind::VisibilityUnknown,
    };
    let Some(error) = blocker.map(Error::from) else {
        return session.state.clear_incidents(INCIDENT);
    };
    let report = error.to_report();
    let problem = Problem::new(kind, report.message, report.hint.unwrap_or_default());
    session.state.record_incident(INCIDENT, problem, None)?;
    Err(error)
}

/// Checks a remote that is about to be adopted, and has answered in this session.
/// Returns the verdict to store with it.
pub(crate) fn check_new_remote(
    session: &SyncSession,
    allow_public: bool,
) -> Result<VisibilityCheck> {
    let mut check = VisibilityCheck::unchecked(allow_public);
    match find_push_blocker(session, &mut check, VisibilityStage::NewRemote)? {
        None => Ok(check),
        Some(error) => Err(error.into()),
    }
}

/// Stores the verdict of [`check_new_remote`], and clears any Problem about the previous remote.
pub(crate) fn store_verdict(session: &SyncSession, check: &VisibilityCheck) -> Result<()> {
    session.state.set(check)?;
    session.state.clear_incidents(INCIDENT)
}
