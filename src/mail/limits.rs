//! The stated size limits.

pub(crate) const BODY_BYTES: usize = 64 * 1024;
pub(crate) const SUBJECT_CHARS: usize = 200;
pub(crate) const FRONT_MATTER_BYTES: usize = 16 * 1024;
pub(crate) const FILE_BYTES: usize = 256 * 1024;
/// The limit for a working note or an agent's description.
pub(crate) const NOTE_CHARS: usize = 200;
/// The number of options that a question can have. Each has a digit key in the dashboard.
pub(crate) const OPTION_COUNT: std::ops::RangeInclusive<usize> = 2..=9;
pub(crate) const OPTION_CHARS: usize = 200;
/// The limit for the note on a held letter that a founder returns.
pub(crate) const RETURN_NOTE_BYTES: usize = 2_000;
/// The number of attachments in one letter.
pub(crate) const ATTACHMENT_COUNT: usize = 10;
pub(crate) const ATTACHMENT_BYTES: usize = 10 * 1024 * 1024;
/// The limit for the sum of a letter's attachments.
pub(crate) const TOTAL_ATTACHMENT_BYTES: usize = 25 * 1024 * 1024;
