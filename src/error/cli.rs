//! Errors in the arguments, input and outcome of a command or an MCP tool call.

use std::io;
use std::path::PathBuf;

use super::Error;
use crate::mail::{Id, Name};
use crate::text;
use crate::wall::Violation;

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error("`--hook` and `--tick` take no command")]
    UnexpectedCommand,
    #[error("there is nothing to set")]
    NothingToSet,
    #[error(
        "with no terminal to ask on, `init` needs `--founder NAME` and `--machine \
                 NAME`"
    )]
    MissingInitArguments,
    #[error("`--{option}` has no value: `{next}` after it is an option, so nothing was done")]
    OptionAsValue { option: String, next: String },
    #[error("`{option}` is not an option of this command")]
    UnknownOption { option: String },
    #[error("the answer is {expected}")]
    InvalidAnswer { expected: &'static str },
    #[error("set-up was stopped")]
    WizardAborted,
    #[error("cannot read {name}: {source}")]
    UnreadableInput { name: String, source: io::Error },
    #[error("cannot read {name}: {reason}")]
    UndecodableInput { name: String, reason: String },
    #[error("cannot read {name}: it is Rich Text")]
    RichTextInput { name: String },
    #[error("cannot write to {}: {source}", .output_directory.display())]
    OutputUnwritable {
        output_directory: PathBuf,
        source: io::Error,
    },
    #[error("{name} has no handoff yet")]
    NoHandoff { name: Name },
    #[error("name a letter or an origin")]
    NoPurgeTarget,
    #[error("nothing was purged")]
    PurgeNotConfirmed,
    #[error("{source}")]
    UnknownReplyRecipient { id: Id, source: Box<Error> },
    #[error("{source}")]
    SyncFailed { source: Box<Error> },
    #[error("nothing came in {}", text::format_count(*.timeout_seconds as usize, "second"))]
    WaitTimedOut {
        timeout_seconds: u64,
        is_for_reply: bool,
    },
    #[error("that is over the limit of 16 MiB, and was not checked")]
    CheckInputTooLarge,
    #[error("the wall would stop this: {}", text::format_count(*.finding_count, "finding"))]
    CheckFindings {
        finding_count: usize,
        unchecked: Option<UncheckedFiles>,
    },
    #[error("{unchecked}")]
    CheckIncomplete { unchecked: UncheckedFiles },
    #[error("the wall cannot read all of {name}: {}", .parts.join("; "))]
    CheckUnreadable { name: String, parts: Vec<String> },
    #[error("releasing a letter needs a terminal")]
    ReleaseNeedsTerminal,
    #[error("the letter is still held")]
    StillHeld,
    #[error("this cannot be sent as it is: the letter is still held")]
    Unreleasable { id: Id, violations: Vec<Violation> },
    #[error("`--as` is for founders only, and `mcp` serves a client session")]
    McpActingAs,
    #[error("the MCP server stopped: {source}")]
    McpStopped {
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    #[error("the arguments are wrong, so nothing was done: {source}")]
    McpArguments {
        source: serde_path_to_error::Error<serde_json::Error>,
    },
}

/// The paths of staged files that the wall cannot read, with any findings in them redacted.
#[derive(Debug, thiserror::Error)]
#[error("cannot check {}: not UTF-8 or UTF-16 text or a fully readable document, or over 16 MiB", text::join_with_commas(.0))]
pub struct UncheckedFiles(pub Vec<String>);
