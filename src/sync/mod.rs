//! Fetch, reconcile, publish. The only layer that reaches the remote.

pub(crate) mod attachments;
mod change_pins;
mod contention;
mod default_branch;
mod dropped_edit;
mod erase;
mod exchange;
mod fetch;
mod peer_presence;
mod presence;
mod publish;
mod reconcile;
mod recovery;
mod remote_health;
mod retirement;
mod rewrite;
mod session;
mod set_remote;
mod state_loss;
pub(crate) mod transfers;
mod update_pins;
mod visibility;

pub(crate) use self::change_pins::change_pins;
pub(crate) use self::default_branch::{
    get_default_branch_commit, is_on_default_branch, list_default_branch_changes,
};
pub(crate) use self::dropped_edit::format_dropped_edit_key;
pub(crate) use self::exchange::{run_sync, try_push};
pub(crate) use self::fetch::{fetch_tip, with_fresh_tip};
pub(crate) use self::presence::{announce_private_terms, exchange_presence, load_peer_presence};
pub(crate) use self::publish::claim::{ClaimOutcome, push_claim};
pub(crate) use self::publish::publish_outbox;
pub(crate) use self::reconcile::delivery_times::{
    load_last_delivery_times, store_last_delivery_times,
};
pub(crate) use self::reconcile::name_conflict::require_not_returned;
pub(crate) use self::remote_health::{get_last_sync, record_outcome};
pub(crate) use self::rewrite::{PurgeSet, prepare_purge, rewrite_history};
pub use self::session::SyncMode;
pub(crate) use self::session::{SyncSession, SyncStats, acquire_sync_lock};
pub(crate) use self::set_remote::set_remote;
pub(crate) use self::visibility::{allow_public, check_new_remote, require_private, store_verdict};
