//! An agent's latest handoff, and the files changed since.

use std::collections::BTreeSet;

use super::views::HandoffView;
use crate::engine::Engine;
use crate::mail::{Handoff, Name, staleness};
use crate::store::checkout::Checkout;
use crate::{Result, indexer, sync, text};

pub(crate) fn get_latest_handoff(engine: &Engine, agent: &Name) -> Result<Option<HandoffView>> {
    let Some(handoff) = indexer::with_index(engine, |index| index.get_handoff(agent))? else {
        return Ok(None);
    };
    let changed = list_files_changed_since(engine, &handoff)?;
    Ok(Some(build_handoff_view(engine, handoff, changed)))
}

pub(crate) fn build_handoff_view(
    engine: &Engine,
    handoff: Handoff,
    changed: Vec<String>,
) -> HandoffView {
    let Handoff {
        id,
        agent,
        written,
        body,
        ..
    } = handoff;
    HandoffView {
        id,
        agent,
        written,
        stale: staleness::is_handoff_stale(written, engine.now()),
        body,
        changed,
    }
}

/// The files committed since, in the fleet's repo and in the agent's own.
pub(crate) fn list_files_changed_since(engine: &Engine, handoff: &Handoff) -> Result<Vec<String>> {
    let mut changed = handoff
        .fleet_commit
        .as_ref()
        .map(|from| sync::list_default_branch_changes(engine, from))
        .transpose()?
        .unwrap_or_default();
    let directory = engine
        .state()?
        .find_local_agent(&handoff.agent)?
        .and_then(|local_agent| {
            local_agent
                .handoff_directory
                .or(local_agent.last_working_directory)
        });
    if let Some((directory, from)) = directory.zip(handoff.work_commit.as_ref()) {
        changed.extend(Checkout::WorkTree(&directory).list_changed_files(from, "HEAD"));
    }
    Ok(changed
        .iter()
        .map(|path| text::to_single_line(path))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect())
}
