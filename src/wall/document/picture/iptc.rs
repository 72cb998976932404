//! IPTC records, which hold captions, contacts and the names of locations.

use std::ops::Range;

use memchr::memmem;

use super::exif;
use crate::wall::document::plain_text::decode_lossy;

/// The header of Photoshop's IPTC resource, with an empty name. Its length follows.
const RESOURCE_HEADER: &[u8] = b"8BIM\x04\x04\0\0";
const DATASET_MARKER: u8 = 0x1c;
const APPLICATION_RECORD: u8 = 2;
/// Content location code and name, city, sublocation, state, and country code and name.
const LOCATION_DATASETS: [u8; 7] = [26, 27, 90, 92, 95, 100, 101];
/// The version, dates, times and Photo Mechanic's preferences.
const NUMERIC_DATASETS: [u8; 10] = [0, 30, 35, 37, 38, 55, 60, 62, 63, 221];

/// The number and the value's range of each dataset of the application record.
fn list_datasets(bytes: &[u8]) -> Vec<(u8, Range<usize>)> {
    let resources =
        memmem::find_iter(bytes, RESOURCE_HEADER).map(|start| start + RESOURCE_HEADER.len() + 4);
    // A PNG's profile is bare records.
    let mut starts = Vec::from_iter(resources.chain(exif::find_iptc_records(bytes)).chain([0]));
    starts.sort_unstable();
    let (mut datasets, mut offset) = (Vec::new(), 0);
    for start in starts {
        offset = offset.max(start);
        while let Some([DATASET_MARKER, record, number, high, low, tail @ ..]) = bytes.get(offset..)
            && let length = usize::from(u16::from_be_bytes([*high, *low]))
            && length <= tail.len()
        {
            offset += 5 + length;
            datasets.extend(
                (*record == APPLICATION_RECORD).then_some((*number, offset - length..offset)),
            );
        }
    }
    datasets
}

pub(super) fn list_texts(bytes: &[u8]) -> Vec<String> {
    let datasets = list_datasets(bytes).into_iter();
    datasets
        .filter(|(number, _)| !NUMERIC_DATASETS.contains(number))
        .map(|(_, value)| decode_lossy(&bytes[value]))
        .collect()
}

pub(super) fn erase_location(bytes: &mut [u8]) {
    for (number, value) in list_datasets(bytes) {
        if LOCATION_DATASETS.contains(&number) {
            bytes[value].fill(b' ');
        }
    }
}
