//! The real clients on a scratch machine, connected to a mock model.
//!
//! `.ci/run` installs them with npm and names the directory in `POSTBOX_TEST_CLIENTS`.
//! No other copy is ever run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::{CommandOutput, LiveSession, Machine, MockModel, Runnable};

const HOOK_EVENTS: [&str; 5] = [
    "SessionStart",
    "UserPromptSubmit",
    "PostToolUse",
    "Stop",
    "SessionEnd",
];

fn find_installed_client(program: &str) -> PathBuf {
    let installed = std::env::var_os("POSTBOX_TEST_CLIENTS")
        .expect("POSTBOX_TEST_CLIENTS names the directory where .ci/run installed the clients");
    Path::new(&installed)
        .join("node_modules/.bin")
        .join(program)
}

/// A computer with `claude`, `codex` and `postbox` first on its `PATH`, and no hook installed yet.
#[derive(Debug, Clone)]
pub struct Clients {
    pub machine: Machine,
    /// The directory in which sessions start.
    pub working_directory: PathBuf,
    model_url: String,
}

impl Clients {
    pub fn new(machine: &Machine, model: &MockModel) -> Self {
        let clients = Self {
            machine: machine.clone(),
            working_directory: machine.user_home.join("work"),
            model_url: model.url(),
        };
        for directory in ["bin", "tmp", "work", ".claude", ".codex"] {
            fs::create_dir_all(clients.path(directory)).unwrap();
        }
        for (name, program) in [
            ("claude", find_installed_client("claude")),
            ("codex", find_installed_client("codex")),
            ("postbox", env!("CARGO_BIN_EXE_postbox").into()),
        ] {
            let program = program.canonicalize().unwrap();
            std::os::unix::fs::symlink(program, clients.path("bin").join(name)).unwrap();
        }
        let config = format!(
            r#"model = "mock"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false

[model_providers.mock]
name = "mock"
base_url = "{}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"#,
            clients.model_url
        );
        fs::write(clients.path(".codex/config.toml"), config).unwrap();
        clients
    }

