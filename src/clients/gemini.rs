//! Gemini CLI.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::adapter::{Adapter, Descriptor};
use super::hook::{self, ActivityEvent, HookAnswer, HookEventKind, HookEventSpec, HookPayload};
use super::install::{
    EntryGroup, HookDiagnosis, HookFormat, InstallContext, OwnedFile, ProfileEnvironment,
};
use super::session::Session;
use super::settings::{Document, Entry, JsonDialect, Key};
use super::transcript::find_last_record;
use crate::platform::Process;

const DESCRIPTOR: Descriptor = Descriptor {
    display_name: "Gemini CLI",
    program: "gemini",
    marker_variable: "GEMINI_CLI",
    session_variable: "GEMINI_SESSION_ID",
    has_session_id_in_shell: false,
    child_variable: Some("GEMINI_CLI_IN_SHELL"),
    other_session_variables: &[],
    has_shared_process: false,
    // A subagent's `AfterTool` event is identical to its parent's.
    accepts_context_between_tools: false,
    has_worker: false,
    profile_variable: "GEMINI_CLI_HOME",
    default_profile: ".gemini",
    hooks_file: "settings.json",
    settings_file: "settings.json",
    json_dialect: JsonDialect::WithComments,
    data_directory_key: None,
    writable_paths_key: None,
    status_line_key: None,
    roster_tool: None,
};

const EVENTS: &[HookEventSpec] = &[
    HookEventSpec::new("SessionStart", 10),
    HookEventSpec::new("BeforeAgent", 10),
    HookEventSpec::new("AfterTool", 10),
    HookEventSpec::new("AfterAgent", 10),
    HookEventSpec::new("SessionEnd", 3),
    HookEventSpec::new("Notification", 10),
];

/// The `prompt_response` of a turn that failed or was interrupted before the model responded.
const EMPTY_RESPONSE: &[u8] = b"[no response text]";

pub(super) struct Gemini;

impl Adapter for Gemini {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn read_session_variables(&self, session: Session) -> Session {
        Session {
            pid: Process::find_non_shell_ancestor(),
            ..session
        }
    }

    fn list_hook_events(&self) -> &'static [HookEventSpec] {
        EVENTS
    }

    fn parse_hook_event(&self, payload: &HookPayload) -> Option<HookEventKind> {
        match payload.hook_event_name.as_str() {
            _ if payload.session_id.is_empty() => None,
            "BeforeAgent" => (!payload.is_continuation_prompt()).then_some(HookEventKind::Prompt),
            "AfterTool" => Some(HookEventKind::ToolDone),
            "AfterAgent" if !has_model_responded(payload) => {
                Some(HookEventKind::Activity(ActivityEvent::Idle))
            }
            "Notification" if payload.notification_type.as_deref() == Some("ToolPermission") => {
                Some(HookEventKind::Activity(ActivityEvent::Blocked))
            }
            // `stop_hook_active` is false after a continuation that called a tool. A new prompt ends
            // every lease, so one that remains from an earlier stop belongs to a continuation.
            "AfterAgent" => Some(HookEventKind::Stop {
                was_continued: true,
            }),
            _ => hook::parse_standard_event(payload),
        }
    }

    fn format_hook_answer(&self, payload: &HookPayload, answer: &HookAnswer) -> Map<String, Value> {
        hook::format_standard_answer(answer, |text| {
            if payload.hook_event_name == "AfterAgent" {
                hook::format_continuation_prompt(text)
            } else {
                hook::format_additional_context(payload, text)
            }
        })
    }

    /// `GEMINI_CLI_HOME` replaces the user's home directory, not the profile directory.
    fn locate_profile(&self, environment: &ProfileEnvironment) -> PathBuf {
        let home = environment.variable.unwrap_or(environment.user_home);
        home.join(DESCRIPTOR.default_profile)
    }

    fn hook_format(&self) -> HookFormat {
        HookFormat::JsonGroups {
            build_handler: |event, command| {
                let timeout_ms = event.timeout_seconds * 1000;
                json!({
                    "name": "postbox", "type": "command", "command": command, "timeout": timeout_ms,
                })
            },
        }
    }

    fn list_install_entries(&self, context: &InstallContext) -> Vec<EntryGroup> {
        let (path, key) = self.locate_mcp_server(context);
        let server = Entry::Setting(key, context.build_mcp_server());
        Vec::from_iter(
            context
                .mcp
                .then(|| EntryGroup::for_mcp_server(path, server)),
        )
    }

    fn list_owned_files(&self, context: &InstallContext) -> Vec<OwnedFile> {
        vec![OwnedFile {
            path: context.profile.join("policies/postbox.toml"),
            description: "allow rules for agents' commands",
            content: render_policy(context),
        }]
    }

    fn locate_mcp_server(&self, context: &InstallContext) -> (PathBuf, Key<'static>) {
        let path = context.profile.join(DESCRIPTOR.settings_file);
        (path, &["mcpServers", "postbox"])
    }

    fn diagnose_hooks(&self, profile: &Path, settings: &dyn Document) -> Option<HookDiagnosis> {
        let disabled = settings.get(&["hooksConfig", "disabled"]);
        let is_listed = |names: Value| {
            names
                .as_array()
                .is_some_and(|names| names.contains(&json!("postbox")))
        };
        let remedy = if settings.get(&["hooksConfig", "enabled"]) == Some(false.into()) {
            "Remove `hooksConfig.enabled` from it."
        } else if disabled.is_some_and(is_listed) {
            "Run `/hooks enable postbox` in Gemini CLI."
        } else {
            return None;
        };
        let path = profile.join(DESCRIPTOR.settings_file);
        Some(HookDiagnosis {
            is_certain: true,
            detail: format!("{} switches Postbox's hooks off", path.display()),
            remedy,
        })
    }
}

/// `AfterAgent` also fires after a failed or interrupted model call. In a continuation,
/// `prompt_response` still holds the earlier response, so only the transcript tells.
fn has_model_responded(payload: &HookPayload) -> bool {
    if payload.stop_hook_active != Some(true) {
        let response = payload.prompt_response.as_ref();
        return response.is_none_or(|response| response.0 != EMPTY_RESPONSE);
    }
    let is_response = |line: &[u8]| {
        let record: Value = serde_json::from_slice(line).ok()?;
        match record["type"].as_str() {
            Some("gemini") => Some(true),
            Some("user") => Some(false),
            _ => record.get("$rewindTo").map(|_| false),
        }
    };
    let transcript = payload.transcript_path.as_deref();
    transcript.and_then(|path| find_last_record(path, is_response)) != Some(false)
}

/// The rules have the lowest priority, so that any rule of the user's overrides them.
fn render_policy(context: &InstallContext) -> String {
    let format_rule = |conditions: &str| {
        format!("\n[[rule]]\n{conditions}\ndecision = \"allow\"\npriority = 0\n")
    };
    let commands = context.agent_commands.iter();
    let prefixes: String = commands
        .map(|command| format!("  \"postbox {command}\",\n"))
        .collect();
    let mut policy = "# Written by `postbox install`, which overwrites changes.\n".to_owned();
    policy += &format_rule(&format!(
        "toolName = \"run_shell_command\"\ncommandPrefix = [\n{prefixes}]"
    ));
    if context.mcp {
        policy += &format_rule("mcpName = \"postbox\"\ntoolName = \"*\"");
    }
    policy
}
