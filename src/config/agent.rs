use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::mail::Name;

/// A supported agent client. Its behaviour is in `crate::clients`.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::EnumIter,
)]
#[serde(rename_all = "lowercase")]
pub enum Client {
    #[default]
    Claude,
    Codex,
    Gemini,
    Copilot,
    #[value(name = "opencode")]
    OpenCode,
}

/// When mail is delivered to an agent.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
pub enum DeliveryMode {
    /// With the next prompt that a person types. Starts no model turn
    #[default]
    Prompt,
    /// Also when a turn ends, which makes that turn longer
    TurnEnd,
    /// Also by waking an idle session, which starts a paid turn
    Wake,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentSettings {
    pub delivery: DeliveryMode,
    pub worker: WorkerSettings,
    /// A shell command that starts the agent's session.
    pub keep_alive: Option<String>,
    /// The working directory of its worker and its keep-alive command.
    #[serde(rename = "folder")]
    pub working_directory: Option<PathBuf>,
}

/// How an agent's asks are answered while no session holds its name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkerSettings {
    pub is_on: bool,
    /// `None`: the client of its last session.
    pub client: Option<Client>,
    pub model: Option<String>,
    /// Claude Code permission rules, granted on top of the read-only tools.
    pub tools: Vec<String>,
    /// The agents whose workers' letters it answers.
    pub allow: Vec<Name>,
    #[serde(rename = "deadline_seconds")]
    pub timeout_seconds: u32,
}

impl Default for WorkerSettings {
    fn default() -> Self {
        Self {
            is_on: false,
            client: None,
            model: None,
            tools: Vec::new(),
            allow: Vec::new(),
            timeout_seconds: 300,
        }
    }
}
