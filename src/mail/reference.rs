use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::ValueError;
use crate::text;

/// What a letter is about: `pr:112`, `node:ID`, `gate:NAME`, a URL or a path in the repo.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Reference(String);
super::string_type!(Reference);

impl Reference {
    const MAX_BYTES: usize = 2_000;

    /// The file path that it names, without any `#anchor` or `:line`. `None` for a URL or a
    /// prefixed ref such as `pr:112`.
    pub(crate) fn as_path(&self) -> Option<&str> {
        let is_position = |suffix: &str| suffix.chars().all(|c| matches!(c, '0'..='9' | ':' | '-'));
        let target = self.0.split('#').next()?;
        let path = match target.split_once(':') {
            Some((path, suffix)) if path.contains(['/', '.']) && is_position(suffix) => path,
            Some(_) => return None,
            None => target,
        };
        (!path.is_empty() && !path.starts_with("www.")).then_some(path)
    }
}

impl FromStr for Reference {
    type Err = ValueError;

    fn from_str(input: &str) -> Result<Self, ValueError> {
        let line = text::to_single_line(input);
        if line.is_empty() || line.len() > Self::MAX_BYTES {
            return Err(ValueError::InvalidReferenceLength);
        }
        let Some((prefix, value)) = line.split_once(':') else {
            return Ok(Self(line));
        };
        let (prefix, value) = (
            prefix.to_ascii_lowercase(),
            value.trim().trim_start_matches('#'),
        );
        match prefix.as_str() {
            "pr" if value.parse::<u64>().is_err() => Err(ValueError::NonNumericPullRequest),
            "node" | "gate" if value.is_empty() => Err(ValueError::EmptyReferenceValue),
            "pr" | "node" | "gate" => Ok(Self(format!("{prefix}:{value}"))),
            _ => Ok(Self(line)),
        }
    }
}
