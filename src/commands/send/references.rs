//! Warns a sender of each path among a letter's refs that its reader cannot open.

use std::path::{Path, PathBuf};

use crate::engine::Engine;
use crate::mail::Reference;
use crate::platform::files;
use crate::store::file_status::{FileStatus, get_file_status};
use crate::sync;

pub(super) fn describe_unreachable_refs(engine: &Engine, refs: &[Reference]) -> Vec<String> {
    let describe = |path: &str| {
        let reason = find_unreachable_reason(engine, path, &files::get_working_directory())?;
        Some(format!(
            "Warning: the reader cannot open the ref {path}{reason}"
        ))
    };
    refs.iter()
        .filter_map(|reference| describe(reference.as_path()?))
        .collect()
}

/// Returns the end of the warning, or `None` if `input` is on a remote or is not a path.
fn find_unreachable_reason(engine: &Engine, input: &str, directory: &Path) -> Option<&'static str> {
    let root = files::find_checkout_root(directory);
    // A ref is relative to the top of the repo, but a shell completes it from `directory`.
    let resolve = |base: &Path| files::normalise_path(&base.join(files::expand_home(input)));
    let candidates = [root.unwrap_or(directory), directory].map(resolve);
    let existing: Option<&PathBuf> = candidates.iter().find(|path| path.exists());
    if existing.is_none() && !input.contains(['/', '.']) {
        return None;
    }
    let path = existing.unwrap_or(&candidates[0]);
    let status = match root.and_then(|root| Some((root, path.strip_prefix(root).ok()?))) {
        Some((_, relative)) if relative.as_os_str().is_empty() => return None,
        Some((root, relative)) => match get_file_status(root, relative) {
            None if existing.is_some() => return None,
            status => status,
        },
        None => existing.map(|_| FileStatus::Untracked),
    };
    Some(match status.unwrap_or(FileStatus::Missing) {
        FileStatus::Pushed => return None,
        FileStatus::Modified => " as it is here: it has uncommitted changes. Commit and push them.",
        FileStatus::Unpushed => " as it is here: its last commit is not pushed. Push it.",
        _ if sync::is_on_default_branch(engine, input).unwrap_or(false) => return None,
        FileStatus::Untracked => ": it is not committed to the repo. Commit and push it.",
        FileStatus::Missing => ": the repo has no such file. Check the path.",
    })
}
