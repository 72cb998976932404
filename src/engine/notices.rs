//! Queues notices for local agents, and selects those for one turn.

use jiff::Timestamp;

use super::handles::Engine;
use crate::Result;
use crate::mail::{Id, Name, context};
use crate::store::state::{AgentNotice, LocalAgent};

/// Notices after the first stop at this size, which leaves room for letters.
const MAX_BATCH_BYTES: usize = 3_000;

/// Queues `text` for `agent`'s next turn, replacing any earlier notice about `letter`.
/// Does nothing unless `agent` is a local agent.
pub(crate) fn enqueue_notice(engine: &Engine, agent: &Name, letter: &Id, text: &str) -> Result<()> {
    replace_notice(engine, agent, letter, Some((text, false)))
}

/// Like [`enqueue_notice`], for a notice that comes in the running turn.
pub(crate) fn enqueue_immediate_notice(
    engine: &Engine,
    agent: &Name,
    letter: &Id,
    text: &str,
) -> Result<()> {
    replace_notice(engine, agent, letter, Some((text, true)))
}

pub(crate) fn remove_notice(engine: &Engine, agent: &Name, letter: &Id) -> Result<()> {
    replace_notice(engine, agent, letter, None)
}

/// `replacement` is the text, and whether it is immediate.
fn replace_notice(
    engine: &Engine,
    agent: &Name,
    letter: &Id,
    replacement: Option<(&str, bool)>,
) -> Result<()> {
    let state = engine.state()?;
    if state.find_local_agent(agent)?.is_none() {
        return Ok(());
    }
    state.update_local_agent(agent, |local_agent| match replacement {
        Some((text, is_immediate)) => {
            add_to_agent(local_agent, letter, text, is_immediate, engine.now())
        }
        None => remove_from_agent(local_agent, letter),
    })
}

/// Like [`enqueue_notice`], for a caller that has loaded `local_agent` and will save it.
pub(crate) fn add_to_agent(
    local_agent: &mut LocalAgent,
    letter: &Id,
    text: &str,
    is_immediate: bool,
    now: Timestamp,
) {
    remove_from_agent(local_agent, letter);
    local_agent.notices.push(AgentNotice {
        is_immediate,
        id: Id::generate(now),
        letter: letter.clone(),
        text: format!("Postbox: {}\n", text.trim_end()),
        is_printed: false,
    });
}

pub(crate) fn remove_from_agent(local_agent: &mut LocalAgent, letter: &Id) {
    local_agent
        .notices
        .retain(|notice| notice.letter != *letter);
}

/// The notices of an agent that asks for its mail, and may have no hook.
pub(crate) fn load_batch(engine: &Engine, agent: &Name) -> Result<NoticeBatch> {
    let local_agent = engine.state()?.find_local_agent(agent)?;
    Ok(
        local_agent.map_or_else(NoticeBatch::default, |local_agent| {
            NoticeBatch::select(&local_agent, false)
        }),
    )
}

/// Removes the notices of `batch`, which have been written out in full.
pub(crate) fn confirm_batch(engine: &Engine, agent: &Name, batch: &NoticeBatch) -> Result<()> {
    if batch.ids.is_empty() {
        return Ok(());
    }
    engine.state()?.update_local_agent(agent, |local_agent| {
        local_agent
            .notices
            .retain(|notice| !batch.ids.contains(&notice.id));
    })
}

/// The notices that are output together.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct NoticeBatch {
    pub ids: Vec<Id>,
    pub text: String,
}

impl NoticeBatch {
    pub(crate) fn select(local_agent: &LocalAgent, is_mid_turn: bool) -> Self {
        let mut batch = Self::default();
        let unprinted = local_agent
            .notices
            .iter()
            .filter(|notice| !notice.is_printed && (notice.is_immediate || !is_mid_turn));
        for notice in unprinted.filter(|_| !local_agent.is_off) {
            let size = context::escaped_len(&batch.text) + context::escaped_len(&notice.text);
            if size > MAX_BATCH_BYTES && !batch.ids.is_empty() {
                break;
            }
            batch.ids.push(notice.id.clone());
            batch.text += &notice.text;
        }
        batch
    }
}
