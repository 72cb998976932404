use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::config::Client;

const MCP_SESSION_PREFIX: &str = "mcp-server-";

/// The socket on which a session accepts prompts, and the token that it gives to its own hooks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionSocket {
    pub socket: PathBuf,
    pub token: Option<String>,
}

/// One conversation in a client.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Session {
    pub id: String,
    pub client: Client,
    pub pid: Option<u32>,
    pub host_session: Option<String>,
    pub transcript: Option<PathBuf>,
    pub socket: Option<SessionSocket>,
    /// The client's profile directory, unless it is the default one.
    pub profile: Option<PathBuf>,
}

impl Session {
    /// The session that this process, an MCP server, stands for in a client with no adapter.
    pub fn for_mcp_server() -> Self {
        let pid = std::process::id();
        Self {
            pid: Some(pid),
            ..Self::from_id(format!("{MCP_SESSION_PREFIX}{pid}"), Client::default())
        }
    }

    /// Whether `id` comes from [`Self::for_mcp_server`], so that the session's client is unknown.
    pub fn is_mcp_server_id(id: &str) -> bool {
        id.starts_with(MCP_SESSION_PREFIX)
    }

    /// A session of which only the id is known.
    pub fn from_id(id: String, client: Client) -> Self {
        Self {
            id,
            client,
            pid: None,
            host_session: None,
            transcript: None,
            socket: None,
            profile: None,
        }
    }
}
