//! The fleet's machines, mailboxes and rules.

use std::collections::BTreeMap;
use std::str::FromStr;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Id, Name, Origin, RosterError};
use crate::text;

/// The newest format that this version reads and the one that it writes.
pub(crate) const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fleet {
    #[serde(deserialize_with = "deserialize_integer")]
    pub format: u32,
    pub id: Id,
    pub name: String,
    /// The firm first, then its clients.
    pub origins: Vec<Origin>,
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub limits: RateLimits,
    /// The wall's allowlist, such as the office phone number.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub allowed: Vec<String>,
    /// Whether sealed letters may be sent.
    #[serde(
        default = "default_sealed",
        deserialize_with = "text::yaml::deserialize_flag"
    )]
    pub sealed: bool,
}

fn default_sealed() -> bool {
    true
}

/// Treats a null value as the default, as when a list's last item has been deleted.
fn deserialize_or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// Deserialises an integer, quoted or not.
fn deserialize_integer<'de, D: Deserializer<'de>, T: FromStr>(
    deserializer: D,
) -> Result<T, D::Error> {
    let input = serde_json::Value::deserialize(deserializer)?.to_string();
    let number = input.trim_matches('"').parse();
    number.map_err(|_| serde::de::Error::custom(format!("{input} is not a whole number")))
}

impl Fleet {
    pub fn firm(&self) -> Origin {
        self.origins
            .first()
            .cloned()
            .unwrap_or_else(Origin::unknown)
    }
}

/// Rate limits that stop mail loops. They apply to agents only.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RateLimits {
    #[serde(deserialize_with = "deserialize_integer")]
    pub letters_per_10_minutes: usize,
    #[serde(deserialize_with = "deserialize_integer")]
    pub thread_letters_per_hour: usize,
}

