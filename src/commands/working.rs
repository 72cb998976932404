//! Working notes, so that agents coordinate by reading instead of asking.

use std::path::Path;

use serde::Serialize;

use crate::engine::{Actor, Engine, identity};
use crate::error::CommandError;
use crate::mail::{Name, WorkingNote, limits};
use crate::platform::files::{find_checkout_root, normalise_path};
use crate::store::checkout::Checkout;
use crate::store::spool::Request;
use crate::{Result, query, text};

const MAX_PATHS: usize = 20;

/// An agent's own note, and who else is in the same files.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct WorkingNoteView {
    #[serde(flatten)]
    pub working: WorkingNote,
    pub overlaps: Vec<Name>,
}

/// Sets the agent's working note, with `paths` relative to `directory`. The next sync publishes it.
pub(crate) fn set_note(
    engine: &Engine,
    actor: &Actor,
    note: &str,
    paths: &[String],
    directory: &Path,
) -> Result<()> {
    let note = text::to_single_line(note);
    let mut paths: Vec<String> = paths
        .iter()
        .map(|path| text::to_single_line(path))
        .collect();
    paths.retain(|path| !path.is_empty());
    let top = find_checkout_root(directory);
    let working = WorkingNote {
        note,
        paths: paths
            .iter()
            .map(|path| resolve_from_root(Path::new(path), directory, top.unwrap_or(directory)))
            .collect(),
        branch: top.and_then(|top| Checkout::WorkTree(top).get_branch()),
        since: engine.clock().now_in_whole_seconds(),
    };
    store_note(engine, &actor.name, Some(working))
}

pub(crate) fn clear_note(engine: &Engine, actor: &Actor) -> Result<()> {
    store_note(engine, &actor.name, None)
}

pub(crate) fn store_note(engine: &Engine, agent: &Name, note: Option<WorkingNote>) -> Result<()> {
    identity::require_local_agent(engine, agent)?;
    let check = |working: WorkingNote| -> Result<WorkingNote> {
        check_size(&working.note, &working.paths)?;
        let gate = engine.build_gate(&engine.load_roster()?)?;
        let checked = gate.require_checked(working.into_sanitised(), "this working note")?;
        Ok(WorkingNote::clone(&checked))
    };
    let note = note.map(check).transpose()?;
    engine
        .state()?
        .update_local_agent(agent, |local_agent| local_agent.working = note.clone())?;
    engine.spool_request(|| Request::SetWorking {
        agent: agent.clone(),
        note,
    })
}

pub(crate) fn get_note(engine: &Engine, actor: &Actor) -> Result<Option<WorkingNoteView>> {
    let own = query::list_mailboxes(engine, Some(&actor.name))?
        .into_iter()
        .find(|mailbox| mailbox.you);
    Ok(own.and_then(|own| {
        Some(WorkingNoteView {
            working: own.working?,
            overlaps: own.overlaps,
        })
    }))
}

fn check_size(note: &str, paths: &[String]) -> Result<()> {
    if note.is_empty() && paths.is_empty() {
        return Err(CommandError::BlankWorkingNote.into());
    }
    let is_long = |text: &str| text.chars().count() > limits::NOTE_CHARS;
    if paths.len() > MAX_PATHS || is_long(note) || paths.iter().any(|path| is_long(path)) {
        return Err(CommandError::WorkingNoteTooLong.into());
    }
    Ok(())
}

/// The path relative to the checkout's root, so that it is the same in every clone. A path outside
/// the checkout is unchanged.
fn resolve_from_root(input: &Path, directory: &Path, top: &Path) -> String {
    let resolved = normalise_path(&directory.join(input));
    match resolved
        .strip_prefix(top)
        .ok()
        .filter(|_| !input.starts_with("~"))
    {
        Some(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        inside => inside.unwrap_or(input).to_string_lossy().into_owned(),
    }
}
