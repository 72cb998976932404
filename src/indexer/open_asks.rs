//! Copies counts from the index to `state.db`, for the hook and the status line.

use super::update::with_index;
use crate::Result;
use crate::engine::Engine;

/// Stores each local agent's number of open asks. Writes nothing if none has changed.
pub(crate) fn store_open_ask_counts(engine: &Engine) -> Result<()> {
    let state = engine.state()?;
    let mailbox_counts = with_index(engine, |index| index.get_mailbox_counts())?;
    for local_agent in state.list_local_agents()? {
        let counts = mailbox_counts.get(&local_agent.name);
        let open_asks = counts.map_or(0, |counts| counts.open_asks);
        if open_asks != local_agent.summary.open_asks {
            state.update_local_agent(&local_agent.name, |local_agent| {
                local_agent.summary.open_asks = open_asks;
            })?;
        }
    }
    Ok(())
}
