//! Signatures, pins and seals. Nothing here does I/O.

mod entry;
mod error;
mod history;
mod observe;
mod ownership_conflict;
mod pending_changes;
mod pins;
mod rejection;
mod rules;
pub(crate) mod seal;
pub(crate) mod signal;
mod signature;
#[cfg(test)]
mod tests;

pub(crate) use error::{KeyError, PinsError};
pub(crate) use observe::RosterChanges;
pub(crate) use pins::Pins;
pub(crate) use rules::PolicyRelaxation;
pub use signature::{Namespace, Signer};
pub(crate) use signature::{format_fingerprint, verify_signature};
