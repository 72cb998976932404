//! Exif blocks, which have the structure of a TIFF file. Editing one in place keeps the offsets in maker notes valid.

use std::ops::Range;

use memchr::memmem;

use super::jpeg;
use crate::wall::document::plain_text::decode_lossy;

const ENTRY_BYTES: usize = 12;
const EXIF_DIRECTORY: u16 = 0x8769;
const GPS_DIRECTORY: u16 = 0x8825;
/// Every GPS tag but the version, which is 0.
const GPS_TAGS: Range<u16> = 1..32;
const IPTC_RECORDS: u16 = 0x83bb;
const USER_COMMENT: u16 = 0x9286;
/// DocumentName, ImageDescription, PageName, Artist, HostComputer, Copyright, CameraOwnerName, ImageTitle, Photographer
/// and ImageEditor.
const TEXT_TAGS: [u16; 10] = [
    0x10d, 0x10e, 0x11d, 0x13b, 0x13c, 0x8298, 0xa430, 0xa436, 0xa437, 0xa438,
];
/// The title, comment, author, keywords and subject that Windows writes in UTF-16.
const WINDOWS_TEXT_TAGS: Range<u16> = 0x9c9b..0x9ca0;

// `strip_location` runs outside the reader's process, so these bound its time on a malformed picture.
const MAX_BLOCK_COUNT: usize = 32;
const MAX_DIRECTORY_COUNT: usize = 512;
const MAX_ENTRY_COUNT: usize = 512;
const MAX_GPS_VALUE_BYTES: usize = 1024;

/// The bytes from a TIFF header onwards, to which its offsets are relative.
#[derive(Clone, Copy)]
struct Block<'a> {
    bytes: &'a [u8],
    is_big_endian: bool,
}

struct Directory {
    /// From the entry count to the offset of the next directory.
    span: Range<usize>,
    entries: Vec<Entry>,
}

struct Entry {
    offset: usize,
    tag: u16,
    value: Range<usize>,
}

impl<'a> Block<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            is_big_endian: bytes.starts_with(b"MM"),
        }
    }

    fn read_integer(self, offset: usize, byte_count: usize) -> Option<usize> {
        let bytes = self.bytes.get(offset..)?.get(..byte_count)?.iter();
        let append = |value: usize, byte: &u8| value << 8 | usize::from(*byte);
        Some(if self.is_big_endian {
            bytes.fold(0, append)
        } else {
            bytes.rfold(0, append)
        })
    }

    fn read_entry(self, offset: usize) -> Option<Entry> {
        let unit_bytes = match self.read_integer(offset + 2, 2)? {
            1 | 2 | 6 | 7 | 129 => 1,
            3 | 8 => 2,
            4 | 9 | 11 | 13 => 4,
            5 | 10 | 12 => 8,
            _ => return None,
        };
        let length = self.read_integer(offset + 4, 4)?.checked_mul(unit_bytes)?;
        let start = if length <= 4 {
            offset + 8
        } else {
            self.read_integer(offset + 8, 4)?
        };
        let value = start..start.checked_add(length)?;
        self.bytes.get(value.clone())?;
        Some(Entry {
            offset,
            tag: self.read_integer(offset, 2)? as u16,
            value,
        })
    }

    /// The directory whose offset is stored at `pointer`.
    fn read_directory(self, pointer: usize) -> Option<Directory> {
        let start = self.read_integer(pointer, 4).filter(|&start| start >= 8)?;
        let entry_count = self
            .read_integer(start, 2)
            .filter(|&count| count <= MAX_ENTRY_COUNT)?;
        let entries = start + 2..start + 2 + entry_count * ENTRY_BYTES;
        self.bytes.get(entries.clone())?;
        Some(Directory {
            span: start..self.bytes.len().min(entries.end + 4),
            entries: entries
                .step_by(ENTRY_BYTES)
                .filter_map(|offset| self.read_entry(offset))
                .collect(),
        })
    }

    /// The directory of each image, and their Exif directories.
    fn list_directories(self) -> Vec<Directory> {
        let mut directories: Vec<Directory> = Vec::new();
        let mut pointers = vec![4];
        while let Some(pointer) = pointers.pop()
            && directories.len() < MAX_DIRECTORY_COUNT
        {
            if let Some(directory) = self.read_directory(pointer)
                && directories.iter().all(|known| known.span != directory.span)
            {
                pointers.push(directory.span.end - 4);
                pointers.extend(
                    directory
                        .find_entry(EXIF_DIRECTORY)
                        .map(|entry| entry.value.start),
                );
                directories.push(directory);
            }
        }
        directories
    }

    fn decode_text(self, entry: &Entry) -> Option<String> {
        let value = &self.bytes[entry.value.clone()];
        let decode_utf16 = |bytes: &[u8], is_big_endian: bool| {
            let encoding = if is_big_endian {
                encoding_rs::UTF_16BE
            } else {
                encoding_rs::UTF_16LE
            };
            encoding.decode(bytes).0.replace('\0', " ")
        };
        match entry.tag {
            USER_COMMENT => Some(match value.split_at_checked(8)? {
                (b"UNICODE\0", text) => decode_utf16(text, self.is_big_endian),
                (_, text) => decode_lossy(text),
            }),
            tag if WINDOWS_TEXT_TAGS.contains(&tag) => Some(decode_utf16(value, false)),
            tag => TEXT_TAGS.contains(&tag).then(|| decode_lossy(value)),
        }
    }
}

