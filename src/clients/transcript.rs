//! Reads the end of a session's transcript, which is in JSON Lines.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// Bounds the hook's work. A record that lies further back is found again at a later event.
const TAIL_BYTES: u64 = 32 * 1024;

/// How full the model's context was in its latest request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ContextUsage {
    pub token_count: u64,
    pub window_size: u64,
}

/// The value of `parse` for the last line that has one. The earliest line may be truncated.
pub(super) fn find_last_record<T>(
    transcript: &Path,
    parse: impl FnMut(&[u8]) -> Option<T>,
) -> Option<T> {
    let mut file = File::open(transcript).ok()?;
    let size = file.metadata().ok()?.len();
    file.seek(SeekFrom::Start(size.saturating_sub(TAIL_BYTES)))
        .ok()?;
    let mut tail = Vec::with_capacity(size.min(TAIL_BYTES) as usize);
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    tail.rsplit(|&byte| byte == b'\n').find_map(parse)
}
