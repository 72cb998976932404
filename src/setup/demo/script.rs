//! The schema of `assets/demo.yaml`.

use serde::Deserialize;

use crate::Result;
use crate::error::SetupError;
use crate::mail::{ActivityState, Kind, Name, Origin};
use crate::store::state::records::{SavedView, Usage};
use crate::text::yaml;

#[derive(Deserialize)]
pub(super) struct Script {
    pub origins: Vec<Origin>,
    pub machines: Vec<Machine>,
    pub views: Vec<SavedView>,
    pub usage: Vec<DayUsage>,
    pub handoffs: Vec<Handoff>,
    pub letters: Vec<Letter>,
    pub history: History,
}

#[derive(Deserialize)]
pub(super) struct Machine {
    pub name: Name,
    pub founder: Name,
    pub last_awake: Option<i64>,
    pub agents: Vec<Agent>,
}

#[derive(Deserialize)]
pub(super) struct Agent {
    pub name: Name,
    pub about: String,
    pub role: Name,
    pub working: Option<String>,
    /// With the number of minutes that it has lasted.
    pub activity: Option<(ActivityState, i64)>,
}

#[derive(Deserialize)]
pub(super) struct DayUsage {
    pub days_ago: i64,
    pub agent: Name,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Deserialize)]
pub(super) struct Handoff {
    pub agent: Name,
    pub hours_ago: i64,
    pub body: String,
}

#[derive(Deserialize)]
pub(super) struct Letter {
    pub hours_ago: i64,
    pub from: Name,
    #[serde(default)]
    pub to: String,
    #[serde(default)]
    pub origin: String,
    #[serde(default)]
    pub subject: String,
    #[serde(default)]
    pub kind: Kind,
    pub re: Option<String>,
    pub due_in_days: Option<i64>,
    #[serde(default)]
    pub close: bool,
    #[serde(default)]
    pub unread: bool,
    #[serde(default)]
    pub urgent: bool,
    #[serde(default)]
    pub options: Vec<String>,
    /// The wall holds it, so it never counts as sent.
    #[serde(default)]
    pub held: bool,
    /// Its recipient, a founder, makes it a task.
    #[serde(default)]
    pub task: bool,
    /// Its recipient, a founder, snoozes it until this WHEN, counted from the demo's start.
    pub snooze: Option<String>,
    pub body: String,
}

#[derive(Deserialize)]
pub(super) struct History {
    pub topics: Vec<String>,
    pub sentences: Vec<String>,
}

impl Script {
    pub(super) fn load_embedded() -> Result<Self> {
        yaml::parse(include_bytes!("../../../assets/demo.yaml")).map_err(|error| {
            SetupError::InvalidDemoScript {
                reason: error.to_string(),
            }
            .into()
        })
    }
}
