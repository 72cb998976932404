//! Lines of a manually written letter that cannot be read as they are written.

use super::header_scanner::is_conflict_marker;

/// `line` is counted from 1. No variant contains text from the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum LineDefect {
    #[error("line {line} is a merge conflict marker")]
    ConflictMarker { line: usize },
    #[error("line {line} gives `{key}:` a second value")]
    RepeatedKey { line: usize, key: &'static str },
    #[error("line {line} has an unknown key that resembles `{key}:`")]
    MisspelledKey { line: usize, key: &'static str },
    #[error("line {line} is not `key: value`, so it was moved to the body")]
    NotAField { line: usize },
}

impl LineDefect {
    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Self::ConflictMarker { .. } => "Resolve the merge conflict.",
            Self::RepeatedKey { .. } => "Give each key once.",
            Self::MisspelledKey { .. } => "Correct the key.",
            Self::NotAField { .. } => "Write each line between the `---` lines as `key: value`.",
        }
    }
}

/// The number of the first line that opens or closes a merge conflict, outside code blocks.
pub(super) fn find_conflict_marker(file: &str) -> Option<usize> {
    let mut is_in_code_block = false;
    let index = file.lines().position(|line| {
        is_in_code_block ^= line.starts_with("```") || line.starts_with("~~~");
        !is_in_code_block && is_conflict_marker(line, b"<>")
    })?;
    Some(index + 1)
}
