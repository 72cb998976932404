//! Bootstraps the pins. The tip alone may be forged, so a joining machine replays the history.

use std::collections::HashSet;

use super::observe::VerificationMode;
use super::rules::FleetFile;
use super::{Namespace, Pins, PinsError, RosterChanges, verify_signature};
use crate::mail::{Name, Origin, RosterFile};

impl Pins {
    /// Replays `commits` from the root of the branch. Returns `None` if it contains no fleet.
    ///
    /// Commits after the one that registered `machine` with `key` are validated in member mode, so
    /// a machine that has lost its pins accepts no claim without approval. If `key` is `None`, the
    /// first registration of `machine` counts.
    pub fn from_history(
        commits: impl IntoIterator<Item = RosterChanges>,
        machine: &Name,
        key: Option<&str>,
    ) -> Result<Option<Self>, PinsError> {
        let (mut pins, mut tree, mut seen) = (None::<Self>, RosterChanges::new(), HashSet::new());
        for changes in commits {
            tree.extend(changes.clone());
            tree.retain(|_, bytes| bytes.is_some());
            match &mut pins {
                // Once every file is deleted, another fleet may start on the same branch.
                _ if tree.is_empty() => pins = None,
                Some(pins) => {
                    let registered = pins.roster.machines.get(machine);
                    let mode = match registered {
                        Some(own) if key.is_none_or(|key| own.has_key(key)) => {
                            VerificationMode::Member(machine)
                        }
                        _ => VerificationMode::Bootstrap,
                    };
                    let trusted_origins = get_fleet_file(&changes)
                        .filter(|bytes| !seen.contains(*bytes))
                        .map(|bytes| pins.list_trusted_new_origins(bytes, mode));
                    pins.observe_in_mode(mode, &changes);
                    pins.roster
                        .fleet
                        .origins
                        .extend(trusted_origins.into_iter().flatten());
                }
                None => {
                    pins =
                        get_fleet_file(&tree).and_then(|bytes| Self::from_fleet_file(bytes).ok());
                    pins.iter_mut()
                        .for_each(|pins| pins.observe_in_mode(VerificationMode::Bootstrap, &tree));
                }
            }
            seen.extend(get_fleet_file(&changes).cloned());
        }
        match pins {
            None => get_fleet_file(&tree)
                .map(|bytes| Self::from_fleet_file(bytes))
                .transpose(),
            pins => Ok(pins),
        }
    }

    /// Starts from one `fleet.yaml`, with no machines yet.
    pub fn from_fleet_file(bytes: &[u8]) -> Result<Self, PinsError> {
        match FleetFile::parse(bytes)? {
            FleetFile::Supported(fleet) => Ok(Self::new(fleet)),
            FleetFile::NewerFormat(_) => Err(PinsError::NewerFormat),
        }
    }

    /// The origins that a signed `fleet.yaml` adds to the previous version. Origins added without a
    /// signature, or by another machine after this one joined, need the founder's approval.
    fn list_trusted_new_origins(&self, bytes: &[u8], mode: VerificationMode) -> Vec<Origin> {
        let is_signed = verify_signature(&self.roster.fleet.id, Namespace::Fleet, bytes)
            .is_some_and(|key| match mode {
                VerificationMode::Bootstrap => self
                    .identify_author(&key, &self.take_snapshot(mode))
                    .is_ok(),
                VerificationMode::Member(name) => self
                    .roster
                    .get_machine(name)
                    .is_ok_and(|own| own.has_key(&key)),
            });
        let Ok(FleetFile::Supported(mut fleet)) = FleetFile::parse(bytes) else {
            return Vec::new();
        };
        let known = [&self.published_fleet.origins, &self.roster.fleet.origins];
        fleet
            .origins
            .retain(|origin| is_signed && !known.iter().any(|known| known.contains(origin)));
        fleet.origins
    }
}

fn get_fleet_file(files: &RosterChanges) -> Option<&Vec<u8>> {
    files.get(&RosterFile::Fleet)?.as_ref()
}
