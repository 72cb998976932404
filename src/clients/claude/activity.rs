//! Reads the status file that Claude Code keeps for each running session.

use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;

use crate::mail::{ActivityState, AgentActivity};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StatusFile {
    session_id: String,
    status: String,
    waiting_for: Option<String>,
    /// In milliseconds.
    status_updated_at: i64,
}

/// The file is undocumented, so any content that is not recognised gives `None`.
pub(super) fn read_activity(transcript: &Path, session: &str, pid: u32) -> Option<AgentActivity> {
    // A transcript is at `PROFILE/projects/PROJECT/SESSION.jsonl`.
    let path = transcript
        .ancestors()
        .nth(3)?
        .join(format!("sessions/{pid}.json"));
    let file: StatusFile = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
    let state = match (file.status.as_str(), file.waiting_for.as_deref()) {
        _ if file.session_id != session => return None,
        ("busy", _) => ActivityState::Working,
        ("idle", _) => ActivityState::Idle,
        ("waiting", Some("permission prompt")) => ActivityState::Blocked,
        _ => return None,
    };
    let since = Timestamp::from_second(file.status_updated_at / 1_000).ok()?;
    Some(AgentActivity { state, since })
}
