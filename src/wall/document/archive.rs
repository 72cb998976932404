//! Lists and decompresses the entries of a zip archive.

use std::io::Read;

use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceEntry};

use super::collector::{Collector, Location};
use super::model::Reason;
use super::plain_text::decode_lossy;

/// The largest data descriptor, which is all that may lie between two entries.
const MAX_GAP_BYTES: u64 = 24;

pub(super) struct Archive<'a> {
    pub entries: Vec<Entry<'a>>,
}

pub(super) struct Entry<'a> {
    pub path: String,
    header: ZipFileHeaderRecord<'a>,
    data: ZipSliceEntry<'a>,
}

/// Opens the archive in `bytes`, adds its comments to `collector`, and passes it to `read`.
pub(super) fn open_archive(
    collector: &mut Collector,
    location: &Location,
    bytes: &[u8],
    read: impl FnOnce(&mut Collector, &Archive) -> Result<(), Reason>,
) -> Result<(), Reason> {
    let zip = ZipArchive::from_slice(bytes).map_err(|_| Reason::Malformed)?;
    let comments = location.join("archive comments");
    collector.add_value(&comments, &decode_lossy(zip.comment().as_bytes()));
    let mut entries = Vec::new();
    for header in zip.entries() {
        collector.count_entry()?;
        let header = header.map_err(|_| Reason::Malformed)?;
        collector.add_value(&comments, &decode_lossy(header.comment().as_bytes()));
        entries.push(Entry {
            path: decode_lossy(header.file_path().as_ref()),
            data: zip
                .get_entry(header.wayfinder())
                .map_err(|_| Reason::Malformed)?,
            header,
        });
    }

    // Bytes that the directory does not list, such as a deleted entry, would cross unread.
    let mut ranges = Vec::from_iter(entries.iter().map(|entry| {
        let (_, end) = entry.data.compressed_data_range();
        (entry.header.local_header_offset(), end)
    }));
    ranges.extend([(0, 0), (zip.directory_offset(), zip.end_offset())]);
    ranges.sort_unstable();
    let has_gap = ranges
        .array_windows()
        .any(|[(_, end), (start, _)]| start.saturating_sub(*end) > MAX_GAP_BYTES);
    let trailer = bytes.get(zip.end_offset() as usize..).unwrap_or_default();
    if has_gap || trailer.iter().any(|&byte| byte != 0) {
        collector.add_unreadable(location, Reason::Malformed);
    }
    read(collector, &Archive { entries })
}

impl Archive<'_> {
    pub(super) fn find_entry(&self, path: &str) -> Option<&Entry<'_>> {
        self.entries.iter().find(|entry| entry.path == path)
    }
}

impl Entry<'_> {
    pub(super) fn get_file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub(super) fn decompress(&self, collector: &mut Collector) -> Result<Vec<u8>, Reason> {
        if self.header.flags().is_encrypted() {
            return Err(Reason::Encrypted);
        }
        let compressed = self.data.data();
        match self.header.compression_method() {
            // Some programs give a directory a compression method, but no data.
            _ if compressed.is_empty() => Ok(Vec::new()),
            CompressionMethod::STORE => {
                read_bounded(collector, self.data.verifying_reader(compressed))
            }
            CompressionMethod::DEFLATE => {
                let decoder = flate2::bufread::DeflateDecoder::new(compressed);
                read_bounded(collector, self.data.verifying_reader(decoder))
            }
            _ => Err(Reason::UnknownFormat),
        }
    }
}

/// Reads `decoder` to its end, within the limit on expanded size. A declared size is never trusted.
pub(super) fn read_bounded(
    collector: &mut Collector,
    decoder: impl Read,
) -> Result<Vec<u8>, Reason> {
    let mut bytes = Vec::new();
    let limit = collector.get_expansion_budget() as u64 + 1;
    let result = decoder.take(limit).read_to_end(&mut bytes);
    collector.count_expanded_bytes(bytes.len())?;
    result.map(|_| bytes).map_err(|_| Reason::Malformed)
}
