//! Pure text functions: decoding, sanitising, truncating and formatting.

pub(crate) mod age;
pub(crate) mod chart;
mod decode;
mod diff;
mod escape_sequence;
mod format;
mod sanitise;
mod tokens;
mod wrap;
pub(crate) mod yaml;

pub(crate) use decode::{DecodeError, decode};
pub(crate) use diff::{ends_in_binary_patch, find_last_hunk_end};
pub(crate) use escape_sequence::find_escape_sequences;
pub use format::join_with_commas;
pub(crate) use format::{find_nearest, format_count, format_size};
pub use sanitise::to_single_line;
pub(crate) use sanitise::{
    escape_json_controls, escape_unprintable, is_blank, normalise_newlines, slugify, to_printable,
    truncate_bytes, truncate_chars, truncate_width,
};
pub(crate) use tokens::{BOUNDARY_TERM, Token, derive_stem, tokenise};
pub(crate) use wrap::wrap_text;
