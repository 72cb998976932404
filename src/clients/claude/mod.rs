//! Claude Code.

mod activity;
mod context_usage;
mod memory;
mod rewake;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::adapter::{Adapter, Descriptor, WakeAction};
use super::hook::{self, HookAnswer, HookEventKind, HookEventSpec, HookPayload};
use super::install::{EntryGroup, HookDiagnosis, InstallContext, diagnose_disabled_hooks};
use super::session::{Session, SessionSocket};
use super::settings::{Document, Entry, JsonDialect, Key};
use super::transcript::ContextUsage;
use super::wake_hook::WakeHook;
use super::worker::{ClientOutput, WorkerContext, find_last_event, sum_tokens};
use crate::config::environment::read_variable;
use crate::error::ClientError;
use crate::mail::AgentActivity;

const PID_VARIABLE: &str = "CLAUDE_PID";
const HOST_SESSION_VARIABLE: &str = "CLAUDE_CODE_HOST_SESSION_ID";
const SOCKET_VARIABLE: &str = "CLAUDE_CODE_MESSAGING_SOCKET";
const TOKEN_VARIABLE: &str = "CLAUDE_CODE_MESSAGING_TOKEN";
/// The plugin's name and its marketplace's, as in `.claude-plugin/marketplace.json`.
pub(crate) const PLUGIN_ID: &str = "postbox@postbox";
const ROSTER_TOOL: &str = "ListAgents";
const READ_ONLY_TOOLS: [&str; 3] = ["Read", "Grep", "Glob"];

const DESCRIPTOR: Descriptor = Descriptor {
    display_name: "Claude Code",
    program: "claude",
    marker_variable: "CLAUDE_CODE_SESSION_ID",
    session_variable: "CLAUDE_CODE_SESSION_ID",
    has_session_id_in_shell: true,
    // Not `CLAUDECODE`, which IDE extensions also set in the user's own terminal.
    child_variable: Some("CLAUDE_CODE_CHILD_SESSION"),
    other_session_variables: &[
        "CLAUDECODE",
        PID_VARIABLE,
        HOST_SESSION_VARIABLE,
        SOCKET_VARIABLE,
        TOKEN_VARIABLE,
    ],
    has_shared_process: false,
    accepts_context_between_tools: true,
    has_worker: true,
    profile_variable: "CLAUDE_CONFIG_DIR",
    default_profile: ".claude",
    hooks_file: "settings.json",
    settings_file: "settings.json",
    json_dialect: JsonDialect::Strict,
    data_directory_key: Some(&["env", "POSTBOX_HOME"]),
    writable_paths_key: Some(&["sandbox", "filesystem", "allowWrite"]),
    status_line_key: Some(&["statusLine"]),
    roster_tool: Some(ROSTER_TOOL),
};

pub(super) struct Claude;

impl Adapter for Claude {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn read_session_variables(&self, session: Session) -> Session {
        // Under another session id, the socket was inherited and would wake that session.
        let is_own_socket =
            read_variable(DESCRIPTOR.session_variable).is_none_or(|id| id == session.id);
        let socket = read_variable(SOCKET_VARIABLE).filter(|_| is_own_socket);
        Session {
            pid: read_variable(PID_VARIABLE).and_then(|pid| pid.parse().ok()),
            host_session: read_variable(HOST_SESSION_VARIABLE),
            socket: socket.map(|socket| SessionSocket {
                socket: socket.into(),
                token: read_variable(TOKEN_VARIABLE),
            }),
            ..session
        }
    }

    fn find_memory_directory(&self, transcript: &Path) -> Option<PathBuf> {
        memory::find_memory_directory(transcript)
    }

    fn read_context_usage(&self, transcript: &Path) -> Option<ContextUsage> {
        context_usage::read_context_usage(transcript)
    }

    fn read_activity(&self, transcript: &Path, session: &str, pid: u32) -> Option<AgentActivity> {
        activity::read_activity(transcript, session, pid)
    }

    fn plan_wake(&self, session: &Session, prompt: &str) -> Option<WakeAction> {
        let SessionSocket { socket, token } = session.socket.as_ref()?;
        let auth = token
            .as_ref()
            .map(|token| json!({ "type": "auth", "token": token }));
        let message = json!({ "type": "user", "message": { "role": "user", "content": prompt } });
        let lines = auth.into_iter().chain([message]);
        Some(WakeAction::WriteSocket {
            path: socket.clone(),
            payload: lines.map(|line| format!("{line}\n")).collect(),
        })
    }

