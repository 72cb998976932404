use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Name, Version, limits};
use crate::text;

/// The status that a machine publishes outside the mail branch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Presence {
    pub machine: Name,
    pub at: Timestamp,
    #[serde(default)]
    pub version: Version,
    pub agents: BTreeMap<Name, AgentPresence>,
    /// Tells the founder's other machines that a private list exists, and nothing of its content.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_private_terms: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<HeldSummary>,
}

/// The letters that a machine's wall holds, with nothing of their content.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldSummary {
    pub count: usize,
    pub oldest: Timestamp,
}

impl HeldSummary {
    /// `None` if `held_times` is empty.
    pub(crate) fn from_times(held_times: impl Iterator<Item = Timestamp> + Clone) -> Option<Self> {
        Some(Self {
            count: held_times.clone().count(),
            oldest: held_times.min()?,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ActivityState {
    Working,
    Idle,
    /// It waits for a person at a permission prompt.
    Blocked,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentActivity {
    pub state: ActivityState,
    pub since: Timestamp,
}

impl AgentActivity {
    pub(crate) fn is_blocked(&self) -> bool {
        self.state == ActivityState::Blocked
    }
}

impl Presence {
    /// Reduces every string from the remote to one printable line of bounded length.
    #[must_use]
    pub fn into_sanitised(mut self) -> Self {
        for agent in self.agents.values_mut() {
            agent.working = agent.working.take().map(WorkingNote::into_sanitised);
        }
        self
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentPresence {
    /// A live client session is bound to the name.
    pub bound: bool,
    /// A worker handles its asks while no session is bound.
    pub worker: bool,
    pub working: Option<WorkingNote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub activity: Option<AgentActivity>,
}

/// What an agent is doing now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkingNote {
    pub note: String,
    pub paths: Vec<String>,
    pub branch: Option<String>,
    pub since: Timestamp,
}

impl WorkingNote {
    /// Reduces every string to one printable line of bounded length.
    #[must_use]
    pub fn into_sanitised(mut self) -> Self {
        for line in [&mut self.note]
            .into_iter()
            .chain(&mut self.paths)
            .chain(&mut self.branch)
        {
            *line = text::truncate_chars(&text::to_single_line(line), limits::NOTE_CHARS);
        }
        self
    }

    /// Whether both are on the same branch and a path of one is a prefix of a path of the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        let covers = |outer: &str, inner: &str| outer == "." || Path::new(inner).starts_with(outer);
        self.branch == other.branch
            && self
                .paths
                .iter()
                .any(|a| other.paths.iter().any(|b| covers(a, b) || covers(b, a)))
    }
}
