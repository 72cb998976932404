//! The limits for one file, including everything nested in it. docs/attachments.md states them.

use std::time::Duration;

pub(super) const MIB: usize = 1024 * 1024;

/// A document in an archive is at depth 1, and a workbook embedded in that document at depth 2.
pub(super) const NESTING_DEPTH: usize = 4;
pub(super) const ENTRY_COUNT: usize = 10_000;
pub(super) const EXPANDED_BYTES: usize = 128 * MIB;
pub(super) const TEXT_BYTES: usize = 16 * MIB;

/// `engine::document_reader` enforces this and [`MEMORY_BYTES`].
pub(crate) const TIMEOUT: Duration = Duration::from_secs(20);
pub(crate) const MEMORY_BYTES: usize = 512 * MIB;
