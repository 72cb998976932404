//! What a co-founder needs in order to join.

use serde::Serialize;

use super::github;
use super::host::quote_shell_word;
use super::init::DEFAULT_BRANCH;
use super::package::REPOSITORY_URL;
use crate::Result;
use crate::clients::PLUGIN_ID;
use crate::config::RemoteConfig;
use crate::engine::Engine;
use crate::error::SetupError;
use crate::store::remote::GitUrl;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Invitation {
    /// What the inviter does first, as a sentence.
    pub access: String,
    /// The command that lets git on the co-founder's computer use the host, if it is known.
    pub sign_in: Option<&'static str>,
    /// What the co-founder runs.
    pub join: String,
    /// The commands that make a project's repo offer the Claude Code plugin to whoever opens it.
    pub plugin: [String; 2],
}

pub(crate) fn build_invitation(engine: &Engine) -> Result<Invitation> {
    let remote = engine.load_enrolment()?.remote;
    if engine.path(Engine::LOCAL_REMOTE).as_os_str() == remote.url.as_str() {
        return Err(SetupError::LocalFleet.into());
    }
    Ok(Invitation::from_remote(&remote))
}

impl Invitation {
    fn from_remote(remote: &RemoteConfig) -> Self {
        // The co-founder need not have an ssh key just because the inviter has one.
        let url = GitUrl::parse(&remote.url)
            .to_https_alternative()
            .unwrap_or_else(|| remote.redacted_url());
        let GitUrl {
            host, path: repo, ..
        } = GitUrl::parse(&url);
        let access = match host {
            github::HOST => format!(
                "Add them as a collaborator who can write: \
                 https://github.com/{repo}/settings/access"
            ),
            "gitlab.com" => format!(
                "Add them as a member who can push: https://gitlab.com/{repo}/-/project_members"
            ),
            _ => format!("Let them read and write {url}"),
        };
        let branch = if remote.branch == DEFAULT_BRANCH {
            String::new()
        } else {
            format!(" --branch {}", quote_shell_word(&remote.branch))
        };
        Self {
            access,
            sign_in: (host == github::HOST).then_some("gh auth login"),
            join: format!("postbox init {}{branch}", quote_shell_word(&url)),
            plugin: build_plugin_commands(),
        }
    }
}

fn build_plugin_commands() -> [String; 2] {
    let marketplace = match REPOSITORY_URL {
        "" => "URL_OF_POSTBOX_SOURCE".to_owned(),
        url => format!("{url}.git"),
    };
    [
        format!("claude plugin marketplace add {marketplace} --scope project"),
        format!("claude plugin install {PLUGIN_ID} --scope project"),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_test_invitation(url: &str, branch: &str) -> Invitation {
        Invitation::from_remote(&RemoteConfig {
            url: url.to_owned(),
            branch: branch.to_owned(),
            git_config: Vec::new(),
            git_env: Default::default(),
        })
    }

    #[test]
    fn links_to_the_hosts_access_page_and_keeps_credentials_out() {
        for url in [
            "git@github.com:northwind/agents.git",
            "https://maya:hunter2@github.com/northwind/agents",
        ] {
            let invitation = build_test_invitation(url, "postbox");
            assert!(
                invitation
                    .access
                    .ends_with("https://github.com/northwind/agents/settings/access"),
                "{invitation:?}"
            );
            assert!(!invitation.join.contains("hunter2") && !invitation.join.contains("--branch"));
        }
    }

    #[test]
    fn the_join_line_survives_a_shell() {
        let words =
            shlex::split(&build_test_invitation("/srv/R&D tools/agents.git", "main").join).unwrap();
        assert_eq!(
            words,
            [
                "postbox",
                "init",
                "/srv/R&D tools/agents.git",
                "--branch",
                "main"
            ]
        );
    }
}
