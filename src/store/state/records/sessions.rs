//! Records of client sessions and dashboard visits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::mail::Name;
use crate::platform::Process;

/// Sessions that lost a name to a takeover and have not been notified yet.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct EvictedSessions(pub BTreeMap<String, Name>);

impl Record for EvictedSessions {
    const KEY: &'static str = "ousted";
}

/// The current session id of each running client process that hides that id from its commands.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ProcessSessions(pub Vec<(Process, String)>);

impl Record for ProcessSessions {
    const KEY: &'static str = "process-sessions";
}

/// Every directory that a memory was ever written to, so that a purge can find them.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct MemoryDirectories(pub BTreeSet<PathBuf>);

impl Record for MemoryDirectories {
    const KEY: &'static str = "memory-folders";
}

#[derive(Serialize, Deserialize)]
pub struct LastViewed(pub Timestamp);

impl Record for LastViewed {
    const KEY: &'static str = "looked";
}
