use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ConfigError;
use crate::mail::Name;
use crate::platform::files;

/// How to reach the fleet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoteConfig {
    pub url: String,
    pub branch: String,
    /// The ssh and credential settings of the clone that the URL was taken from, in git's order.
    #[serde(default)]
    pub git_config: Vec<(String, String)>,
    /// The founder's `GIT_SSH_COMMAND` and the like, which a scheduled tick would not inherit.
    #[serde(default)]
    pub git_env: BTreeMap<String, String>,
}

impl RemoteConfig {
    /// The URL without any user name or token.
    pub fn redacted_url(&self) -> String {
        strip_credentials(&self.url)
    }
}

/// Removes `user:token@` from every http(s) URL in the text.
pub(crate) fn strip_credentials(text: &str) -> String {
    let mut pieces = text.split("://");
    let mut clean = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let authority = piece.split(['/', ' ']).next().unwrap_or_default();
        let start = authority
            .rfind('@')
            .filter(|_| !clean.ends_with("ssh"))
            .map_or(0, |index| index + 1);
        clean = format!("{clean}://{}", &piece[start..]);
    }
    clean
}

/// Which machine of which fleet this is. It is kept outside the databases, so both can be rebuilt.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enrolment {
    pub machine: Name,
    pub founder: Name,
    pub remote: RemoteConfig,
}

impl Enrolment {
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(bytes) = files::read_if_present(path)? else {
            return Ok(None);
        };
        serde_json::from_slice(&bytes).map_err(|error| {
            ConfigError::InvalidEnrolment {
                path: path.to_owned(),
                line: error.line(),
            }
            .into()
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, &serde_json::to_vec_pretty(self)?)
    }
}
