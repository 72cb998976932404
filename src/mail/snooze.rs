//! When a snoozed letter returns.

use std::fmt;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::{ValueError, when};
use crate::text::age;

/// A reply ends either kind. In JSON it is a timestamp, or `"reply"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SnoozeEnd {
    Reply,
    #[serde(untagged)]
    At(Timestamp),
}

impl SnoozeEnd {
    /// Parses "reply", or a WHEN in the time zone `zone` that is after `now`.
    pub fn parse(input: &str, now: Timestamp, zone: &TimeZone) -> Result<Self, ValueError> {
        if input.trim().eq_ignore_ascii_case("reply") {
            return Ok(Self::Reply);
        }
        match when::parse_instant(input, now, zone) {
            Ok(instant) if instant > now => Ok(Self::At(instant)),
            Ok(_) => Err(ValueError::SnoozeInPast),
            Err(ValueError::InvalidDate) => Err(ValueError::InvalidSnoozeEnd),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn has_passed(self, now: Timestamp) -> bool {
        matches!(self, Self::At(instant) if instant <= now)
    }
}

impl fmt::Display for SnoozeEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reply => f.write_str("someone replies"),
            Self::At(instant) => f.write_str(&age::format_absolute(*instant)),
        }
    }
}
