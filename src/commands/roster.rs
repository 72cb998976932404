//! Changing the roster: gate, journal, then a push, since a race for a name has one winner.

use crate::engine::roster_store::{journal_edit, load_effective_pins};
use crate::engine::{Engine, FounderProof};
use crate::error::CommandError;
use crate::mail::{MailboxState, Name, Origin, RosterEdit, limits};
use crate::store::spool::Request;
use crate::store::state::{Durability, JournalEntry, PushStatus, Seq};
use crate::wall::Release;
use crate::{Result, sync, text};

/// Whether an edit has reached the remote yet. Either way it is in force here, and safe.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EditStatus {
    Pushed,
    Queued,
}

pub fn add_agents(engine: &Engine, names: &[Name]) -> Result<EditStatus> {
    let (machine, roster) = (engine.load_enrolment()?.machine, engine.load_roster()?);
    if let Some(name) = names
        .iter()
        .find(|name| roster.mailboxes.contains_key(name))
    {
        return Err(CommandError::NameTaken { name: name.clone() }.into());
    }
    let applied = apply_edits(
        engine,
        names
            .iter()
            .map(|name| RosterEdit::AddAgent {
                name: name.clone(),
                machine: machine.clone(),
            })
            .collect(),
    )?;
    engine.spool_request(|| Request::AddAgents {
        names: names.to_vec(),
    })?;
    Ok(applied)
}

/// `None` leaves a field as it is.
pub(crate) fn describe_agent(
    engine: &Engine,
    _: FounderProof,
    name: &Name,
    about: Option<&str>,
    roles: Option<Vec<Name>>,
    groups: Option<Vec<Name>>,
) -> Result<EditStatus> {
    let about = about.map(text::to_single_line);
    if about.as_ref().is_some_and(|about| {
        about.chars().count() > limits::NOTE_CHARS
            || text::yaml::check_nesting_depth(about).is_err()
    }) {
        return Err(CommandError::InvalidAbout.into());
    }
    apply_edits(
        engine,
        vec![RosterEdit::Describe {
            name: name.clone(),
            about,
            roles,
            groups,
        }],
    )
}

pub fn switch_off(engine: &Engine, name: &Name) -> Result<EditStatus> {
    let applied = set_state(engine, name, MailboxState::Off, None)?;
    engine.spool_request(|| Request::SwitchOff { name: name.clone() })?;
    Ok(applied)
}

pub(crate) fn switch_on(engine: &Engine, _: FounderProof, name: &Name) -> Result<EditStatus> {
    set_state(engine, name, MailboxState::On, None)
}

/// The successor takes over its roles.
pub(crate) fn retire_agent(
    engine: &Engine,
    _: FounderProof,
    name: &Name,
    successor: Option<&Name>,
) -> Result<EditStatus> {
    set_state(engine, name, MailboxState::Retired, successor)
}

fn set_state(
    engine: &Engine,
    name: &Name,
    state: MailboxState,
    successor: Option<&Name>,
) -> Result<EditStatus> {
    let edit = RosterEdit::SetState {
        name: name.clone(),
        state,
        successor: successor.cloned(),
    };
    apply_edits(engine, vec![edit])
}

pub fn move_agent(
    engine: &Engine,
    _: FounderProof,
    name: &Name,
    machine: &Name,
) -> Result<EditStatus> {
    let is_forced = !engine
        .load_roster()?
        .is_hosted_on(name, &engine.load_enrolment()?.machine);
    apply_edits(
        engine,
        vec![RosterEdit::Move {
            name: name.clone(),
            machine: machine.clone(),
            is_forced,
        }],
    )
}

/// What the founders have to do about a move that the agent's machine did not make itself.
pub(crate) fn describe_pending_move(engine: &Engine, name: &Name) -> Result<Option<String>> {
    let (pins, machine) = (
        load_effective_pins(engine.state()?)?,
        engine.load_enrolment()?.machine,
    );
    Ok(pins.has_ownership_conflict(pins.roster.get_mailbox(name)?).then(|| {
        format!(
            "The other founders have to run `postbox machine accept {machine}`. Until {name}'s old \
             machine has, or is retired, both hand over the mail, marked as possible repeats."
        )
    }))
}

pub(crate) fn retire_machine(engine: &Engine, _: FounderProof, name: &Name) -> Result<EditStatus> {
    apply_edits(
        engine,
        vec![RosterEdit::RetireMachine { name: name.clone() }],
    )
}

/// Adds origins, or accepts ones that another founder has added.
pub fn add_origins(engine: &Engine, _: FounderProof, origins: &[Origin]) -> Result<EditStatus> {
    if origins.contains(&Origin::unknown()) {
        return Err(CommandError::ReservedOrigin.into());
    }
    apply_edits(
        engine,
        origins
            .iter()
            .map(|origin| RosterEdit::AddOrigin {
                origin: origin.clone(),
            })
            .collect(),
    )
}

pub(crate) fn remove_origin(
    engine: &Engine,
    _: FounderProof,
    origin: &Origin,
) -> Result<EditStatus> {
    if !load_effective_pins(engine.state()?)?
        .published_fleet
        .origins
        .contains(origin)
    {
        return Err(CommandError::UnknownOrigin {
            origin: origin.clone(),
        }
        .into());
    }
    apply_edits(
        engine,
        vec![RosterEdit::RemoveOrigin {
            origin: origin.clone(),
        }],
    )
}

pub(crate) fn allow_value(engine: &Engine, value: &str) -> Result<Seq> {
    journal_edit(
        engine,
        RosterEdit::Allow {
            value: value.to_owned(),
        },
        Release::PersonalData,
    )
}

/// Agrees to the key and the mailboxes that a machine claims. Returns whether it claimed anything.
pub fn accept_machine(engine: &Engine, _: FounderProof, name: &Name) -> Result<bool> {
    engine.load_roster()?.get_machine(name)?;
    sync::change_pins(engine, |pins| pins.accept_machine(name))
}

/// Agrees to the `fleet.yaml` on the remote. Returns what that loosened, in words.
pub(crate) fn accept_rules(engine: &Engine, _: FounderProof) -> Result<Vec<String>> {
    sync::change_pins(engine, |pins| {
        let accepted = pins
            .list_relaxations()
            .iter()
            .map(ToString::to_string)
            .collect();
        pins.accept_rules();
        accepted
    })
}

pub(super) fn apply_edits(engine: &Engine, edits: Vec<RosterEdit>) -> Result<EditStatus> {
    let state = engine.state()?;
    let queue = || {
        edits
            .into_iter()
            .map(|edit| journal_edit(engine, edit, Release::Nothing))
            .collect::<Result<Vec<Seq>>>()
    };
    let queued = state.write(Durability::Full, queue)?;
    sync::try_push(engine);
    let mut applied = EditStatus::Pushed;
    for seq in queued {
        match state.get_entry(seq)? {
            Some(JournalEntry {
                status: PushStatus::Dropped,
                refusal,
                ..
            }) => {
                state.clear_incidents(&sync::format_dropped_edit_key(seq))?;
                return Err(CommandError::EditConflict {
                    reason: refusal.unwrap_or_default(),
                }
                .into());
            }
            Some(JournalEntry {
                status: PushStatus::Pushed,
                ..
            }) => {}
            _ => applied = EditStatus::Queued,
        }
    }
    Ok(applied)
}
