//! One worker turn.

use std::path::PathBuf;

use crate::config::{Client, WorkerSettings};
use crate::mail::{Envelope, Name};

/// One turn, already counted, for the front end to run.
#[derive(Debug, Clone)]
pub struct WorkerJob {
    pub agent: Name,
    pub client: Client,
    pub profile: Option<PathBuf>,
    pub working_directory: Option<PathBuf>,
    pub settings: WorkerSettings,
    pub prompt: String,
    pub(super) envelope: Envelope,
}
