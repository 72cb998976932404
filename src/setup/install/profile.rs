//! One client profile, and what Postbox adds to each of its files.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::hooks::{self, HookTarget};
use super::json::JsonDocument;
use super::sandbox::SandboxAccess;
use super::settings_file::{SettingsFile, read_parsed};
use crate::Result;
use crate::clients::install::{HookFormat, InstallContext, OwnedFile};
use crate::clients::settings::Entry;
use crate::config::Client;
use crate::error::DocumentError;
use crate::setup::host::{Host, quote_shell_word};

pub(super) const SKILL: &str = include_str!("../../../plugin/skills/postbox/SKILL.md");

/// The commands that an agent may run without approval. None may be for founders only.
const AGENT_COMMANDS: [&str; 30] = [
    "send",
    "reply",
    "inbox",
    "sent",
    "search",
    "thread",
    "read",
    "drain",
    "ack",
    "close",
    "take",
    "nudge",
    "forward",
    "away",
    "recall",
    "wait",
    "triage",
    "tasks",
    "agents",
    "claim",
    "working",
    "handoff",
    "digest",
    "status",
    "sync",
    "doctor",
    "ping",
    "origin list",
    "wall check",
    "wall held",
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub client: Client,
    #[serde(rename = "folder")]
    pub directory: PathBuf,
    /// `postbox mcp` is registered.
    pub mcp: bool,
    /// The client's own session-listing tool is denied, so that agents see one roster.
    pub one_roster: bool,
    /// `postbox statusline` is in the client's status line.
    #[serde(default)]
    pub status_line: bool,
}

