use crate::text;

/// Why a file in an inbox cannot be parsed as a letter.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("it is over 256 KiB")]
    FileTooLarge,
    #[error("its text is over 64 KiB")]
    BodyTooLarge,
    #[error("its front matter is over 16 KiB")]
    HeaderTooLarge,
    #[error("its front matter has no closing `---` line")]
    UnclosedHeader,
    #[error("its front matter uses YAML anchors or deep nesting")]
    HeaderTooComplex,
    #[error(transparent)]
    NotText(#[from] text::DecodeError),
    #[error("it has no line that starts with `from:` and a name")]
    MissingSender,
    #[error("line {line} is a merge conflict marker")]
    MergeConflict { line: usize },
    #[error("it needs a newer Postbox")]
    NeedsUpgrade,
}

impl ParseError {
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::NeedsUpgrade => {
                "Upgrade Postbox; the letter waits until then. If a person typed it, remove its \
                 `requires:` line."
            }
            Self::FileTooLarge | Self::BodyTooLarge => {
                "Shorten it or link to the long text, or delete the file."
            }
            Self::MergeConflict { .. } => "Resolve the merge conflict, or delete the file.",
            Self::NotText(_) => "Save it again as UTF-8, or delete the file.",
            _ => "Start the file with the lines `---`, `from: NAME` and `---`, or delete it.",
        }
    }
}