impl Default for RateLimits {
    fn default() -> Self {
        Self {
            letters_per_10_minutes: 30,
            thread_letters_per_hour: 20,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MachineState {
    Active,
    Retired,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    pub name: Name,
    pub founder: Name,
    pub state: MachineState,
    /// Incremented by each edit, so that an older file cannot be replayed.
    pub revision: u64,
    /// Signing keys in OpenSSH format. Append-only.
    pub keys: Vec<String>,
    /// The age recipient for sealed letters.
    pub seal_key: String,
}

impl Machine {
    pub fn is_active(&self) -> bool {
        self.state == MachineState::Active
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MailboxKind {
    Agent,
    Founder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MailboxState {
    On,
    Off,
    Retired,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mailbox {
    pub name: Name,
    pub kind: MailboxKind,
    pub state: MailboxState,
    pub revision: u64,
    /// One machine for an agent; each of a founder's.
    pub machines: Vec<Name>,
    /// Former hosts. Their signatures stay valid.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<Name>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Name>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub successor: Option<Name>,
    /// It may have expired; see [`Self::get_away`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub away: Option<Away>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Away {
    pub until: Timestamp,
    /// Who also gets the mailbox's new asks.
    #[serde(default)]
    pub cover: Option<Name>,
}

impl std::fmt::Display for Away {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "away until {}", text::age::format_absolute(self.until))?;
        self.cover
            .iter()
            .try_for_each(|cover| write!(f, ", covered by {cover}"))
    }
}

impl Mailbox {
    pub fn new(name: &Name, kind: MailboxKind, machine: &Name) -> Self {
        Self {
            name: name.clone(),
            kind,
            state: MailboxState::On,
            revision: 0,
            machines: vec![machine.clone()],
            former: Vec::new(),
            about: String::new(),
            roles: Vec::new(),
            groups: Vec::new(),
            successor: None,
            away: None,
        }
    }

    /// The absence that is in effect at `now`.
    pub(crate) fn get_away(&self, now: Timestamp) -> Option<&Away> {
        self.away.as_ref().filter(|away| now < away.until)
    }

    pub fn is_agent(&self) -> bool {
        self.kind == MailboxKind::Agent
    }

    pub fn is_hosted_on(&self, machine: &Name) -> bool {
        self.machines.contains(machine)
    }

    /// Whether `machine` is a current or former host.
    pub fn can_be_signed_by(&self, machine: &Name) -> bool {
        self.is_hosted_on(machine) || self.former.contains(machine)
    }

    /// Fails if the mailbox is off or retired, and so can neither send nor receive.
    pub fn require_enabled(&self) -> Result<(), RosterError> {
        match self.state {
            MailboxState::On => Ok(()),
            MailboxState::Off => Err(RosterError::MailboxOff(self.name.clone())),
            MailboxState::Retired => Err(RosterError::MailboxRetired {
                name: self.name.clone(),
                successor: self.successor.clone(),
            }),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    pub fleet: Fleet,
    pub machines: BTreeMap<Name, Machine>,
    pub mailboxes: BTreeMap<Name, Mailbox>,
}

impl Roster {
    pub fn new(fleet: Fleet) -> Self {
        Self {
            fleet,
            machines: BTreeMap::new(),
            mailboxes: BTreeMap::new(),
        }
    }

    pub fn get_mailbox(&self, name: &Name) -> Result<&Mailbox, RosterError> {
        self.mailboxes.get(name).ok_or_else(|| {
            let names = self.mailboxes.keys().map(Name::as_str);
            RosterError::UnknownMailbox {
                name: name.clone(),
                nearest: text::find_nearest(name.as_str(), names).map(str::to_owned),
            }
        })
    }

    pub fn get_machine(&self, name: &Name) -> Result<&Machine, RosterError> {
        self.machines
            .get(name)
            .ok_or_else(|| RosterError::UnknownMachine {
                name: name.clone(),
                known: self.machines.keys().cloned().collect(),
            })
    }

    /// The mailboxes hosted on `machine`.
    pub fn list_mailboxes_on<'a>(&'a self, machine: &'a Name) -> impl Iterator<Item = &'a Mailbox> {
        self.mailboxes
            .values()
            .filter(move |mailbox| mailbox.is_hosted_on(machine))
    }

    pub fn is_hosted_on(&self, mailbox: &Name, machine: &Name) -> bool {
        self.mailboxes
            .get(mailbox)
            .is_some_and(|mailbox| mailbox.is_hosted_on(machine))
    }

    pub fn can_sign_for(&self, machine: &Name, mailbox: &Name) -> bool {
        self.mailboxes
            .get(mailbox)
            .is_some_and(|mailbox| mailbox.can_be_signed_by(machine))
    }

    pub fn is_agent(&self, name: &Name) -> bool {
        self.mailboxes.get(name).is_some_and(Mailbox::is_agent)
    }

    pub(crate) fn is_founder(&self, name: &Name) -> bool {
        self.mailboxes
            .get(name)
            .is_some_and(|mailbox| !mailbox.is_agent())
    }

    /// The founder who runs `agent`. `None` if `agent` is not an agent.
    pub(crate) fn find_founder_of(&self, agent: &Name) -> Option<&Name> {
        let mailbox = self
            .mailboxes
            .get(agent)
            .filter(|mailbox| mailbox.is_agent())?;
        Some(&self.machines.get(mailbox.machines.first()?)?.founder)
    }

    /// Whether every host of `mailbox` is retired.
    pub fn is_orphaned(&self, mailbox: &Mailbox) -> bool {
        !mailbox
            .machines
            .iter()
            .any(|name| self.machines.get(name).is_some_and(Machine::is_active))
    }

    /// The mailbox is neither retired nor on a retired machine.
    pub fn is_active(&self, mailbox: &Mailbox) -> bool {
        mailbox.state != MailboxState::Retired && !self.is_orphaned(mailbox)
    }

    /// Fails if the fleet's format is newer than [`FORMAT`], which forbids writes.
    pub fn require_known_format(&self) -> Result<(), RosterError> {
        if self.fleet.format > FORMAT {
            return Err(RosterError::UnsupportedFormat(self.fleet.format));
        }
        Ok(())
    }
}
