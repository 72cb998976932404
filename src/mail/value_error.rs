/// A string does not parse as one of the format's value types.
///
/// `Display` includes the accepted format, because clap and serde print nothing else. No variant
/// contains the input, which may be a value that the wall holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{}. {}", self.summary(), self.accepted_format())]
pub enum ValueError {
    InvalidName,
    InvalidOrigin,
    OriginContainsSeparator,
    InvalidId,
    InvalidContentHash,
    InvalidFileHash,
    /// `alternative` tells the user what to use instead.
    InvalidKind {
        alternative: &'static str,
    },
    InvalidDate,
    AmbiguousDate,
    InvalidSnoozeEnd,
    SnoozeInPast,
    InvalidReferenceLength,
    NonNumericPullRequest,
    EmptyReferenceValue,
}

impl ValueError {
    pub fn summary(self) -> &'static str {
        match self {
            Self::InvalidName => "that is not a valid name",
            Self::InvalidOrigin => "that is not a valid origin",
            Self::OriginContainsSeparator => {
                "an origin with a comma in it could be one name or two"
            }
            Self::InvalidId => "that is not a letter id",
            Self::InvalidContentHash => "that is not a letter version",
            Self::InvalidFileHash => "that is not a SHA-256 hash",
            Self::InvalidKind { .. } => "that is not a kind of letter",
            Self::InvalidDate => "the date is not one that Postbox can read",
            Self::InvalidSnoozeEnd => "the end of the snooze is not a day or a time",
            Self::SnoozeInPast => "that time has passed",
            Self::AmbiguousDate => "the date could mean two different days",
            Self::InvalidReferenceLength => "a ref is blank or over 2,000 bytes",
            Self::NonNumericPullRequest => "a pr ref needs a number",
            Self::EmptyReferenceValue => "a ref has nothing after its colon",
        }
    }

    pub fn accepted_format(self) -> &'static str {
        match self {
            Self::InvalidName => {
                "A name starts with a letter and has up to 32 of a-z, 0-9 and dashes."
            }
            Self::InvalidOrigin => {
                "Give the name of your firm or of a client, in up to 48 letters and digits."
            }
            Self::OriginContainsSeparator => "Give each on its own, or leave the comma out.",
            Self::InvalidId => {
                "Use the 8 characters that `postbox inbox` or `postbox sent` shows, or the full id."
            }
            Self::InvalidContentHash => "A version is 16 hexadecimal digits.",
            Self::InvalidFileHash => "A hash is 64 lower-case hexadecimal digits.",
            Self::InvalidKind { alternative } => alternative,
            Self::InvalidDate => {
                "Give a day with no time: today, tomorrow, a weekday such as friday, 8 Jan 2030, \
                 or YYYY-MM-DD such as 2030-01-08."
            }
            Self::InvalidSnoozeEnd | Self::SnoozeInPast => {
                "Give a time to come: 3pm, tomorrow, thursday, friday 3pm, next week, 7d or \
                 2030-01-08; or `reply`, to wait until someone replies."
            }
            Self::AmbiguousDate => "Write it as YYYY-MM-DD, such as 2027-01-08.",
            Self::InvalidReferenceLength
            | Self::NonNumericPullRequest
            | Self::EmptyReferenceValue => {
                "A ref is pr:112, node:ID, gate:NAME, a URL or a path in the repo."
            }
        }
    }
}
