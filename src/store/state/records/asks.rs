//! Records of shared and overdue asks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Record;
use crate::mail::{Id, Name};

/// An attempt to take an ask, made where the remote could not be reached.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PendingClaim {
    pub letter: Id,
    pub mailbox: Name,
    /// It comes from `take`, whose caller waits for the outcome, and not from a reply.
    pub is_explicit: bool,
}

impl Record for Vec<PendingClaim> {
    const KEY: &'static str = "pending-claims";
}

/// Each local agent's open asks, and whether it has been reminded of each.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrackedAsks(pub BTreeMap<Name, BTreeMap<Id, bool>>);

impl Record for TrackedAsks {
    const KEY: &'static str = "tracked-asks";
}
