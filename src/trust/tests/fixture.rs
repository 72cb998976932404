//! A fleet of three machines, as seen from `studio`. The agent `aimee` is hosted on `mini`.

use std::sync::LazyLock;

use ssh_key::private::Ed25519Keypair;
use ssh_key::{LineEnding, PrivateKey};

use crate::mail::{
    FORMAT, Fleet, Machine, MachineState, Mailbox, MailboxKind, Name, Origin, RateLimits, Roster,
    RosterFile,
};
use crate::text::yaml;
use crate::trust::entry::RosterEntry;
use crate::trust::{Namespace, Pins, RosterChanges, Signer};

/// The local machine.
pub(super) static STUDIO: LazyLock<Peer> = LazyLock::new(|| Peer::new("studio", 1));
pub(super) static MINI: LazyLock<Peer> = LazyLock::new(|| Peer::new("mini", 2));
pub(super) static LAPTOP: LazyLock<Peer> = LazyLock::new(|| Peer::new("laptop", 3));
/// Not in the initial roster.
pub(super) static OUTSIDER: LazyLock<Peer> = LazyLock::new(|| Peer::new("outsider", 4));
/// The name of [`MINI`] with a key that is not pinned.
pub(super) static REKEYED_MINI: LazyLock<Peer> = LazyLock::new(|| Peer::new("mini", 5));

pub(super) struct Peer {
    pub name: Name,
    pub key: String,
    signer: Signer,
}

impl Peer {
    fn new(name: &str, seed: u8) -> Self {
        let key = PrivateKey::from(Ed25519Keypair::from_seed(&[seed; 32]));
        let signer = Signer::from_file(key.to_openssh(LineEnding::LF).unwrap().as_bytes()).unwrap();
        Self {
            name: parse_name(name),
            key: signer.public_key().unwrap(),
            signer,
        }
    }

    /// Revision 1 of this peer's machine file.
    pub(super) fn to_machine(&self) -> Machine {
        Machine {
            name: self.name.clone(),
            founder: parse_name("maya"),
            state: MachineState::Active,
            revision: 1,
            keys: vec![self.key.clone()],
            seal_key: "age1unused".to_owned(),
        }
    }

    /// Revision 2, with `mutate` applied.
    pub(super) fn edit_machine(&self, mutate: impl FnOnce(&mut Machine)) -> RosterEntry {
        let mut machine = self.to_machine();
        machine.revision = 2;
        mutate(&mut machine);
        RosterEntry::Machine(machine)
    }

    pub(super) fn to_retired_entry(&self) -> RosterEntry {
        self.edit_machine(|machine| machine.state = MachineState::Retired)
    }

    /// A commit that writes `entry` with this peer's signature.
    pub(super) fn commit_entry(&self, entry: &RosterEntry) -> RosterChanges {
        let (namespace, text) = match entry {
            RosterEntry::Machine(machine) => (Namespace::Machine, yaml::serialize(machine)),
            RosterEntry::Mailbox(mailbox) => (Namespace::Mailbox, yaml::serialize(mailbox)),
        };
        commit_file(entry.file(), self.sign_text(namespace, &text.unwrap()))
    }

    pub(super) fn commit_registration(&self) -> RosterChanges {
        self.commit_entry(&RosterEntry::Machine(self.to_machine()))
    }

    pub(super) fn commit_fleet(&self, fleet: &Fleet) -> RosterChanges {
        let text = yaml::serialize(fleet).unwrap();
        commit_file(RosterFile::Fleet, self.sign_text(Namespace::Fleet, &text))
    }

    fn sign_text(&self, namespace: Namespace, text: &str) -> Vec<u8> {
        let fleet_id = build_fleet().id;
        self.signer.sign(&fleet_id, namespace, text).unwrap()
    }
}

pub(super) fn parse_name(name: &str) -> Name {
    name.parse().unwrap()
}

pub(super) fn parse_origin(origin: &str) -> Origin {
    origin.parse().unwrap()
}

pub(super) fn commit_file(file: RosterFile, bytes: impl Into<Vec<u8>>) -> RosterChanges {
    [(file, Some(bytes.into()))].into()
}

pub(super) fn commit_unsigned_fleet(fleet: &Fleet) -> RosterChanges {
    commit_file(RosterFile::Fleet, yaml::serialize(fleet).unwrap())
}

pub(super) fn squash_commits(commits: impl IntoIterator<Item = RosterChanges>) -> RosterChanges {
    commits.into_iter().flatten().collect()
}

pub(super) fn build_fleet() -> Fleet {
    Fleet {
        format: FORMAT,
        id: "test-fleet".parse().unwrap(),
        name: "Firm".to_owned(),
        origins: ["firm", "acme", "globex"].map(parse_origin).into(),
        limits: RateLimits::default(),
        allowed: vec!["020 7946 0000".to_owned()],
        sealed: true,
    }
}

pub(super) fn edit_fleet(mutate: impl FnOnce(&mut Fleet)) -> Fleet {
    let mut fleet = build_fleet();
    mutate(&mut fleet);
    fleet
}

/// Revision 1 of `aimee`'s mailbox file.
pub(super) fn build_mailbox() -> Mailbox {
    Mailbox {
        revision: 1,
        ..Mailbox::new(&parse_name("aimee"), MailboxKind::Agent, &MINI.name)
    }
}

/// Revision 2, with `mutate` applied.
pub(super) fn edit_mailbox(mutate: impl FnOnce(&mut Mailbox)) -> RosterEntry {
    let mut mailbox = build_mailbox();
    mailbox.revision = 2;
    mutate(&mut mailbox);
    RosterEntry::Mailbox(mailbox)
}

pub(super) fn transfer_mailbox(destination: &Peer) -> RosterEntry {
    edit_mailbox(|mailbox| {
        mailbox.machines = vec![destination.name.clone()];
        mailbox.former = vec![MINI.name.clone()];
    })
}

/// Revision 2 of `mini`'s machine file, with the key of [`REKEYED_MINI`] appended.
pub(super) fn append_key() -> RosterEntry {
    MINI.edit_machine(|machine| machine.keys.push(REKEYED_MINI.key.clone()))
}

/// The initial pins, after observing `commits` on [`STUDIO`].
pub(super) fn build_pins(commits: &[RosterChanges]) -> Pins {
    let machines = [&STUDIO, &MINI, &LAPTOP].map(|peer| (peer.name.clone(), peer.to_machine()));
    let mut pins = Pins::from_roster(Roster {
        fleet: build_fleet(),
        machines: machines.into(),
        mailboxes: [(parse_name("aimee"), build_mailbox())].into(),
    });
    for commit in commits {
        pins.observe(commit, &STUDIO.name);
    }
    pins
}

pub(super) fn has_ownership_conflict(pins: &Pins) -> bool {
    pins.has_ownership_conflict(&pins.roster.mailboxes[&parse_name("aimee")])
}
