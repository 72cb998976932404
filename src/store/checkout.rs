//! Read-only questions about other repos: a person's clone, or the copy of the default branch.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::git;
use crate::error::StorageError;
use crate::platform::child::Timeout;
use crate::{Error, Result};

const GIT_TIMEOUT: Timeout = Timeout::Total(Duration::from_secs(5));

#[derive(Debug, Clone, Copy)]
pub(crate) enum Checkout<'a> {
    /// Any directory inside a working copy.
    WorkTree(&'a Path),
    Bare(&'a Path),
}

impl Checkout<'_> {
    fn run_git(self, args: &[&str]) -> Option<String> {
        let mut git = match self {
            Self::WorkTree(directory) => git::build_work_tree_command(directory),
            Self::Bare(repo) => git::build_bare_command(repo),
        };
        // An agent can write its clone's config, where a lazy fetch would run a command of its choice.
        git.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none")]);
        git::run(git.args(args), GIT_TIMEOUT)
            .ok()
            .map(|output| output.trim_end_matches('\n').to_owned())
    }

    fn run_git_for_list(self, args: &[&str]) -> Vec<String> {
        self.run_git(args)
            .unwrap_or_default()
            .split_terminator('\0')
            .map(str::to_owned)
            .collect()
    }

    pub(crate) fn resolve_commit(self, revision: &str) -> Option<String> {
        self.run_git(&["rev-parse", "--verify", "--quiet", revision])
    }

    pub(crate) fn get_branch(self) -> Option<String> {
        self.run_git(&["symbolic-ref", "--short", "--quiet", "HEAD"])
    }

    /// The value of `key` in the repo's own config file.
    pub(crate) fn get_local_setting(self, key: &str) -> Option<String> {
        self.run_git(&["config", "--local", "--get", key])
    }

    pub(crate) fn is_ignored(self, path: &Path) -> bool {
        self.run_git(&["check-ignore", "--", &path.to_string_lossy()])
            .is_some()
    }

    /// The files outside the mail directory that differ between two commits; none if either is
    /// unknown here.
    pub(crate) fn list_changed_files(self, from: &str, to: &str) -> Vec<String> {
        self.run_git_for_list(&[
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--no-renames",
            from,
            to,
            "--",
            ":(top,exclude)postbox",
        ])
    }

    pub(crate) fn list_files_under(self, revision: &str, directories: &[&str]) -> Vec<String> {
        self.run_git_for_list(
            &[
                &["ls-tree", "-r", "-z", "--name-only", revision, "--"],
                directories,
            ]
            .concat(),
        )
    }
}

/// Where a clone fetches from, with the ssh and credential settings in force there.
pub(crate) fn read_clone_remote(directory: &Path) -> Result<(String, Vec<(String, String)>)> {
    let clone = Checkout::WorkTree(directory);
    let remotes = clone.run_git(&["remote"]).unwrap_or_default();
    let name = remotes
        .lines()
        .find(|name| *name == "origin")
        .or(remotes.lines().next());
    let url = name
        .and_then(|name| clone.run_git(&["config", "--get", &format!("remote.{name}.url")]))
        .ok_or_else(|| {
            Error::from(StorageError::CloneWithoutRemote {
                path: directory.to_owned(),
            })
        })?;
    let settings = clone.run_git_for_list(&[
        "config",
        "-z",
        "--get-regexp",
        r"^(core\.sshcommand|ssh\.variant|credential\.|url\.|http\.)",
    ]);
    let pairs = settings
        .iter()
        .map(|setting| setting.split_once('\n').unwrap_or((setting, "true")));
    Ok((
        url,
        pairs
            .map(|(key, value)| (key.to_owned(), value.to_owned()))
            .collect(),
    ))
}

/// The absolute paths of a working copy.
pub(crate) struct CheckoutPaths {
    pub root: PathBuf,
    /// The git directory that all of the repo's worktrees share.
    pub git_directory: PathBuf,
    /// Where git looks for hooks, after `core.hooksPath`.
    pub hooks_directory: PathBuf,
}

pub(crate) fn read_checkout_paths(directory: &Path) -> Result<CheckoutPaths> {
    let mut git = git::build_work_tree_command_with_hooks(directory);
    git.args(["rev-parse", "--path-format=absolute", "--show-toplevel"])
        .args(["--git-common-dir", "--git-path", "hooks"]);
    let output = git::run(&mut git, GIT_TIMEOUT)?;
    let paths = Vec::from_iter(output.lines().map(PathBuf::from));
    let [root, git_directory, hooks_directory] =
        paths.try_into().map_err(|_| StorageError::NotInClone)?;
    Ok(CheckoutPaths {
        root,
        git_directory,
        hooks_directory,
    })
}
