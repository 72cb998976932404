//! Why a client could not be woken, run a worker's turn, or have its settings edited.

use std::io;
use std::path::PathBuf;

use crate::text;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("cannot run `{program}`: {source}")]
    Spawn {
        program: &'static str,
        source: io::Error,
    },
    #[error("its socket takes no messages: {source}")]
    WakeSocket { source: io::Error },
    #[error("`{program} {subcommand}` failed: {reason}")]
    WakeCommand {
        program: &'static str,
        subcommand: &'static str,
        reason: String,
    },
    #[error("`{program} {subcommand}` failed: {reason}")]
    Preflight {
        program: &'static str,
        subcommand: &'static str,
        reason: String,
    },
    #[error("the worker was not started, because {client_name} cannot be confined to {}: \
                 {reason}", .working_directory.display())]
    NotConfined {
        client_name: &'static str,
        check_command: &'static str,
        working_directory: PathBuf,
        reason: String,
    },
    #[error("{client_name} cannot run a worker")]
    NoWorker { client_name: &'static str },
    #[error("{client_name} has no status line that Postbox can join")]
    NoStatusLine { client_name: &'static str },
    #[error("its folder {} has gone", .path.display())]
    MissingWorkingDirectory { path: PathBuf },
    #[error("`{program}` was stopped after {}", text::format_count(*.timeout_seconds as usize, "second"))]
    TurnTimedOut {
        program: &'static str,
        timeout_seconds: u32,
    },
    #[error("`{program}` failed: {reason}")]
    TurnFailed {
        program: &'static str,
        reason: String,
    },
}

/// Why a settings file cannot be parsed or edited.
#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("{reason}")]
    Encoding { reason: String },
    #[error("it is not valid JSON: {reason}")]
    InvalidJson { reason: String },
    #[error("it is not valid TOML: {reason} at line {line}")]
    InvalidToml { reason: String, line: usize },
    #[error("line 1 does not start a JSON object")]
    RootNotObject,
    #[error("it has the name of Postbox's hook file, but no Postbox hook")]
    ForeignHookFile,
    #[error("`{key}` is not an object")]
    NotObject { key: String },
    #[error("`{key}` is not inside a table")]
    NotInTable { key: String },
    #[error("`{key}` is not a list")]
    NotList { key: String },
    #[error("TOML cannot hold {value}")]
    UnsupportedValue { value: String },
}
