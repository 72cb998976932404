//! The interface that each client implements.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::hook::{HookAnswer, HookEventKind, HookEventSpec, HookPayload};
use super::install::{
    EntryGroup, HookDiagnosis, HookFormat, InstallContext, OwnedFile, ProfileEnvironment,
    SandboxPaths,
};
use super::session::Session;
use super::settings::{Document, JsonDialect, Key};
use super::transcript::ContextUsage;
use super::wake_hook::WakeHook;
use super::worker::{ClientOutput, WorkerContext};
use crate::config::Client;
use crate::error::{ClientError, DocumentError};
use crate::mail::AgentActivity;
use crate::platform::Process;

/// A client's constants.
#[derive(Debug)]
pub struct Descriptor {
    pub display_name: &'static str,
    /// The executable's name, which is also the value of `--client`.
    pub program: &'static str,
    /// Marks the commands that an agent runs, and tells nested clients apart.
    pub marker_variable: &'static str,
    /// Holds the session id.
    pub session_variable: &'static str,
    /// If false, only hooks get `session_variable`, and a command's session is found from its
    /// ancestor processes.
    pub has_session_id_in_shell: bool,
    /// Set in an agent's commands even when `marker_variable` is not.
    pub child_variable: Option<&'static str>,
    /// The other variables that those commands inherit from the session.
    pub other_session_variables: &'static [&'static str],
    /// Several sessions can run in one process, which exports no pid.
    pub has_shared_process: bool,
    /// Context that is added after a tool call reaches the agent, and never a subagent.
    pub accepts_context_between_tools: bool,
    /// The adapter implements the worker methods.
    pub has_worker: bool,
    /// Overrides the profile directory, which holds the client's settings and login.
    pub profile_variable: &'static str,
    /// The default profile directory, relative to the user's home directory.
    pub default_profile: &'static str,
    /// The file with the hooks, relative to the profile directory.
    pub hooks_file: &'static str,
    /// The file with the keys below, relative to the profile directory.
    pub settings_file: &'static str,
    pub json_dialect: JsonDialect,
    /// The setting that exports `POSTBOX_HOME` to an agent's commands.
    pub data_directory_key: Option<Key<'static>>,
    /// The list of paths that sandboxed commands may write to.
    pub writable_paths_key: Option<Key<'static>>,
    /// The object that holds the status line's command.
    pub status_line_key: Option<Key<'static>>,
    /// The client's own tool for listing sessions, which `--one-roster` denies.
    pub roster_tool: Option<&'static str>,
}

impl Descriptor {
    /// Whether an agent's commands may have no session until Postbox's hooks have run.
    pub fn needs_hook_for_session_id(&self) -> bool {
        self.marker_variable != self.session_variable
    }
}

/// How to submit a prompt to an idle session.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum WakeAction {
    WriteSocket {
        path: PathBuf,
        payload: String,
    },
    RunClient {
        client: Client,
        profile: Option<PathBuf>,
        subcommand: &'static str,
        arguments: Vec<String>,
    },
}

/// A method with a default body is a feature that a client may lack.
pub trait Adapter {
    fn descriptor(&self) -> &'static Descriptor;

    // Sessions.

    /// Adds to `session` what the client exports besides its id and profile directory.
    fn read_session_variables(&self, session: Session) -> Session {
        session
    }

    /// The client's process, from one of its hooks. Used only with `has_shared_process`.
    fn find_shared_process(&self) -> Option<Process> {
        Process::find_non_shell_ancestor().map(Process::find)
    }

