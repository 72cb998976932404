//! Codex.

mod confinement;
mod context_usage;
mod permissions;

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::adapter::{Adapter, Descriptor, WakeAction};
use super::hook::{self, HookAnswer, HookEventKind, HookEventSpec, HookPayload};
use super::install::{
    EntryGroup, HookDiagnosis, InstallContext, SandboxPaths, diagnose_disabled_hooks,
};
use super::session::Session;
use super::settings::{Document, Entry, JsonDialect, Key};
use super::transcript::ContextUsage;
use super::worker::{ClientOutput, WorkerContext, find_last_event, sum_tokens};
use crate::error::{ClientError, DocumentError};
use crate::platform::Process;
use crate::text;

const DESCRIPTOR: Descriptor = Descriptor {
    display_name: "Codex",
    program: "codex",
    marker_variable: "CODEX_THREAD_ID",
    session_variable: "CODEX_THREAD_ID",
    has_session_id_in_shell: true,
    child_variable: None,
    other_session_variables: &[],
    has_shared_process: true,
    accepts_context_between_tools: true,
    has_worker: true,
    profile_variable: "CODEX_HOME",
    default_profile: ".codex",
    hooks_file: "hooks.json",
    settings_file: "config.toml",
    json_dialect: JsonDialect::Strict,
    data_directory_key: Some(&["shell_environment_policy", "set", "POSTBOX_HOME"]),
    writable_paths_key: Some(permissions::WRITABLE_ROOTS),
    status_line_key: None,
    roster_tool: None,
};

pub(super) struct Codex;

impl Adapter for Codex {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn find_shared_process(&self) -> Option<Process> {
        Process::find_ancestor(DESCRIPTOR.program)
    }

    /// Codex names the session in each request, and not in the server's environment.
    fn find_mcp_session_id<'a>(&self, metadata: &'a Map<String, Value>) -> Option<&'a str> {
        metadata.get("x-codex-turn-metadata")?["thread_id"].as_str()
    }

    fn read_context_usage(&self, transcript: &Path) -> Option<ContextUsage> {
        context_usage::read_context_usage(transcript)
    }

    fn plan_wake(&self, session: &Session, prompt: &str) -> Option<WakeAction> {
        Some(WakeAction::RunClient {
            client: session.client,
            profile: session.profile.clone(),
            subcommand: "queue",
            arguments: vec![
                format!("--thread={}", session.id),
                "--message".to_owned(),
                prompt.to_owned(),
            ],
        })
    }

    fn list_hook_events(&self) -> &'static [HookEventSpec] {
        hook::EVENTS_WITHOUT_NOTIFICATION
    }

    fn is_own_payload(&self, payload: &HookPayload) -> bool {
        let transcript = payload.transcript_path.as_deref();
        let file_name = transcript.and_then(|path| path.file_name()?.to_str());
        payload.turn_id.is_some() || file_name.is_some_and(|name| name.starts_with("rollout-"))
    }

    fn parse_hook_event(&self, payload: &HookPayload) -> Option<HookEventKind> {
        hook::parse_standard_event(payload)
    }

    fn format_hook_answer(&self, payload: &HookPayload, answer: &HookAnswer) -> Map<String, Value> {
        hook::format_standard_answer(answer, |text| {
            // At `Stop`, Codex ignores additional context.
            if payload.hook_event_name == "Stop" {
                hook::format_block_decision(text)
            } else {
                hook::format_additional_context(payload, text)
            }
        })
    }

    fn list_install_entries(&self, context: &InstallContext) -> Vec<EntryGroup> {
        Vec::from_iter(context.mcp.then(|| EntryGroup {
            path: self.locate_mcp_server(context).0,
            description: "the MCP server",
            entries: vec![
                Entry::Setting(
                    &["mcp_servers", "postbox", "command"],
                    json!(context.binary),
                ),
                Entry::Setting(&["mcp_servers", "postbox", "args"], json!(["mcp"])),
                Entry::Setting(
                    &["mcp_servers", "postbox", "env", "POSTBOX_HOME"],
                    json!(context.data_directory),
                ),
            ],
        }))
    }

    fn locate_mcp_server(&self, context: &InstallContext) -> (PathBuf, Key<'static>) {
        let path = context.profile.join(DESCRIPTOR.settings_file);
        (path, &["mcp_servers", "postbox"])
    }

    fn grant_spool(
        &self,
        settings: &mut dyn Document,
        paths: &SandboxPaths,
    ) -> Result<(), DocumentError> {
        permissions::grant_spool(settings, paths)
    }

    fn revoke_spool(
        &self,
        settings: &mut dyn Document,
        paths: &SandboxPaths,
    ) -> Result<(), DocumentError> {
        permissions::revoke_spool(settings, paths)
    }

    fn describe_changed_hooks(&self) -> Option<String> {
        Some(
            "Codex skips a new or changed hook until you trust it: open Codex and review them \
             with /hooks."
                .to_owned(),
        )
    }

    fn describe_shifted_hooks(&self, events: &[&str]) -> Option<String> {
        Some(format!(
            "Your own hooks on {} have moved up a place. Codex trusts hooks by position, so \
             trust them again with /hooks.",
            text::join_with_commas(events)
        ))
    }

    /// Codex records trust in `config.toml`, under keys that start with the hooks file's path.
    fn diagnose_hooks(&self, profile: &Path, hooks: &dyn Document) -> Option<HookDiagnosis> {
        let hooks_file = profile.join(DESCRIPTOR.hooks_file);
        if let Some(diagnosis) = diagnose_disabled_hooks(&hooks_file, hooks) {
            return Some(diagnosis);
        }
        let is_trusted = std::fs::read_to_string(profile.join(DESCRIPTOR.settings_file))
            .is_ok_and(|config| config.contains("hooks.json:user_prompt_submit:"));
        (!is_trusted).then(|| HookDiagnosis {
            is_certain: false,
            detail: format!(
                "Codex has no record that you trust {}, and skips hooks until you do",
                hooks_file.display()
            ),
            remedy: "Open Codex and review them with /hooks.",
        })
    }

    fn build_worker_arguments(&self, context: &WorkerContext) -> Result<Vec<String>, ClientError> {
        let flags = [
            "exec",
            "--json",
            "--ephemeral",
            "--skip-git-repo-check",
            "--ignore-rules",
        ];
        let mut arguments = Vec::from(flags.map(String::from));
        arguments.extend(confinement::build_feature_arguments(context)?);
        arguments.extend(confinement::build_verified_sandbox_arguments(context)?);
        arguments.extend(context.format_model_argument());
        Ok(arguments)
    }

    fn parse_worker_output<'a>(&self, events: &'a [Value]) -> ClientOutput<'a> {
        let usage = &find_last_event(events, "turn.completed")["usage"];
        let message = events
            .iter()
            .map(|event| &event["item"])
            .rfind(|item| item["type"] == "agent_message");
        ClientOutput {
            tokens: sum_tokens(usage, &["input_tokens", "output_tokens"])
                .saturating_sub(sum_tokens(usage, &["cached_input_tokens"])),
            message: message.and_then(|item| item["text"].as_str()),
            error_message: find_last_event(events, "turn.failed")["error"]["message"].as_str(),
        }
    }
}
