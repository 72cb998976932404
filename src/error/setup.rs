//! Why `init`, `install`, `uninstall`, `doctor`, `invite`, `ping` or `demo` failed.

use std::io;
use std::path::PathBuf;

use super::Error;
use super::client::DocumentError;
use crate::mail::{Id, Name};
use crate::text;

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("this computer has a fleet already")]
    FleetExists,
    #[error("{source}")]
    GitMissing { source: Box<Error> },
    #[error("cannot reach {url}: {source}")]
    RemoteUnreachable {
        url: String,
        https_url: Option<String>,
        source: Box<Error>,
    },
    #[error("anyone can read {url}")]
    PublicRemote { url: String },
    #[error("there is no repo at {}", .path.display())]
    NoRepo { path: PathBuf },
    #[error("git does not allow that branch name: {branch:?}")]
    InvalidBranch { branch: String },
    #[error("this fleet lives on this computer only, so nobody else can reach it")]
    LocalFleet,
    #[error("the path {} is not UTF-8, so no settings file can name it", .path.display())]
    NonUtf8Path { path: PathBuf },
    #[error("this copy of Postbox is in uv's cache, which hooks cannot rely on: {}", .path.display())]
    TemporaryBinary { path: PathBuf },
    #[error("gh did not print the address of the new repo {name}")]
    CreatedRepoUnknown { name: String },
    #[error("{} already serves the fleet in {}", .profile.display(), .data_directory.display())]
    ProfileInUse {
        profile: PathBuf,
        data_directory: PathBuf,
    },
    #[error("{} is damaged", .path.display())]
    InvalidManifest { path: PathBuf },
    #[error("cannot use {}: {source}", .path.display())]
    InvalidSettingsFile {
        path: PathBuf,
        source: DocumentError,
    },
    #[error("another program has just changed {}", .path.display())]
    ConcurrentEdit { path: PathBuf },
    #[error("`--git-hook` needs a git repo: {source}")]
    NotInRepo { source: Box<Error> },
    #[error("{} is in the way", .path.display())]
    HookBackupExists { path: PathBuf },
    #[error("{} is not UTF-8 text, so no line can be added to it", .path.display())]
    HookFileNotText { path: PathBuf },
    #[error("{manager} rewrites {}, so a check in it would not last", .path.display())]
    HookNotDurable {
        path: PathBuf,
        manager: &'static str,
    },
    #[error("git runs no hook in this repo: `core.hooksPath` is {}, which has none", .path.display())]
    HooksDisabled { path: PathBuf },
    #[error("cannot start the {job}: {source}")]
    SchedulerStart { job: String, source: Box<Error> },
    #[error("{source}")]
    RolledBack { source: Box<Error> },
    #[error("{source}")]
    RollbackFailed {
        source: Box<Error>,
        rollback_error: Box<Error>,
        backup_directory: PathBuf,
    },
    #[error("cannot write in {}: {source}", .path.display())]
    DirectoryUnwritable { path: PathBuf, source: io::Error },
    #[error("broken: {}", text::join_with_commas(.checks))]
    ChecksFailed { checks: Vec<String> },
    #[error("the wall held the test letter")]
    ProbeHeld,
    #[error("the test letter {} has gone", .id.short())]
    ProbeMissing { id: Id },
    #[error("the test letter has not reached {recipient}")]
    ProbeUndelivered {
        id: Id,
        recipient: Name,
        remote_machines: Vec<Name>,
    },
    #[error("{} is not empty", .path.display())]
    DemoDirectoryNotEmpty { path: PathBuf },
    #[error("the demo's script is broken: {reason}")]
    InvalidDemoScript { reason: String },
}
