//! Resolves and completes the paths that are typed, pasted or dropped into the composer.

use std::cmp::Reverse;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;

use crate::Result;
use crate::commands::attachments;
use crate::engine::Engine;
use crate::mail::{Draft, DraftAttachment, Id};
use crate::platform::files;
use crate::tui::command::CommandResult;
use crate::tui::fuzzy;
use crate::tui::query::PathCompletion;

/// Offered while the input is empty.
const COMMON_DIRECTORIES: [&str; 5] = ["~/Downloads/", "~/Desktop/", "~/Documents/", "~/", "./"];

fn parse_path(word: &str) -> PathBuf {
    match word.strip_prefix("file://") {
        Some(url) => percent_decode_str(url.trim_start_matches("localhost"))
            .decode_utf8_lossy()
            .as_ref()
            .into(),
        None => files::expand_home(word),
    }
}

/// The files that `input` names: one literal path, one a line, or shell-quoted words, which is how
/// a terminal pastes dropped files. `None` unless all of them exist.
fn resolve_files(input: &str) -> Option<Vec<PathBuf>> {
    let lines = input
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let candidates = [
        Some(lines.map(str::to_owned).collect()),
        shlex::split(input),
    ];
    candidates
        .into_iter()
        .flatten()
        .map(|words: Vec<String>| Vec::from_iter(words.iter().map(|word| parse_path(word))))
        .find(|paths| !paths.is_empty() && paths.iter().all(|path| path.is_file()))
}

pub(super) fn attach_input(
    engine: &Engine,
    id: &Id,
    existing: &[DraftAttachment],
    input: &str,
    is_paste: bool,
) -> Result<CommandResult> {
    let paths = match resolve_files(input) {
        Some(paths) => paths,
        None if is_paste => return Ok(CommandResult::PastedText(input.to_owned())),
        // Attaching it fails with the reason.
        None => vec![parse_path(input.trim())],
    };
    let mut draft = Draft {
        attachments: existing.to_vec(),
        ..Draft::default()
    };
    attachments::attach_files(engine, &mut draft, &paths)?;
    attachments::scan_draft(engine, &mut draft)?;
    Ok(CommandResult::Attached(
        id.clone(),
        draft.attachments.split_off(existing.len()),
    ))
}

/// The entries of the directory of `input` that match its last component: best first, then newest.
/// Empty if `input` already names files.
pub(super) fn list_completions(input: &str) -> Vec<PathCompletion> {
    if input.is_empty() {
        let existing = COMMON_DIRECTORIES
            .into_iter()
            .filter(|path| files::expand_home(path).is_dir());
        return Vec::from_iter(existing.map(|path| PathCompletion {
            label: path.to_owned(),
            path: path.to_owned(),
            size: None,
        }));
    }
    if resolve_files(input).is_some() {
        return Vec::new();
    }
    let (directory, partial_name) = input.split_at(input.rfind('/').map_or(0, |index| index + 1));
    let entries = std::fs::read_dir(files::expand_home(directory).join("."));
    let describe_entry = |entry: std::fs::DirEntry| {
        let (name, metadata) = (
            entry.file_name().into_string().ok()?,
            entry.path().metadata().ok()?,
        );
        let label = if metadata.is_dir() { name + "/" } else { name };
        let completion = PathCompletion {
            path: format!("{directory}{label}"),
            size: metadata.is_file().then_some(metadata.len() as usize),
            label,
        };
        let is_visible = !completion.label.starts_with('.') || partial_name.starts_with('.');
        let is_attachable = metadata.is_dir() || metadata.is_file();
        (is_visible && is_attachable).then(|| (Reverse(metadata.modified().ok()), completion))
    };
    let mut entries = Vec::from_iter(
        entries
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(describe_entry),
    );
    entries.sort_by_key(|(modified, _)| *modified);
    let completions = Vec::from_iter(entries.into_iter().map(|(_, completion)| completion));
    fuzzy::rank_matches(partial_name, completions, |completion| &completion.label)
}
