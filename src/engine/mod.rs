//! The handles on one data directory, and the stored state that every layer above shares.
//! Nothing from here up to `present` prints or reads the environment.

pub(crate) mod activity;
pub(crate) mod attachments;
pub(crate) mod document_reader;
pub(crate) mod handles;
pub(crate) mod identity;
pub(crate) mod letter_builder;
mod marker;
pub(crate) mod memory;
pub(crate) mod notices;
pub(crate) mod policy;
pub(crate) mod roster_store;
pub(crate) mod unsent;

pub use self::handles::Engine;
pub use self::identity::{Actor, FounderProof};
pub use self::marker::Marker;
