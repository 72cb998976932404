//! Confines a Codex worker's reads to its working directory with a permission profile.
//!
//! Codex's `read-only` mode allows reads of the whole disk. A profile can be ignored by an older
//! version or overridden by managed settings, so it is verified before each turn.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use toml_edit::InlineTable;

use crate::clients::worker::WorkerContext;
use crate::error::ClientError;
use crate::mail::Id;
use crate::text;

/// The features that would let Codex act, or read, outside its sandbox.
const DISABLED_FEATURES: [&str; 8] = [
    "memories",
    "shell_snapshot",
    "hooks",
    "apps",
    "plugins",
    "multi_agent",
    "browser_use",
    "computer_use",
];
/// Codex puts a link to its executable on the `PATH` of each command, under this name.
const PRINT_EXECUTABLE: &str = r#"readlink "$(command -v apply_patch)""#;
/// `$1` is a file that the worker must be unable to read.
const PROBE: &str =
    r#"ls . >/dev/null && if cat "$1" >/dev/null 2>&1; then echo readable; else echo confined; fi"#;

/// The arguments that disable everything that runs outside the sandbox.
pub(super) fn build_feature_arguments(context: &WorkerContext) -> Result<Vec<String>, ClientError> {
    let servers = list_mcp_servers(context)?;
    let disabled_servers = servers
        .iter()
        .map(|server| format!("{}={{enabled=false}}", server["name"]));
    let settings = DISABLED_FEATURES
        .iter()
        .map(|feature| format!("features.{feature}=false"))
        .chain([
            "approval_policy=\"never\"".to_owned(),
            "shell_environment_policy.inherit=\"core\"".to_owned(),
            "web_search=\"disabled\"".to_owned(),
            format!(
                "mcp_servers={{{}}}",
                text::join_with_commas(disabled_servers)
            ),
        ]);
    Ok(settings
        .map(|setting| format!("--config={setting}"))
        .collect())
}

/// MCP servers run outside the sandbox, and can only be disabled by name.
fn list_mcp_servers(context: &WorkerContext) -> Result<Vec<Value>, ClientError> {
    let arguments = ["mcp", "list", "--json", "--config=features.plugins=false"];
    let output = (context.run_client)(&arguments.map(String::from))?;
    serde_json::from_slice(&output.stdout).map_err(|_| ClientError::Preflight {
        program: "codex",
        subcommand: "mcp list",
        reason: output
            .get_last_stderr_line()
            .unwrap_or("no reason given")
            .to_owned(),
    })
}

/// The arguments that confine Codex to `context.working_directory`, or an error if they do not.
pub(super) fn build_verified_sandbox_arguments(
    context: &WorkerContext,
) -> Result<Vec<String>, ClientError> {
    let run_script = |sandbox_arguments: &[String], script: &str| {
        let private_file = context.private_file.to_string_lossy();
        let shell = ["--", "/bin/sh", "-c", script, "sh", &private_file].map(String::from);
        (context.run_client)(&[&["sandbox".to_owned()], sandbox_arguments, &shell].concat())
    };
    // On Linux, Codex re-executes itself inside the sandbox. `codex` on the PATH may be a wrapper.
    let located = run_script(&[select_profile(":read-only")], PRINT_EXECUTABLE)?;
    let executable = PathBuf::from(String::from_utf8_lossy(&located.stdout).trim());
    let arguments = build_sandbox_arguments(context, &executable);
    let probe = run_script(&arguments, PROBE)?;
    let reason = match probe.stdout.trim_ascii() {
        b"confined" => return Ok(arguments),
        b"readable" => "its sandbox allows reads outside that directory",
        _ => probe
            .get_last_stderr_line()
            .unwrap_or("its sandbox did not start"),
    };
    Err(ClientError::NotConfined {
        client_name: "Codex",
        check_command: "codex sandbox -- true",
        working_directory: context.working_directory.to_owned(),
        reason: reason.to_owned(),
    })
}

fn build_sandbox_arguments(context: &WorkerContext, executable: &Path) -> Vec<String> {
    let mut rules = BTreeMap::from([
        (":minimal".to_owned(), "read"),
        (context.working_directory.display().to_string(), "read"),
    ]);
    if executable.is_absolute() {
        rules.insert(executable.display().to_string(), "read");
    }
    if context
        .data_directory
        .starts_with(context.working_directory)
    {
        rules.insert(context.data_directory.display().to_string(), "deny");
    }
    // Codex merges profiles of the same name, so a config file could widen a predictable one.
    let name = format!("postbox-worker-{}", Id::generate(context.now));
    vec![
        select_profile(&name),
        format!(
            "--config=permissions.{name}={{filesystem={}}}",
            InlineTable::from_iter(rules)
        ),
    ]
}

fn select_profile(name: &str) -> String {
    format!("--config=default_permissions=\"{name}\"")
}
