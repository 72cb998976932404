//! Where things are kept: two databases, the private repo, and the remote.

pub(crate) mod attachments;
pub(crate) mod checkout;
mod db;
pub(crate) mod file_status;
mod git;
pub(crate) mod index;
mod outgoing_file;
pub(crate) mod remote;
pub(crate) mod repo;
pub(crate) mod spool;
pub(crate) mod staged;
pub(crate) mod state;

pub use index::Index;
pub(crate) use outgoing_file::{OutgoingFile, OutgoingFileKind};
pub(crate) use remote::Remote;
pub(crate) use repo::{Oid, Repo};
pub use state::StateDatabase;
