//! Errors of the dashboard: its terminal, its preference files and the fields of its forms.

use crate::text::DecodeError;
use crate::text::yaml::YamlError;

#[derive(Debug, thiserror::Error)]
pub enum DashboardError {
    #[error("the dashboard needs a terminal")]
    NoTerminal,
    #[error("the dashboard stopped because of an internal error")]
    Panicked,
    #[error(transparent)]
    InvalidPreferences(YamlError),
    #[error("`{input}` is not a key")]
    InvalidKey { input: String },
    #[error("`{name}` is not an action")]
    UnknownAction { name: String, nearest: String },
    #[error("{key} is given to both `{}` and `{}`", .actions[0], .actions[1])]
    KeyConflict {
        key: String,
        actions: [&'static str; 2],
    },
    #[error("{key} is text while you write")]
    TextKeyInComposer { key: String, action: &'static str },
    #[error("there is no theme called `{name}`")]
    UnknownTheme { name: String, known: Vec<String> },
    #[error(transparent)]
    UndecodableTheme(DecodeError),
    #[error(transparent)]
    InvalidTheme(YamlError),
    #[error("`{role}` is not a role")]
    UnknownRole {
        role: String,
        known: &'static [&'static str],
    },
    #[error("`{input}` is not a colour")]
    InvalidColor { input: String },
    #[error("“{input}” is not a whole number")]
    InvalidInteger { input: String },
    #[error("type a name first")]
    MissingAgentName,
    #[error("type the address first")]
    MissingRemoteUrl,
    #[error("nothing was erased")]
    PurgeNotConfirmed { expected: &'static str },
}
