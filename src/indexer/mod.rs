//! Verifies files, and keeps the index equal to a function of the fetched tip and the journal.

mod commit_range;
mod envelope;
mod ingest;
mod open_asks;
mod progress;
mod update;
mod verifier;

pub(crate) use self::commit_range::is_mail_directory;
pub(crate) use self::envelope::{build_envelope, load_envelope};
pub(crate) use self::open_asks::store_open_ask_counts;
pub(crate) use self::progress::{ProgressCallback, SyncPhase};
pub(crate) use self::update::{load_erased_letters, with_index, with_index_reporting};
