//! Short messages from Postbox to a local agent. They never leave the machine.

use serde::{Deserialize, Serialize};

use crate::mail::Id;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentNotice {
    pub id: Id,
    /// The letter that it is about.
    pub letter: Id,
    pub text: String,
    /// The agent is waiting for it, so it comes after the next tool call, not with the next prompt.
    #[serde(default)]
    pub is_immediate: bool,
    /// The hook has printed it in the current turn, so the turn's next event confirms it.
    #[serde(default)]
    pub is_printed: bool,
}
