//! The fleet's remote, through the system `git`.

mod attachments;
mod checks;
mod location;
mod ssh;

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) use self::checks::Visibility;
pub(crate) use self::location::GitUrl;
use self::ssh::SharedConnection;
use super::git;
use super::repo::{self, Commit, Oid};
use crate::Result;
use crate::config::RemoteConfig;
use crate::error::GitError;
use crate::mail::Name;
use crate::platform::child::Timeout;

/// Where the copy of the default branch is kept, in a repo of its own.
pub(crate) const CODE_REF: &str = "refs/postbox/code";
/// Not `origin`, to which any `remote.origin.*` in the user's config would apply.
const CODE_REMOTE: &str = "postbox-code";

/// What the remote holds, from one `ls-remote`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct RefListing {
    pub tip: Option<Oid>,
    /// The default branch's commit, unless that is the mail branch.
    pub default_branch: Option<Oid>,
    pub presence: BTreeMap<String, Oid>,
}

pub(crate) struct Remote<'a> {
    config: &'a RemoteConfig,
    repo: &'a Path,
    socket_directory: Option<PathBuf>,
}

impl<'a> Remote<'a> {
    /// `repo` is the private bare repo that it fetches into and pushes from.
    pub(crate) fn new(config: &'a RemoteConfig, repo: &'a Path) -> Self {
        Self {
            config,
            repo,
            socket_directory: None,
        }
    }

    /// Reuses one ssh connection through a socket in `directory`, which no sandbox may write to.
    #[must_use]
    pub(crate) fn with_socket_directory(self, directory: PathBuf) -> Self {
        Self {
            socket_directory: Some(directory),
            ..self
        }
    }

    /// Makes the remote of a fleet that lives on this machine only.
    pub(crate) fn create_local(directory: &Path) -> Result<()> {
        git::create_bare(directory, "main")
    }

    pub(crate) fn is_valid_branch(branch: &str) -> bool {
        !branch.starts_with('-')
            && branch != "HEAD"
            && git2::Reference::is_valid_name(&format!("refs/heads/{branch}"))
    }

