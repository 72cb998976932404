//! Reports pending claims, pending rule changes and ignored roster files as problems.

use std::collections::BTreeSet;

use super::entry::RosterEntry;
use super::{Pins, format_fingerprint, seal};
use crate::mail::{FORMAT, Machine, Name, Problem, ProblemKind, RosterFile};
use crate::text;

impl Pins {
    pub fn list_problems(&self) -> Vec<Problem> {
        let format = self.roster.fleet.format;
        let upgrade = (format > FORMAT).then(|| {
            Problem::new(
                ProblemKind::NeedsUpgrade,
                format!("The fleet uses format {format}, so this machine writes nothing to it."),
                "Please upgrade Postbox.",
            )
        });
        let relaxations = self.list_relaxations().into_iter().map(|change| {
            Problem::new(
                ProblemKind::LooserRules,
                format!(
                    "fleet.yaml was changed elsewhere to {change}. It does not apply here yet."
                ),
                "If you agree, run `postbox machine accept --rules`.",
            )
        });
        let ignored = self.ignored.iter().map(|(file, reason)| {
            Problem::new(
                ProblemKind::RosterFile,
                format!("{} is ignored: {reason}.", file.path()),
                self.get_remedy(file),
            )
        });
        (upgrade.into_iter().chain(self.list_claim_problems()))
            .chain(relaxations)
            .chain(ignored)
            .chain(self.roster.machines.values().filter_map(check_seal_key))
            .collect()
    }

    /// One problem per claimant, regardless of its number of claims.
    fn list_claim_problems(&self) -> impl Iterator<Item = Problem> {
        let claimants: BTreeSet<&Name> = self.claims.iter().map(|claim| &claim.claimant).collect();
        claimants.into_iter().map(|claimant| {
            let message = format!(
                "The machine {claimant} asks to {}.",
                self.describe_claims(claimant).join(", and to ")
            );
            let remedy = format!(
                "Ask its founder to read out its fingerprint from `postbox machine list`. \
                 If it matches, run `postbox machine accept {claimant}`; \
                 if nobody knows of it, `postbox machine retire {claimant}`."
            );
            Problem::new(ProblemKind::MachineClaim, message, remedy).with_machine(claimant)
        })
    }

    fn describe_claims(&self, claimant: &Name) -> Vec<String> {
        let (mut requests, mut mailboxes) = (Vec::new(), Vec::new());
        for claim in self
            .claims
            .iter()
            .filter(|claim| claim.claimant == *claimant)
        {
            match &claim.entry {
                RosterEntry::Machine(machine) if machine.is_active() => {
                    let pinned = self.roster.machines.get(&machine.name);
                    let is_new = |key: &&String| !pinned.is_some_and(|pinned| pinned.has_key(key));
                    let keys = machine.keys.iter().filter(is_new);
                    requests.extend(
                        keys.map(|key| format!("use a new key, {}", format_fingerprint(key))),
                    );
                }
                RosterEntry::Machine(machine) => requests.push(format!("retire {}", machine.name)),
                RosterEntry::Mailbox(mailbox) => mailboxes.push(&mailbox.name),
            }
        }
        if !mailboxes.is_empty() {
            requests.push(format!("speak for {}", text::join_with_commas(mailboxes)));
        }
        requests
    }

    fn get_remedy(&self, file: &RosterFile) -> &'static str {
        match file {
            RosterFile::Fleet => {
                "The last good version stays in force. \
                 Correct the file, or run `postbox resend --all` to write it again."
            }
            _ if self.is_pinned(file) => {
                "The last good version stays in force. \
                 Run `postbox resend --all` to write it again."
            }
            _ => {
                "Delete it. \
                 Agents are added with `postbox agent add`, and machines with `postbox init`."
            }
        }
    }
}

fn check_seal_key(machine: &Machine) -> Option<Problem> {
    let name = &machine.name;
    (machine.is_active() && !seal::is_valid_recipient(&machine.seal_key)).then(|| {
        Problem::new(
            ProblemKind::RosterFile,
            format!(
                "The machine {name} has a malformed key for \
                 sealed letters, so none can be sent to it."
            ),
            format!(
                "Other mail works. Its founder can join again from \
                 a new home with `postbox init --replaces {name}`."
            ),
        )
        .with_machine(name)
    })
}
