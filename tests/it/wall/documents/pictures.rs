use postbox::internals::wall::document::{Reason, strip_location};
use proptest::prelude::*;

use super::{assert_unreadable, list_findings, load_fixture};

const PHOTOS: [&str; 5] = [
    "photo.jpg",
    "photo.png",
    "photo.webp",
    "photo.heic",
    "photo.tiff",
];
const METADATA_FINDINGS: [&str; 2] = [
    "picture metadata: (415) 555-0110",
    "picture metadata: (415) 555-0111",
];

fn contains_bytes(bytes: &[u8], needle: &[u8]) -> bool {
    memchr::memmem::find(bytes, needle).is_some()
}

#[test]
fn location_data_is_erased_and_other_metadata_is_kept() {
    // The latitude's degrees and minutes as Exif stores them, in both byte orders, and as XMP does.
    let latitude = [51_u32, 1, 30, 1];
    let location_data: [&[u8]; 4] = [
        &latitude.map(u32::to_be_bytes).concat(),
        &latitude.map(u32::to_le_bytes).concat(),
        b"51,30.042N",
        b"Greenwich",
    ];
    let count_location_data = |bytes: &[u8]| {
        location_data
            .iter()
            .filter(|value| contains_bytes(bytes, value))
            .count()
    };
    for name in PHOTOS {
        let original = load_fixture(name);
        assert_unreadable(&original, &[("", Reason::PictureWithLocation)]);
        let stripped = strip_location(&original).unwrap();
        assert!(count_location_data(&original) >= 3, "{name}");
        assert_eq!(count_location_data(&stripped), 0, "{name}");
        assert_eq!(stripped.len(), original.len(), "{name}");
        assert_eq!(strip_location(&stripped), None, "{name}");
        assert_unreadable(&stripped, &[("", Reason::Picture)]);
        assert_eq!(list_findings(&stripped), METADATA_FINDINGS, "{name}");
    }
}

#[test]
fn the_pixels_of_a_jpeg_and_its_secondary_image_are_unchanged() {
    let original = load_fixture("photo.jpg");
    let stripped = strip_location(&original).unwrap();
    let tables_offset = memchr::memmem::find(&original, b"\xff\xdb").unwrap();
    assert_eq!(stripped[tables_offset..], original[tables_offset..]);
    assert_eq!(
        strip_location(&original.repeat(2)),
        Some(stripped.repeat(2))
    );
}

#[test]
fn compressed_png_metadata_is_rewritten_with_valid_checksums() {
    let stripped = strip_location(&load_fixture("photo-converted.png")).unwrap();
    assert!(!contains_bytes(&stripped, b"Greenwich") && !contains_bytes(&stripped, b"GPSLatitude"));
    assert_eq!(strip_location(&stripped), None);
    assert_eq!(list_findings(&stripped), METADATA_FINDINGS);
    let mut chunks = &stripped[8..];
    while let Some((length, tail)) = chunks.split_first_chunk() {
        let (chunk, tail) = tail.split_at(4 + u32::from_be_bytes(*length) as usize);
        let mut checksum = flate2::Crc::new();
        checksum.update(chunk);
        chunks = tail.strip_prefix(&checksum.sum().to_be_bytes()).unwrap();
    }
}

#[test]
fn only_a_picture_is_stripped() {
    let photo = load_fixture("photo.jpg");
    assert_eq!(
        strip_location(&super::build_zip(&[("photo.jpg", &photo)])),
        None
    );
    assert_eq!(
        strip_location(b"<rdf:RDF><exif:GPSLatitude>51</exif:GPSLatitude></rdf:RDF>"),
        None
    );
}

proptest! {
    /// It runs in the caller's process.
    #[test]
    fn stripping_a_damaged_picture_does_not_panic(
        name in prop::sample::select(&PHOTOS[..]),
        edits in prop::collection::vec((12..500_usize, any::<u8>()), 1..12),
        length in 12..8000_usize,
    ) {
        let mut bytes = load_fixture(name);
        for (offset, byte) in edits {
            bytes[offset] = byte;
        }
        bytes.truncate(length);
        prop_assert!(strip_location(&bytes).is_none_or(|stripped| stripped != bytes));
    }
}
