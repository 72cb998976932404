//! Extracts the text of a file for the gate to scan, and lists the content that it cannot read.
//!
//! The parsers run on untrusted input. Call them through `engine::document_reader`, which bounds their time and memory.

mod archive;
mod collector;
mod format;
pub(crate) mod limits;
mod markup;
mod model;
mod office;
mod open_document;
mod part;
mod pdf;
mod picture;
mod plain_text;
mod reader;
mod xml;

pub use model::{Document, Reason};
#[cfg(feature = "internals")]
pub use model::{Section, Unreadable};
pub use picture::strip_location;
pub(crate) use reader::{is_plain_text, parse_document};
