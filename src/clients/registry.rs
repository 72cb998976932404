//! The only mapping from a [`Client`] to its adapter.

use serde_json::{Map, Value};
use strum::IntoEnumIterator;

use super::adapter::{Adapter, Descriptor};
use super::claude::Claude;
use super::codex::Codex;
use super::copilot::Copilot;
use super::gemini::Gemini;
use super::hook::HookPayload;
use super::opencode::OpenCode;
use super::session::Session;
use crate::config::Client;
use crate::config::environment::read_variable;

const CLIENT_OPTION: &str = "--client=";

impl Client {
    pub fn adapter(self) -> &'static dyn Adapter {
        match self {
            Self::Claude => &Claude,
            Self::Codex => &Codex,
            Self::Gemini => &Gemini,
            Self::Copilot => &Copilot,
            Self::OpenCode => &OpenCode,
        }
    }

    pub fn descriptor(self) -> &'static Descriptor {
        self.adapter().descriptor()
    }

    /// The arguments of this client's hook command. Claude Code and Codex are recognised by their
    /// payloads, and Codex would distrust a hook whose command changed.
    pub fn format_hook_arguments(self) -> String {
        match self {
            Self::Claude | Self::Codex => "--hook".to_owned(),
            _ => format!("--hook {CLIENT_OPTION}{}", self.descriptor().program),
        }
    }

    /// The client that an argument from [`Self::format_hook_arguments`] names.
    pub fn from_hook_argument(argument: &str) -> Option<Self> {
        let program = argument.strip_prefix(CLIENT_OPTION)?;
        Self::iter().find(|client| client.descriptor().program == program)
    }

    /// The sender of `payload`: the default client, unless another recognises it.
    pub fn from_hook_payload(payload: &HookPayload) -> Self {
        Self::iter()
            .find(|client| client.adapter().is_own_payload(payload))
            .unwrap_or_default()
    }
}

impl Session {
    /// The session `id` of `client`, with what this process's environment says about it.
    pub fn from_environment(id: String, client: Client) -> Self {
        client.adapter().read_session_variables(Self {
            profile: read_variable(client.descriptor().profile_variable).map(Into::into),
            ..Self::from_id(id, client)
        })
    }

    /// The session that the `_meta` object of an MCP request names.
    pub fn from_mcp_metadata(metadata: &Map<String, Value>) -> Option<Self> {
        Client::iter().find_map(|client| {
            let id = client.adapter().find_mcp_session_id(metadata)?;
            Some(Self::from_id(id.to_owned(), client))
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::clients::hook::HookEventKind;

    #[test]
    fn every_installed_hook_event_is_parsed() {
        for client in Client::iter() {
            let adapter = client.adapter();
            let mut has_prompt_event = false;
            for event in adapter.list_hook_events() {
                let payload = json!({
                    "hook_event_name": event.name, "session_id": "one",
                    "notification_type": "permission_prompt",
                });
                let payload = serde_json::from_str(&payload.to_string()).unwrap();
                let kind = adapter.parse_hook_event(&payload);
                assert!(kind.is_some(), "{client:?} {}", event.name);
                has_prompt_event |= kind == Some(HookEventKind::Prompt);
            }
            assert!(has_prompt_event, "{client:?}");
        }
    }

    #[test]
    fn hook_payloads_are_attributed_to_their_client() {
        for (field, value, expected) in [
            ("prompt_id", "1", Client::Claude),
            ("transcript_path", "/projects/one.jsonl", Client::Claude),
            ("turn_id", "1", Client::Codex),
            ("transcript_path", "/log/rollout-one.jsonl", Client::Codex),
        ] {
            let payload = json!({ "hook_event_name": "Stop", "session_id": "one", field: value });
            let payload = serde_json::from_str(&payload.to_string()).unwrap();
            assert_eq!(Client::from_hook_payload(&payload), expected, "{value}");
        }
    }
}
