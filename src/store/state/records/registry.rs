//! Every record type, so that repair can validate each one and report its loss.

use super::*;
use crate::config::LanSettings;

#[derive(Debug)]
pub struct RecordType {
    pub key: &'static str,
    /// How its loss is described to the founder.
    pub description: &'static str,
    /// Its loss affects nothing that this machine trusts, spends, erases or lets through.
    pub is_cache: bool,
    pub(in crate::store::state) is_valid: fn(&[u8]) -> bool,
}

impl RecordType {
    const fn declare_trusted<T: Record>(description: &'static str) -> Self {
        Self {
            key: T::KEY,
            description,
            is_cache: false,
            is_valid: |json| serde_json::from_slice::<T>(json).is_ok(),
        }
    }

    const fn declare_cache<T: Record>(description: &'static str) -> Self {
        Self {
            is_cache: true,
            ..Self::declare_trusted::<T>(description)
        }
    }
}

pub(crate) static RECORD_TYPES: &[RecordType] = &[
    RecordType::declare_trusted::<Pins>("pinned keys"),
    RecordType::declare_trusted::<SyncState>("the sync cursors"),
    RecordType::declare_trusted::<ErasedLetters>("the list of purged letters"),
    RecordType::declare_trusted::<MemoryDirectories>("the list of memory directories"),
    RecordType::declare_trusted::<Caps>("spending caps"),
    RecordType::declare_trusted::<DailyUsage>("today's usage"),
    RecordType::declare_trusted::<VisibilityCheck>("the public-repo verdict"),
    RecordType::declare_trusted::<PrivateTermsHistory>("whether this machine had private terms"),
    RecordType::declare_cache::<Roster>("the cached roster"),
    RecordType::declare_cache::<DefaultBranchState>("the default branch's last commit"),
    RecordType::declare_cache::<EvictedSessions>("pending takeover notices"),
    RecordType::declare_cache::<FileIdentity>("the database's file identity"),
    RecordType::declare_cache::<Incidents>("earlier problems"),
    RecordType::declare_cache::<InFlightEdits>("the list of attempted roster changes"),
    RecordType::declare_cache::<LanSettings>("the setting of `postbox lan`"),
    RecordType::declare_cache::<LanState>("the list of LAN peers"),
    RecordType::declare_cache::<LastDeliveryTimes>("the last delivery times"),
    RecordType::declare_cache::<LastViewed>("the time of the last dashboard visit"),
    RecordType::declare_cache::<NotificationState>("the list of shown notifications"),
    RecordType::declare_cache::<PeerPresence>("other machines' presence"),
    RecordType::declare_cache::<PrivateTasks>("your tasks from letters to others"),
    RecordType::declare_cache::<ProcessSessions>("the session ids of client processes"),
    RecordType::declare_cache::<PublishedPresence>("this machine's last presence"),
    RecordType::declare_cache::<RecentWakes>("the last hour's wake times"),
    RecordType::declare_cache::<RemoteHealth>("the time of the last sync"),
    RecordType::declare_cache::<RestartStates>("keep-alive retry counts"),
    RecordType::declare_cache::<Snoozes>("the list of snoozed letters"),
    RecordType::declare_cache::<TransferQueue>("the queue of attachments to transfer"),
    RecordType::declare_cache::<TrackedAsks>("the list of reminders given"),
    RecordType::declare_cache::<Vec<PendingClaim>>("pending requests to take an ask"),
    RecordType::declare_cache::<TickState>("the scheduler's status"),
    RecordType::declare_cache::<Vec<Notification>>("pending notifications"),
    RecordType::declare_cache::<UsageHistory>("the usage of earlier days"),
    RecordType::declare_cache::<Vec<SavedView>>("saved views"),
    RecordType::declare_cache::<WorkerAttempts>("worker retry counts"),
];
