//! Validates roster files from the remote and applies them to the pins.
//!
//! Anyone with push access can write any file, so a file applies only if an authorised key signed
//! it.

use std::collections::BTreeMap;

use super::entry::{Claim, RosterEntry};
use super::rejection::Rejection;
use super::rules::{self, FleetFile, FleetFileError};
use super::{Namespace, Pins, verify_signature};
use crate::mail::{Machine, MachineState, Mailbox, Name, RosterFile};
use crate::text::yaml;

/// Keeps a revision from jumping close to `u64::MAX`, which would block further edits.
const MAX_REVISION_STEP: u64 = 1_000_000;

/// The roster files that one commit changed. `None`: deleted.
pub(crate) type RosterChanges = BTreeMap<RosterFile, Option<Vec<u8>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VerificationMode<'a> {
    /// Validates as the named machine, whose founder approves claims.
    Member(&'a Name),
    /// Replays commits from before this machine joined, and accepts each transfer.
    Bootstrap,
}

/// The machine whose key signed a file.
pub(super) struct Author {
    name: Name,
    /// The key is pinned, as opposed to one that the machine only claims.
    is_key_pinned: bool,
    /// It may edit other machines' files: it was pinned before this commit and has no pending
    /// claim.
    is_established: bool,
}

/// The pinned machines and the claimants before a commit.
pub(super) struct RosterSnapshot<'a> {
    machines: BTreeMap<Name, Machine>,
    claimants: Vec<Name>,
    mode: VerificationMode<'a>,
}

type ValidationResult<T> = Result<T, Rejection>;

impl Pins {
    /// Validates and applies the `changes` of one commit.
    pub fn observe(&mut self, changes: &RosterChanges, this_machine: &Name) {
        self.observe_in_mode(VerificationMode::Member(this_machine), changes);
    }

