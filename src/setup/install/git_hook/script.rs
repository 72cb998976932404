//! Adds one marked line to a hook or a config file, and removes it. An existing hook keeps running.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::error::SetupError;
use crate::platform::{files, program};
use crate::setup::install::change::Change;

const DESCRIPTION: &str = "`postbox wall check --staged` before each commit";
const MARKER: &str = "# added by `postbox install --git-hook`";
const SHEBANG: &str = "#!/bin/sh\n";
const RUN_PREVIOUS_HOOK: &str = "exec \"$0.before-postbox\" \"$@\"\n";

/// The line that Postbox added to the file at `path`, without its marker.
pub(super) fn read_marked_line(path: &Path) -> Option<String> {
    let text = std::fs::read_to_string(path).ok()?;
    let mut lines = text.lines();
    let line = lines.find_map(|line| line.trim_end().strip_suffix(MARKER))?;
    Some(line.trim().to_owned())
}

fn format_check_line(command: &str) -> String {
    format!("{command} >&2 || exit {MARKER}\n")
}

/// Puts `line` first in `script`, after any shebang.
fn insert_first(script: &str, line: &str) -> String {
    let script = remove_check_line(script);
    match script.split_once('\n').unwrap_or((&script, "")) {
        (shebang, rest) if shebang.starts_with("#!") => format!("{shebang}\n{line}{rest}"),
        _ => format!("{line}{script}"),
    }
}

fn plan_text_edit(path: &Path, edit: impl FnOnce(&str) -> String) -> Result<Option<Change>> {
    let before = files::read_if_present(path)?;
    let text = std::str::from_utf8(before.as_deref().unwrap_or_default()).map_err(|_| {
        SetupError::HookFileNotText {
            path: path.to_owned(),
        }
    })?;
    let after = edit(text);
    let change = Change::write(path, DESCRIPTION, before, Some(after.into()));
    Ok(change.map(|change| change.with_new_file_mode(0o755)))
}

/// Appends `line` to a git config file, in place of any line that was added earlier.
pub(super) fn plan_config_addition(config: &Path, line: &str) -> Result<Option<Change>> {
    if read_marked_line(config).as_deref() == Some(line) {
        return Ok(None);
    }
    plan_text_edit(config, |text| {
        format!("{}\n{line} {MARKER}\n", remove_check_line(text).trim_end())
    })
}

/// For a script that a hook manager passes to `sh`, which needs no shebang or executable bit.
pub(super) fn plan_managed_addition(script: &Path, command: &str) -> Result<Option<Change>> {
    plan_text_edit(script, |text| {
        let text = if text.is_empty() { SHEBANG } else { text };
        insert_first(text, &format_check_line(command))
    })
}

fn get_previous_hook_path(hook: &Path) -> PathBuf {
    hook.with_added_extension("before-postbox")
}

fn remove_check_line(script: &str) -> String {
    script
        .split_inclusive('\n')
        .filter(|line| !line.trim_end().ends_with(MARKER))
        .collect()
}

/// The hook's text, if it is a shell script that may be edited. A symlink's target may be shared by
/// a team.
fn parse_shell_script(hook: &Path, bytes: &[u8]) -> Option<String> {
    let script = String::from_utf8(bytes.to_vec()).ok()?;
    let interpreter = script.strip_prefix("#!")?.split_once('\n')?.0;
    let is_shell = interpreter
        .split(['/', ' '])
        .any(|word| ["sh", "bash", "zsh", "dash"].contains(&word));
    (is_shell && !hook.is_symlink() && program::is_executable(hook)).then_some(script)
}

/// A shell script is edited in place, since hook managers dispatch on its file name. Any other hook
/// is renamed, and runs after the check.
pub(super) fn plan_addition(hook: &Path, command: &str) -> Result<Vec<Change>> {
    let check = format_check_line(command);
    let create = |rest: &str| {
        Change::write(
            hook,
            DESCRIPTION,
            None,
            Some(format!("{SHEBANG}{check}{rest}").into()),
        )
        .map(|change| change.with_new_file_mode(0o755))
    };
    let Some(before) = files::read_if_present(hook)? else {
        return Ok(create("").into_iter().collect());
    };
    if let Some(script) = parse_shell_script(hook, &before) {
        let after = insert_first(&script, &check);
        return Ok(
            Change::write(hook, DESCRIPTION, Some(before), Some(after.into()))
                .into_iter()
                .collect(),
        );
    }
    if get_previous_hook_path(hook).exists() {
        return Err(SetupError::HookBackupExists {
            path: get_previous_hook_path(hook),
        }
        .into());
    }
    let aside = Change::move_to(
        hook,
        "kept as pre-commit.before-postbox",
        &get_previous_hook_path(hook),
    );
    // git skips a hook that is not executable, and so does this.
    let rest = if program::is_executable(hook) {
        RUN_PREVIOUS_HOOK
    } else {
        ""
    };
    Ok([aside].into_iter().chain(create(rest)).collect())
}

pub(super) fn plan_removal(hook: &Path) -> Result<Vec<Change>> {
    let before = files::read_if_present(hook)?;
    let Some(script) = before
        .as_deref()
        .and_then(|bytes| std::str::from_utf8(bytes).ok())
        .filter(|script| script.contains(MARKER))
    else {
        return Ok(Vec::new());
    };
    let rest = remove_check_line(script);
    if !rest
        .strip_prefix(SHEBANG)
        .is_some_and(|body| ["", RUN_PREVIOUS_HOOK].contains(&body))
    {
        return Ok(Change::write(hook, DESCRIPTION, before, Some(rest.into()))
            .into_iter()
            .collect());
    }
    let removed = Change::write(hook, DESCRIPTION, before, None)
        .map(|change| change.with_new_file_mode(0o755));
    let restored = get_previous_hook_path(hook)
        .exists()
        .then(|| Change::move_to(&get_previous_hook_path(hook), "back to pre-commit", hook));
    Ok(removed.into_iter().chain(restored).collect())
}