    /// Adds `gemini`, `copilot` or `opencode`, with the settings that select the mock model.
    #[must_use]
    pub fn with_client(self, program: &str) -> Self {
        let installed = find_installed_client(program).canonicalize().unwrap();
        std::os::unix::fs::symlink(installed, self.path("bin").join(program)).unwrap();
        let (path, settings) = match program {
            "gemini" => (
                ".gemini/settings.json",
                json!({
                    "model": { "name": "gemini-2.5-flash" },
                    "general": { "enableAutoUpdate": false },
                    "privacy": { "usageStatisticsEnabled": false },
                    "security": { "auth": { "selectedType": "gemini-api-key" } },
                }),
            ),
            "opencode" => (
                ".config/opencode/opencode.json",
                json!({
                    "model": "mock/mock",
                    "autoupdate": false,
                    "provider": { "mock": {
                        "npm": "@ai-sdk/openai-compatible",
                        "options": { "baseURL": format!("{}/v1", self.model_url), "apiKey": "mock" },
                        "models": { "mock": {} },
                    } },
                }),
            ),
            _ => (".copilot/settings.json", json!({ "autoUpdate": false })),
        };
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), settings.to_string()).unwrap();
        self
    }

    /// Runs one turn of a client from [`Self::with_client`], in a new session or its latest one.
    pub fn run_client_turn(&self, program: &str, prompt: &str, is_resumed: bool) -> CommandOutput {
        let mut command = self.program(self.path("bin").join(program));
        let resume_flag = match program {
            "gemini" => {
                command
                    .env("GOOGLE_GEMINI_BASE_URL", &self.model_url)
                    .env("GEMINI_API_KEY", "mock")
                    .env("GEMINI_CLI_TRUST_WORKSPACE", "true");
                "--resume=latest"
            }
            "opencode" => {
                command
                    .env("OPENCODE_DISABLE_MODELS_FETCH", "1")
                    .args(["run", "--standalone"]);
                "--continue"
            }
            _ => {
                command
                    .env("COPILOT_OFFLINE", "true")
                    .env(
                        "COPILOT_PROVIDER_BASE_URL",
                        format!("{}/v1", self.model_url),
                    )
                    .env("COPILOT_MODEL", "mock")
                    .arg("--allow-tool=shell(postbox:*)");
                "--continue"
            }
        };
        command
            .args(is_resumed.then_some(resume_flag))
            .run_with_stdin(prompt)
    }

    /// Writes both clients' hook settings by hand, for tests that are not about `install`.
    #[must_use]
    pub fn with_hooks(self) -> Self {
        let hook = json!([{ "hooks": [{ "type": "command", "command": "postbox --hook" }] }]);
        let hooks: Value = HOOK_EVENTS
            .iter()
            .map(|event| (*event, hook.clone()))
            .collect();
        let claude = json!({ "hooks": hooks, "permissions": { "allow": ["Bash(postbox *)"] } });
        fs::write(self.path(".claude/settings.json"), claude.to_string()).unwrap();
        let codex = json!({ "hooks": hooks });
        fs::write(self.path(".codex/hooks.json"), codex.to_string()).unwrap();
        self
    }

    /// Turns on both clients' sandboxes. `codex_settings` selects the mode or permission profile.
    /// Claude Code may run `sh probe.sh` in its sandbox without approval.
    #[must_use]
    pub fn with_sandboxes(self, codex_settings: &str) -> Self {
        let sandbox = json!({
            "enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false,
        });
        let claude =
            json!({ "sandbox": sandbox, "permissions": { "allow": ["Bash(sh probe.sh)"] } });
        fs::write(self.path(".claude/settings.json"), claude.to_string()).unwrap();
        let path = self.path(".codex/config.toml");
        let config = fs::read_to_string(&path).unwrap();
        let config = config.replace(r#"sandbox_mode = "danger-full-access""#, codex_settings);
        fs::write(path, config).unwrap();
        self
    }

    pub fn path(&self, relative_path: &str) -> PathBuf {
        self.machine.user_home.join(relative_path)
    }

    /// Builds a command whose environment lets the clients reach only the mock model.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let inherited = super::get_search_path();
        let directories =
            std::iter::once(self.path("bin")).chain(std::env::split_paths(&inherited));
        let mut command = self.machine.program(program);
        command
            .current_dir(&self.working_directory)
            .env("PATH", std::env::join_paths(directories).unwrap())
            .env("SHELL", "/bin/bash")
            .env("CLAUDE_CONFIG_DIR", self.path(".claude"))
            .env("CODEX_HOME", self.path(".codex"))
            // Sandboxes can write to the temporary directory, so it must not contain the home.
            .env("TMPDIR", self.path("tmp"))
            .env("CLAUDE_CODE_TMPDIR", self.path("tmp"))
            .env("XDG_RUNTIME_DIR", &self.machine.user_home)
            .env("ANTHROPIC_BASE_URL", &self.model_url)
            .env("ANTHROPIC_API_KEY", "mock")
            .env("MOCK_KEY", "mock")
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        command
    }

    /// Runs a founder's command in the environment of [`Self::program`].
    pub fn run_postbox(&self, args: &[&str]) -> CommandOutput {
        self.program(self.path("bin/postbox")).args(args).run()
    }

    pub fn claude_command(&self, args: &[&str]) -> Command {
        let mut command = self.program(self.path("bin/claude"));
        command.args(args);
        command
    }

    pub fn codex_command(&self, args: &[&str]) -> Command {
        let mut command = self.program(self.path("bin/codex"));
        command.args(args);
        command
    }

    /// Runs one turn of Claude Code. `--name AGENT` in `extra_args` binds the session.
    pub fn run_claude_turn(&self, prompt: &str, extra_args: &[&str]) -> CommandOutput {
        self.claude_command(&["-p", prompt, "--permission-mode", "default"])
            .args(extra_args)
            .run()
    }

    pub fn run_codex_turn(&self, prompt: &str) -> CommandOutput {
        let flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust"];
        self.codex_command(&["exec"]).args(flags).arg(prompt).run()
    }

    /// A Claude Code session that stays open between turns, as the desktop app runs it.
    pub fn start_claude_session(&self, extra_args: &[&str]) -> LiveSession {
        let mut command = self.claude_command(&["-p", "--verbose", "--permission-mode", "default"]);
        command.args(["--input-format=stream-json", "--output-format=stream-json"]);
        LiveSession::spawn_claude(command.args(extra_args))
    }

    /// A Codex thread that stays open between turns, as its app and editor extension run it.
    pub fn start_codex_session(&self) -> LiveSession {
        LiveSession::spawn_codex(&mut self.codex_command(&["app-server"]))
    }
}
