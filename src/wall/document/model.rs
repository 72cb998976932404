//! What a reader makes of a file.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::limits::{self, MIB};

/// The text of a file, and the parts of it that could not be read. A file is clean only if `unreadable` is empty and no
/// section has a finding.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub sections: Vec<Section>,
    pub unreadable: Vec<Unreadable>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// Such as `page 3`, `sheet Budget` or `a.zip/b.docx comments`; empty for a plain text file. It is one printable
    /// line. It can contain the names of sheets and files, so redact it before showing it beside a finding.
    pub location: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unreadable {
    /// As [`Section::location`]. Empty for the whole file.
    pub location: String,
    pub reason: Reason,
}

/// Why content is unreadable. Each message is a noun phrase.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    #[error("a picture, whose pixels the wall cannot read")]
    Picture,
    #[error("a picture with location data, whose pixels the wall cannot read")]
    PictureWithLocation,
    #[error("a drawing, which may be text converted to outlines")]
    Drawing,
    #[error("text in a font that has no Unicode mapping")]
    UnmappedFont,
    #[error("text that is not UTF-8 or UTF-16")]
    LegacyEncoding,
    #[error("content that is encoded as Base64")]
    Base64,
    #[error("encrypted content")]
    Encrypted,
    #[error("a format that the wall does not read")]
    UnknownFormat,
    #[error("damaged content")]
    Malformed,
    #[error("files nested more than {} levels deep", limits::NESTING_DEPTH)]
    DepthLimit,
    #[error("more than {} archive entries", limits::ENTRY_COUNT)]
    EntryLimit,
    #[error("content that expands to more than {} MiB", limits::EXPANDED_BYTES / MIB)]
    ExpansionLimit,
    #[error("more than {} MiB of text", limits::TEXT_BYTES / MIB)]
    TextLimit,
    #[error("content that takes more than {} s to read", limits::TIMEOUT.as_secs())]
    Timeout,
    #[error("content that takes more than {} MiB of memory to read", limits::MEMORY_BYTES / MIB)]
    MemoryLimit,
    #[error("content on which the wall's reader failed")]
    ReaderFailed,
}

impl From<Reason> for Document {
    /// A file that is unreadable as a whole.
    fn from(reason: Reason) -> Self {
        Self {
            sections: Vec::new(),
            unreadable: vec![Unreadable {
                location: String::new(),
                reason,
            }],
        }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location.as_str() {
            "" => write!(formatter, "{}", self.reason),
            location => write!(formatter, "{location}: {}", self.reason),
        }
    }
}
