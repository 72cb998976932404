//! Tracks forced transfers, after which two machines may both act as the host of a mailbox.

use super::Pins;
use super::entry::RosterEntry;
use crate::mail::{Machine, Mailbox, Name, Presence};

impl Pins {
    /// Whether another machine may also be delivering the mail of `mailbox`.
    pub fn has_ownership_conflict(&self, mailbox: &Mailbox) -> bool {
        let is_claimed = self.claims.iter().any(|claim| match &claim.entry {
            RosterEntry::Mailbox(claimed) => {
                claimed.name == mailbox.name && claimed.machines != mailbox.machines
            }
            RosterEntry::Machine(_) => false,
        });
        let is_active = |name| {
            self.roster
                .machines
                .get(name)
                .is_some_and(Machine::is_active)
        };
        is_claimed
            || self
                .unacknowledged_transfers
                .iter()
                .any(|(transferred, from)| {
                    *transferred == mailbox.name && !mailbox.is_hosted_on(from) && is_active(from)
                })
    }

    /// Records that the owner of `key` has signed the current file of `mailbox`.
    pub(super) fn acknowledge_transfer(&mut self, mailbox: &Name, key: &str) {
        let has_key = |name: &Name| {
            self.roster
                .machines
                .get(name)
                .is_some_and(|machine| machine.has_key(key))
        };
        self.unacknowledged_transfers
            .retain(|(transferred, from)| !(transferred == mailbox && has_key(from)));
    }

    /// Acknowledges the transfers from the publisher of `presence` of agents that it no longer
    /// lists. Returns whether there were any.
    pub fn observe_presence(&mut self, presence: &Presence) -> bool {
        let is_acknowledged = |(transferred, from): &(Name, Name)| {
            *from == presence.machine && !presence.agents.contains_key(transferred)
        };
        self.unacknowledged_transfers
            .extract_if(.., is_acknowledged)
            .count()
            > 0
    }

    /// Call before the mailbox `name` is transferred without its host's signature.
    pub(super) fn record_forced_transfer(&mut self, name: &Name) {
        let hosts = self
            .roster
            .mailboxes
            .get(name)
            .into_iter()
            .flat_map(|mailbox| &mailbox.machines);
        self.unacknowledged_transfers
            .extend(hosts.map(|host| (name.clone(), host.clone())));
    }
}
