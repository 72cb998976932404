//! The last step of a tick.

use crate::Result;
use crate::engine::{Engine, attachments};
use crate::store::Index;
use crate::store::state::TickState;

/// Records that the scheduler is alive, and empties the databases' logs, which
/// every process has to read.
pub(crate) fn finish_tick(engine: &Engine) -> Result<()> {
    let state = engine.state()?;
    state.update(|ticks: &mut TickState| {
        *ticks = TickState {
            scheduled: ticks.scheduled,
            last: Some(engine.clock().now_in_whole_seconds()),
            ..TickState::default()
        };
    })?;
    attachments::remove_stale_staged_files(engine).unwrap_or_else(|error| engine.log(error));
    state.truncate_wal();
    Index::open(&engine.path(Engine::INDEX)).map(|index| index.truncate_wal())
}
