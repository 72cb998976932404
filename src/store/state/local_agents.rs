//! One row for each agent that lives on this machine: all that the hook needs to know about it.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::agent_notices::AgentNotice;
use super::{Durability, StateDatabase};
use crate::clients::SessionSocket;
use crate::config::{AgentSettings, Client};
use crate::error::CommandError;
use crate::mail::{AgentActivity, Name, WorkingNote};
use crate::platform::{Clock, Process};
use crate::store::db::{Json, get_json};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LocalAgent {
    pub name: Name,
    #[serde(default)]
    pub is_off: bool,
    /// Another machine may be handing over its mail too.
    #[serde(default)]
    pub is_shared: bool,
    #[serde(default)]
    pub settings: AgentSettings,
    pub binding: Option<Binding>,
    pub turn: Option<Turn>,
    /// As of the last hook event. Read it through `engine::activity`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub activity: Option<AgentActivity>,
    pub working: Option<WorkingNote>,
    #[serde(default)]
    #[serde(rename = "briefing")]
    pub summary: SessionSummary,
    /// Where it last worked, according to a process outside any sandbox.
    #[serde(rename = "work_folder")]
    pub last_working_directory: Option<PathBuf>,
    /// Where its last handoff was written. A sandboxed agent can choose it.
    pub handoff_directory: Option<PathBuf>,
    #[serde(default)]
    injected: InjectedBytes,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<AgentNotice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsaved_work: Option<UnsavedWork>,
}

/// The part of the session's present context that no handoff describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnsavedWork {
    pub started: Timestamp,
    pub prompt_count: u32,
    pub was_handoff_requested: bool,
}

impl UnsavedWork {
    pub fn new(started: Timestamp) -> Self {
        Self {
            started,
            prompt_count: 0,
            was_handoff_requested: false,
        }
    }
}

/// What the hook has handed to the model in one day.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
struct InjectedBytes {
    bytes: usize,
    /// That day's end, so that the hook looks up the time zone only once a day.
    until: Timestamp,
}

/// The client session that holds a name, or last held it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    pub session: String,
    pub client: Client,
    pub process: Option<Process>,
    /// A client process that several sessions share. Its exit ends this session, but its pid does
    /// not identify one.
    pub server: Option<Process>,
    pub host_session: Option<String>,
    pub transcript: Option<PathBuf>,
    #[serde(rename = "inbox")]
    pub socket: Option<SessionSocket>,
    pub profile: Option<PathBuf>,
    /// The wake attempt since the session's last prompt.
    #[serde(rename = "bell")]
    pub last_wake: Option<WakeAttempt>,
    /// The fallback wake since the session's last prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback_wake: Option<FallbackWake>,
    /// The session has needed a fallback wake, so later wakes start with one.
    #[serde(default)]
    pub prefers_fallback_wake: bool,
    /// The client reported the session's end. The session gets the name back if it resumes.
    pub ended: bool,
}

impl Binding {
    pub fn is_live(&self) -> bool {
        !self.ended
            && self
                .process
                .or(self.server)
                .is_none_or(|process| process.is_running())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WakeAttempt {
    /// The client took it, which does not mean that it will act on it.
    #[serde(rename = "rung")]
    Sent(Timestamp),
    Failed(Timestamp),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FallbackWake {
    /// The wake file was written, and the session's wake hook has not responded.
    Requested(Timestamp),
    Sent,
}

/// The session's latest turn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// Older clients have no turn ids.
    pub id: Option<String>,
    pub started: Timestamp,
    pub has_prompt_offer: bool,
    /// Its end has not been seen.
    /// Kept only for agents that can be woken, since it costs a write a turn.
    #[serde(default)]
    pub is_running: bool,
}

/// The data for a new session's summary, precomputed so that the hook need not.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionSummary {
    pub handoff_written: Option<Timestamp>,
    pub open_asks: usize,
    pub changed_files: usize,
    pub first_changed_files: Vec<String>,
}

impl LocalAgent {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            is_off: false,
            is_shared: false,
            settings: AgentSettings::default(),
            binding: None,
            turn: None,
            activity: None,
            working: None,
            summary: SessionSummary::default(),
            last_working_directory: None,
            handoff_directory: None,
            injected: InjectedBytes::default(),
            notices: Vec::new(),
            unsaved_work: None,
        }
    }

    pub fn is_bound(&self) -> bool {
        self.binding.as_ref().is_some_and(Binding::is_live)
    }

    /// Nobody holds the name, and no client is between the two halves of a `/clear`.
    pub fn is_vacant(&self) -> bool {
        self.binding.as_ref().is_none_or(|binding| {
            binding
                .process
                .map_or_else(|| !binding.is_live(), |process| !process.is_running())
        })
    }

    pub fn get_injected_today(&self, now: Timestamp) -> usize {
        if now < self.injected.until {
            self.injected.bytes
        } else {
            0
        }
    }

    pub fn count_injected(&mut self, bytes: usize, clock: &Clock) {
        if clock.now() >= self.injected.until {
            self.injected = InjectedBytes {
                bytes: 0,
                until: clock.next_midnight(),
            };
        }
        self.injected.bytes += bytes;
    }
}

impl StateDatabase {
    pub fn list_local_agents(&self) -> Result<Vec<LocalAgent>> {
        self.db
            .query_rows("SELECT seat FROM seats", [], |row| get_json(row, 0))
    }

    pub fn find_local_agent(&self, name: &Name) -> Result<Option<LocalAgent>> {
        Ok(self
            .db
            .query_value("SELECT seat FROM seats WHERE name = ?", [name])?
            .map(|Json(local_agent)| local_agent))
    }

    pub fn is_shared(&self, name: &Name) -> Result<bool> {
        Ok(self
            .find_local_agent(name)?
            .is_some_and(|local_agent| local_agent.is_shared))
    }

    pub fn find_agent_by_session(&self, session: &str) -> Result<Option<LocalAgent>> {
        Ok(self
            .db
            .query_value("SELECT seat FROM seats WHERE session = ?", [session])?
            .map(|Json(local_agent)| local_agent))
    }

    pub fn save_local_agent(&self, local_agent: &LocalAgent) -> Result<()> {
        let session = local_agent.binding.as_ref().map(|binding| &binding.session);
        let sql = "INSERT INTO seats VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET session = ?2, seat = ?3 WHERE seat <> ?3";
        self.db
            .execute(sql, (&local_agent.name, session, Json(local_agent)))
            .map(drop)
    }

    /// Reads, changes and saves an agent in one transaction, since a hook may change it at any
    /// moment.
    pub fn update_local_agent<T>(
        &self,
        name: &Name,
        change: impl FnOnce(&mut LocalAgent) -> T,
    ) -> Result<T> {
        self.write(Durability::Normal, || {
            let mut local_agent = self
                .find_local_agent(name)?
                .ok_or_else(|| Error::from(CommandError::NotLocalAgent { name: name.clone() }))?;
            let result = change(&mut local_agent);
            self.save_local_agent(&local_agent).map(|()| result)
        })
    }

    pub fn remove_local_agent(&self, name: &Name) -> Result<()> {
        self.db
            .execute("DELETE FROM seats WHERE name = ?", [name])
            .map(drop)
    }
}
