//! The roster that this machine trusts, and local edits to it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::entry::{Claim, RosterEntry};
use super::{PinsError, PolicyRelaxation, rules};
use crate::mail::{Fleet, Machine, Name, Roster, RosterEdit, RosterFile};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pins {
    /// In force on this machine.
    pub roster: Roster,
    /// The last valid `fleet.yaml`, which may permit more than the rules in force.
    pub published_fleet: Fleet,
    /// Oldest first.
    pub(super) claims: Vec<Claim>,
    /// The rejected files on the tip, each with its reason.
    pub(super) ignored: Vec<(RosterFile, String)>,
    /// The `(mailbox, former host)` pairs of forced transfers that the former host has not signed.
    #[serde(rename = "unasked")]
    pub(super) unacknowledged_transfers: BTreeSet<(Name, Name)>,
}

impl Pins {
    /// Starts from a fleet's rules. The wall's allowlist stays empty until this founder approves
    /// it.
    pub fn new(fleet: Fleet) -> Self {
        let in_force = Fleet {
            allowed: Vec::new(),
            ..fleet.clone()
        };
        Self {
            roster: Roster::new(in_force),
            published_fleet: fleet,
            claims: Vec::new(),
            ignored: Vec::new(),
            unacknowledged_transfers: BTreeSet::new(),
        }
    }

    /// Pins a roster that was in force here. Observing the whole tip restores the claims.
    pub fn from_roster(roster: Roster) -> Self {
        let pins = Self::new(roster.fleet.clone());
        Self { roster, ..pins }
    }

    /// Every file that is pinned.
    pub fn list_files(&self) -> impl Iterator<Item = RosterFile> {
        let machines = self.roster.machines.keys().cloned();
        let mailboxes = self.roster.mailboxes.keys().cloned();
        (machines.map(RosterFile::Machine))
            .chain(mailboxes.map(RosterFile::Mailbox))
            .chain([RosterFile::Fleet])
    }

    pub(super) fn is_pinned(&self, file: &RosterFile) -> bool {
        self.list_files().any(|pinned| pinned == *file)
    }

    /// Pinned files whose version on the tip is malformed, forged or deleted.
    pub fn list_invalid_files(&self) -> Vec<RosterFile> {
        let files = self.ignored.iter().map(|(file, _)| file);
        files.filter(|file| self.is_pinned(file)).cloned().collect()
    }

    /// Call before validating the whole tip again.
    pub fn clear_ignored_files(&mut self) {
        self.ignored.clear();
    }

    /// Whether there are no pending claims and no rejected files.
    pub fn is_consistent_with_tip(&self) -> bool {
        self.claims.is_empty() && self.ignored.is_empty()
    }

    pub(super) fn get_entry(&self, file: &RosterFile) -> Option<RosterEntry> {
        match file {
            RosterFile::Fleet => None,
            RosterFile::Machine(name) => self
                .roster
                .machines
                .get(name)
                .cloned()
                .map(RosterEntry::Machine),
            RosterFile::Mailbox(name) => self
                .roster
                .mailboxes
                .get(name)
                .cloned()
                .map(RosterEntry::Mailbox),
        }
    }

    /// Pins `entry`, and drops the claims on its file that have the same or a lower revision.
    pub(super) fn pin_entry(&mut self, entry: RosterEntry) {
        self.claims.retain(|claim| {
            claim.entry.file() != entry.file() || claim.entry.revision() > entry.revision()
        });
        self.insert_entry(entry);
    }

    fn insert_entry(&mut self, entry: RosterEntry) {
        match entry {
            RosterEntry::Machine(machine) => {
                self.roster.machines.insert(machine.name.clone(), machine);
            }
            RosterEntry::Mailbox(mailbox) => {
                self.roster.mailboxes.insert(mailbox.name.clone(), mailbox);
            }
        }
    }

    /// Applies this machine's own edit, and returns the files to write.
    pub fn apply(&mut self, edit: &RosterEdit) -> Result<Vec<RosterFile>, PinsError> {
        let mut edited = self.clone();
        if let RosterEdit::Move {
            name,
            is_forced: true,
            ..
        } = edit
        {
            edited.record_forced_transfer(name);
        }
        let mut files = edit.apply(&mut edited.roster)?;
        match edit {
            RosterEdit::RetireMachine { name } => {
                if !edited.roster.machines.values().any(Machine::is_active) {
                    return Err(PinsError::LastMachine(name.clone()));
                }
                files.extend(edited.reject_claims(name));
            }
            // After a history rewrite, two versions can share a revision, and neither would
            // supersede the other.
            RosterEdit::Restore { .. } => {
                let invalid_files = self
                    .list_invalid_files()
                    .into_iter()
                    .filter(|file| files.contains(file));
                for entry in invalid_files.filter_map(|file| self.get_entry(&file)) {
                    let revision = entry.revision().saturating_add(1);
                    edited.insert_entry(entry.with_revision(revision));
                }
            }
            // The file keeps what other founders have added to it, whether or not
            // it is in force here.
            RosterEdit::AddOrigin { .. }
            | RosterEdit::RemoveOrigin { .. }
            | RosterEdit::Allow { .. } => {
                let mut published = Roster::new(edited.published_fleet);
                files = edit.apply(&mut published)?;
                edited.published_fleet = published.fleet;
            }
            _ => {}
        }
        let mut claims = edited.claims.iter();
        if let Some(Claim { claimant, entry }) =
            claims.find(|claim| files.contains(&claim.entry.file()))
        {
            return Err(PinsError::PendingClaim {
                claimant: claimant.clone(),
                file: entry.file(),
            });
        }
        *self = edited;
        Ok(files)
    }

    /// Rejects the claims of a retired `machine`. Returns the files to republish over them.
    fn reject_claims(&mut self, machine: &Name) -> Vec<RosterFile> {
        let mut files = Vec::new();
        for claimed in self.take_claims(machine) {
            if let Some(pinned) = self.get_entry(&claimed.file()) {
                // Newer than the claim, or a machine that joined meanwhile would keep that.
                let revision = pinned.revision().max(claimed.revision().saturating_add(1));
                self.pin_entry(pinned.with_revision(revision));
                files.push(claimed.file());
            }
        }
        files
    }

    /// Pins every claim of `machine`. Returns whether it had any.
    pub fn accept_machine(&mut self, machine: &Name) -> bool {
        let claimed = self.take_claims(machine);
        let claimed_anything = !claimed.is_empty();
        for entry in claimed {
            if let RosterEntry::Mailbox(mailbox) = &entry {
                self.record_forced_transfer(&mailbox.name);
            }
            self.pin_entry(entry);
        }
        claimed_anything
    }

    fn take_claims(&mut self, machine: &Name) -> Vec<RosterEntry> {
        let claims = self
            .claims
            .extract_if(.., |claim| claim.claimant == *machine);
        claims.map(|claim| claim.entry).collect()
    }

    pub fn list_relaxations(&self) -> Vec<PolicyRelaxation> {
        rules::list_relaxations(&self.roster.fleet, &self.published_fleet)
    }

    pub fn accept_rules(&mut self) {
        self.roster.fleet = Fleet {
            format: self.roster.fleet.format,
            ..self.published_fleet.clone()
        };
    }
}
