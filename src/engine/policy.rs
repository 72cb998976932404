//! Builds the wall's policy from the roster and the private terms, which never leave the machine.
//!
//! An empty list is ambiguous, so `PrivateTermsHistory` records whether the founder had terms.

use super::handles::Engine;
use crate::config::private_terms;
use crate::error::SyncError;
use crate::mail::{Name, Problem, ProblemKind, Roster};
use crate::store::state::Durability;
use crate::store::state::records::{LocalTerms, PrivateTermsHistory};
use crate::wall::{Gate, Policy};
use crate::{Error, Result};

impl Engine {
    pub fn build_gate(&self, roster: &Roster) -> Result<Gate> {
        Ok(Gate::new(Policy {
            origins: roster.fleet.origins.clone(),
            private_terms: load_private_terms(self)?,
            allowed: roster.fleet.allowed.clone(),
        }))
    }
}

pub fn load_private_terms(engine: &Engine) -> Result<Vec<String>> {
    let terms = private_terms::read_terms(&engine.path(Engine::PRIVATE_TERMS))?;
    if !terms.is_empty() {
        // There may be no fleet yet, or a read-only home; the next reader records it then.
        let _ = record_terms_seen(engine);
    }
    Ok(terms)
}

fn record_terms_seen(engine: &Engine) -> Result<()> {
    let state = engine.state()?;
    if state.get::<PrivateTermsHistory>()?.local == LocalTerms::Seen {
        return Ok(());
    }
    state.write(Durability::Full, || {
        state.update(|history: &mut PrivateTermsHistory| history.local = LocalTerms::Seen)
    })
}

/// Why the list should have terms, given that it has none. `None` if it is rightly empty.
fn explain_empty_list(engine: &Engine) -> Result<Option<String>> {
    let history: PrivateTermsHistory = engine.state()?.get()?;
    let path = engine.path(Engine::PRIVATE_TERMS);
    let is_dangling = path.is_symlink() && !path.exists();
    let cause = match history.local {
        LocalTerms::Seen | LocalTerms::NeverSeen if is_dangling => "is a link to a missing file",
        LocalTerms::Seen if path.exists() => "has been emptied",
        LocalTerms::Seen => "has been deleted",
        LocalTerms::NeverSeen | LocalTerms::ConfirmedEmpty => {
            let mut reports = history.reported_by.iter();
            return Ok(reports
                .find(|(_, is_confirmed)| !**is_confirmed)
                .map(|(machine, _)| {
                    format!(
                        "its founder had private terms on {machine}, and this computer has none"
                    )
                }));
        }
    };
    Ok(Some(format!(
        "its list of private terms, {}, {cause}",
        Engine::PRIVATE_TERMS
    )))
}

/// Refuses if the founder had private terms and this machine has none.
pub(crate) fn require_private_terms(engine: &Engine) -> Result<()> {
    if !load_private_terms(engine)?.is_empty() {
        return Ok(());
    }
    explain_empty_list(engine)?.map_or(Ok(()), |cause| {
        Err(SyncError::PrivateTermsMissing { cause }.into())
    })
}

/// The Problem for a list that is missing or unreadable.
pub(crate) fn find_private_terms_problem(engine: &Engine) -> Result<Option<Problem>> {
    let cause = match load_private_terms(engine) {
        Ok(terms) if terms.is_empty() => explain_empty_list(engine)?,
        Ok(_) => None,
        Err(error) => return Ok(Some(build_problem(&error.to_string(), &error))),
    };
    Ok(cause.map(|cause| {
        build_problem(
            &cause.clone(),
            &SyncError::PrivateTermsMissing { cause }.into(),
        )
    }))
}

fn build_problem(cause: &str, error: &Error) -> Problem {
    Problem::new(
        ProblemKind::PrivateTermsMissing,
        format!("No text leaves this machine: {cause}."),
        error.to_report().hint.unwrap_or_default(),
    )
}

/// The gate for text that is about to be pushed. `None` while the private terms are missing.
pub(crate) fn build_push_gate(engine: &Engine, roster: &Roster) -> Result<Option<Gate>> {
    let gate = engine.build_gate(roster)?;
    let is_missing =
        gate.policy().private_terms.is_empty() && explain_empty_list(engine)?.is_some();
    Ok((!is_missing).then_some(gate))
}

/// Whether the presence of `machine`, which is this one, reports private terms.
/// A replacement under the same name repeats its predecessor's report until the founder decides.
pub(crate) fn reports_private_terms(engine: &Engine, machine: &Name) -> Result<bool> {
    let history: PrivateTermsHistory = engine.state()?.get()?;
    Ok(history.local == LocalTerms::Seen || history.reported_by.get(machine) == Some(&false))
}
