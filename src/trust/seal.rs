//! Sealed bodies and attachments: age, with post-quantum recipients. A body is in ASCII armour.

use std::io::Write;

use age::armor::{ArmoredWriter, Format};
use age::secrecy::ExposeSecret;

use super::KeyError;

/// This machine's key for decrypting sealed letters.
pub struct SealKey(age::pq::Identity);

impl SealKey {
    pub fn generate() -> Self {
        Self(age::pq::Identity::generate())
    }

    pub fn from_file(bytes: &[u8]) -> Result<Self, KeyError> {
        let identity = String::from_utf8_lossy(bytes).trim().parse();
        identity.map(Self).map_err(|_| KeyError::DamagedSealKey)
    }

    pub fn to_file(&self) -> String {
        format!("{}\n", self.0.to_string().expose_secret())
    }

    pub fn recipient(&self) -> String {
        self.0.to_public().to_string()
    }

    /// `None` if it was not sealed to this machine, or is malformed.
    pub fn decrypt(&self, armoured: &str) -> Option<String> {
        String::from_utf8(self.decrypt_file(armoured.as_bytes())?).ok()
    }

    /// Like [`Self::decrypt`], for any bytes.
    pub fn decrypt_file(&self, ciphertext: &[u8]) -> Option<Vec<u8>> {
        age::decrypt(&self.0, ciphertext).ok()
    }
}

pub(crate) fn is_valid_recipient(key: &str) -> bool {
    key.parse::<age::pq::Recipient>().is_ok()
}

pub(crate) fn encrypt_body<'a>(
    body: &str,
    recipients: impl IntoIterator<Item = &'a str>,
) -> Result<String, KeyError> {
    let armoured = encrypt(body.as_bytes(), recipients, Format::AsciiArmor)?;
    Ok(String::from_utf8_lossy(&armoured).trim_end().to_owned())
}

pub(crate) fn encrypt_file<'a>(
    bytes: &[u8],
    recipients: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<u8>, KeyError> {
    encrypt(bytes, recipients, Format::Binary)
}

fn encrypt<'a>(
    bytes: &[u8],
    recipients: impl IntoIterator<Item = &'a str>,
    format: Format,
) -> Result<Vec<u8>, KeyError> {
    let recipients: Result<Vec<age::pq::Recipient>, _> =
        recipients.into_iter().map(str::parse).collect();
    let recipients = recipients.map_err(KeyError::from_encryption)?;
    let encryptor =
        age::Encryptor::with_recipients(recipients.iter().map(|recipient| recipient as _))
            .map_err(KeyError::from_encryption)?;
    let write = || {
        let mut writer = encryptor.wrap_output(ArmoredWriter::wrap_output(Vec::new(), format)?)?;
        writer.write_all(bytes)?;
        writer.finish()?.finish()
    };
    write().map_err(KeyError::from_encryption)
}