    fn build_git_command(&self, repo: &Path) -> Command {
        let mut git = git::build_transfer_command(repo);
        git.envs(&self.config.git_env);
        // The environment, unlike arguments, is hidden from other users; a setting
        // may hold a token.
        for (i, (key, value)) in self.config.git_config.iter().enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{i}"), key)
                .env(format!("GIT_CONFIG_VALUE_{i}"), value);
            git.env("GIT_CONFIG_COUNT", (i + 1).to_string());
        }
        git
    }

    /// Runs the git command that `add_arguments` completes, over the shared connection if any.
    fn run_transfer(
        &self,
        repo: &Path,
        timeout: Timeout,
        add_arguments: impl Fn(&mut Command) -> &mut Command,
    ) -> Result<String, GitError> {
        if let Some(connection) = self.find_shared_connection() {
            let mut git = self.build_git_command(repo);
            connection.configure(&mut git);
            match git::try_run(add_arguments(&mut git), timeout) {
                Err(failure) if failure.timed_out => {
                    connection.close();
                    return Err(failure);
                }
                Err(failure) if connection.is_cause_of(&failure) => SharedConnection::disable(),
                result => return result,
            }
        }
        git::try_run(add_arguments(&mut self.build_git_command(repo)), timeout)
    }

    /// For a remote on this machine, git starts the serving `program` itself, and that would read
    /// the user's config too. Another user's repo needs it, for `safe.directory`.
    fn build_server_option(&self, program: &str) -> Option<String> {
        let url = &self.config.url;
        let path = Path::new(url.strip_prefix("file://").unwrap_or(url));
        let is_own = path.is_absolute()
            && path.metadata().ok()?.uid() == rustix::process::geteuid().as_raw();
        let variables = git::NO_USER_CONFIG.map(|(name, value)| format!("{name}={value}"));
        is_own.then(|| format!("--{program}={} git-{program}", variables.join(" ")))
    }

    /// A remote on this disk has no host to clear up after a push of ours that was killed.
    pub(crate) fn break_stale_locks(&self, ref_names: &[String]) {
        let url = &self.config.url;
        let directory = Path::new(url.strip_prefix("file://").unwrap_or(url));
        if directory.is_absolute() {
            repo::Repo::break_stale_locks(directory, ref_names);
        }
    }

    fn format_branch_ref(&self) -> String {
        format!("refs/heads/{}", self.config.branch)
    }

    pub(crate) fn list_refs(&self, timeout: Timeout) -> Result<RefListing, GitError> {
        let (branch, presence) = (
            self.format_branch_ref(),
            format!("{}*", repo::PRESENCE_REFS),
        );
        let output = self.run_transfer(self.repo, timeout, |git| {
            git.arg("ls-remote")
                .args(self.build_server_option("upload-pack"))
                .args([
                    "--symref",
                    "--",
                    &self.config.url,
                    "HEAD",
                    &branch,
                    &presence,
                ])
        })?;
        let mut listing = RefListing::default();
        for (value, name) in output.lines().filter_map(|line| line.split_once('\t')) {
            let Ok(commit) = value.parse() else { continue };
            match name {
                "HEAD" if !output.starts_with(&format!("ref: {branch}\t")) => {
                    listing.default_branch = Some(commit)
                }
                _ if name == branch => listing.tip = Some(commit),
                _ if name.starts_with(repo::PRESENCE_REFS) => {
                    listing.presence.insert(name.to_owned(), commit);
                }
                _ => {}
            }
        }
        Ok(listing)
    }

    fn fetch(&self, repo: &Path, args: &[&str], timeout: Timeout) -> Result<(), GitError> {
        let options = [
            "fetch",
            "--progress",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--no-auto-gc",
        ];
        self.run_transfer(repo, timeout, |git| {
            git.args(options)
                .args(self.build_server_option("upload-pack"))
                .args(args)
        })
        .map(drop)
    }

    /// Fetches the mail branch and every machine's presence. It fails if the branch is missing.
    pub(crate) fn fetch_mail(&self, timeout: Timeout) -> Result<(), GitError> {
        let mail = format!("+{}:{}", self.format_branch_ref(), repo::TIP_REF);
        let presence = format!("+{0}*:{0}*", repo::PRESENCE_REFS);
        self.fetch(
            self.repo,
            &["--prune", "--", &self.config.url, &mail, &presence],
            timeout,
        )
    }

    /// Fetches the mail branch into a temporary ref, for verification. Returns the ref's name.
    pub(crate) fn fetch_to_temporary_ref(
        &self,
        timeout: Timeout,
    ) -> Result<&'static str, GitError> {
        const TEMPORARY_REF: &str = "refs/postbox/aside";
        self.fetch(
            self.repo,
            &[
                "--",
                &self.config.url,
                &format!("+{}:{TEMPORARY_REF}", self.format_branch_ref()),
            ],
            timeout,
        )
        .map(|()| TEMPORARY_REF)
    }

    /// Fetches the default branch without its files. A filter sticks to a repo, so
    /// this has its own.
    pub(crate) fn fetch_default_branch(&self, code_repo: &Path, timeout: Timeout) -> Result<()> {
        if !code_repo.exists() {
            git::create_bare(code_repo, "main")?;
        }
        git::run(
            git::build_bare_command(code_repo).args([
                "config",
                "--",
                &format!("remote.{CODE_REMOTE}.url"),
                &self.config.url,
            ]),
            git::LOCAL_TIMEOUT,
        )?;
        Ok(self.fetch(
            code_repo,
            &[
                "--filter=blob:none",
                CODE_REMOTE,
                &format!("+HEAD:{CODE_REF}"),
            ],
            timeout,
        )?)
    }

    fn push(&self, args: &[&str], timeout: Timeout) -> Result<(), GitError> {
        let options = [
            "push",
            "--progress",
            "--no-verify",
            "--no-signed",
            "--no-follow-tags",
            "--recurse-submodules=no",
        ];
        self.run_transfer(self.repo, timeout, |git| {
            git.args(options)
                .args(self.build_server_option("receive-pack"))
                .args(args)
        })
        .map(drop)
    }

    /// Moves the branch only if it is still at `expected`:
    /// a plain push could bring back what was just purged.
    pub(crate) fn push_mail(
        &self,
        commit: Commit,
        expected: Option<Oid>,
        timeout: Timeout,
    ) -> Result<(), GitError> {
        let branch = self.format_branch_ref();
        let lease = format!(
            "--force-with-lease={branch}:{}",
            expected.map(|tip| tip.to_string()).unwrap_or_default()
        );
        self.push(
            &[
                &lease,
                "--",
                &self.config.url,
                &format!("{}:{branch}", commit.id()),
            ],
            timeout,
        )
    }

    /// Sets the staging ref of a purge to `tip`, or deletes it.
    pub(crate) fn push_staged_history(
        &self,
        tip: Option<Commit>,
        timeout: Timeout,
    ) -> Result<(), GitError> {
        let source = tip.map(|tip| tip.id().to_string()).unwrap_or_default();
        let refspec = format!("+{source}:{}", repo::STAGING_REF);
        self.push(&["--", &self.config.url, &refspec], timeout)
    }

    pub(crate) fn push_presence(
        &self,
        machine: &Name,
        commit: Commit,
        timeout: Timeout,
    ) -> Result<(), GitError> {
        self.push(
            &[
                "--",
                &self.config.url,
                &format!("+{}:{}", commit.id(), repo::format_presence_ref(machine)),
            ],
            timeout,
        )
    }
}
