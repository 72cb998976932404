//! What an agent leaves for its next session.

use std::path::Path;

use super::handoff_request;
use crate::engine::{Actor, Engine, letter_builder, roster_store};
use crate::mail::{Handoff, Id};
use crate::query::build_handoff_view;
use crate::query::views::HandoffView;
use crate::store::OutgoingFile;
use crate::store::checkout::Checkout;
use crate::store::spool::Request;
use crate::store::state::{Durability, SessionSummary};
use crate::{Result, sync};

/// Stores a handoff and queues it for the next sync. `directory` is where the agent works.
pub(crate) fn write_handoff(
    engine: &Engine,
    actor: &Actor,
    body: &str,
    directory: &Path,
) -> Result<HandoffView> {
    let view = store_handoff(engine, actor, body, directory, true)?;
    engine.spool_request(|| Request::WriteHandoff {
        agent: actor.name.clone(),
        body: view.body.clone(),
        directory: directory.to_owned(),
    })?;
    Ok(view)
}

/// Only a `directory` that `is_trusted` may later become the directory of the agent's worker.
pub(crate) fn store_handoff(
    engine: &Engine,
    actor: &Actor,
    body: &str,
    directory: &Path,
    is_trusted: bool,
) -> Result<HandoffView> {
    let (state, roster) = (engine.state()?, engine.load_roster()?);
    let machine = engine.load_enrolment()?.machine;
    roster_store::require_writable(&roster, &machine)?;
    let written = engine.clock().now_in_whole_seconds();
    let handoff = Handoff {
        id: Id::generate(engine.now()),
        agent: actor.name.clone(),
        machine,
        written,
        fleet_commit: sync::get_default_branch_commit(engine)?,
        work_commit: Checkout::WorkTree(directory).resolve_commit("HEAD"),
        body: letter_builder::validate_body(body)?,
    };
    let handoff = engine
        .build_gate(&roster)?
        .require_checked(handoff, "this handoff")?;
    let file = OutgoingFile::from_handoff(&handoff, &roster.fleet.id, &engine.load_signer()?)?;
    state.write(Durability::Full, || {
        if let Some(mut local_agent) = state.find_local_agent(&actor.name)? {
            local_agent.handoff_directory = Some(directory.to_owned());
            if is_trusted {
                local_agent.last_working_directory = Some(directory.to_owned());
            }
            local_agent.summary = SessionSummary {
                handoff_written: Some(written),
                open_asks: local_agent.summary.open_asks,
                ..SessionSummary::default()
            };
            handoff_request::reset_unsaved_work(&mut local_agent);
            state.save_local_agent(&local_agent)?;
        }
        state.journal_file(&file, Some(&handoff.id))
    })?;
    Ok(build_handoff_view(
        engine,
        Handoff::clone(&handoff),
        Vec::new(),
    ))
}
