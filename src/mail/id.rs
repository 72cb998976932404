use std::str::FromStr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ulid::Ulid;

use super::ValueError;

/// A lower-case ULID or, in a manually written letter, any identifier of 8 to 64 characters.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Id(String);
super::string_type!(Id);

impl Id {
    pub const SHORT_LENGTH: usize = 8;

    pub fn generate(now: Timestamp) -> Self {
        Self::from_ulid(Ulid::from_parts(
            now.as_millisecond().unsigned_abs(),
            Ulid::generate().random(),
        ))
    }

    /// A deterministic id, for a letter that has no valid one.
    pub fn derive_from(parts: &[&str]) -> Self {
        Self::from_ulid(Ulid(u128::from_be_bytes(hash_parts(parts))))
    }

    fn from_ulid(ulid: Ulid) -> Self {
        Self(ulid.to_string().to_ascii_lowercase())
    }

    /// The displayed suffix. It never starts with a dash, which would parse as an option.
    pub fn short(&self) -> &str {
        let start = self.0[..=self.0.len() - Self::SHORT_LENGTH].rfind(|c| c != '-');
        &self.0[start.unwrap_or(0)..]
    }

    /// The ULID's timestamp in Unix milliseconds, or `None` if the id is not a ULID.
    pub fn timestamp_ms(&self) -> Option<i64> {
        Ulid::from_string(&self.0)
            .ok()?
            .timestamp_ms()
            .try_into()
            .ok()
    }
}

impl FromStr for Id {
    type Err = ValueError;

    fn from_str(input: &str) -> Result<Self, ValueError> {
        let id = input.trim().trim_matches(['[', ']']).to_ascii_lowercase();
        let is_valid = (Self::SHORT_LENGTH..=64).contains(&id.len())
            && !id.starts_with('-')
            && id
                .bytes()
                .all(|b| b.is_ascii_alphanumeric() || b == b'-' || b == b'_');
        if !is_valid {
            return Err(ValueError::InvalidId);
        }
        Ok(Self(id))
    }
}

/// A hash of a letter's bytes. Receipts include it, so other content under a known id gets separate
/// receipts.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ContentHash(String);
super::string_type!(ContentHash);

impl ContentHash {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(format!("{:016x}", u64::from_be_bytes(hash_parts(&[bytes]))))
    }
}

impl FromStr for ContentHash {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let is_valid = text.len() == 16 && text.bytes().all(|b| b.is_ascii_hexdigit());
        is_valid
            .then(|| Self(text.to_owned()))
            .ok_or(ValueError::InvalidContentHash)
    }
}

/// Identifies a letter in a receipt: its declared id and its content hash.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LetterKey {
    pub letter: Id,
    pub version: ContentHash,
}

impl LetterKey {
    /// The id to use when another letter already has the declared one.
    pub fn derive_alias(&self) -> Id {
        Id::derive_from(&[self.letter.as_str(), self.version.as_str()])
    }
}

fn hash_parts<const N: usize>(parts: &[impl AsRef<[u8]>]) -> [u8; N] {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    let hash = hasher.finalize();
    std::array::from_fn(|i| hash[i])
}
