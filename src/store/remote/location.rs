//! Reading a git URL.

/// Hosts that serve every repo over https.
pub(super) const HTTPS_HOSTS: [&str; 4] =
    ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];

/// A git URL, in parts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct GitUrl<'a> {
    scheme: &'a str,
    /// With any port, and without any user.
    pub host: &'a str,
    /// Without `.git`, or slashes at either end.
    pub path: &'a str,
    raw_path: &'a str,
}

impl<'a> GitUrl<'a> {
    pub(crate) fn parse(url: &'a str) -> Self {
        let (scheme, authority, raw_path) = match (url.split_once("://"), url.split_once(':')) {
            (Some((scheme, rest)), _) => rest
                .split_once('/')
                .map_or((scheme, rest, ""), |(authority, path)| {
                    (scheme, authority, path)
                }),
            (None, Some((authority, path))) if !authority.contains('/') => ("ssh", authority, path),
            _ => ("file", "", url),
        };
        let host = authority.rsplit('@').next().unwrap_or_default();
        Self {
            scheme,
            host,
            path: raw_path.trim_matches('/').trim_end_matches(".git"),
            raw_path,
        }
    }

    pub(crate) fn is_local(&self) -> bool {
        self.scheme == "file"
    }

    pub(super) fn is_ssh(&self) -> bool {
        self.scheme == "ssh"
    }

    /// The https URL of the same repo, if this is an ssh URL at one of [`HTTPS_HOSTS`].
    pub(crate) fn to_https_alternative(&self) -> Option<String> {
        self.to_anonymous_url(|_| None)
            .filter(|url| self.is_ssh() && HTTPS_HOSTS.contains(&GitUrl::parse(url).host))
    }

    /// The host without its port.
    pub(super) fn get_host_name(&self) -> &'a str {
        self.host
            .rsplit_once(':')
            .map_or(self.host, |(name, _port)| name)
    }

    /// The URL for an anonymous read. An ssh host is tried over https, under the name that
    /// `resolve` returns for its alias.
    pub(super) fn to_anonymous_url(
        &self,
        resolve: impl FnOnce(&str) -> Option<String>,
    ) -> Option<String> {
        let (scheme, host) = match self.scheme {
            "http" | "https" | "git" => (self.scheme, self.host.to_owned()),
            "ssh" => {
                let input = self.get_host_name();
                let real = resolve(input);
                let name = real
                    .as_deref()
                    .and_then(web_host)
                    .or_else(|| web_host(input))?;
                ("https", name.to_owned())
            }
            _ => return None,
        };
        Some(format!(
            "{scheme}://{host}/{}",
            self.raw_path.trim_start_matches('/')
        ))
    }
}

/// The website of an ssh host that has a public name.
fn web_host(name: &str) -> Option<&str> {
    // Where GitHub, GitLab and Bitbucket serve ssh on port 443.
    let name = ["ssh.", "altssh."]
        .into_iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name);
    let (_, last) = name.rsplit_once('.')?;
    last.bytes()
        .all(|b| b.is_ascii_alphabetic())
        .then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stranger_tries_the_same_repo_without_credentials() {
        let anonymous = |url| GitUrl::parse(url).to_anonymous_url(|_| None);
        assert_eq!(
            anonymous("https://me:token@example.com/a/b.git").as_deref(),
            Some("https://example.com/a/b.git")
        );
        assert_eq!(
            anonymous("git@example.com:a/b.git").as_deref(),
            Some("https://example.com/a/b.git")
        );
        assert_eq!(
            anonymous("ssh://git@example.com:2222/a/b.git").as_deref(),
            Some("https://example.com/a/b.git")
        );
        assert_eq!(
            anonymous("ssh://git@ssh.example.com:443/a/b.git").as_deref(),
            Some("https://example.com/a/b.git")
        );
        assert_eq!(anonymous("ssh://git@127.0.0.1:2222/a.git"), None);
        assert_eq!(anonymous("/srv/a:b.git"), None);
    }
}
