//! The figures of a client's status line. They come from `state.db` alone.

use serde::Serialize;

use crate::Result;
use crate::engine::Engine;
use crate::mail::Name;
use crate::mail::context::MAX_COUNTED;
use crate::store::state::LocalAgent;

#[derive(Debug, Serialize)]
pub(crate) struct SessionStatus {
    pub name: Name,
    #[serde(rename = "off")]
    pub is_off: bool,
    /// The undelivered letters that no turn is reading, counted up to [`MAX_COUNTED`].
    pub waiting: usize,
    pub open_asks: usize,
}

/// `None` if the session holds no name.
pub(crate) fn find_session_status(
    engine: &Engine,
    session_id: &str,
) -> Result<Option<SessionStatus>> {
    let local_agent = engine.state()?.find_agent_by_session(session_id)?;
    local_agent
        .map(|local_agent| build_status(engine, local_agent))
        .transpose()
}

/// `None` unless `name` is an agent on this machine.
pub(crate) fn find_agent_status(engine: &Engine, name: &Name) -> Result<Option<SessionStatus>> {
    let local_agent = engine.state()?.find_local_agent(name)?;
    local_agent
        .map(|local_agent| build_status(engine, local_agent))
        .transpose()
}

fn build_status(engine: &Engine, local_agent: LocalAgent) -> Result<SessionStatus> {
    Ok(SessionStatus {
        waiting: engine
            .state()?
            .count_unleased(&local_agent.name, MAX_COUNTED)?,
        open_asks: local_agent.summary.open_asks,
        is_off: local_agent.is_off,
        name: local_agent.name,
    })
}
