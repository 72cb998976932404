//! Environment variables that configure Postbox.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use crate::Result;
use crate::error::ConfigError;
use crate::platform::files;

/// `None` if `name` is unset, empty or not Unicode.
pub(crate) fn read_variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// `POSTBOX_HOME`, or the platform's directory for application data.
pub(crate) fn resolve_data_directory() -> Result<PathBuf> {
    match std::env::var_os("POSTBOX_HOME").filter(|directory| !directory.is_empty()) {
        Some(directory) => {
            let directory = files::expand_home(directory);
            require_expanded("POSTBOX_HOME", &directory)?;
            Ok(std::path::absolute(directory)?)
        }
        None => get_default_data_directory().ok_or_else(|| {
            ConfigError::NoUserHome {
                variable: "POSTBOX_HOME",
            }
            .into()
        }),
    }
}

/// The data directory when `POSTBOX_HOME` is unset.
pub(crate) fn get_default_data_directory() -> Option<PathBuf> {
    ProjectDirs::from("", "", "postbox").map(|directories| directories.data_dir().to_owned())
}

/// The variables that tell git how to run ssh.
pub(crate) fn read_git_variables() -> BTreeMap<String, String> {
    let names = ["GIT_SSH_COMMAND", "GIT_SSH", "GIT_SSH_VARIANT"];
    names
        .into_iter()
        .filter_map(|name| Some((name.to_owned(), read_variable(name)?)))
        .collect()
}

/// Fails if `path`, the value of the variable or option `name`, starts with a `~` or a variable that
/// quotes kept a shell from expanding.
pub(crate) fn require_expanded(name: &'static str, path: &Path) -> Result<()> {
    if path.to_string_lossy().starts_with(['~', '$']) {
        let path = path.to_owned();
        return Err(ConfigError::UnexpandedPath { name, path }.into());
    }
    Ok(())
}
