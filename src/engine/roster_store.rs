//! Stores the pins, the roster in force, and the roster edits that are not pushed yet.

use super::handles::Engine;
use crate::error::SyncError;
use crate::mail::{MailboxState, Name, Roster, RosterEdit, RosterFile};
use crate::store::StateDatabase;
use crate::store::state::{Durability, LocalAgent, Seq};
use crate::trust::Pins;
use crate::wall::Release;
use crate::{Result, wall};

pub(crate) fn load_pins(state: &StateDatabase) -> Result<Pins> {
    state
        .find()?
        .ok_or_else(|| StateDatabase::build_lost_error("state.db holds no roster"))
}

/// The pins, with this machine's unpushed edits applied.
pub(crate) fn load_effective_pins(state: &StateDatabase) -> Result<Pins> {
    let mut pins = load_pins(state)?;
    for entry in state.list_unpushed_edits()? {
        // One that no longer applies is dropped, and reported, when it is next published.
        let _ = entry.as_edit().map(|edit| pins.apply(edit));
    }
    Ok(pins)
}

/// Stores new pins, and puts them in force. Call it in a transaction.
pub(crate) fn store_pins(state: &StateDatabase, pins: &Pins, machine: &Name) -> Result<()> {
    state.set(pins)?;
    refresh_roster(state, machine)
}

/// Stores the roster in force, and a row for each local agent. Call it in a transaction.
pub(crate) fn refresh_roster(state: &StateDatabase, machine: &Name) -> Result<()> {
    let pins = load_effective_pins(state)?;
    let roster = &pins.roster;
    let is_local = |name: &Name| {
        roster.mailboxes.get(name).is_some_and(|mailbox| {
            mailbox.is_agent()
                && mailbox.is_hosted_on(machine)
                && mailbox.state != MailboxState::Retired
        })
    };
    for local_agent in state
        .list_local_agents()?
        .iter()
        .filter(|local_agent| !is_local(&local_agent.name))
    {
        state.end_leases(&local_agent.name)?;
        state.remove_local_agent(&local_agent.name)?;
    }
    for mailbox in roster
        .mailboxes
        .values()
        .filter(|mailbox| is_local(&mailbox.name))
    {
        let mut local_agent = state
            .find_local_agent(&mailbox.name)?
            .unwrap_or_else(|| LocalAgent::new(mailbox.name.clone()));
        local_agent.is_off = mailbox.state == MailboxState::Off;
        let was_shared = std::mem::replace(
            &mut local_agent.is_shared,
            pins.has_ownership_conflict(mailbox),
        );
        if local_agent.is_shared && !was_shared {
            state.mark_possible_repeats(Some(&local_agent.name))?;
        }
        state.save_local_agent(&local_agent)?;
    }
    state.set(roster)
}

/// Checks an edit against the wall and the roster, stores it, and puts it in force here.
pub(crate) fn journal_edit(engine: &Engine, edit: RosterEdit, release: Release) -> Result<Seq> {
    let (state, machine) = (engine.state()?, engine.load_enrolment()?.machine);
    state.write(Durability::Full, || {
        let mut pins = load_effective_pins(state)?;
        require_writable(&pins.roster, &machine)?;
        let edit = engine
            .build_gate(&pins.roster)?
            .check(edit, release)
            .map_err(|violations| wall::WallError::new("this change to the roster", violations))?;
        pins.apply(&edit)?;
        let seq = state.journal_edit(&edit)?;
        refresh_roster(state, &machine).map(|()| seq)
    })
}

/// Refuses to write to a newer format, or from a machine whose signature no longer counts.
pub(crate) fn require_writable(roster: &Roster, machine: &Name) -> Result<()> {
    roster.require_known_format()?;
    if roster
        .machines
        .get(machine)
        .is_some_and(|machine| !machine.is_active())
    {
        return Err(SyncError::MachineRetired {
            machine: machine.clone(),
        }
        .into());
    }
    Ok(())
}

/// Queues the pinned version of each roster file that is broken, forged or gone on the tip.
pub(crate) fn restore_invalid_files(engine: &Engine) -> Result<Vec<RosterFile>> {
    let files = load_effective_pins(engine.state()?)?.list_invalid_files();
    if !files.is_empty() {
        journal_edit(
            engine,
            RosterEdit::Restore {
                files: files.clone(),
            },
            Release::Nothing,
        )?;
    }
    Ok(files)
}
