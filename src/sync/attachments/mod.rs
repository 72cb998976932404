//! What a sync does about attachments without the network: it queues, checks and erases them.
//! `transfers` carries out the queue.

mod check;
mod erase;
mod problems;
pub(super) mod queue;

pub(super) use self::check::{check_file, recheck_uploads};
pub(super) use self::erase::{erase_local_files, request_erasure};
pub(crate) use self::problems::list_transfer_problems;
pub(crate) use self::queue::{enqueue_downloads, enqueue_restores, enqueue_uploads, find_failure};
