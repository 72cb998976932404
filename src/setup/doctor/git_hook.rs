//! Checks that each repo that `install --git-hook` was run in still checks its commits.

use std::path::Path;

use super::check::{Check, CheckKind};
use crate::setup::host::Host;
use crate::setup::install::{InstallManifest, git_hook};

pub(super) fn check_git_hooks(host: &Host, manifest: &InstallManifest) -> Vec<Check> {
    let check_repo = |root: &Path| {
        let (outcome, root) = (git_hook::find_fault(root, host), root.display());
        let summary = format!("the pre-commit hook does not check commits in {root}");
        match outcome {
            Ok(None) => {
                CheckKind::Hooks.ok(format!("the pre-commit hook checks commits in {root}"))
            }
            Ok(Some(fault)) => CheckKind::Hooks.fail(
                format!("{summary}: {fault}"),
                format!("Run `postbox install --git-hook` in {root}."),
            ),
            Err(error) => CheckKind::Hooks.fail_with_error(error.context(summary)),
        }
    };
    let repos = git_hook::list_repos(manifest);
    repos.into_iter().map(check_repo).collect()
}
