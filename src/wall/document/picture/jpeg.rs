//! The segments of a JPEG.

use crate::wall::document::plain_text::decode_lossy;

const START_OF_SCAN: u8 = 0xda;
const COMMENT: u8 = 0xfe;

/// Empty if `bytes` is not a JPEG.
pub(super) fn list_comments(bytes: &[u8]) -> Vec<String> {
    let mut comments = Vec::new();
    let mut rest = bytes.strip_prefix(b"\xff\xd8").unwrap_or_default();
    while let [0xff, marker, high, low, tail @ ..] = rest
        && *marker != START_OF_SCAN
        && let Some(length) = usize::from(u16::from_be_bytes([*high, *low])).checked_sub(2)
        && let Some((payload, tail)) = tail.split_at_checked(length)
    {
        comments.extend((*marker == COMMENT).then(|| decode_lossy(payload)));
        rest = tail;
    }
    comments
}

/// The end of the APP1 segment whose Exif block starts at `start`, if it is in one.
pub(super) fn find_exif_segment_end(bytes: &[u8], start: usize) -> Option<usize> {
    let [.., 0xff, 0xe1, high, low] = *bytes.get(..start)?.strip_suffix(b"Exif\0\0")? else {
        return None;
    };
    // The length counts its own two bytes and the six of the identifier.
    Some(start - 8 + usize::from(u16::from_be_bytes([high, low])))
}
