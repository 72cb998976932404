//! One line of the labelled sets beside this file, shared by the tests and `examples/wall_rates.rs`.

use postbox::internals::wall::{Class, Finding};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Case {
    #[serde(default)]
    text: String,
    /// Secret-shaped values are stored in pieces, so that hosts' own scanners accept the repo.
    #[serde(default)]
    text_parts: Vec<String>,
    #[serde(default)]
    expect: Expectation,
    #[serde(default)]
    pub class: String,
    /// The wall is known to get this one wrong.
    #[serde(default)]
    pub known_limit: bool,
    span: Option<(usize, usize)>,
}

#[derive(Deserialize, Default, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Expectation {
    #[default]
    Pass,
    Refuse,
}

impl Case {
    pub fn text(&self) -> String {
        self.text.clone() + &self.text_parts.concat()
    }

    pub fn must_be_refused(&self) -> bool {
        self.expect == Expectation::Refuse
    }

    /// A refusal counts only with the expected class and an overlapping span.
    pub fn is_met_by(&self, findings: &[Finding]) -> bool {
        let (start, end) = self.span.unwrap_or((0, usize::MAX));
        let is_right = |found: &Finding| {
            Class::as_str(found.class) == self.class && found.start < end && start < found.end
        };
        match self.expect {
            Expectation::Pass => findings.is_empty(),
            Expectation::Refuse => findings.iter().any(is_right),
        }
    }
}
