//! Maps each error to what a person or a model is told: a message, the next step and an exit code.
//!
//! It sits below the engine because a stored Problem repeats the next step of its error.

mod ask;
mod attachment;
mod cli;
mod client;
mod command;
mod config;
mod corruption;
mod dashboard;
mod draft;
mod export;
mod identity;
mod mail;
mod platform;
mod setup;
mod storage;
mod sync;
#[cfg(test)]
mod tests;
mod trust;
mod wall;

use std::fmt;

use super::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    Failed,
    Usage,
    /// Stopped by the wall.
    Held,
    /// Refused by a rule of the fleet.
    Refused,
}

impl ErrorKind {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Failed => 1,
            Self::Usage => 2,
            Self::Held => 3,
            Self::Refused => 4,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ErrorReport {
    pub kind: ErrorKind,
    pub message: String,
    pub hint: Option<String>,
}

impl fmt::Display for ErrorReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.message.trim_end_matches('.'))?;
        self.hint.iter().try_for_each(|hint| write!(f, " {hint}"))
    }
}

impl Error {
    pub fn to_report(&self) -> ErrorReport {
        let Advice { kind, hint } = self.advise();
        ErrorReport {
            kind,
            message: self.to_string(),
            hint,
        }
    }
}

/// The part of a report that an error's `Display` does not give.
struct Advice {
    kind: ErrorKind,
    hint: Option<String>,
}

impl Advice {
    fn with_hint(kind: ErrorKind, hint: impl Into<String>) -> Self {
        Self {
            kind,
            hint: Some(hint.into()),
        }
    }

    fn without_hint(kind: ErrorKind) -> Self {
        Self { kind, hint: None }
    }

    fn failed(hint: impl Into<String>) -> Self {
        Self::with_hint(ErrorKind::Failed, hint)
    }

    fn usage(hint: impl Into<String>) -> Self {
        Self::with_hint(ErrorKind::Usage, hint)
    }

    fn held(hint: impl Into<String>) -> Self {
        Self::with_hint(ErrorKind::Held, hint)
    }

    fn refused(hint: impl Into<String>) -> Self {
        Self::with_hint(ErrorKind::Refused, hint)
    }
}

trait Advise {
    fn advise(&self) -> Advice;
}

impl Advise for Error {
    fn advise(&self) -> Advice {
        match self {
            Self::Cli(error) => error.advise(),
            Self::Client(error) => error.advise(),
            Self::Command(error) => error.advise(),
            Self::Config(error) => error.advise(),
            Self::Corruption(error) => error.advise(),
            Self::Dashboard(error) => error.advise(),
            Self::Draft(error) => error.advise(),
            Self::Ask(error) => error.advise(),
            Self::Attachment(error) => error.advise(),
            Self::Identity(error) => error.advise(),
            Self::Platform(error) => error.advise(),
            Self::Setup(error) => error.advise(),
            Self::Storage(error) => error.advise(),
            Self::Sync(error) => error.advise(),
            Self::Address(error) => error.advise(),
            Self::Key(error) => error.advise(),
            Self::Pins(error) => error.advise(),
            Self::Export(error) => error.advise(),
            Self::Query(error) => error.advise(),
            Self::Roster(error) => error.advise(),
            Self::RosterEdit(error) => error.advise(),
            Self::Wall(error) => error.advise(),
            Self::Value(error) => error.advise(),
            Self::Context { source, .. } => source.advise(),
            Self::Git(_) | Self::Io(_) | Self::Time(_) => Advice::without_hint(ErrorKind::Failed),
        }
    }
}
