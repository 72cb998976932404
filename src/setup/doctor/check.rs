//! The result of one check.

use serde::Serialize;

use crate::{Error, Result};

/// In the order in which a letter depends on them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum CheckKind {
    Git,
    Fleet,
    Databases,
    Remote,
    Scheduler,
    Tick,
    Lan,
    Hooks,
    Path,
    Bindings,
    Letters,
    Notices,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckStatus {
    Ok,
    /// Mail is still delivered.
    Warn,
    Fail,
}

#[derive(Debug)]
pub(crate) struct Check {
    pub kind: CheckKind,
    pub status: CheckStatus,
    pub detail: CheckDetail,
    /// Takes precedence over the hint of an error in `detail`.
    pub remedy: Option<String>,
}

#[derive(Debug)]
pub(crate) enum CheckDetail {
    Message(String),
    Error(Error),
}

impl Check {
    pub(super) fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self {
            remedy: Some(remedy.into()),
            ..self
        }
    }

    pub(super) fn with_status(self, status: CheckStatus) -> Self {
        Self { status, ..self }
    }
}

impl CheckKind {
    pub(super) fn ok(self, message: impl Into<String>) -> Check {
        Check {
            kind: self,
            status: CheckStatus::Ok,
            detail: CheckDetail::Message(message.into()),
            remedy: None,
        }
    }

    pub(super) fn warn(self, message: impl Into<String>, remedy: impl Into<String>) -> Check {
        self.ok(message)
            .with_status(CheckStatus::Warn)
            .with_remedy(remedy)
    }

    pub(super) fn fail(self, message: impl Into<String>, remedy: impl Into<String>) -> Check {
        self.warn(message, remedy).with_status(CheckStatus::Fail)
    }

    pub(super) fn fail_with_error(self, error: Error) -> Check {
        Check {
            kind: self,
            status: CheckStatus::Fail,
            detail: CheckDetail::Error(error),
            remedy: None,
        }
    }

    /// A check that could not run has failed.
    pub(super) fn unwrap_or_fail(self, outcome: Result<Check>) -> Check {
        outcome.unwrap_or_else(|error| self.fail_with_error(error))
    }
}
