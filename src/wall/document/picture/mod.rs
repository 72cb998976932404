//! Reads a picture's metadata, and removes its location data.
//!
//! Exif, XMP and IPTC blocks are found by their signatures and then validated. That covers every container, and also
//! the secondary images that phones append to a JPEG.

mod exif;
mod iptc;
mod jpeg;
mod png;
pub(super) mod xmp;

use std::borrow::Cow;

use memchr::memmem;

use super::collector::{Collector, Location};
use super::format::{Format, detect_format};
use super::model::Reason;

/// The picture without its location data, or `None` if `bytes` is not a picture or has none. The data is overwritten in
/// place, so every other byte keeps its offset; only a PNG's compressed metadata changes length.
pub fn strip_location(bytes: &[u8]) -> Option<Vec<u8>> {
    if detect_format(bytes) != Format::Picture {
        return None;
    }
    let stripped = if png::is_png(bytes) {
        png::rewrite_metadata(bytes, erase_location)
    } else {
        let mut copy = bytes.to_vec();
        erase_location(&mut copy);
        copy
    };
    (stripped != bytes).then_some(stripped)
}

fn erase_location(bytes: &mut [u8]) {
    exif::erase_location(bytes);
    xmp::erase_location(bytes);
    iptc::erase_location(bytes);
    erase_video_location(bytes);
}

/// A motion photo ends with a video, whose `©xyz` atom has coordinates such as `+51.5007-000.1246/`.
fn erase_video_location(bytes: &mut [u8]) {
    /// The atom's type, the string's length and its language.
    const HEADER_BYTES: usize = 8;
    for start in Vec::from_iter(memmem::find_iter(bytes, b"\xa9xyz\0")) {
        let value = bytes.get_mut(start + HEADER_BYTES..).unwrap_or_default();
        let is_coordinate = |byte: &&u8| byte.is_ascii_digit() || b"+-.".contains(byte);
        let length = value.iter().take_while(is_coordinate).count();
        if value.get(length) == Some(&b'/') {
            value[..length].fill(b' ');
        }
    }
}

/// Adds the text in a picture's metadata, and returns why the picture itself is unreadable.
pub(super) fn read_metadata(
    collector: &mut Collector,
    location: &Location,
    bytes: &[u8],
) -> Reason {
    let mut values = jpeg::list_comments(bytes);
    let blocks = if png::is_png(bytes) {
        let (texts, blocks) = png::list_metadata(bytes);
        values.extend(texts);
        blocks
    } else {
        vec![Cow::Borrowed(bytes)]
    };
    for block in &blocks {
        values.extend(exif::list_texts(block));
        values.extend(iptc::list_texts(block));
        values.extend(xmp::list_texts(block));
    }
    let metadata = location.join("picture metadata");
    for value in values {
        collector.add_value(&metadata, &value);
    }
    match strip_location(bytes) {
        Some(_) => Reason::PictureWithLocation,
        None => Reason::Picture,
    }
}