    pub(super) fn take_snapshot<'a>(&self, mode: VerificationMode<'a>) -> RosterSnapshot<'a> {
        RosterSnapshot {
            machines: self.roster.machines.clone(),
            claimants: self
                .claims
                .iter()
                .map(|claim| claim.claimant.clone())
                .collect(),
            mode,
        }
    }

    pub(super) fn observe_in_mode(&mut self, mode: VerificationMode, changes: &RosterChanges) {
        let snapshot = self.take_snapshot(mode);
        // New machines go first: they may have signed the other files, and each other's.
        let new_machines = changes.iter().filter(|(file, _)| match file {
            RosterFile::Machine(name) => !snapshot.machines.contains_key(name),
            _ => false,
        });
        for (file, bytes) in new_machines.chain(changes) {
            let result = match (file, bytes) {
                (_, None) if self.is_pinned(file) => Err(Rejection::Deleted),
                (_, None) => Ok(()),
                (RosterFile::Fleet, Some(bytes)) => self.observe_fleet(bytes),
                (_, Some(bytes)) => self.observe_signed(file, bytes, &snapshot),
            };
            self.ignored.retain(|(ignored, _)| ignored != file);
            self.ignored.extend(
                result
                    .err()
                    .map(|reason| (file.clone(), reason.to_string())),
            );
        }
    }

    /// `fleet.yaml` is edited manually, so it needs no signature and can only tighten the rules.
    fn observe_fleet(&mut self, bytes: &[u8]) -> ValidationResult<()> {
        match FleetFile::parse(bytes)? {
            FleetFile::NewerFormat(format) => self.roster.fleet.format = format,
            FleetFile::Supported(fleet) if fleet.id != self.roster.fleet.id => {
                return Err(FleetFileError::IdMismatch.into());
            }
            FleetFile::Supported(fleet) => {
                if verify_signature(&fleet.id, Namespace::Fleet, bytes).is_none() {
                    rules::check_merged_origins(&self.roster.fleet, &fleet)?;
                }
                self.roster.fleet = rules::intersect_rules(&self.roster.fleet, &fleet);
                self.published_fleet = fleet;
            }
        }
        Ok(())
    }

    fn observe_signed(
        &mut self,
        file: &RosterFile,
        bytes: &[u8],
        snapshot: &RosterSnapshot,
    ) -> ValidationResult<()> {
        let (namespace, entry) = match file {
            RosterFile::Machine(_) => (
                Namespace::Machine,
                yaml::parse(bytes).map(RosterEntry::Machine),
            ),
            _ => (
                Namespace::Mailbox,
                yaml::parse(bytes).map(RosterEntry::Mailbox),
            ),
        };
        let entry = entry?;
        ensure(entry.file() == *file, Rejection::PathMismatch)?;
        let key = verify_signature(&self.roster.fleet.id, namespace, bytes)
            .ok_or(Rejection::InvalidSignature)?;
        let pinned = self.get_entry(file);
        if let (RosterFile::Mailbox(name), Some(pinned)) = (file, &pinned)
            && entry.revision() >= pinned.revision()
        {
            self.acknowledge_transfer(name, &key);
        }
        if pinned.as_ref() == Some(&entry) {
            return Ok(());
        }
        let step =
            (entry.revision()).saturating_sub(pinned.as_ref().map_or(0, RosterEntry::revision));
        ensure(step > 0, Rejection::StaleRevision)?;
        ensure(step <= MAX_REVISION_STEP, Rejection::RevisionOutOfRange)?;

        let claimant = match &entry {
            RosterEntry::Machine(machine) => self.validate_machine(machine, &key, snapshot)?,
            RosterEntry::Mailbox(mailbox) => self.validate_mailbox(mailbox, &key, snapshot)?,
        };
        match claimant.filter(|_| snapshot.mode != VerificationMode::Bootstrap) {
            None => {
                // This machine forced the transfer, and has since lost its record of it.
                if let (RosterEntry::Mailbox(mailbox), VerificationMode::Member(this)) =
                    (&entry, snapshot.mode)
                    && self.identify_author(&key, snapshot)?.name == *this
                    && !self.roster.is_hosted_on(&mailbox.name, this)
                {
                    self.record_forced_transfer(&mailbox.name);
                }
                self.pin_entry(entry)
            }
            Some(claimant) => {
                self.claims
                    .retain(|claim| claim.claimant != claimant || claim.entry.file() != *file);
                self.claims.push(Claim { claimant, entry });
            }
        }
        Ok(())
    }

    /// Returns the claimant if the change needs approval, or `None` if it applies immediately.
    fn validate_machine(
        &self,
        machine: &Machine,
        key: &str,
        snapshot: &RosterSnapshot,
    ) -> ValidationResult<Option<Name>> {
        let is_duplicate = |key: &String| {
            let mut machines = self.roster.machines.values();
            machines.any(|other| other.name != machine.name && other.has_key(key))
        };
        ensure(
            !machine.keys.iter().any(is_duplicate),
            Rejection::DuplicateKey,
        )?;
        let Some(pinned) = self.roster.machines.get(&machine.name) else {
            return if machine.has_key(key) {
                Ok(None)
            } else {
                self.identify_author(key, snapshot).map(|_| None)
            };
        };
        if snapshot.mode == VerificationMode::Bootstrap
            && self.identify_author(key, snapshot).is_ok()
        {
            return Ok(None);
        }
        ensure(pinned.is_active(), Rejection::MachineRetired)?;
        if machine.has_key(key) {
            ensure(
                pinned.keys.iter().all(|key| machine.has_key(key)),
                Rejection::KeyRemoved,
            )?;
            return Ok((!pinned.has_key(key)).then(|| machine.name.clone()));
        }
        // Another machine may only retire this one or republish its file unchanged.
        let author = self.identify_author(key, snapshot)?;
        let is_unchanged = (&machine.founder, &machine.keys, &machine.seal_key)
            == (&pinned.founder, &pinned.keys, &pinned.seal_key);
        let is_retirement = machine.state == MachineState::Retired;
        ensure(is_unchanged || is_retirement, Rejection::ForeignEdit)?;
        Ok((!(author.is_established && is_unchanged)).then_some(author.name))
    }

    fn validate_mailbox(
        &self,
        mailbox: &Mailbox,
        key: &str,
        snapshot: &RosterSnapshot,
    ) -> ValidationResult<Option<Name>> {
        let author = self.identify_author(key, snapshot)?;
        let is_authorised = self
            .roster
            .mailboxes
            .get(&mailbox.name)
            .is_none_or(|pinned| {
                let keeps_hosts = (&mailbox.machines, &mailbox.former, mailbox.kind)
                    == (&pinned.machines, &pinned.former, pinned.kind);
                pinned.is_hosted_on(&author.name)
                    || snapshot.mode == VerificationMode::Member(&author.name)
                    || (keeps_hosts && author.is_established)
            });
        Ok((!(is_authorised && author.is_key_pinned)).then_some(author.name))
    }

    /// Finds the machine that owns `key`. A key is valid up to and including the commit that
    /// retires its machine.
    pub(super) fn identify_author(
        &self,
        key: &str,
        snapshot: &RosterSnapshot,
    ) -> ValidationResult<Author> {
        let pinned = self
            .roster
            .machines
            .values()
            .find(|machine| machine.has_key(key));
        let claimed = || {
            self.claims.iter().find_map(|claim| match &claim.entry {
                RosterEntry::Machine(machine) => machine.has_key(key).then_some(machine),
                RosterEntry::Mailbox(_) => None,
            })
        };
        let name = &pinned
            .or_else(claimed)
            .ok_or(Rejection::UnknownSigner)?
            .name;
        let before = snapshot.machines.get(name);
        ensure(
            before.is_none_or(Machine::is_active),
            Rejection::SignerRetired,
        )?;
        let is_known = before.is_some() && !snapshot.claimants.contains(name);
        Ok(Author {
            name: name.clone(),
            is_key_pinned: pinned.is_some(),
            is_established: pinned.is_some()
                && (is_known || snapshot.mode == VerificationMode::Member(name)),
        })
    }
}

fn ensure(condition: bool, rejection: Rejection) -> ValidationResult<()> {
    condition.then_some(()).ok_or(rejection)
}
