//! Splits a bulk write into transactions that are short enough for a hook to wait behind.

use std::time::Duration;

use super::{Durability, StateDatabase};
use crate::Result;
use crate::store::db::LOCK_POLL_INTERVAL;

const MAX_BATCH_BYTES: usize = 192 * 1024;
/// The cost of a row's statements and index entries, as an amount of data.
const ROW_OVERHEAD_BYTES: usize = 1024;
/// SQLite has no queue of writers, so a waiting one gets the lock only if it polls in between.
const BATCH_PAUSE: Duration = LOCK_POLL_INTERVAL.saturating_mul(3);

impl StateDatabase {
    /// Calls `write_item` on each of `items`, in as many transactions as their sizes require.
    pub(crate) fn write_in_batches<T>(
        &self,
        durability: Durability,
        items: impl IntoIterator<Item = T>,
        count_bytes: impl Fn(&T) -> usize,
        mut write_item: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut items = items.into_iter().peekable();
        while items.peek().is_some() {
            // Outside the transaction, since the iterator may be slow.
            let (mut batch, mut batch_bytes) = (Vec::new(), 0);
            while batch_bytes < MAX_BATCH_BYTES
                && let Some(item) = items.next()
            {
                batch_bytes += ROW_OVERHEAD_BYTES + count_bytes(&item);
                batch.push(item);
            }
            self.write(durability, || {
                batch.into_iter().try_for_each(&mut write_item)
            })?;
            if items.peek().is_some() {
                std::thread::sleep(BATCH_PAUSE);
            }
        }
        Ok(())
    }
}
