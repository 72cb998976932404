//! sshsig signatures over the fleet's id and every byte before a file's last line.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ssh_key::encoding::{Decode, Decoder, Encode};
use ssh_key::private::Ed25519Keypair;
use ssh_key::{HashAlg, LineEnding, PrivateKey, PublicKey, SshSig};

use super::KeyError;
use crate::mail::{Id, parser};

/// One for each type of file, so that a signature for one can never pass for another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::AsRefStr)]
#[strum(prefix = "postbox-", serialize_all = "lowercase")]
pub enum Namespace {
    Letter,
    Handoff,
    Events,
    Fleet,
    Machine,
    Mailbox,
    Presence,
    Signal,
}

impl Namespace {
    /// The signature's prefix and suffix, which keep the file valid Markdown, YAML or JSON Lines.
    fn delimiters(self) -> (&'static str, &'static str) {
        match self {
            Self::Letter | Self::Handoff => (parser::SIGNATURE_PREFIX, " -->"),
            Self::Events | Self::Presence => (r#"{"type":"postbox-sig","v1":""#, r#""}"#),
            Self::Fleet | Self::Machine | Self::Mailbox | Self::Signal => ("# postbox-sig v1 ", ""),
        }
    }
}

/// This machine's private key.
pub struct Signer(PrivateKey);

impl Signer {
    pub fn generate() -> Result<Self, KeyError> {
        let mut seed = [0; 32];
        ssh_key::getrandom::fill(&mut seed).map_err(KeyError::from_signing)?;
        Ok(Self(Ed25519Keypair::from_seed(&seed).into()))
    }

    pub fn from_file(bytes: &[u8]) -> Result<Self, KeyError> {
        PrivateKey::from_openssh(bytes)
            .map(Self)
            .map_err(KeyError::from_signing)
    }

    pub fn to_file(&self) -> Result<String, KeyError> {
        Ok(self
            .0
            .to_openssh(LineEnding::LF)
            .map_err(KeyError::from_signing)?
            .to_string())
    }

    pub fn public_key(&self) -> Result<String, KeyError> {
        self.0
            .public_key()
            .to_openssh()
            .map_err(KeyError::from_signing)
    }

    /// The text, which ends in a newline, with its signature line added.
    pub fn sign(&self, fleet: &Id, namespace: Namespace, text: &str) -> Result<Vec<u8>, KeyError> {
        let signature = self
            .0
            .sign(
                namespace.as_ref(),
                HashAlg::Sha256,
                &build_signed_message(fleet, text.as_bytes()),
            )
            .map_err(KeyError::from_signing)?;
        let encoded =
            BASE64_STANDARD.encode(signature.encode_vec().map_err(KeyError::from_signing)?);
        let (before, after) = namespace.delimiters();
        Ok(format!("{text}{before}{encoded}{after}\n").into_bytes())
    }
}

/// Verifies the signature on the last line of `file`, and returns the signer's public key. The
/// caller checks that key against the roster.
pub(crate) fn verify_signature(fleet: &Id, namespace: Namespace, file: &[u8]) -> Option<String> {
    let lines = file.strip_suffix(b"\n")?;
    let (signed, last) = lines.split_at(lines.iter().rposition(|&byte| byte == b'\n')? + 1);
    let (before, after) = namespace.delimiters();
    let encoded = last
        .strip_prefix(before.as_bytes())?
        .strip_suffix(after.as_bytes())?;
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    let signature = SshSig::decode(&mut Decoder::from_bytes(&bytes).ok()?).ok()?;
    // The signature does not cover its own encoding; a second one would replay the letter as new.
    if signature.encode_vec().ok()? != bytes || signature.version() != SshSig::VERSION {
        return None;
    }
    let key = PublicKey::from(signature.public_key().clone());
    key.verify(
        namespace.as_ref(),
        &build_signed_message(fleet, signed),
        &signature,
    )
    .ok()?;
    key.to_openssh().ok()
}

/// The first 80 bits of a key's SHA-256, in groups that two people can read to each other.
pub(crate) fn format_fingerprint(public_key: &str) -> String {
    let Ok(key) = PublicKey::from_openssh(public_key) else {
        return "unreadable".to_owned();
    };
    let hash = key.fingerprint(HashAlg::Sha256);
    let (pairs, _) = hash.as_bytes().as_chunks();
    let groups = pairs
        .iter()
        .take(5)
        .map(|[high, low]| format!("{high:02x}{low:02x}"));
    groups.collect::<Vec<_>>().join("-")
}

fn build_signed_message(fleet: &Id, signed: &[u8]) -> Vec<u8> {
    [fleet.as_str().as_bytes(), b"\n", signed].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names are signed, so renaming a variant would invalidate every stored signature.
    #[test]
    fn namespaces_keep_their_format_1_names() {
        for (namespace, expected) in [
            (Namespace::Letter, "postbox-letter"),
            (Namespace::Handoff, "postbox-handoff"),
            (Namespace::Events, "postbox-events"),
            (Namespace::Fleet, "postbox-fleet"),
            (Namespace::Machine, "postbox-machine"),
            (Namespace::Mailbox, "postbox-mailbox"),
            (Namespace::Presence, "postbox-presence"),
        ] {
            assert_eq!(namespace.as_ref(), expected);
        }
    }

    #[test]
    fn signature_is_bound_to_content_fleet_and_namespace() {
        let signer = Signer::generate().unwrap();
        let [fleet, other] = ["fleet-one", "fleet-two"].map(|id| id.parse::<Id>().unwrap());
        let file = signer.sign(&fleet, Namespace::Letter, "Hello\n").unwrap();
        assert_eq!(
            verify_signature(&fleet, Namespace::Letter, &file),
            Some(signer.public_key().unwrap())
        );
        assert_eq!(verify_signature(&other, Namespace::Letter, &file), None);
        assert_eq!(verify_signature(&fleet, Namespace::Handoff, &file), None);
        assert_eq!(
            verify_signature(&fleet, Namespace::Letter, &[b"J", &file[1..]].concat()),
            None
        );
        assert_eq!(
            verify_signature(&fleet, Namespace::Letter, &[&file[..], b"P.S.\n"].concat()),
            None
        );
    }
}
