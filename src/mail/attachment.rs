//! The files of a letter. Their list ends the letter's text, so that it is signed and sealed with
//! the body, and so that version 0.1.0 shows it.

use std::fmt::{self, Write};
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{AttachmentName, ValueError, limits};

const LIST_HEADING: &str = "\n\nAttachments:";

/// The SHA-256 of a file, in lower-case hexadecimal.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FileHash(String);
super::string_type!(FileHash);

impl FileHash {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let digest = Sha256::digest(bytes);
        Self(digest.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// The first 128 bits, which name the content's directory and its ref.
    pub fn storage_key(&self) -> &str {
        &self.0[..32]
    }
}

impl FromStr for FileHash {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let is_valid =
            text.len() == 64 && text.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'));
        is_valid
            .then(|| Self(text.to_owned()))
            .ok_or(ValueError::InvalidFileHash)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: AttachmentName,
    /// In bytes.
    pub size: usize,
    pub sha256: FileHash,
}

impl Attachment {
    pub fn from_bytes(name: AttachmentName, bytes: &[u8]) -> Self {
        Self {
            name,
            size: bytes.len(),
            sha256: FileHash::from_bytes(bytes),
        }
    }

    /// Whether `bytes` is the content that this describes.
    pub fn matches(&self, bytes: &[u8]) -> bool {
        bytes.len() == self.size && FileHash::from_bytes(bytes) == self.sha256
    }

    fn parse_line(line: &str) -> Option<Self> {
        let fields = line.strip_prefix("- ")?.strip_suffix(')')?;
        let (name, details) = fields.rsplit_once(" (")?;
        let (size, sha256) = details.split_once(" bytes, sha256 ")?;
        Some(Self {
            name: AttachmentName::sanitise(name),
            size: size.parse().ok()?,
            sha256: sha256.parse().ok()?,
        })
    }
}

/// "deck.pdf (1.2 MB)".
impl fmt::Display for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, crate::text::format_size(self.size))
    }
}

/// Where this machine stores an attachment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AttachmentLocation {
    pub path: PathBuf,
    /// False until the file has been downloaded.
    pub is_present: bool,
}

/// Returns `text` followed by the list of `attachments`.
pub(super) fn append_list(mut text: String, attachments: &[Attachment]) -> String {
    if !attachments.is_empty() {
        text += LIST_HEADING;
    }
    for Attachment { name, size, sha256 } in attachments {
        let _ = write!(text, "\n- {name} ({size} bytes, sha256 {sha256})");
    }
    text
}

/// The inverse of [`append_list`]. Unless `text` ends with `expected_count` valid entries that are
/// within the limits, it is returned whole.
pub(super) fn extract_list(mut text: String, expected_count: usize) -> (String, Vec<Attachment>) {
    let parse = |start: usize| {
        let lines = text[start + LIST_HEADING.len()..]
            .strip_prefix('\n')?
            .lines();
        let attachments: Vec<_> = lines.map(Attachment::parse_line).collect::<Option<_>>()?;
        let is_valid = attachments.len() == expected_count
            && attachments
                .iter()
                .all(|file| file.size <= limits::ATTACHMENT_BYTES);
        is_valid.then_some((start, attachments))
    };
    let has_list = (1..=limits::ATTACHMENT_COUNT).contains(&expected_count);
    match has_list.then(|| parse(text.rfind(LIST_HEADING)?)).flatten() {
        Some((start, attachments)) => {
            text.truncate(start);
            (text, attachments)
        }
        None => (text, Vec::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_attachment(name: &str) -> Attachment {
        Attachment::from_bytes(AttachmentName::sanitise(name), name.as_bytes())
    }

    #[test]
    fn the_list_round_trips_after_a_body_that_has_its_own_list() {
        let body = append_list("Hello".to_owned(), &[build_attachment("quoted.txt")]);
        let attachments = ["deck (2).pdf", "a (1 bytes, sha256 b)"].map(build_attachment);
        let text = append_list(body.clone(), &attachments);
        assert_eq!(extract_list(text, 2), (body, attachments.to_vec()));
    }

    #[test]
    fn a_list_stays_in_the_body_unless_it_is_counted_and_valid() {
        let valid = append_list("Hello".to_owned(), &[build_attachment("a.txt")]);
        let oversized = valid.replace("(5 bytes", "(99999999 bytes");
        let bad_hash = valid.replace("sha256 ", "sha256 ../");
        for (text, count) in [(&valid, 0), (&valid, 2), (&oversized, 1), (&bad_hash, 1)] {
            assert_eq!(extract_list(text.clone(), count), (text.clone(), vec![]));
        }
    }
}
