//! The data that a worker's turn exchanges with an adapter.

use std::path::Path;

use jiff::Timestamp;
use serde_json::Value;

use crate::config::WorkerSettings;
use crate::error::ClientError;
use crate::platform::child::ProcessOutput;

/// Runs the client with the given arguments, and the turn's profile, directory and timeout.
pub(crate) type RunClient<'a> = &'a dyn Fn(&[String]) -> Result<ProcessOutput, ClientError>;

pub struct WorkerContext<'a> {
    pub settings: &'a WorkerSettings,
    /// The only directory that the turn may read. The path is canonical.
    pub working_directory: &'a Path,
    /// Unreadable even if it is inside `working_directory`. The path is canonical.
    pub data_directory: &'a Path,
    /// An existing file in `data_directory`, for verifying that reads are confined.
    pub private_file: &'a Path,
    pub now: Timestamp,
    pub run_client: RunClient<'a>,
}

impl WorkerContext<'_> {
    pub(super) fn format_model_argument(&self) -> Option<String> {
        let model = self.settings.model.as_ref()?;
        Some(format!("--model={model}"))
    }
}

/// What a client printed about its turn.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ClientOutput<'a> {
    /// Excludes cache reads.
    pub tokens: u64,
    pub message: Option<&'a str>,
    pub error_message: Option<&'a str>,
}

pub(super) fn sum_tokens(usage: &Value, keys: &[&str]) -> u64 {
    keys.iter()
        .filter_map(|key| usage[key].as_u64())
        .fold(0, u64::saturating_add)
}

pub(super) fn find_last_event<'a>(events: &'a [Value], event_type: &str) -> &'a Value {
    events
        .iter()
        .rfind(|event| event["type"] == event_type)
        .unwrap_or(&Value::Null)
}
