//! Creates a fleet's repo through GitHub's own CLI, `gh`, which holds the user's credentials.

use std::process::Command;
use std::time::Duration;

use crate::Result;
use crate::error::SetupError;
use crate::platform::program;

pub(super) const HOST: &str = "github.com";
const STATUS_TIMEOUT: Duration = Duration::from_secs(10);
const COMMAND_TIMEOUT: Duration = Duration::from_secs(60);

/// `NAME` or `OWNER/NAME`, in the characters that GitHub allows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RepoName(String);

impl RepoName {
    /// Spaces become dashes, as they do on GitHub's own form.
    pub(crate) fn parse(input: &str) -> Option<Self> {
        let input = Vec::from_iter(input.split_whitespace()).join("-");
        let is_valid = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        input.splitn(2, '/').all(is_valid).then_some(Self(input))
    }
}

fn run_gh(args: &[&str], timeout: Duration) -> Result<String> {
    let mut gh = Command::new("gh");
    gh.args(args).env("GH_HOST", HOST).env("NO_COLOR", "1");
    program::capture_stdout(gh.env_remove("GH_FORCE_TTY"), timeout)
}

/// False too if `gh` is not installed, or GitHub does not answer.
pub(crate) fn is_signed_in() -> bool {
    run_gh(&["auth", "status", "--hostname", HOST], STATUS_TIMEOUT).is_ok()
}

/// Returns the https URL of the new repo.
pub(crate) fn create_private_repo(RepoName(name): &RepoName) -> Result<String> {
    let output = run_gh(&["repo", "create", name, "--private"], COMMAND_TIMEOUT)?;
    let mut words = output.split_whitespace();
    let url = words.find(|word| word.starts_with("https://"));
    url.map(str::to_owned)
        .ok_or_else(|| SetupError::CreatedRepoUnknown { name: name.clone() }.into())
}

/// Makes `gh` git's credential helper for GitHub, in the user's global git config.
pub(crate) fn configure_git() -> Result<()> {
    run_gh(&["auth", "setup-git", "--hostname", HOST], COMMAND_TIMEOUT).map(drop)
}