impl Directory {
    fn has_position(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| GPS_TAGS.contains(&entry.tag))
    }

    fn find_entry(&self, tag: u16) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.tag == tag)
    }
}

/// The range of each block in `bytes`. Outside a JPEG's segment, a block can extend to the end.
fn find_blocks(bytes: &[u8]) -> Vec<Range<usize>> {
    [b"II*\0", b"MM\0*"]
        .iter()
        .flat_map(|signature| memmem::find_iter(bytes, signature))
        .map(|start| {
            let end = jpeg::find_exif_segment_end(bytes, start).unwrap_or(usize::MAX);
            start..end.clamp(start, bytes.len())
        })
        .filter(|range| {
            let directory = Block::new(&bytes[range.clone()]).read_directory(4);
            directory.is_some_and(|directory| !directory.entries.is_empty())
        })
        .take(MAX_BLOCK_COUNT)
        .collect()
}

/// The offset of the IPTC records in a TIFF file.
pub(super) fn find_iptc_records(bytes: &[u8]) -> Option<usize> {
    let range = find_blocks(bytes)
        .into_iter()
        .find(|range| range.start == 0)?;
    let directory = Block::new(&bytes[range]).read_directory(4)?;
    Some(directory.find_entry(IPTC_RECORDS)?.value.start)
}

pub(super) fn list_texts(bytes: &[u8]) -> Vec<String> {
    let mut texts = Vec::new();
    for range in find_blocks(bytes) {
        let block = Block::new(&bytes[range]);
        for directory in block.list_directories() {
            texts.extend(
                directory
                    .entries
                    .iter()
                    .filter_map(|entry| block.decode_text(entry)),
            );
        }
    }
    texts
}

/// Zeroes each GPS directory with its values, and removes the entry that points to it.
pub(super) fn erase_location(bytes: &mut [u8]) {
    for range in find_blocks(bytes) {
        let bytes = &mut bytes[range];
        for parent in Block::new(bytes).list_directories() {
            let block = Block::new(bytes);
            let Some(pointer) = parent.find_entry(GPS_DIRECTORY) else {
                continue;
            };
            // A camera with no position fix writes only the version, and a damaged pointer leads to other data.
            let gps = block.read_directory(pointer.value.start);
            let Some(gps) = gps.filter(Directory::has_position) else {
                continue;
            };
            let entry_count = block
                .read_integer(parent.span.start, 2)
                .unwrap_or(0)
                .saturating_sub(1) as u16;
            let entry_count = if block.is_big_endian {
                entry_count.to_be_bytes()
            } else {
                entry_count.to_le_bytes()
            };

            for entry in gps
                .entries
                .into_iter()
                .filter(|entry| entry.value.len() <= MAX_GPS_VALUE_BYTES)
            {
                bytes[entry.value].fill(0);
            }
            // Some writers omit the offset of the next directory, so those four bytes may belong to other data.
            let entries_end = gps.span.end - (gps.span.len() - 2) % ENTRY_BYTES;
            bytes[gps.span.start..entries_end].fill(0);
            let tail = &mut bytes[pointer.offset..parent.span.end];
            tail[..ENTRY_BYTES].fill(0);
            tail.rotate_left(ENTRY_BYTES);
            bytes[parent.span.start..][..2].copy_from_slice(&entry_count);
        }
    }
}
