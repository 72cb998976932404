//! Checks that a remote is private, and that pushes go where fetches come from.

use std::time::Duration;

use super::location::HTTPS_HOSTS;
use super::{GitUrl, Remote};
use crate::Result;
use crate::error::{GitError, SyncError};
use crate::platform::child::Timeout;
use crate::store::git;

const PROBE_TIMEOUT: Timeout = Timeout::Total(Duration::from_secs(10));

/// The result of reading a remote with no credentials.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Visibility {
    Public,
    /// The host refused the read: the repo is private, or the host throttles anonymous clients.
    Denied,
    /// The host offers no anonymous endpoint. Valid only if the remote itself is reachable.
    Uncheckable,
    /// The check failed, and a retry may succeed.
    Unknown(GitError),
}

/// Lowercase fragments of git's errors for HTTP 401, 403 and 404, a redirect to a login page, and
/// a refusal by `git daemon`.
const DENIAL_MESSAGES: [&str; 9] = [
    "unable to get password",
    "could not read username",
    "authentication failed",
    "returned error: 401",
    "returned error: 403",
    "returned error: 404",
    "' not found",
    "unable to update url base from redirection",
    "repository not exported",
];

/// Lowercase fragments of git's errors for a URL at which no git server can be contacted.
const NO_ENDPOINT_MESSAGES: [&str; 7] = [
    "could not resolve host",
    "failed to connect",
    "certificate",
    "ssl",
    "tls",
    "is this a git repository",
    "returned error: 400",
];

/// Classifies a failed anonymous read of `url`. Any unrecognised error is `Unknown`.
fn classify_failure(failure: GitError, url: &str, may_lack_endpoint: bool) -> Visibility {
    // The URL and the host name may themselves contain a fragment.
    let message = failure.reason.replace(url, "");
    let message = message.replace(GitUrl::parse(url).host, "").to_lowercase();
    let contains_any = |fragments: &[&str]| fragments.iter().any(|part| message.contains(part));
    if contains_any(&DENIAL_MESSAGES) {
        Visibility::Denied
    } else if may_lack_endpoint && contains_any(&NO_ENDPOINT_MESSAGES) {
        Visibility::Uncheckable
    } else {
        Visibility::Unknown(failure)
    }
}

impl Remote<'_> {
    /// The URLs that git really fetches from and pushes to, after the user's rewriting rules.
    pub(super) fn get_effective_urls(&self) -> Result<[String; 2]> {
        let mut git = self.build_git_command(self.repo);
        let listed = git::run(
            git.args([
                "-c",
                &format!("remote.postbox.url={}", self.config.url),
                "remote",
                "-v",
            ]),
            git::LOCAL_TIMEOUT,
        )?;
        let url = |direction| {
            listed
                .lines()
                .find_map(|line| line.strip_prefix("postbox\t")?.strip_suffix(direction))
        };
        Ok([" (fetch)", " (push)"]
            .map(|direction| url(direction).unwrap_or(&self.config.url).to_owned()))
    }

    /// Refuses a `pushInsteadOf` rule that would send mail to another repo.
    pub(crate) fn require_one_repo(&self) -> Result<()> {
        let [fetch, push] = self.get_effective_urls()?;
        if GitUrl::parse(&fetch).path != GitUrl::parse(&push).path {
            return Err(SyncError::PushRedirected.into());
        }
        Ok(())
    }

    fn get_anonymous_url(&self) -> Result<Option<String>> {
        let [url, _] = self.get_effective_urls()?;
        Ok(GitUrl::parse(&url).to_anonymous_url(|alias| self.resolve_ssh_host(alias)))
    }

    /// Whether the remote can be reachable while `anonymous_url` is not: an ssh host need not run
    /// a web server, and the anonymous read omits the proxy and certificates in git's config.
    fn may_lack_endpoint(&self, anonymous_url: &str) -> Result<bool> {
        let [url, _] = self.get_effective_urls()?;
        let is_ssh = GitUrl::parse(&url).is_ssh();
        if is_ssh && !HTTPS_HOSTS.contains(&GitUrl::parse(anonymous_url).host) {
            return Ok(true);
        }
        let pattern = r"^http\.(.*\.)?(proxy|ssl[a-z]*|curloptresolve)$";
        let mut git = self.build_git_command(self.repo);
        Ok(git::try_run(git.args(["config", "--get-regexp", pattern]), PROBE_TIMEOUT).is_ok())
    }

    /// Attempts to read the remote with no credentials.
    pub(crate) fn probe_visibility(&self) -> Result<Visibility> {
        let Some(anonymous) = self.get_anonymous_url()? else {
            return Ok(Visibility::Uncheckable);
        };
        let mut git = git::build_bare_command(self.repo);
        // HOME holds .netrc, which curl would offer.
        git.env("HOME", self.repo);
        // `classify_failure` matches untranslated messages.
        git.env("LC_ALL", "C");
        git.env_remove("GIT_ASKPASS").env_remove("NETRC");
        let Err(failure) = git::try_run(
            git.args(["ls-remote", "--", &anonymous, "HEAD"]),
            PROBE_TIMEOUT,
        ) else {
            return Ok(Visibility::Public);
        };
        let may_lack_endpoint = self.may_lack_endpoint(&anonymous)?;
        Ok(classify_failure(failure, &anonymous, may_lack_endpoint))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::RemoteConfig;

    #[test]
    fn only_a_refusal_or_a_missing_endpoint_is_a_verdict() {
        const URL: &str = "https://git.example.com/tls-team/mail.git";
        let classify = |message: &str, may_lack_endpoint| {
            let failure = GitError {
                reason: format!("git said: fatal: unable to access '{URL}/': {message}"),
                timed_out: false,
            };
            classify_failure(failure, URL, may_lack_endpoint)
        };
        let no_server = "Failed to connect to git.example.com port 443";
        assert_eq!(classify(no_server, true), Visibility::Uncheckable);
        assert!(matches!(classify(no_server, false), Visibility::Unknown(_)));
        assert_eq!(
            classify("The requested URL returned error: 403", true),
            Visibility::Denied
        );
        for message in [
            "The requested URL returned error: 429",
            "Empty reply from server",
        ] {
            assert!(matches!(classify(message, true), Visibility::Unknown(_)));
        }
    }

    #[test]
    #[ignore = "needs ssh"]
    fn an_ssh_alias_is_tried_at_the_host_behind_it() {
        let scratch = tempfile::tempdir().unwrap();
        let (repo, ssh_config) = (scratch.path().join("mail.git"), scratch.path().join("ssh"));
        git::create_bare(&repo, "main").unwrap();
        std::fs::write(&ssh_config, "Host work\n  HostName ssh.example.com\n").unwrap();
        let anonymous = |url: &str| {
            let config = RemoteConfig {
                url: url.to_owned(),
                branch: "postbox".to_owned(),
                git_config: Vec::new(),
                git_env: [(
                    "GIT_SSH_COMMAND".to_owned(),
                    format!("ssh -F '{}'", ssh_config.display()),
                )]
                .into(),
            };
            Remote::new(&config, &repo).get_anonymous_url().unwrap()
        };
        assert_eq!(
            anonymous("git@work:firm/mail.git").as_deref(),
            Some("https://example.com/firm/mail.git")
        );
        assert_eq!(anonymous("git@nas:mail.git"), None);
    }
}
