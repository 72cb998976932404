use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("it is not UTF-8 or UTF-16 text")]
pub struct DecodeError;

/// Decodes UTF-8 or UTF-16. Lossy decoding is an error, since the wall could not scan the lost
/// bytes.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        return Err(DecodeError);
    }
    Ok(text)
}
