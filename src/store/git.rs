//! Runs the system `git`, which alone honours ssh config, the keychain and credential helpers.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::error::GitError;
use crate::platform::child::{self, Timeout};
use crate::platform::failpoint;
use crate::{Result, config, text};

/// For commands that stay on this machine.
pub(super) const LOCAL_TIMEOUT: Timeout = Timeout::Total(Duration::from_secs(600));

/// Variables that a git hook or a shell may have set, and that would point git at another repo or
/// change what an argument means.
const CLEARED_VARIABLES: [&str; 21] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_GRAFT_FILE",
    "GIT_CONFIG",
    "GIT_CONFIG_PARAMETERS",
    "GIT_REPLACE_REF_BASE",
    "GIT_ATTR_SOURCE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_PROTOCOL_FROM_USER",
    "GIT_NO_LAZY_FETCH",
];

/// Settings under which no hook runs, nothing prompts and nothing carries on in the background.
const SETTINGS: [&str; 7] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.logAllRefUpdates=false",
    "core.bigFileThreshold=8m",
    "credential.interactive=false",
    "maintenance.auto=false",
    "gc.autoDetach=false",
];

/// A transfer needs the user's credential, ssh, proxy and URL settings, so it reads their config.
/// These reset the rest of what `fetch` and `push` read, where no command-line option does.
const TRANSFER_SETTINGS: [&str; 22] = [
    // An empty value clears the list.
    "push.pushOption=",
    "push.negotiate=false",
    "push.useForceIfIncludes=false",
    "push.autoSetupRemote=false",
    "fetch.prune=false",
    "fetch.pruneTags=false",
    "fetch.bundleURI=",
    "fetch.fsckObjects=false",
    "fetch.negotiationAlgorithm=default",
    "fetch.showForcedUpdates=true",
    "fetch.writeCommitGraph=false",
    // Only a kept pack reports progress, which is how a slow fetch shows that it is alive.
    "fetch.unpackLimit=1",
    // `never` guards against submodules, which mail has none of. `user` is git's default.
    "protocol.file.allow=user",
    "core.attributesFile=/dev/null",
    "core.sharedRepository=false",
    "core.preferSymlinkRefs=false",
    "pack.indexVersion=2",
    "color.ui=false",
    "color.advice=false",
    "color.push=false",
    "color.remote=false",
    "color.transport=false",
];

/// The environment in which git reads no config but the repo's own.
pub(super) const NO_USER_CONFIG: [(&str, &str); 3] = [
    ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_CONFIG_COUNT", "0"),
];

/// The caller's directory may have been removed, or may be in a repo with settings of its own.
pub(super) const NEUTRAL_DIRECTORY: &str = "/";

fn build_command() -> Command {
    let mut git = build_command_without_settings();
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    git
}

fn build_command_without_settings() -> Command {
    let mut git = Command::new("git");
    git.current_dir(NEUTRAL_DIRECTORY);
    for name in CLEARED_VARIABLES {
        git.env_remove(name);
    }
    git.envs([
        ("GIT_TERMINAL_PROMPT", "0"),
        ("GCM_INTERACTIVE", "never"),
        // ssh would otherwise ask on the terminal, over the dashboard.
        ("SSH_ASKPASS", "false"),
        ("SSH_ASKPASS_REQUIRE", "force"),
        ("GIT_OPTIONAL_LOCKS", "0"),
        // git2 must be able to read what git creates, whatever the user's defaults are.
        ("GIT_DEFAULT_REF_FORMAT", "files"),
        ("GIT_DEFAULT_HASH", "sha1"),
    ]);
    git
}

/// Like [`build_bare_command`], but with the user's transport settings.
pub(super) fn build_transfer_command(repo: &Path) -> Command {
    let mut git = build_command();
    git.args(TRANSFER_SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    git.arg("--git-dir").arg(to_absolute(repo));
    git
}

/// A command on one of Postbox's own repos, which none of the user's settings affect.
pub(super) fn build_bare_command(repo: &Path) -> Command {
    let mut git = build_command();
    git.envs(NO_USER_CONFIG)
        .arg("--git-dir")
        .arg(to_absolute(repo));
    git
}

pub(super) fn build_work_tree_command(directory: &Path) -> Command {
    let mut git = build_command();
    git.current_dir(directory);
    git
}

/// Only for a query that runs no hook, and has to see the user's `core.hooksPath`.
pub(super) fn build_work_tree_command_with_hooks(directory: &Path) -> Command {
    let mut git = build_command_without_settings();
    git.current_dir(directory);
    git
}

fn to_absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

pub(super) fn create_bare(repo: &Path, branch: &str) -> Result<()> {
    let mut git = build_command();
    git.envs(NO_USER_CONFIG)
        .args(["init", "--quiet", "--bare", "--template="])
        .args(["--initial-branch", branch])
        .arg(to_absolute(repo));
    run(&mut git, LOCAL_TIMEOUT).map(drop)
}

/// Both paths are absolute. The objects are hard-linked where the file system allows it.
pub(super) fn clone_mirror(source: &Path, destination: &Path) -> Result<()> {
    let mut git = build_command();
    git.envs(NO_USER_CONFIG)
        .args(["clone", "--quiet", "--mirror", "--template="])
        .args([source, destination]);
    run(&mut git, LOCAL_TIMEOUT).map(drop)
}

/// Runs git and returns its stdout.
pub(super) fn try_run(git: &mut Command, timeout: Timeout) -> Result<String, GitError> {
    let finished = child::run(git, timeout).map_err(|error| GitError {
        reason: match error.kind() {
            std::io::ErrorKind::NotFound => {
                format!("git cannot be run ({error}); is it installed?")
            }
            _ => format!("git cannot be run ({error})"),
        },
        timed_out: false,
    })?;
    failpoint::reach();
    if finished.succeeded {
        return Ok(String::from_utf8_lossy(&finished.stdout).into_owned());
    }
    let is_progress_line = |line: &&str| {
        line.contains("% (")
            || line.ends_with(", done.")
            || line.starts_with("hint:")
            || line.contains("Total ")
    };
    let lines: Vec<&str> = finished
        .stderr
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_progress_line(line))
        .collect();
    let published = text::truncate_width(
        &text::to_single_line(&config::strip_credentials(&lines.join(" "))),
        300,
    );
    let reason = if finished.timed_out {
        "git got no answer in time".to_owned()
    } else {
        format!("git said: {published}")
    };
    Err(GitError {
        reason,
        timed_out: finished.timed_out,
    })
}

pub(super) fn run(git: &mut Command, timeout: Timeout) -> Result<String> {
    Ok(try_run(git, timeout)?)
}
