//! Records of wakes, workers, keep-alive commands, notifications and their usage.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::mail::{Envelope, Id, LetterKey, Name};
use crate::platform::Process;

/// Each agent's wakes in the last hour.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RecentWakes(pub BTreeMap<Name, Vec<Timestamp>>);

impl Record for RecentWakes {
    const KEY: &'static str = "wakes";
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RetryState {
    pub count: u32,
    pub last: Timestamp,
    /// The command, which may still be running.
    pub process: Option<Process>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RestartStates(pub BTreeMap<Name, RetryState>);

impl Record for RestartStates {
    const KEY: &'static str = "restarts";
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct NotificationState {
    /// The last waiting letter that was looked at.
    pub letter: i64,
    /// For each standing problem, how many ticks have seen it, up to the one that mentioned it.
    pub problems: BTreeMap<Id, u32>,
    /// For each agent, the start of the last block that was reported.
    pub blocked: BTreeMap<Name, Timestamp>,
}

impl Record for NotificationState {
    const KEY: &'static str = "told";
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub wakes: u32,
    pub worker_runs: u32,
    /// Read and written, without those that came from the model's cache.
    pub worker_tokens: u64,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.wakes = self.wakes.saturating_add(other.wakes);
        self.worker_runs = self.worker_runs.saturating_add(other.worker_runs);
        self.worker_tokens = self.worker_tokens.saturating_add(other.worker_tokens);
    }
}

/// The most that all of this machine's agents may spend in a day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Caps {
    pub wakes: u32,
    pub worker_runs: u32,
    pub worker_tokens: u64,
}

impl Default for Caps {
    fn default() -> Self {
        Self {
            wakes: 50,
            worker_runs: 30,
            worker_tokens: 1_000_000,
        }
    }
}

impl Record for Caps {
    const KEY: &'static str = "caps";
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct DailyUsage {
    /// In this machine's time zone.
    pub day: Option<Date>,
    pub agents: BTreeMap<Name, Usage>,
    /// The notices that have been raised on that day.
    #[serde(rename = "told")]
    pub notifications: BTreeSet<String>,
}

impl Record for DailyUsage {
    const KEY: &'static str = "spend";
}

/// The days that [`DailyUsage`] has left behind. It is apart from that record, which every wake reads.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct UsageHistory(pub BTreeMap<Date, BTreeMap<Name, Usage>>);

impl Record for UsageHistory {
    const KEY: &'static str = "usage-history";
}

impl UsageHistory {
    const MAX_DAYS: usize = 366;

    /// Adds to any earlier usage of the same day, which recurs when the clock is set back.
    pub(crate) fn add_day(&mut self, daily: DailyUsage) {
        let Some(day) = daily.day else { return };
        for (name, usage) in daily.agents {
            *self.0.entry(day).or_default().entry(name).or_default() += usage;
        }
        while self.0.len() > Self::MAX_DAYS {
            self.0.pop_first();
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AttemptStage {
    /// If it is still so after that time, the worker's process has died.
    Running {
        until: Timestamp,
    },
    Failed {
        at: Timestamp,
    },
    Held,
    /// A rule of the fleet stopped the reply, and would stop another.
    Refused,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct WorkerAttempt {
    pub agent: Name,
    pub key: LetterKey,
    #[serde(rename = "tries")]
    pub attempt_count: u32,
    pub stage: AttemptStage,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct WorkerAttempts(pub Vec<WorkerAttempt>);

impl Record for WorkerAttempts {
    const KEY: &'static str = "worker-attempts";
}

impl WorkerAttempts {
    pub(crate) fn find(&mut self, agent: &Name, envelope: &Envelope) -> Option<&mut WorkerAttempt> {
        self.0
            .iter_mut()
            .find(|attempt| attempt.agent == *agent && attempt.key == envelope.key)
    }
}
