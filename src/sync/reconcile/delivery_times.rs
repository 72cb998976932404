//! When each mailbox last collected mail, copied from the index so that `send` need not open that.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::Result;
use crate::engine::Engine;
use crate::indexer::with_index;
use crate::mail::Name;
use crate::store::Index;
use crate::store::state::records::LastDeliveryTimes;

/// As of the last sync.
pub(crate) fn load_last_delivery_times(engine: &Engine) -> Result<BTreeMap<Name, Timestamp>> {
    Ok(engine.state()?.get::<LastDeliveryTimes>()?.0)
}

pub(crate) fn store_last_delivery_times(engine: &Engine) -> Result<()> {
    let mailbox_counts = with_index(engine, Index::get_mailbox_counts)?.into_iter();
    let collected = mailbox_counts.filter_map(|(name, counts)| Some((name, counts.last_delivery?)));
    engine.state()?.set(&LastDeliveryTimes(collected.collect()))
}
