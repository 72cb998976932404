//! The short summary that a new session gets.

use crate::engine::{Engine, memory};
use crate::mail::staleness;
use crate::store::state::{LocalAgent, SessionSummary};
use crate::text::age;
use crate::{Result, indexer, query, text};

const MAX_NAMED_FILES: usize = 4;
const MAX_FILE_NAME_BYTES: usize = 50;

pub(crate) fn format_summary(engine: &Engine, local_agent: &LocalAgent) -> String {
    let now = engine.now();
    let SessionSummary {
        handoff_written,
        open_asks,
        changed_files,
        first_changed_files,
    } = &local_agent.summary;
    let handoff = match *handoff_written {
        None => "There is no handoff yet; one is needed before stopping: `postbox handoff write`."
            .to_owned(),
        Some(written) if staleness::is_handoff_stale(written, now) => {
            format!(
                "Its handoff (`postbox handoff show`) is {} old; \
                 a new one is needed: `postbox handoff write`.",
                age::format_short(written, now)
            )
        }
        Some(written) => format!(
            "Its latest handoff is {} old: `postbox handoff show`.",
            age::format_short(written, now)
        ),
    };
    let more = if *changed_files > first_changed_files.len() {
        ", ..."
    } else {
        ""
    };
    let names =
        text::join_with_commas(first_changed_files.iter().map(|file| format!("\"{file}\"")));
    let changed = match changed_files {
        0 => "No files are known to have changed since a handoff.".to_owned(),
        _ => format!(
            "{} changed since that handoff: {names}{more}",
            text::format_count(*changed_files, "file")
        ),
    };
    let memories = memory::find_fallback_index(engine, &local_agent.name)
        .map(|path| format!("\nColleagues' notes for this agent are listed in {path:?}."))
        .unwrap_or_default();
    format!(
        "Postbox: this session is the agent {}. {handoff}\n\
         Fleet digest: `postbox digest`; {} for this agent: `postbox inbox`.\n{changed}{memories}",
        local_agent.name,
        text::format_count(*open_asks, "open ask")
    )
}

/// Precomputes each local agent's summary, which is too expensive for the hook.
pub(crate) fn refresh_summaries(engine: &Engine) -> Result<()> {
    let state = engine.state()?;
    let local_agents = state.list_local_agents()?;
    let handoffs = indexer::with_index(engine, |index| {
        let names = local_agents.iter().map(|local_agent| &local_agent.name);
        names
            .map(|name| index.get_handoff(name))
            .collect::<Result<Vec<_>>>()
    })?;
    for (local_agent, latest) in local_agents.iter().zip(handoffs) {
        let changed = latest
            .as_ref()
            .map(|latest| query::list_files_changed_since(engine, latest))
            .transpose()?
            .unwrap_or_default();
        let shortened = |file: &String| {
            text::truncate_bytes(&file.replace('"', ""), MAX_FILE_NAME_BYTES).to_owned()
        };
        let summary = SessionSummary {
            handoff_written: latest.map(|latest| latest.written),
            open_asks: local_agent.summary.open_asks,
            changed_files: changed.len(),
            first_changed_files: changed
                .iter()
                .take(MAX_NAMED_FILES)
                .map(shortened)
                .collect(),
        };
        if summary != local_agent.summary {
            state.update_local_agent(&local_agent.name, |local_agent| {
                local_agent.summary = SessionSummary {
                    open_asks: local_agent.summary.open_asks,
                    ..summary
                }
            })?;
        }
    }
    Ok(())
}