    fn describe_wake_hook(&self) -> Option<&'static WakeHook> {
        Some(&rewake::WAKE_HOOK)
    }

    fn list_hook_events(&self) -> &'static [HookEventSpec] {
        hook::STANDARD_EVENTS
    }

    fn parse_hook_event(&self, payload: &HookPayload) -> Option<HookEventKind> {
        hook::parse_standard_event(payload)
    }

    fn format_hook_answer(&self, payload: &HookPayload, answer: &HookAnswer) -> Map<String, Value> {
        hook::format_standard_answer(answer, |text| {
            hook::format_additional_context(payload, text)
        })
    }

    fn list_install_entries(&self, context: &InstallContext) -> Vec<EntryGroup> {
        let in_settings = |description, entries| EntryGroup {
            path: context.profile.join(DESCRIPTOR.settings_file),
            description,
            entries,
        };
        let allow = |rule| Entry::Item(&["permissions", "allow"], rule);
        let commands = context.agent_commands.iter();
        let rules = commands.map(|command| allow(format!("Bash(postbox {command} *)")));
        let mut groups = vec![in_settings(
            "allow rules for agents' commands",
            rules.collect(),
        )];
        if context.one_roster {
            let rule = Entry::Item(&["permissions", "deny"], ROSTER_TOOL.to_owned());
            groups.push(in_settings("a deny rule for ListAgents", vec![rule]));
        }
        if context.mcp {
            let rule = allow("mcp__postbox".to_owned());
            groups.push(in_settings("an allow rule for the MCP tools", vec![rule]));
            let (path, key) = self.locate_mcp_server(context);
            let mut server = context.build_mcp_server();
            server["type"] = json!("stdio");
            groups.push(EntryGroup::for_mcp_server(
                path,
                Entry::Setting(key, server),
            ));
        }
        groups
    }

    /// `.claude.json` is beside the default profile directory, and inside any other.
    fn locate_mcp_server(&self, context: &InstallContext) -> (PathBuf, Key<'static>) {
        let is_default = context.profile == context.user_home.join(DESCRIPTOR.default_profile)
            && context.profile_override != Some(context.profile);
        let directory = if is_default {
            context.user_home
        } else {
            context.profile
        };
        (directory.join(".claude.json"), &["mcpServers", "postbox"])
    }

    fn diagnose_hooks(&self, profile: &Path, hooks: &dyn Document) -> Option<HookDiagnosis> {
        diagnose_disabled_hooks(&profile.join(DESCRIPTOR.hooks_file), hooks)
    }

    fn has_plugin(&self, settings: &dyn Document) -> bool {
        settings.get(&["enabledPlugins", PLUGIN_ID]) == Some(true.into())
    }

    /// `--restricted` confines file tools to the working directory, and ignores the hooks and allow
    /// rules in settings files.
    fn build_worker_arguments(&self, context: &WorkerContext) -> Result<Vec<String>, ClientError> {
        let rules = &context.settings.tools;
        let granted = rules.iter().filter_map(|rule| rule.split('(').next());
        let tools: BTreeSet<&str> = READ_ONLY_TOOLS.into_iter().chain(granted).collect();
        let flags = [
            "-p",
            "--output-format=json",
            "--no-session-persistence",
            "--restricted",
            "--strict-mcp-config",
            "--permission-mode=dontAsk",
        ];
        let mut arguments = Vec::from(flags.map(String::from));
        arguments.push(format!("--tools={}", Vec::from_iter(tools).join(",")));
        arguments.extend(rules.iter().map(|rule| format!("--allowed-tools={rule}")));
        arguments.extend(context.format_model_argument());
        Ok(arguments)
    }

    fn parse_worker_output<'a>(&self, events: &'a [Value]) -> ClientOutput<'a> {
        let result = find_last_event(events, "result");
        let message = result["result"].as_str();
        let billed = [
            "input_tokens",
            "cache_creation_input_tokens",
            "output_tokens",
        ];
        ClientOutput {
            tokens: sum_tokens(&result["usage"], &billed),
            message,
            error_message: message.filter(|_| result["is_error"] == true),
        }
    }
}
