//! OpenCode. It has no hook commands, so a plugin sends its events in the standard format.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::adapter::{Adapter, Descriptor};
use super::hook::{self, HookAnswer, HookEventKind, HookEventSpec, HookPayload};
use super::install::{EntryGroup, HookFormat, InstallContext, ProfileEnvironment};
use super::settings::{Entry, JsonDialect, Key};
use crate::error::DocumentError;

const PLUGIN: &str = include_str!("../../assets/opencode/postbox.js");
/// Starts the one line of [`PLUGIN`] that `install` rewrites. A JSON object and `;` follow.
const INSTALLATION_PREFIX: &str = "const INSTALLATION = ";

const DESCRIPTOR: Descriptor = Descriptor {
    display_name: "OpenCode",
    program: "opencode",
    marker_variable: "OPENCODE",
    session_variable: "OPENCODE_SESSION_ID",
    has_session_id_in_shell: true,
    child_variable: None,
    other_session_variables: &[],
    has_shared_process: true,
    accepts_context_between_tools: true,
    has_worker: false,
    profile_variable: "OPENCODE_CONFIG_DIR",
    default_profile: ".config/opencode",
    hooks_file: "plugins/postbox.js",
    settings_file: "opencode.json",
    json_dialect: JsonDialect::WithCommentsAndTrailingCommas,
    data_directory_key: None,
    writable_paths_key: None,
    status_line_key: None,
    roster_tool: None,
};

/// The events that [`PLUGIN`] sends.
const EVENTS: &[HookEventSpec] = &[
    HookEventSpec::new("SessionStart", 10),
    HookEventSpec::new("UserPromptSubmit", 10),
    HookEventSpec::new("PostToolUse", 10),
    HookEventSpec::new("Stop", 10),
    HookEventSpec::new("SessionEnd", 10),
    HookEventSpec::new("PermissionRequest", 10),
];

pub(super) struct OpenCode;

impl Adapter for OpenCode {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn find_mcp_session_id<'a>(&self, metadata: &'a Map<String, Value>) -> Option<&'a str> {
        metadata.get("ai.opencode/sessionID")?.as_str()
    }

    fn list_hook_events(&self) -> &'static [HookEventSpec] {
        EVENTS
    }

    fn parse_hook_event(&self, payload: &HookPayload) -> Option<HookEventKind> {
        hook::parse_standard_event(payload)
    }

    fn format_hook_answer(&self, _: &HookPayload, answer: &HookAnswer) -> Map<String, Value> {
        hook::format_standard_answer(answer, hook::format_top_level_context)
    }

    fn locate_profile(&self, environment: &ProfileEnvironment) -> PathBuf {
        match (environment.variable, environment.xdg_config_home) {
            (Some(profile), _) => profile.to_owned(),
            (None, Some(config_home)) => config_home.join("opencode"),
            (None, None) => environment.user_home.join(DESCRIPTOR.default_profile),
        }
    }

    fn hook_format(&self) -> HookFormat {
        HookFormat::OwnedFile {
            render: render_plugin,
            parse_command: parse_hook_command,
        }
    }

    fn exports_data_directory(&self) -> bool {
        true
    }

    fn list_install_entries(&self, context: &InstallContext) -> Vec<EntryGroup> {
        let (path, key) = self.locate_mcp_server(context);
        let server = json!({
            "type": "local",
            "command": [context.binary, "mcp"],
            "environment": { "POSTBOX_HOME": context.data_directory },
        });
        let server = Entry::Setting(key, server);
        Vec::from_iter(
            context
                .mcp
                .then(|| EntryGroup::for_mcp_server(path, server)),
        )
    }

    fn locate_mcp_server(&self, context: &InstallContext) -> (PathBuf, Key<'static>) {
        let path = context.profile.join(DESCRIPTOR.settings_file);
        (path, &["mcp", "postbox"])
    }

    fn describe_changed_hooks(&self) -> Option<String> {
        Some("If OpenCode is running, run `opencode reload` or restart it.".to_owned())
    }
}

fn render_plugin(context: &InstallContext) -> String {
    let installation =
        json!({ "hookCommand": context.hook_command, "dataDirectory": context.data_directory });
    let render_line = |line: &str| {
        if line.starts_with(INSTALLATION_PREFIX) {
            format!("{INSTALLATION_PREFIX}{installation};\n")
        } else {
            format!("{line}\n")
        }
    };
    PLUGIN.lines().map(render_line).collect()
}

fn parse_hook_command(text: &str) -> Result<Option<String>, DocumentError> {
    let parse_line = |line: &str| {
        let object = line.strip_prefix(INSTALLATION_PREFIX)?.strip_suffix(';')?;
        let installation: Value = serde_json::from_str(object).ok()?;
        installation["hookCommand"].as_str().map(str::to_owned)
    };
    Ok(text.lines().find_map(parse_line))
}
