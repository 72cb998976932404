//! A pre-commit hook that runs the wall on what is staged, in one repo.
//!
//! A script outside the repo's git directory may be committed, or used by other repos. It gets only
//! a portable line that runs the command in the repo's own config, where there is one.

mod location;
mod script;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::location::{HookLocation, ScriptKind, is_in_manager_config, locate_hook};
use super::plan::Plan;
use super::{InstallManifest, resolve_path};
use crate::Result;
use crate::platform::{files, program};
use crate::setup::host::Host;
use crate::store::checkout::Checkout;

const CHECK_ARGUMENTS: &str = "wall check --staged";
const CONFIG_KEY: &str = "postbox.preCommit";
const RUN_CONFIGURED_COMMAND: &str = r#"sh -c "$(git config --local postbox.preCommit)""#;

/// Why a repo's commits are not checked.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum HookFault {
    #[error("the check has gone from {}", .0.display())]
    CheckMissing(PathBuf),
    #[error("{} is not executable, so git skips it", .0.display())]
    NotExecutable(PathBuf),
    #[error("the hook runs {0}, which has gone")]
    BinaryMissing(String),
    #[error("the hook uses the private list of another Postbox home")]
    OtherDataDirectory,
}

pub(super) fn plan_addition(plan: &mut Plan, host: &Host) -> Result<()> {
    let hook = locate_hook(&host.working_directory)?;
    let command = host.build_shell_command(CHECK_ARGUMENTS);
    // An earlier install may have edited the hook that a manager generates.
    if hook.entry_point != hook.script {
        plan_file_removal(plan, &hook.entry_point)?;
    }
    match hook.kind {
        ScriptKind::Private => plan
            .changes
            .extend(script::plan_addition(&hook.script, &command)?),
        ScriptKind::Shared => plan
            .changes
            .extend(script::plan_addition(&hook.script, RUN_CONFIGURED_COMMAND)?),
        ScriptKind::Husky => plan.changes.extend(script::plan_managed_addition(
            &hook.script,
            RUN_CONFIGURED_COMMAND,
        )?),
    }
    if hook.kind != ScriptKind::Private {
        let value = command.replace('\\', r"\\").replace('"', r#"\""#);
        let line = format!("[postbox] preCommit = \"{}\"", value.replace('\n', r"\n"));
        plan.changes
            .extend(script::plan_config_addition(&hook.config, &line)?);
        plan.manifest.git_hooks.insert(hook.config);
        plan.notes.push(format!(
            "The line in {} does nothing in other repos or clones, and is safe to commit.",
            hook.script.display()
        ));
    }
    plan.manifest.git_hooks.insert(hook.script);
    plan.manifest.git_repos.insert(hook.root);
    Ok(())
}

/// Removes the check from the repo that contains the working directory.
pub(super) fn plan_removal(plan: &mut Plan, host: &Host) -> Result<()> {
    let hook = locate_hook(&host.working_directory)?;
    let mut is_script_in_use = false;
    plan.manifest.git_repos.retain(|root| {
        let Ok(other) = locate_hook(root) else {
            return true;
        };
        let is_other_repo = other.config != hook.config;
        is_script_in_use |= is_other_repo && other.script == hook.script;
        is_other_repo
    });
    if !is_script_in_use {
        plan_file_removal(plan, &hook.script)?;
    }
    plan_file_removal(plan, &hook.config)
}

pub(super) fn plan_removal_from_all(plan: &mut Plan) -> Result<()> {
    plan.manifest.git_repos.clear();
    let paths = plan.manifest.git_hooks.clone();
    paths
        .iter()
        .try_for_each(|path| plan_file_removal(plan, path))
}

fn plan_file_removal(plan: &mut Plan, path: &Path) -> Result<()> {
    plan.changes.extend(script::plan_removal(path)?);
    plan.manifest.git_hooks.remove(path);
    Ok(())
}

/// The working copies that are meant to have the check, less any that have been removed.
pub(crate) fn list_repos(manifest: &InstallManifest) -> BTreeSet<&Path> {
    // Version 0.1.0 recorded only the hook, which is in the working copy unless it is global.
    let inferred = manifest.git_hooks.iter().filter_map(|path| {
        let is_hook = manifest.git_repos.is_empty() || path.ends_with(".git/hooks/pre-commit");
        files::find_checkout_root(path).filter(|_| is_hook)
    });
    let recorded = manifest.git_repos.iter().map(PathBuf::as_path);
    let mut repos: BTreeSet<&Path> = recorded.chain(inferred).collect();
    repos.retain(|root| root.join(".git").exists());
    repos
}

/// `None` if a commit in the working copy at `root` runs the check.
pub(crate) fn find_fault(root: &Path, host: &Host) -> Result<Option<HookFault>> {
    let hook = match locate_hook(root) {
        Err(_) if is_in_manager_config(root, CHECK_ARGUMENTS) => return Ok(None),
        hook => hook?,
    };
    Ok(read_check_command(&hook)
        .and_then(|command| check_command(&command, host))
        .err())
}

fn read_check_command(hook: &HookLocation) -> Result<String, HookFault> {
    let line = script::read_marked_line(&hook.script)
        .ok_or_else(|| HookFault::CheckMissing(hook.script.clone()))?;
    let script = (hook.kind != ScriptKind::Husky).then_some(&hook.script);
    let mut executed = [&hook.entry_point].into_iter().chain(script);
    if let Some(path) = executed.find(|path| !program::is_executable(path)) {
        return Err(HookFault::NotExecutable(path.clone()));
    }
    if !line.starts_with(RUN_CONFIGURED_COMMAND) {
        return Ok(line);
    }
    Checkout::WorkTree(&hook.root)
        .get_local_setting(CONFIG_KEY)
        .ok_or_else(|| HookFault::CheckMissing(hook.config.clone()))
}

fn check_command(command: &str, host: &Host) -> Result<(), HookFault> {
    let words = shlex::split(command).unwrap_or_default();
    let [assignment, binary, ..] = &words[..] else {
        return Err(HookFault::OtherDataDirectory);
    };
    let data_directory = assignment.strip_prefix("POSTBOX_HOME=").map(Path::new);
    if data_directory.map(resolve_path) != Some(resolve_path(Path::new(&host.data_directory))) {
        return Err(HookFault::OtherDataDirectory);
    }
    if !program::is_executable(Path::new(binary)) {
        return Err(HookFault::BinaryMissing(binary.clone()));
    }
    Ok(())
}