    /// The session id in an MCP request's `_meta` object.
    fn find_mcp_session_id<'a>(&self, _metadata: &'a Map<String, Value>) -> Option<&'a str> {
        None
    }

    /// The activity that the client itself records for the session in the process `pid`.
    fn read_activity(
        &self,
        _transcript: &Path,
        _session: &str,
        _pid: u32,
    ) -> Option<AgentActivity> {
        None
    }

    /// The directory whose notes the client gives to later sessions of the same project.
    fn find_memory_directory(&self, _transcript: &Path) -> Option<PathBuf> {
        None
    }

    /// `None` if the transcript's last lines do not tell.
    fn read_context_usage(&self, _transcript: &Path) -> Option<ContextUsage> {
        None
    }

    /// `None` if `session` cannot be woken.
    fn plan_wake(&self, _session: &Session, _prompt: &str) -> Option<WakeAction> {
        None
    }

    /// The hook that wakes a session when [`Self::plan_wake`] does not.
    fn describe_wake_hook(&self) -> Option<&'static WakeHook> {
        None
    }

    // Hooks. These run on every prompt, so they do no I/O for one.

    /// The events that `install` subscribes to.
    fn list_hook_events(&self) -> &'static [HookEventSpec];

    /// Whether `payload` has a field that only this client sends. The default client needs none.
    fn is_own_payload(&self, _payload: &HookPayload) -> bool {
        false
    }

    /// `None` for an event that Postbox ignores.
    fn parse_hook_event(&self, payload: &HookPayload) -> Option<HookEventKind>;

    /// The object to print in response to `payload`. An empty one is not printed.
    fn format_hook_answer(&self, payload: &HookPayload, answer: &HookAnswer) -> Map<String, Value>;

    // Install and doctor.

    /// The profile directory that the client uses in `environment`.
    fn locate_profile(&self, environment: &ProfileEnvironment) -> PathBuf {
        environment.variable.map_or_else(
            || {
                environment
                    .user_home
                    .join(self.descriptor().default_profile)
            },
            Path::to_owned,
        )
    }

    fn hook_format(&self) -> HookFormat {
        HookFormat::JsonGroups {
            build_handler: |event, command| json!({ "type": "command", "command": command, "timeout": event.timeout_seconds }),
        }
    }

    /// Whether an install can set `POSTBOX_HOME` in an agent's commands.
    fn exports_data_directory(&self) -> bool {
        self.descriptor().data_directory_key.is_some()
    }

    /// The files to install besides the hooks and the skill.
    fn list_owned_files(&self, _context: &InstallContext) -> Vec<OwnedFile> {
        Vec::new()
    }

    /// The entries to install besides the hooks, `POSTBOX_HOME` and sandbox access.
    fn list_install_entries(&self, context: &InstallContext) -> Vec<EntryGroup>;

    /// The file and key under which `postbox mcp` is registered.
    fn locate_mcp_server(&self, context: &InstallContext) -> (PathBuf, Key<'static>);

    /// Lets sandboxed commands write to `paths.spool`.
    fn grant_spool(
        &self,
        settings: &mut dyn Document,
        paths: &SandboxPaths,
    ) -> Result<(), DocumentError> {
        let key = self.descriptor().writable_paths_key;
        key.map_or(Ok(()), |key| settings.add_item(key, &paths.spool))
    }

    /// Reverts [`Self::grant_spool`].
    fn revoke_spool(
        &self,
        settings: &mut dyn Document,
        paths: &SandboxPaths,
    ) -> Result<(), DocumentError> {
        if let Some(key) = self.descriptor().writable_paths_key {
            settings.remove_item(key, &paths.spool);
        }
        Ok(())
    }

    /// What the user must do after `install` has changed the hooks.
    fn describe_changed_hooks(&self) -> Option<String> {
        None
    }

    /// What the user must do after `uninstall` has shifted their own hooks on `events`.
    fn describe_shifted_hooks(&self, _events: &[&str]) -> Option<String> {
        None
    }

    /// Why the client would skip the installed hooks. `settings` is the parsed hooks file, or the
    /// settings file if the hooks file is Postbox's own.
    fn diagnose_hooks(&self, _profile: &Path, _settings: &dyn Document) -> Option<HookDiagnosis> {
        None
    }

    /// Whether `settings` enable Postbox's plugin, which has the same hooks as an install.
    fn has_plugin(&self, _settings: &dyn Document) -> bool {
        false
    }

    // Worker.

    /// The arguments of one headless turn that reads its prompt from stdin, and is confined to
    /// `context.working_directory`.
    fn build_worker_arguments(&self, _context: &WorkerContext) -> Result<Vec<String>, ClientError> {
        let client_name = self.descriptor().display_name;
        Err(ClientError::NoWorker { client_name })
    }

    /// `events` are the JSON lines that the turn printed.
    fn parse_worker_output<'a>(&self, _events: &'a [Value]) -> ClientOutput<'a> {
        ClientOutput::default()
    }
}
