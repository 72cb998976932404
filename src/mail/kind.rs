use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use super::ValueError;

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    #[default]
    Fyi,
    HeadsUp,
    Question,
    Delegate,
}

impl Kind {
    /// An ask stays open until it is answered, closed or recalled.
    pub fn is_ask(self) -> bool {
        matches!(self, Self::Question | Self::Delegate)
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Kind {
    type Err = ValueError;

    fn from_str(input: &str) -> Result<Self, ValueError> {
        let input = input.trim().to_ascii_lowercase();
        if let Some(&kind) = Self::VARIANTS.iter().find(|kind| kind.as_str() == input) {
            return Ok(kind);
        }
        let alternative = match input.as_str() {
            "heads up" | "heads_up" | "headsup" | "coordinate" => return Ok(Self::HeadsUp),
            "notification" => "Use `--kind fyi`.",
            "lesson" => "Use `--kind fyi --persist memory`.",
            "answer" => "Use `postbox reply ID`.",
            "complete" => "Use `postbox reply ID` or `postbox close ID`.",
            _ => "Use fyi, heads-up, question or delegate.",
        };
        Err(ValueError::InvalidKind { alternative })
    }
}
