//! The header fields with which an ask is decided, assigned and ended.
//!
//! Version 0.1.0 skips all of them, and reads the letter as ordinary mail.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::{Id, Name};

/// The command that generated a letter about an ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Intent {
    /// `close` with a note.
    Close,
    /// `close` without a note, which answers nothing.
    Dismiss,
    Nudge,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workflow {
    /// A question's options. The header stores only their count: their text follows the body, so
    /// that it is sealed with it. Until that text is decrypted, each option is empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// The number, from 1, of the parent's option that this reply chooses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<usize>,
    /// A founder wrote this reply at a terminal, outside any client session and sandbox.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_person: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intent: Option<Intent>,
    /// The ask belongs to the first recipient who takes it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub any: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<Cover>,
    /// The letter whose text this one contains.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forwards: Option<Id>,
    /// The recipients of `forwards` whose open copies this letter replaces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<Name>,
    /// The original sender of a reassigned ask, who gets its answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asker: Option<Name>,
}

/// Two recipients who share one copy of an ask, because one of them is away.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cover {
    pub cover: Name,
    pub absent: Name,
}

impl Workflow {
    /// Whether some recipients compete for the ask.
    pub(crate) fn is_shared(&self) -> bool {
        self.any || !self.covers.is_empty()
    }

    /// The ask that this letter reassigns.
    pub(crate) fn get_reassigned_id(&self) -> Option<&Id> {
        self.forwards.as_ref().filter(|_| !self.replaces.is_empty())
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The text of the option `number`, counted from 1.
    pub(crate) fn get_option(&self, number: usize) -> Option<&String> {
        self.options.get(number.checked_sub(1)?)
    }

    /// Returns `body` followed by the numbered options.
    pub(crate) fn append_options(&self, body: &str) -> String {
        if self.options.is_empty() {
            return body.to_owned();
        }
        let lines = (1..).zip(&self.options);
        let lines: String = lines
            .map(|(number, option)| format!("\n{number}. {option}"))
            .collect();
        format!("{body}{OPTIONS_HEADING}{lines}")
    }

    /// The inverse of [`Self::append_options`]: fills in the options from `text`, and returns the
    /// body. If `text` does not end with the expected count, all of it is the body.
    pub(super) fn extract_options(&mut self, text: String) -> String {
        let expected_count = std::mem::take(&mut self.options).len();
        if expected_count == 0 {
            return text;
        }
        let parsed = text.rsplit_once(OPTIONS_HEADING).and_then(|(body, list)| {
            let lines = (1..).zip(list.strip_prefix('\n')?.lines());
            let options = lines.map(|(number, line): (usize, _)| {
                let option =
                    crate::text::to_single_line(line.strip_prefix(&format!("{number}. "))?);
                Some(crate::text::truncate_chars(
                    &option,
                    super::limits::OPTION_CHARS,
                ))
            });
            Some((body.to_owned(), options.collect::<Option<Vec<_>>>()?))
        });
        match parsed {
            Some((body, options)) if options.len() == expected_count => {
                self.options = options;
                body
            }
            _ => text,
        }
    }
}

const OPTIONS_HEADING: &str = "\n\nOptions:";

#[cfg(test)]
mod tests {
    use super::*;

    fn build_workflow(options: &[&str]) -> Workflow {
        Workflow {
            options: options.iter().map(ToString::to_string).collect(),
            ..Workflow::default()
        }
    }

    #[test]
    fn options_round_trip_after_a_body_that_has_its_own_list() {
        let (expected, body) = (
            build_workflow(&["Options:", "2. b"]),
            "Which?\n\nOptions:\n1. x\n2. y",
        );
        let mut parsed = build_workflow(&["", ""]);
        assert_eq!(parsed.extract_options(expected.append_options(body)), body);
        assert_eq!(parsed, expected);
    }

    #[test]
    fn a_list_stays_in_the_body_unless_the_header_counts_it() {
        let text = "Which?\n\nOptions:\n1. x\n2. y";
        for mut workflow in [build_workflow(&[]), build_workflow(&["", "", ""])] {
            assert_eq!(workflow.extract_options(text.to_owned()), text);
            assert!(workflow.is_empty());
        }
    }
}
