use std::ops::Deref;

use super::scan::Scanner;
use super::{Class, Field, Finding, Scannable, Violation};
use crate::mail::{Header, Origin};

/// The rules that this machine's founder has approved.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Policy {
    pub origins: Vec<Origin>,
    pub private_terms: Vec<String>,
    pub allowed: Vec<String>,
}

/// The classes of finding that a founder has released.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Release {
    Nothing,
    /// The founder has attached the files in person, and has confirmed them.
    Unreadable,
    PersonalData,
    /// After a second confirmation.
    PersonalDataAndSecrets,
}

impl Release {
    /// What a letter with `header` was sent under.
    pub(crate) fn from_header(header: &Header) -> Self {
        match header.released_by {
            Some(_) => Self::PersonalDataAndSecrets,
            None => Self::Nothing,
        }
    }

    pub(crate) fn permits(self, class: Class) -> bool {
        match self {
            Self::Nothing => false,
            Self::Unreadable => class == Class::Unreadable,
            Self::PersonalData => class.is_releasable() && class != Class::Secret,
            Self::PersonalDataAndSecrets => class.is_releasable(),
        }
    }
}

/// Proof that the gate has checked the value. Only [`Gate`] constructs it, and it is immutable.
#[derive(Debug)]
pub struct Checked<T>(T);

impl<T> Deref for Checked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Checks a `value` whose scan has found `classes`.
pub(super) fn check_classes<T>(
    value: T,
    mut classes: impl Iterator<Item = Class>,
    release: Release,
) -> Option<Checked<T>> {
    classes
        .all(|class| release.permits(class))
        .then_some(Checked(value))
}

pub struct Gate {
    policy: Policy,
    scanner: Scanner,
}

impl Gate {
    pub fn new(policy: Policy) -> Self {
        Self {
            scanner: Scanner::new(&policy.private_terms, &policy.allowed),
            policy,
        }
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The findings in any text, in order and without overlaps.
    pub fn scan(&self, text: &str) -> Vec<Finding> {
        self.scanner.scan(text)
    }

    /// Replaces each finding in `text` with a placeholder for its class. The result passes the gate.
    pub fn redact(&self, text: &str) -> String {
        self.scanner.redact(text)
    }

    pub fn find_violations(&self, value: &impl Scannable) -> Vec<Violation> {
        let foreign = value
            .origin()
            .filter(|origin| !self.policy.origins.contains(origin))
            .map(|origin| Violation {
                field: Field::Origin,
                finding: Finding {
                    class: Class::Origin,
                    rule: "unknown-origin",
                    start: 0,
                    end: origin.as_str().len(),
                    line: 1,
                },
                position: None,
            });
        let in_texts = value
            .list_text_fields()
            .into_iter()
            .flat_map(|(field, text)| {
                self.scan(&text).into_iter().map(move |finding| Violation {
                    field,
                    finding,
                    position: None,
                })
            });
        foreign.into_iter().chain(in_texts).collect()
    }

    /// Checks `value`, and fails with the violations that `release` does not permit.
    pub fn check<T: Scannable>(
        &self,
        value: T,
        release: Release,
    ) -> Result<Checked<T>, Vec<Violation>> {
        let mut violations = self.find_violations(&value);
        violations.retain(|violation| !release.permits(violation.finding.class));
        if violations.is_empty() {
            Ok(Checked(value))
        } else {
            Err(violations)
        }
    }

    /// Checks a `value` that cannot be held for a founder. `description` names it in the error.
    pub fn require_checked<T: Scannable>(
        &self,
        value: T,
        description: &'static str,
    ) -> Result<Checked<T>, WallError> {
        self.check(value, Release::Nothing)
            .map_err(|violations| WallError::new(description, violations))
    }
}

/// The gate refused a value that cannot be held for a founder. It never contains the value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the wall stopped {description}; nothing left this machine")]
pub struct WallError {
    /// A noun phrase for the value, such as "this handoff".
    pub description: &'static str,
    pub violations: Vec<Violation>,
}

impl WallError {
    pub fn new(description: &'static str, violations: Vec<Violation>) -> Self {
        Self {
            description,
            violations,
        }
    }
}

/// One line for each violation.
pub(crate) fn describe_violations(violations: &[Violation]) -> String {
    const MAX_LINES: usize = 10;
    let mut lines: Vec<String> = violations
        .iter()
        .take(MAX_LINES)
        .map(|violation| format!("Found {violation}"))
        .collect();
    if violations.len() > MAX_LINES {
        lines.push(format!("And {} more.", violations.len() - MAX_LINES));
    }
    lines.join("\n")
}