impl Profile {
    pub fn new(client: Client, directory: PathBuf) -> Self {
        Self {
            client,
            directory,
            mcp: false,
            one_roster: false,
            status_line: false,
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let real = |profile: &Self| {
            profile
                .directory
                .canonicalize()
                .unwrap_or_else(|_| profile.directory.clone())
        };
        self.client == other.client && real(self) == real(other)
    }

    /// The command that installs it, or repairs it.
    pub fn build_install_command(&self, host: &Host) -> String {
        let mut command = "postbox install".to_owned();
        if self.client != Client::default() {
            command += &format!(" --client {}", self.client.descriptor().program);
        }
        if self.directory != host.get_profile_directory(self.client) {
            command += &format!(
                " --profile {}",
                quote_shell_word(&self.directory.to_string_lossy())
            );
        }
        command
    }

    pub fn hooks_file(&self) -> PathBuf {
        self.directory.join(self.client.descriptor().hooks_file)
    }

    pub fn skill_file(&self) -> PathBuf {
        self.directory.join("skills/postbox/SKILL.md")
    }

    /// The settings that decide whether hooks run: the hooks file, unless that is Postbox's own.
    pub(in crate::setup) fn read_hook_settings(&self) -> Result<JsonDocument> {
        let descriptor = self.client.descriptor();
        let file = match self.client.adapter().hook_format() {
            HookFormat::JsonGroups { .. } => descriptor.hooks_file,
            HookFormat::OwnedFile { .. } => descriptor.settings_file,
        };
        read_parsed(&self.directory.join(file), |text| {
            JsonDocument::parse(text, descriptor.json_dialect)
        })
    }

    /// Each event that the client needs a hook for, with the target of the installed one.
    pub(in crate::setup) fn read_hook_targets(
        &self,
    ) -> Result<Vec<(&'static str, Option<HookTarget>)>> {
        let adapter = self.client.adapter();
        let HookFormat::OwnedFile { parse_command, .. } = adapter.hook_format() else {
            return Ok(hooks::list_targets(&self.read_hook_settings()?, self.client).collect());
        };
        let target = read_parsed(&self.hooks_file(), |text| {
            if text.trim().is_empty() {
                return Ok(None);
            }
            let target =
                parse_command(text)?.and_then(|command| HookTarget::from_command(&command));
            target.map(Some).ok_or(DocumentError::ForeignHookFile)
        })?;
        let events = adapter.list_hook_events().iter();
        Ok(events.map(|event| (event.name, target.clone())).collect())
    }

    pub(in crate::setup) fn build_owned_files(&self, host: &Host) -> Vec<OwnedFile> {
        let (adapter, context) = (self.client.adapter(), self.to_install_context(host));
        let mut files = Vec::new();
        if let HookFormat::OwnedFile { render, .. } = adapter.hook_format() {
            files.push(OwnedFile {
                path: self.hooks_file(),
                description: "hooks",
                content: render(&context),
            });
        }
        files.extend(adapter.list_owned_files(&context));
        files.push(OwnedFile {
            path: self.skill_file(),
            description: "the skill",
            content: SKILL.to_owned(),
        });
        files
    }

    fn to_install_context<'a>(&'a self, host: &'a Host) -> InstallContext<'a> {
        InstallContext {
            profile: &self.directory,
            profile_override: host.get_profile_override(self.client),
            user_home: &host.user_home,
            binary: &host.binary,
            data_directory: &host.data_directory,
            hook_command: host.build_shell_command(&self.client.format_hook_arguments()),
            agent_commands: &AGENT_COMMANDS,
            mcp: self.mcp,
            one_roster: self.one_roster,
        }
    }

    pub(super) fn has_mcp_server(&self, host: &Host) -> Result<bool> {
        let context = self.to_install_context(host);
        let (path, key) = self.client.adapter().locate_mcp_server(&context);
        SettingsFile::new(self.client, path).contains_key(key)
    }

    /// The file with the sandbox settings, and no other entry.
    pub(in crate::setup) fn build_sandbox_file(&self, host: &Host) -> SettingsFile {
        let path = self.directory.join(self.client.descriptor().settings_file);
        SettingsFile::new(self.client, path)
            .with_sandbox(SandboxAccess::new(self.client, &host.data_directory))
    }

    /// `replaced_directory` is the data directory of another fleet, whose entries are removed.
    pub(in crate::setup) fn build_settings_files(
        &self,
        host: &Host,
        replaced_directory: Option<&Path>,
    ) -> Vec<SettingsFile> {
        let client = self.client;
        let (descriptor, context) = (client.descriptor(), self.to_install_context(host));
        let export = |path: &str| {
            let key = descriptor.data_directory_key;
            Vec::from_iter(key.map(|key| Entry::Setting(key, json!(path))))
        };
        let mut settings = self.build_sandbox_file(host);
        if let Some(replaced) = replaced_directory.map(Path::to_string_lossy) {
            settings.replace_fleet(SandboxAccess::new(client, &replaced), export(&replaced));
        }
        if !host.is_default_data_directory {
            settings.add_entries("POSTBOX_HOME", export(&host.data_directory));
        }
        if let Some(key) = descriptor.status_line_key.filter(|_| self.status_line) {
            let entry = Entry::StatusLine(key, host.build_shell_command("statusline"));
            settings.add_entries("the status line", [entry]);
        }
        let (hooks_file, hook_command) = (self.hooks_file(), context.hook_command.clone());
        let mut files = match client.adapter().hook_format() {
            HookFormat::OwnedFile { .. } => vec![settings],
            HookFormat::JsonGroups { .. } if settings.path == hooks_file => {
                vec![settings.with_hooks(hook_command)]
            }
            HookFormat::JsonGroups { .. } => {
                let hooks = SettingsFile::new(client, hooks_file).with_hooks(hook_command);
                vec![hooks, settings]
            }
        };
        for group in client.adapter().list_install_entries(&context) {
            let file = match files.iter().position(|file| file.path == group.path) {
                Some(index) => &mut files[index],
                None => files.push_mut(SettingsFile::new(client, group.path)),
            };
            file.add_entries(group.description, group.entries);
        }
        files
    }
}
