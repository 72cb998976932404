//! The founder's own state of letters. It never leaves this machine.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Record;
use crate::mail::{Id, SnoozeEnd};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Snooze {
    pub until: SnoozeEnd,
    /// The letters in the thread that others had written. A count needs no synchronised clocks.
    pub reply_count: usize,
    /// The letter was an open ask.
    pub was_open: bool,
    /// The letter has returned, and its notification is queued.
    pub has_returned: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Snoozes(pub BTreeMap<Id, Snooze>);

impl Record for Snoozes {
    const KEY: &'static str = "snoozes";
}

/// Tasks that no `triaged` event can record, since the founder has no open copy of the letter.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct PrivateTasks(pub BTreeSet<Id>);

impl Record for PrivateTasks {
    const KEY: &'static str = "private-tasks";
}
