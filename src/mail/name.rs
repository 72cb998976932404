use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::ValueError;
use crate::text;

/// The name of a mailbox, machine, role or group: `[a-z][a-z0-9-]{0,31}`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);
super::string_type!(Name);

impl Name {
    pub const MAX_LENGTH: usize = 32;
    /// The address of the board, which no mailbox, role or group may take.
    pub const BOARD: &str = "all";
    /// The built-in group of all founders.
    pub(crate) const FOUNDERS: &str = "founders";

    /// Derives a name from free text such as "Zoë Smith" or `Zoë <zoe@example.com>`.
    pub fn from_display_name(display_name: &str) -> Option<Self> {
        let display_name = display_name.split(" <").next().unwrap_or(display_name);
        display_name
            .parse()
            .or_else(|_| text::slugify(display_name, Self::MAX_LENGTH).parse())
            .ok()
    }
}

impl FromStr for Name {
    type Err = ValueError;

    fn from_str(input: &str) -> Result<Self, ValueError> {
        let input = input.trim();
        let name = input
            .strip_prefix('@')
            .unwrap_or(input)
            .to_ascii_lowercase();
        let is_valid = name.len() <= Self::MAX_LENGTH
            && name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        if !is_valid {
            return Err(ValueError::InvalidName);
        }
        Ok(Self(name))
    }
}

/// The firm or client that a letter concerns. "Harbour Co" and `harbour-co` are equal.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin(String);
super::string_type!(Origin);

impl Origin {
    const MAX_CHARS: usize = 48;

    /// The origin of a manually written letter that specifies none.
    pub fn unknown() -> Self {
        Self("unknown".to_owned())
    }

    /// Parses one item of a list, rejecting a comma or semicolon, which could be a separator.
    pub fn parse_list_item(input: &str) -> Result<Self, ValueError> {
        if input.contains([',', ';']) {
            return Err(ValueError::OriginContainsSeparator);
        }
        input.parse()
    }
}

impl FromStr for Origin {
    type Err = ValueError;

    fn from_str(input: &str) -> Result<Self, ValueError> {
        let lower = input.nfkc().collect::<String>().to_lowercase();
        let is_gap =
            |c: char| !c.is_alphanumeric() && !unicode_normalization::char::is_combining_mark(c);
        let origin = lower
            .split(is_gap)
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-");
        if origin.is_empty() || origin.chars().count() > Self::MAX_CHARS {
            return Err(ValueError::InvalidOrigin);
        }
        Ok(Self(origin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_ignores_case_and_a_leading_at_sign() {
        assert_eq!("@Ben".parse::<Name>().unwrap().as_str(), "ben");
        assert!("../x".parse::<Name>().is_err());
        assert_eq!(
            "Harbour & Co.".parse::<Origin>().unwrap().as_str(),
            "harbour-co"
        );
    }
}
