//! Why the caller cannot act as a mailbox, or as a founder.
//!
//! `markers` are the environment variables by which the caller was detected as an agent.

use crate::mail::Name;
use crate::text;

#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    #[error("this session has not claimed an agent's name")]
    Unclaimed { markers: Vec<&'static str> },
    #[error("{name} is not an agent on this machine: {name} lives on {}", text::join_with_commas(.machines))]
    RemoteAgent { name: Name, machines: Vec<Name> },
    #[error("{name} is not an agent on this machine: {name} is a founder")]
    NotAnAgent { name: Name },
    #[error("this is not a client session")]
    NoSession,
    #[error("the session id is blank")]
    BlankSessionId,
    #[error("{} is set, but {session_variable} is not", .markers.join(", "))]
    MissingSessionId {
        session_variable: &'static str,
        markers: Vec<&'static str>,
    },
    #[error(
        "{variable} is set, so this is an agent in {name}, whose shell commands Postbox \
                 cannot attribute to a session"
    )]
    UnsupportedClient {
        name: &'static str,
        variable: &'static str,
    },
    #[error("this is an agent in {client_name}, but no hook has reported its session")]
    UnknownSession {
        client_name: &'static str,
        program: &'static str,
        markers: Vec<&'static str>,
    },
    #[error("both {} and {} are set, so one client is inside another", .variables[0], .variables[1])]
    NestedClients {
        names: [&'static str; 2],
        variables: [&'static str; 2],
    },
    #[error("`{command}` is for founders only, and this is a client session")]
    FoundersOnly {
        command: String,
        markers: Vec<&'static str>,
    },
    #[error("that letter is {sender}'s, so it is still held")]
    NotHeldSender { sender: Name },
}
