//! The data that `install` and `doctor` exchange with an adapter.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::hook::HookEventSpec;
use super::settings::{Document, Entry};
use crate::error::DocumentError;

/// What decides a client's profile directory.
pub struct ProfileEnvironment<'a> {
    /// The value of the client's `profile_variable`.
    pub variable: Option<&'a Path>,
    pub user_home: &'a Path,
    pub xdg_config_home: Option<&'a Path>,
}

/// How a client's `hooks_file` holds the hooks.
#[derive(Clone, Copy)]
pub enum HookFormat {
    /// A JSON file that is shared with the user: `hooks.EVENT` is a list of groups, and each has
    /// its handlers in `hooks`.
    JsonGroups {
        build_handler: fn(&HookEventSpec, command: &str) -> Value,
    },
    /// A file that is wholly Postbox's.
    OwnedFile {
        render: fn(&InstallContext) -> String,
        /// The `hook_command` in a rendered file.
        parse_command: fn(&str) -> Result<Option<String>, DocumentError>,
    },
}

pub struct InstallContext<'a> {
    /// The profile directory to install into.
    pub profile: &'a Path,
    /// The value of the client's `profile_variable` in this shell.
    pub profile_override: Option<&'a Path>,
    pub user_home: &'a Path,
    /// The absolute path of `postbox`.
    pub binary: &'a str,
    pub data_directory: &'a str,
    /// The shell command that handles one hook event.
    pub hook_command: String,
    /// The subcommands that an agent may run without approval.
    pub agent_commands: &'a [&'a str],
    pub mcp: bool,
    pub one_roster: bool,
}

impl InstallContext<'_> {
    /// The fields of a stdio server that most clients share.
    pub(super) fn build_mcp_server(&self) -> Value {
        json!({
            "command": self.binary,
            "args": ["mcp"],
            "env": { "POSTBOX_HOME": self.data_directory },
        })
    }
}

/// A file that `install` writes whole, and `uninstall` deletes.
#[derive(Debug, Clone)]
pub struct OwnedFile {
    pub path: PathBuf,
    pub description: &'static str,
    pub content: String,
}

/// Entries in one file that a plan lists under one `description`.
#[derive(Debug, Clone)]
pub struct EntryGroup {
    pub path: PathBuf,
    pub description: &'static str,
    pub entries: Vec<Entry>,
}

impl EntryGroup {
    pub(super) fn for_mcp_server(path: PathBuf, server: Entry) -> Self {
        Self {
            path,
            description: "the MCP server",
            entries: vec![server],
        }
    }
}

#[derive(Debug, Clone)]
pub struct SandboxPaths {
    pub data_directory: String,
    /// The only part of `data_directory` that a sandbox may write to.
    pub spool: String,
}

/// A client setting that stops installed hooks from running.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HookDiagnosis {
    /// False if the hooks may run all the same.
    pub is_certain: bool,
    pub detail: String,
    pub remedy: &'static str,
}

pub(super) fn diagnose_disabled_hooks(path: &Path, hooks: &dyn Document) -> Option<HookDiagnosis> {
    (hooks.get(&["disableAllHooks"]) == Some(true.into())).then(|| HookDiagnosis {
        is_certain: true,
        detail: format!("{} switches all hooks off", path.display()),
        remedy: "Remove `disableAllHooks` from it.",
    })
}
