//! The metadata chunks of a PNG, which can be compressed or hexadecimal, and have checksums.

use std::borrow::Cow;
use std::io::Read;

use super::xmp;
use crate::wall::document::plain_text::decode_lossy;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const XMP_KEYWORD: &[u8] = b"XML:com.adobe.xmp";
/// ImageMagick stores Exif, XMP and IPTC blocks in hexadecimal under keywords that start with this.
const PROFILE_KEYWORD: &[u8] = b"Raw profile type ";
/// The total size to which the chunks of one picture are inflated.
const MAX_INFLATED_BYTES: u64 = 16 * 1024 * 1024;

struct Chunk<'a> {
    kind: &'a [u8],
    data: &'a [u8],
    /// With its length, type and checksum.
    encoded: &'a [u8],
}

enum Metadata<'a> {
    /// The chunk's data contains a block as it is.
    Inline(&'a [u8]),
    CompressedXmp(Vec<u8>),
    Profile(Vec<u8>),
    Text {
        keyword: &'a [u8],
        text: Vec<u8>,
    },
}

pub(super) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// The chunks, and the bytes after the last whole one.
fn split_chunks(bytes: &[u8]) -> (Vec<Chunk<'_>>, &[u8]) {
    let mut chunks = Vec::new();
    let mut rest = bytes.strip_prefix(SIGNATURE).unwrap_or(bytes);
    while let Some(length) = rest
        .first_chunk()
        .map(|length| u32::from_be_bytes(*length) as usize)
        && let Some((encoded, tail)) = rest.split_at_checked(length.saturating_add(12))
    {
        chunks.push(Chunk {
            kind: &encoded[4..8],
            data: &encoded[8..8 + length],
            encoded,
        });
        rest = tail;
    }
    (chunks, rest)
}

fn split_field(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let index = memchr::memchr(0, bytes)?;
    Some((&bytes[..index], &bytes[index + 1..]))
}

impl<'a> Chunk<'a> {
    /// `inflation_budget` is reduced by the size of the decompressed text.
    fn parse_metadata(&self, inflation_budget: &mut u64) -> Option<Metadata<'a>> {
        if matches!(self.kind, b"eXIf" | b"exIf") {
            return Some(Metadata::Inline(self.data));
        }
        let (keyword, tail) = split_field(self.data)?;
        let (is_compressed, stored) = match (self.kind, tail) {
            (b"tEXt", text) => (false, text),
            (b"zTXt", [_method, text @ ..]) => (true, text),
            // The language and the translated keyword precede the text.
            (b"iTXt", [flag, _method, fields @ ..]) => {
                (*flag != 0, split_field(split_field(fields)?.1)?.1)
            }
            _ => return None,
        };
        let mut text = Vec::new();
        if is_compressed {
            // The text before an error is still used; a picture is never reported as clean.
            let _ = flate2::bufread::ZlibDecoder::new(stored)
                .take(*inflation_budget)
                .read_to_end(&mut text);
            *inflation_budget -= text.len() as u64;
        } else {
            text.extend(stored);
        }
        Some(match keyword {
            XMP_KEYWORD if is_compressed => Metadata::CompressedXmp(text),
            XMP_KEYWORD => Metadata::Inline(self.data),
            _ if keyword.starts_with(PROFILE_KEYWORD) => Metadata::Profile(decode_profile(&text)),
            _ => Metadata::Text { keyword, text },
        })
    }
}

/// A profile is a blank line, a name, a length, and lines of hexadecimal.
fn decode_profile(text: &[u8]) -> Vec<u8> {
    let lines = text.split(|&byte| byte == b'\n').skip(3);
    let digits = Vec::from_iter(
        lines
            .flatten()
            .filter_map(|&byte| char::from(byte).to_digit(16)),
    );
    let (pairs, _) = digits.as_chunks();
    pairs
        .iter()
        .map(|[high, low]| (high * 16 + low) as u8)
        .collect()
}

/// The texts, and the byte strings that may contain Exif, XMP or IPTC blocks.
pub(super) fn list_metadata(bytes: &[u8]) -> (Vec<String>, Vec<Cow<'_, [u8]>>) {
    let (chunks, trailer) = split_chunks(bytes);
    let (mut texts, mut blocks) = (Vec::new(), vec![Cow::Borrowed(trailer)]);
    let mut inflation_budget = MAX_INFLATED_BYTES;
    for chunk in chunks {
        match chunk.parse_metadata(&mut inflation_budget) {
            Some(Metadata::Inline(block)) => blocks.push(block.into()),
            Some(Metadata::CompressedXmp(block) | Metadata::Profile(block)) => {
                blocks.push(block.into())
            }
            Some(Metadata::Text { keyword, text }) => {
                texts.push(format!(
                    "{}: {}",
                    decode_lossy(keyword),
                    decode_lossy(&text)
                ));
            }
            None => {}
        }
    }
    (texts, blocks)
}

/// Copies the PNG, with `erase_location` applied to each block. A chunk that it does not change is copied as it is.
pub(super) fn rewrite_metadata(bytes: &[u8], erase_location: fn(&mut [u8])) -> Vec<u8> {
    let erase = |block: &[u8]| {
        let mut erased = block.to_vec();
        erase_location(&mut erased);
        (erased != block).then_some(erased)
    };
    let (chunks, trailer) = split_chunks(bytes);
    let mut output = SIGNATURE.to_vec();
    let mut inflation_budget = MAX_INFLATED_BYTES;
    for chunk in chunks {
        let replacement = match chunk.parse_metadata(&mut inflation_budget) {
            Some(Metadata::Inline(block)) => {
                erase(block).map(|data| encode_chunk(chunk.kind, &data))
            }
            Some(Metadata::CompressedXmp(block)) => erase(&block)
                .map(|xmp| encode_chunk(b"iTXt", &[XMP_KEYWORD, &[0; 5], &xmp].concat())),
            Some(Metadata::Profile(block)) => {
                erase(&block).map(|profile| encode_profile(&chunk, &profile))
            }
            // ImageMagick also copies each property to a chunk of its own.
            Some(Metadata::Text { keyword, .. }) => {
                let keyword = decode_lossy(keyword);
                xmp::is_location_property(keyword.rsplit(':').next().unwrap_or_default())
                    .then(Vec::new)
            }
            None => None,
        };
        output.extend(replacement.as_deref().unwrap_or(chunk.encoded));
    }
    output.extend(erase(trailer).as_deref().unwrap_or(trailer));
    output
}

fn encode_profile(original: &Chunk, profile: &[u8]) -> Vec<u8> {
    let (keyword, _) = split_field(original.data).unwrap_or_default();
    let name = decode_lossy(keyword.strip_prefix(PROFILE_KEYWORD).unwrap_or_default());
    let digits = String::from_iter(profile.iter().map(|byte| format!("{byte:02x}")));
    let text = format!("\0\n{name}\n{:8}\n{digits}\n", profile.len());
    encode_chunk(b"tEXt", &[keyword, text.as_bytes()].concat())
}

fn encode_chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    let mut checksum = flate2::Crc::new();
    checksum.update(kind);
    checksum.update(data);
    [
        &(data.len() as u32).to_be_bytes(),
        kind,
        data,
        &checksum.sum().to_be_bytes(),
    ]
    .concat()
}
