//! Resolves the value of `--to` to the mailboxes that receive a copy.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::{Cover, Mailbox, MailboxState, Name, Roster, RosterError};
use crate::text;

/// An address resolves to no mailbox that may receive the letter.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    #[error("the letter has no recipient")]
    NoRecipient,
    #[error("no name, role or group is called {}", .name.as_ref().map_or("that", Name::as_str))]
    Unknown {
        /// `None` if the input is not a valid name, and so may be a value that the wall holds.
        name: Option<Name>,
        nearest: String,
        known: Vec<Name>,
    },
    #[error("{0} is you: you cannot write to your own name")]
    OwnAddress(Name),
    #[error("{0}'s machine is retired")]
    MachineRetired(Name),
    #[error("the role {role} is vacant")]
    VacantRole { role: Name, candidates: Vec<Name> },
    #[error("the role {role} is held by several agents")]
    AmbiguousRole { role: Name, candidates: Vec<Name> },
    #[error("nobody else is in {0}")]
    EmptyGroup(Name),
    #[error(transparent)]
    Roster(#[from] RosterError),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Recipients {
    pub to: Vec<Name>,
    /// The roles and groups in the input.
    pub via: Vec<Name>,
    /// Members of a group, or of the board, whose mailbox is off.
    pub excluded: Vec<Name>,
}

/// Resolves the comma-separated names, roles, groups and `all` in `input`. The result has no
/// duplicates and excludes `sender`.
pub(crate) fn resolve_recipients(
    roster: &Roster,
    sender: &Name,
    input: &str,
) -> Result<Recipients, AddressError> {
    let mut recipients = Recipients::default();
    for word in input
        .split(|c: char| c == ',' || c == ';' || c.is_whitespace())
        .filter(|word| !word.is_empty())
    {
        let name = word
            .parse()
            .map_err(|_| build_unknown_address_error(roster, word))?;
        for mailbox in expand_address(roster, sender, &name)? {
            let list = if mailbox.state == MailboxState::On {
                &mut recipients.to
            } else {
                &mut recipients.excluded
            };
            if !list.contains(&mailbox.name) {
                list.push(mailbox.name.clone());
            }
        }
        if !roster.mailboxes.contains_key(&name) && !recipients.via.contains(&name) {
            recipients.via.push(name);
        }
    }
    if recipients.to.is_empty() {
        return Err(AddressError::NoRecipient);
    }
    Ok(recipients)
}

/// Appends to `to` the cover of each recipient who is away at `now`, and returns those pairs.
pub(crate) fn add_covers(
    roster: &Roster,
    sender: &Name,
    to: &mut Vec<Name>,
    now: Timestamp,
) -> Vec<Cover> {
    let get_away = |name: &Name| roster.mailboxes.get(name)?.get_away(now);
    let mut covers = Vec::new();
    for absent in to.clone() {
        if let Some(cover) = get_away(&absent).and_then(|away| away.cover.clone())
            && !to.contains(&cover)
            && get_away(&cover).is_none()
            && can_receive(roster, sender, &cover)
        {
            to.push(cover.clone());
            covers.push(Cover { cover, absent });
        }
    }
    covers
}

/// Whether a letter from `sender` to this name would be accepted.
pub(crate) fn can_receive(roster: &Roster, sender: &Name, name: &Name) -> bool {
    expand_address(roster, sender, name).is_ok()
}

fn expand_address<'a>(
    roster: &'a Roster,
    sender: &Name,
    name: &Name,
) -> Result<Vec<&'a Mailbox>, AddressError> {
    let mailbox = match roster.mailboxes.get(name) {
        Some(mailbox) => mailbox,
        None if roster
            .mailboxes
            .values()
            .any(|mailbox| mailbox.roles.contains(name)) =>
        {
            find_role_holder(roster, sender, name)?
        }
        None => return list_group_members(roster, sender, name),
    };
    if mailbox.name == *sender {
        return Err(AddressError::OwnAddress(name.clone()));
    }
    mailbox.require_enabled()?;
    if roster.is_orphaned(mailbox) {
        return Err(AddressError::MachineRetired(mailbox.name.clone()));
    }
    Ok(vec![mailbox])
}

fn list_active_mailboxes(roster: &Roster) -> impl Iterator<Item = &Mailbox> {
    roster
        .mailboxes
        .values()
        .filter(|mailbox| roster.is_active(mailbox))
}

fn find_role_holder<'a>(
    roster: &'a Roster,
    sender: &Name,
    role: &Name,
) -> Result<&'a Mailbox, AddressError> {
    let holders: Vec<&Mailbox> = list_active_mailboxes(roster)
        .filter(|mailbox| mailbox.roles.contains(role))
        .collect();
    let list_reachable = |mailboxes: Vec<&Mailbox>| {
        let names = mailboxes.into_iter().map(|mailbox| mailbox.name.clone());
        names
            .filter(|name| can_receive(roster, sender, name))
            .collect()
    };
    match holders[..] {
        [holder] => Ok(holder),
        [] => Err(AddressError::VacantRole {
            role: role.clone(),
            candidates: list_reachable(list_active_mailboxes(roster).collect()),
        }),
        _ => Err(AddressError::AmbiguousRole {
            role: role.clone(),
            candidates: list_reachable(holders),
        }),
    }
}

/// The members of `group` (or of the board) other than `sender`. Fails unless one is enabled.
fn list_group_members<'a>(
    roster: &'a Roster,
    sender: &Name,
    group: &Name,
) -> Result<Vec<&'a Mailbox>, AddressError> {
    let is_board = group.as_str() == Name::BOARD;
    // A fleet that has its own group of this name keeps it.
    let is_founders = group.as_str() == Name::FOUNDERS
        && !roster
            .mailboxes
            .values()
            .any(|mailbox| mailbox.groups.contains(group));
    let is_member = |mailbox: &Mailbox| {
        (is_board && mailbox.is_agent())
            || (is_founders && !mailbox.is_agent())
            || mailbox.groups.contains(group)
    };
    if !is_board && !roster.mailboxes.values().any(is_member) {
        return Err(build_unknown_address_error(roster, group.as_str()));
    }
    let members: Vec<&Mailbox> = list_active_mailboxes(roster)
        .filter(|mailbox| is_member(mailbox) && mailbox.name != *sender)
        .collect();
    let reachable = members
        .iter()
        .find(|mailbox| mailbox.state == MailboxState::On);
    reachable
        .or(members.first())
        .ok_or_else(|| AddressError::EmptyGroup(group.clone()))?
        .require_enabled()?;
    Ok(members)
}

fn build_unknown_address_error(roster: &Roster, input: &str) -> AddressError {
    let addresses = list_addresses(roster);
    let nearest = text::find_nearest(
        &text::truncate_bytes(input, 64).to_lowercase(),
        addresses.iter().copied(),
    );
    let enabled = roster
        .mailboxes
        .values()
        .filter(|mailbox| mailbox.state == MailboxState::On)
        .take(20);
    AddressError::Unknown {
        name: input.parse().ok(),
        nearest: nearest.unwrap_or(Name::BOARD).to_owned(),
        known: enabled.map(|mailbox| mailbox.name.clone()).collect(),
    }
}

/// Every name, role and group that a letter can be addressed to.
pub(crate) fn list_addresses(roster: &Roster) -> Vec<&str> {
    let names = list_active_mailboxes(roster).flat_map(|mailbox| {
        [&mailbox.name]
            .into_iter()
            .chain(&mailbox.roles)
            .chain(&mailbox.groups)
    });
    names
        .map(Name::as_str)
        .chain([Name::FOUNDERS])
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}
