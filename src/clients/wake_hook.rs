//! The fallback wake: a hook that a client runs when a file changes, and that can start a turn.

use std::path::Path;

use serde_json::Value;

use super::hook::HookPayload;

/// In the data directory. Every session watches it, and each one's hook looks up its own wake.
pub(crate) const WAKE_FILE: &str = "postbox.wake";

#[derive(Debug)]
pub struct WakeHook {
    pub event: &'static str,
    /// Makes the client submit the hook's stderr as a prompt.
    pub exit_code: u8,
    /// The entry under `event` in the hooks file.
    pub build_group: fn(command: &str, data_directory: &Path) -> Value,
    /// The hook's stderr, if `prompt` is the client's wrapper around it and nothing else.
    pub unwrap_prompt: fn(prompt: &[u8]) -> Option<&[u8]>,
}

impl WakeHook {
    pub fn is_fired_by(&self, payload: &HookPayload) -> bool {
        payload.hook_event_name == self.event
    }
}
