//! Detects the client session, if any, that started this process.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use strum::IntoEnumIterator;

use super::session::Session;
use crate::config::Client;
use crate::config::environment::read_variable;

/// A client that has no Postbox integration, and the variable that it sets in its agents' shells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct UnsupportedClient {
    pub name: &'static str,
    pub variable: &'static str,
}

const UNSUPPORTED_CLIENTS: [UnsupportedClient; 5] = [
    UnsupportedClient {
        name: "Qwen Code",
        variable: "QWEN_CODE_SESSION_ID",
    },
    UnsupportedClient {
        name: "Pi",
        variable: "PI_SESSION_ID",
    },
    UnsupportedClient {
        name: "Cursor",
        variable: "CURSOR_CONVERSATION_ID",
    },
    UnsupportedClient {
        name: "Antigravity",
        variable: "ANTIGRAVITY_CONVERSATION_ID",
    },
    UnsupportedClient {
        name: "Goose",
        variable: "AGENT_SESSION_ID",
    },
];

/// Who ran this command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Caller {
    /// Outside any client: the founder, or a script of theirs.
    Founder,
    Session(Session),
    /// In a client that exported no session id.
    Unidentified(Client),
    /// One of these clients runs inside the other, so the session is ambiguous.
    Nested([Client; 2]),
    /// An agent in a client that has no Postbox integration.
    Unsupported(UnsupportedClient),
}

impl Caller {
    pub fn from_environment() -> Self {
        let is_set = |name| read_variable(name).is_some();
        // Checked first: such a client inherits the session id of a client that started it.
        let mut unsupported = UNSUPPORTED_CLIENTS.into_iter();
        if let Some(client) = unsupported.find(|client| is_set(client.variable)) {
            return Self::Unsupported(client);
        }
        let mut marked =
            Client::iter().filter(|client| is_set(client.descriptor().marker_variable));
        let has_other_variable = |client: &Client| {
            let descriptor = client.descriptor();
            is_set(descriptor.session_variable) || descriptor.child_variable.is_some_and(is_set)
        };
        let client = match (marked.next(), marked.next()) {
            (Some(first), Some(second)) => return Self::Nested([first, second]),
            (client, _) => client.or_else(|| Client::iter().find(has_other_variable)),
        };
        client.map_or(Self::Founder, |client| {
            match read_variable(client.descriptor().session_variable) {
                Some(id) => Self::Session(Session::from_environment(id, client)),
                None => Self::Unidentified(client),
            }
        })
    }

    /// The variables to unset for this caller to be detected as a founder.
    pub fn list_marker_variables(&self) -> Vec<&'static str> {
        let list_markers = |client: &Client| {
            let descriptor = client.descriptor();
            let mut names = Vec::from_iter(descriptor.child_variable);
            names.extend([descriptor.marker_variable, descriptor.session_variable]);
            names.dedup();
            names
        };
        match self {
            Self::Founder => Vec::new(),
            Self::Session(session) => list_markers(&session.client),
            Self::Unidentified(client) => {
                let mut names = list_markers(client);
                names.retain(|name| *name != client.descriptor().session_variable);
                names
            }
            Self::Nested(clients) => clients.iter().flat_map(list_markers).collect(),
            Self::Unsupported(client) => vec![client.variable],
        }
    }
}

/// A command that inherits no client's session variables. An agent may run the tick, and the
/// processes that the tick starts must not belong to that agent's session.
pub(crate) fn build_sessionless_command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for descriptor in Client::iter().map(Client::descriptor) {
        command.env_remove(descriptor.marker_variable);
        command.env_remove(descriptor.session_variable);
        let others = descriptor.other_session_variables;
        for name in descriptor.child_variable.iter().chain(others) {
            command.env_remove(name);
        }
    }
    for client in UNSUPPORTED_CLIENTS {
        command.env_remove(client.variable);
    }
    command
}

impl Client {
    /// A command that runs this client with the `profile` directory, outside any session.
    pub fn build_command(self, profile: Option<&Path>) -> Command {
        let descriptor = self.descriptor();
        let mut command = build_sessionless_command(descriptor.program);
        command.envs(profile.map(|profile| (descriptor.profile_variable, profile)));
        command
    }
}
