//! Remote changes to `fleet.yaml`: stricter rules apply immediately, and relaxed rules need a
//! founder's approval.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::mail::{FORMAT, Fleet, Origin, RateLimits, ValueError};
use crate::text;
use crate::text::yaml::{YamlError, parse_hand_edited};

const KEYS: [&str; 7] = [
    "format", "id", "name", "origins", "limits", "allowed", "sealed",
];
const LIMIT_KEYS: [&str; 2] = ["letters_per_10_minutes", "thread_letters_per_hour"];

/// Why a `fleet.yaml` is invalid.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FleetFileError {
    #[error("it is not YAML ({0}); look for a tab, a no-break space or a pasted ``` line")]
    Syntax(#[source] YamlError),
    #[error(transparent)]
    Schema(#[from] YamlError),
    #[error("its `id` is not this fleet's")]
    IdMismatch,
    #[error("`origins` must name the firm")]
    NoOrigins,
    #[error("{}", .0.summary())]
    InvalidOrigin(#[from] ValueError),
    #[error("`origins` needs a comma between {0} and {1}")]
    MergedOrigins(Origin, Origin),
    #[error("`{key}` is not a setting; write `{expected}`")]
    MisspelledKey { key: String, expected: &'static str },
    #[error("`{0}` must be indented under `limits:`")]
    UnindentedLimit(&'static str),
    #[error("`{0}` must not be indented")]
    IndentedKey(&'static str),
}

pub(super) enum FleetFile {
    Supported(Fleet),
    /// Of a format that this version cannot read.
    NewerFormat(u32),
}

impl FleetFile {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, FleetFileError> {
        type Keys = BTreeMap<String, IgnoredAny>;
        #[derive(Deserialize)]
        struct Format {
            format: String,
        }
        #[derive(Deserialize)]
        struct Parts {
            origins: Vec<String>,
            limits: Option<Keys>,
        }

        parse_hand_edited::<IgnoredAny>(bytes).map_err(FleetFileError::Syntax)?;
        let Format { format } = parse_hand_edited(bytes)?;
        if let Some(format) = format.parse().ok().filter(|&format| format > FORMAT) {
            return Ok(Self::NewerFormat(format));
        }
        let fleet: Fleet = parse_hand_edited(bytes)?;
        if fleet.origins.is_empty() {
            return Err(FleetFileError::NoOrigins);
        }
        let (Parts { origins, limits }, keys) =
            (parse_hand_edited(bytes)?, parse_hand_edited::<Keys>(bytes)?);
        for origin in &origins {
            Origin::parse_list_item(origin)?;
        }
        let limits = limits.unwrap_or_default();
        check_key_spelling(keys.keys(), &KEYS)?;
        check_key_spelling(limits.keys(), &LIMIT_KEYS)?;
        if let Some(key) = LIMIT_KEYS.iter().find(|key| keys.contains_key(**key)) {
            return Err(FleetFileError::UnindentedLimit(key));
        }
        if let Some(key) = KEYS.iter().find(|key| limits.contains_key(**key)) {
            return Err(FleetFileError::IndentedKey(key));
        }
        Ok(Self::Supported(fleet))
    }
}

/// Unknown keys are skipped, but a rule that is only misspelled must not look as if
/// it were in force.
fn check_key_spelling<'a>(
    keys: impl Iterator<Item = &'a String>,
    known: &[&'static str],
) -> Result<(), FleetFileError> {
    for key in keys {
        if let Some(expected) = text::find_nearest(key, known.iter().copied())
            && (1..=expected.len().div_ceil(5))
                .contains(&strsim::damerau_levenshtein(key, expected))
        {
            return Err(FleetFileError::MisspelledKey {
                key: key.clone(),
                expected,
            });
        }
    }
    Ok(())
}

/// A missing comma would remove two origins at once, and stop their letters.
pub(super) fn check_merged_origins(
    in_force: &Fleet,
    proposed: &Fleet,
) -> Result<(), FleetFileError> {
    let is_removed = |origin: &&Origin| !proposed.origins.contains(origin);
    let removed: Vec<&Origin> = in_force.origins.iter().filter(is_removed).collect();
    for (first, second) in removed.iter().zip(removed.iter().skip(1)) {
        let joined = format!("{first}-{second}");
        if proposed
            .origins
            .iter()
            .any(|origin| origin.as_str().contains(&joined))
        {
            return Err(FleetFileError::MergedOrigins(
                (*first).clone(),
                (*second).clone(),
            ));
        }
    }
    Ok(())
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PolicyRelaxation {
    Origin(Origin),
    AllowedValue(String),
    Limits(RateLimits),
    Sealing,
}

impl fmt::Display for PolicyRelaxation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Origin(origin) => write!(f, "add the origin {origin}"),
            Self::AllowedValue(value) => write!(f, "always allow \"{value}\" through the wall"),
            Self::Limits(limits) => write!(
                f,
                "raise the loop guards to {} letters in 10 minutes and {} a thread in an hour",
                limits.letters_per_10_minutes, limits.thread_letters_per_hour
            ),
            Self::Sealing => write!(f, "permit sealed letters"),
        }
    }
}

/// The stricter of `in_force` and `proposed`, field by field.
pub(super) fn intersect_rules(in_force: &Fleet, proposed: &Fleet) -> Fleet {
    let firm = in_force.firm();
    let clients = in_force
        .origins
        .iter()
        .skip(1)
        .filter(|origin| proposed.origins.contains(origin));
    Fleet {
        origins: [firm].into_iter().chain(clients.cloned()).collect(),
        allowed: in_force
            .allowed
            .iter()
            .filter(|value| proposed.allowed.contains(value))
            .cloned()
            .collect(),
        limits: RateLimits {
            letters_per_10_minutes: in_force
                .limits
                .letters_per_10_minutes
                .min(proposed.limits.letters_per_10_minutes),
            thread_letters_per_hour: in_force
                .limits
                .thread_letters_per_hour
                .min(proposed.limits.thread_letters_per_hour),
        },
        sealed: in_force.sealed && proposed.sealed,
        ..proposed.clone()
    }
}

/// What `proposed` would permit that `in_force`, already tightened, does not.
pub(super) fn list_relaxations(in_force: &Fleet, proposed: &Fleet) -> Vec<PolicyRelaxation> {
    let origins = proposed
        .origins
        .iter()
        .filter(|origin| !in_force.origins.contains(origin));
    let values = proposed
        .allowed
        .iter()
        .filter(|value| !in_force.allowed.contains(value));
    (origins.cloned().map(PolicyRelaxation::Origin))
        .chain(values.cloned().map(PolicyRelaxation::AllowedValue))
        .chain(
            (proposed.limits != in_force.limits)
                .then_some(PolicyRelaxation::Limits(proposed.limits)),
        )
        .chain((proposed.sealed && !in_force.sealed).then_some(PolicyRelaxation::Sealing))
        .collect()
}
