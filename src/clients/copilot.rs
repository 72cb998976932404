//! GitHub Copilot CLI.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::adapter::{Adapter, Descriptor};
use super::hook::{self, HookAnswer, HookEventKind, HookEventSpec, HookPayload};
use super::install::{
    EntryGroup, HookDiagnosis, HookFormat, InstallContext, diagnose_disabled_hooks,
};
use super::settings::{Document, Entry, JsonDialect, Key};
use crate::config::environment::read_variable;
use crate::error::DocumentError;

const CHILD_VARIABLE: &str = "COPILOT_CLI";

const DESCRIPTOR: Descriptor = Descriptor {
    display_name: "Copilot CLI",
    program: "copilot",
    marker_variable: "COPILOT_AGENT_SESSION_ID",
    session_variable: "COPILOT_AGENT_SESSION_ID",
    has_session_id_in_shell: true,
    child_variable: Some(CHILD_VARIABLE),
    other_session_variables: &[],
    has_shared_process: true,
    accepts_context_between_tools: true,
    has_worker: false,
    profile_variable: "COPILOT_HOME",
    default_profile: ".copilot",
    hooks_file: "hooks/postbox.json",
    settings_file: "settings.json",
    json_dialect: JsonDialect::WithComments,
    data_directory_key: None,
    // Its sandbox also confines hooks, which need more than the spool.
    writable_paths_key: None,
    status_line_key: None,
    roster_tool: None,
};

/// Under these names, as opposed to its camel-case ones, Copilot sends the standard payloads.
const EVENTS: &[HookEventSpec] = &[
    HookEventSpec::new("SessionStart", 10),
    HookEventSpec::new("UserPromptSubmit", 10),
    HookEventSpec::new("PostToolUse", 10),
    HookEventSpec::new("Stop", 10),
    HookEventSpec::new("SessionEnd", 3),
    // Not `PermissionRequest`, which also fires for a call that a rule then allows.
    HookEventSpec::new("Notification", 10),
];

pub(super) struct Copilot;

impl Adapter for Copilot {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn list_hook_events(&self) -> &'static [HookEventSpec] {
        EVENTS
    }

    /// Copilot also runs the hooks of Claude Code's project settings and plugins, which name no
    /// client, and it discards an answer in Claude Code's format.
    fn is_own_payload(&self, payload: &HookPayload) -> bool {
        payload.timestamp.is_some() && read_variable(CHILD_VARIABLE).is_some()
    }

    fn parse_hook_event(&self, payload: &HookPayload) -> Option<HookEventKind> {
        hook::parse_standard_event(payload).filter(|_| !payload.is_continuation_prompt())
    }

    fn format_hook_answer(&self, payload: &HookPayload, answer: &HookAnswer) -> Map<String, Value> {
        hook::format_standard_answer(answer, |text| {
            if payload.hook_event_name == "Stop" {
                hook::format_continuation_prompt(text)
            } else {
                hook::format_top_level_context(text)
            }
        })
    }

    fn hook_format(&self) -> HookFormat {
        HookFormat::OwnedFile {
            render: |context| render_hooks(&context.hook_command),
            parse_command: parse_hook_command,
        }
    }

    fn list_install_entries(&self, context: &InstallContext) -> Vec<EntryGroup> {
        let (path, key) = self.locate_mcp_server(context);
        let mut server = context.build_mcp_server();
        (server["type"], server["tools"]) = (json!("local"), json!(["*"]));
        let server = Entry::Setting(key, server);
        Vec::from_iter(
            context
                .mcp
                .then(|| EntryGroup::for_mcp_server(path, server)),
        )
    }

    fn locate_mcp_server(&self, context: &InstallContext) -> (PathBuf, Key<'static>) {
        let path = context.profile.join("mcp-config.json");
        (path, &["mcpServers", "postbox"])
    }

    fn describe_changed_hooks(&self) -> Option<String> {
        Some(
            "Restart Copilot CLI. It has no global allow rules: approve `postbox` once in each \
             repo, or start it with --allow-tool 'shell(postbox:*)'."
                .to_owned(),
        )
    }

    fn diagnose_hooks(&self, profile: &Path, settings: &dyn Document) -> Option<HookDiagnosis> {
        let path = profile.join(DESCRIPTOR.settings_file);
        let is_sandboxed = settings.get(&["sandbox", "enabled"]) == Some(true.into());
        diagnose_disabled_hooks(&path, settings).or_else(|| {
            is_sandboxed.then(|| HookDiagnosis {
                is_certain: true,
                detail: format!(
                    "{} runs hooks in a sandbox, where they cannot deliver mail",
                    path.display()
                ),
                remedy: "Run this agent in Claude Code or Codex, whose sandboxes Postbox supports, \
                         or run `/sandbox disable` in Copilot CLI.",
            })
        })
    }
}

fn render_hooks(command: &str) -> String {
    let build_entry = |event: &HookEventSpec| {
        let handler =
            json!({ "type": "command", "bash": command, "timeoutSec": event.timeout_seconds });
        (event.name, json!([handler]))
    };
    let hooks: Value = EVENTS.iter().map(build_entry).collect();
    format!("{:#}\n", json!({ "version": 1, "hooks": hooks }))
}

fn parse_hook_command(text: &str) -> Result<Option<String>, DocumentError> {
    let file: Value = serde_json::from_str(text).map_err(|error| DocumentError::InvalidJson {
        reason: error.to_string(),
    })?;
    let command = file["hooks"]["UserPromptSubmit"][0]["bash"].as_str();
    Ok(command.map(str::to_owned))
}
