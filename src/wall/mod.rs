//! The gate: the only way to make text that the transport will accept. Nothing here does I/O.

mod allowlist;
mod attachment;
mod detectors;
pub(crate) mod document;
mod finding;
mod gate;
mod preprocess;
mod scan;
mod scannable;

pub(crate) use attachment::AttachmentContent;
pub use finding::{Class, Finding};
pub(crate) use finding::{Field, Violation};
pub(crate) use gate::{Checked, WallError, describe_violations};
pub use gate::{Gate, Policy, Release};
pub(crate) use scannable::{Readme, Scannable};
