//! Roster changes, stored as operations so that they can be reapplied on any tip.

use serde::{Deserialize, Serialize};

use super::{
    Away, Fleet, Machine, MachineState, Mailbox, MailboxKind, MailboxState, Name, Origin, Roster,
    RosterEditError, layout,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum RosterEdit {
    /// Adds a machine and its founder's mailbox; with `fleet`, also creates the fleet.
    Register {
        machine: Machine,
        replaces: Option<Name>,
        fleet: Option<Fleet>,
    },
    AddAgent {
        name: Name,
        machine: Name,
    },
    /// `None` leaves a field as it is.
    Describe {
        name: Name,
        about: Option<String>,
        roles: Option<Vec<Name>>,
        groups: Option<Vec<Name>>,
    },
    SetAway {
        name: Name,
        away: Option<Away>,
    },
    SetState {
        name: Name,
        state: MailboxState,
        successor: Option<Name>,
    },
    Move {
        name: Name,
        machine: Name,
        /// The edit is made on a machine that does not host the agent.
        is_forced: bool,
    },
    RetireMachine {
        name: Name,
    },
    AddOrigin {
        origin: Origin,
    },
    RemoveOrigin {
        origin: Origin,
    },
    Allow {
        value: String,
    },
    /// Republishes the pinned versions of `files`.
    Restore {
        files: Vec<RosterFile>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RosterFile {
    Fleet,
    Machine(Name),
    Mailbox(Name),
}

impl RosterFile {
    pub fn path(&self) -> String {
        match self {
            Self::Fleet => layout::FLEET.to_owned(),
            Self::Machine(name) => layout::machine_path(name),
            Self::Mailbox(name) => layout::mailbox_path(name),
        }
    }
}

impl RosterEdit {
    /// Applies the edit to `roster` and returns the files to write. Idempotent.
    pub fn apply(&self, roster: &mut Roster) -> Result<Vec<RosterFile>, RosterEditError> {
        let mut edited = roster.clone();
        self.mutate_roster(&mut edited)?;
        let mut files = match self {
            Self::Restore { files } => files.clone(),
            Self::Register { fleet: Some(_), .. } => vec![RosterFile::Fleet],
            _ => Vec::from_iter((edited.fleet != roster.fleet).then_some(RosterFile::Fleet)),
        };
        for (name, machine) in &mut edited.machines {
            if roster.machines.get(name) != Some(machine) {
                machine.revision = machine.revision.saturating_add(1);
                files.push(RosterFile::Machine(name.clone()));
            }
        }
        for (name, mailbox) in &mut edited.mailboxes {
            if roster.mailboxes.get(name) != Some(mailbox) {
                mailbox.revision = mailbox.revision.saturating_add(1);
                files.push(RosterFile::Mailbox(name.clone()));
            }
        }
        *roster = edited;
        Ok(files)
    }

    fn mutate_roster(&self, roster: &mut Roster) -> Result<(), RosterEditError> {
        match self {
            Self::Register {
                machine, replaces, ..
            } => register_machine(roster, machine, replaces.as_ref())?,
            Self::AddAgent { name, machine } => {
                if !(roster.is_agent(name) && roster.is_hosted_on(name, machine)) {
                    require_unused_name(roster, name)?;
                    roster.mailboxes.insert(
                        name.clone(),
                        Mailbox::new(name, MailboxKind::Agent, machine),
                    );
                }
            }
            Self::Describe {
                name,
                about,
                roles,
                groups,
            } => {
                let mailbox = get_mailbox_mut(roster, name)?;
                if let Some(about) = about {
                    mailbox.about.clone_from(about);
                }
                for (list, labels) in [(&mut mailbox.roles, roles), (&mut mailbox.groups, groups)] {
                    if let Some(labels) = labels {
                        list.clear();
                        labels.iter().for_each(|label| push_unique(list, label));
                    }
                }
                require_unambiguous_labels(roster, roles.iter().chain(groups).flatten())?;
            }
            Self::SetState {
                name,
                state,
                successor,
            } => set_state(roster, name, *state, successor.as_ref())?,
            Self::SetAway { name, away } => get_mailbox_mut(roster, name)?.away.clone_from(away),
            Self::Move { name, machine, .. } => {
                if !roster.get_machine(machine)?.is_active() {
                    return Err(RosterEditError::MachineRetired(machine.clone()));
                }
                let mailbox = get_agent_mut(roster, name)?;
                for old in mailbox.machines.clone() {
                    transfer_mailbox(mailbox, &old, machine);
                }
            }
            Self::RetireMachine { name } => retire_machine(roster, name)?,
            Self::AddOrigin { origin } => push_unique(&mut roster.fleet.origins, origin),
            Self::RemoveOrigin { origin } if *origin == roster.fleet.firm() => {
                return Err(RosterEditError::OriginIsFirm(origin.clone()));
            }
            Self::RemoveOrigin { origin } => roster.fleet.origins.retain(|other| other != origin),
            Self::Allow { value } => push_unique(&mut roster.fleet.allowed, value),
            Self::Restore { .. } => {}
        }
        Ok(())
    }
}

fn register_machine(
    roster: &mut Roster,
    machine: &Machine,
    replaces: Option<&Name>,
) -> Result<(), RosterEditError> {
    let name = &machine.name;
    match roster.machines.get_mut(name) {
        Some(known) if machine.keys.iter().all(|key| known.has_key(key)) => {}
        Some(known) if replaces == Some(name) && known.is_active() => {
            known.keys.extend(machine.keys.iter().cloned());
            known.seal_key.clone_from(&machine.seal_key);
        }
        Some(_) => {
            return Err(RosterEditError::MachineNameTaken(name.clone()));
        }
        None => drop(roster.machines.insert(name.clone(), machine.clone())),
    }
    if let Some(old) = replaces.filter(|old| *old != name) {
        retire_machine(roster, old)?;
        for mailbox in roster
            .mailboxes
            .values_mut()
            .filter(|mailbox| mailbox.is_agent() || mailbox.name == machine.founder)
        {
            transfer_mailbox(mailbox, old, name);
        }
    }
    match roster.mailboxes.get_mut(&machine.founder) {
        Some(mailbox) if !mailbox.is_agent() => push_unique(&mut mailbox.machines, name),
        _ => {
            require_unused_name(roster, &machine.founder)?;
            roster.mailboxes.insert(
                machine.founder.clone(),
                Mailbox::new(&machine.founder, MailboxKind::Founder, name),
            );
        }
    }
    Ok(())
}

fn retire_machine(roster: &mut Roster, name: &Name) -> Result<(), RosterEditError> {
    let retired = Machine {
        state: MachineState::Retired,
        ..roster.get_machine(name)?.clone()
    };
    roster.machines.insert(name.clone(), retired);
    Ok(())
}

fn set_state(
    roster: &mut Roster,
    name: &Name,
    state: MailboxState,
    successor: Option<&Name>,
) -> Result<(), RosterEditError> {
    if successor == Some(name) {
        return Err(RosterEditError::OwnSuccessor(name.clone()));
    }
    let mailbox = get_agent_mut(roster, name)?;
    if state == MailboxState::Off && mailbox.state == MailboxState::Retired {
        mailbox.require_enabled()?;
    }
    (mailbox.state, mailbox.successor) = (state, successor.cloned());
    if let Some(successor) = successor {
        let roles = std::mem::take(&mut mailbox.roles);
        let successor_mailbox = get_mailbox_mut(roster, successor)?;
        successor_mailbox.require_enabled()?;
        roles
            .iter()
            .for_each(|role| push_unique(&mut successor_mailbox.roles, role));
    }
    Ok(())
}

fn transfer_mailbox(mailbox: &mut Mailbox, old: &Name, new: &Name) {
    if old != new && mailbox.is_hosted_on(old) {
        mailbox.machines.retain(|machine| machine != old);
        mailbox.former.retain(|machine| machine != new);
        push_unique(&mut mailbox.machines, new);
        push_unique(&mut mailbox.former, old);
    }
}

fn require_unused_name(roster: &Roster, name: &Name) -> Result<(), RosterEditError> {
    let is_taken = [Name::BOARD, Name::FOUNDERS].contains(&name.as_str())
        || roster.mailboxes.values().any(|other| {
            other.name == *name || other.roles.contains(name) || other.groups.contains(name)
        });
    if is_taken {
        return Err(RosterEditError::NameTaken(name.clone()));
    }
    Ok(())
}

/// An address is a mailbox, a role or a group, never two of them.
fn require_unambiguous_labels<'a>(
    roster: &Roster,
    labels: impl Iterator<Item = &'a Name>,
) -> Result<(), RosterEditError> {
    for label in labels {
        let is_role = roster
            .mailboxes
            .values()
            .any(|mailbox| mailbox.roles.contains(label));
        let is_group = roster
            .mailboxes
            .values()
            .any(|mailbox| mailbox.groups.contains(label));
        if label.as_str() == Name::BOARD
            || roster.mailboxes.contains_key(label)
            || (is_role && is_group)
        {
            return Err(RosterEditError::AmbiguousLabel(label.clone()));
        }
    }
    Ok(())
}

fn get_mailbox_mut<'a>(
    roster: &'a mut Roster,
    name: &Name,
) -> Result<&'a mut Mailbox, RosterEditError> {
    let known = roster.get_mailbox(name)?.clone();
    Ok(roster.mailboxes.entry(name.clone()).or_insert(known))
}

fn get_agent_mut<'a>(
    roster: &'a mut Roster,
    name: &Name,
) -> Result<&'a mut Mailbox, RosterEditError> {
    Some(get_mailbox_mut(roster, name)?)
        .filter(|mailbox| mailbox.is_agent())
        .ok_or_else(|| RosterEditError::NotAnAgent(name.clone()))
}

fn push_unique<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T) {
    if !list.contains(item) {
        list.push(item.clone());
    }
}
