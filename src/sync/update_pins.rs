//! Moves the pins to the fetched tip.

use super::retirement;
use super::session::SyncSession;
use crate::Result;
use crate::engine::roster_store;
use crate::error::SyncError;
use crate::mail::layout::PathKind;
use crate::mail::{Id, Mailbox, Roster, RosterFile, layout};
use crate::store::state::{Durability, SyncState};
use crate::store::{Oid, Repo};
use crate::trust::{Pins, RosterChanges};

pub(super) fn update_pins(
    session: &SyncSession,
    mut sync_state: SyncState,
    tip: Oid,
) -> Result<()> {
    let (state, repo) = (session.state, &session.repo);
    let old = repo.find_commit(sync_state.tip.as_deref());
    let is_rewrite = !old.map_or(Ok(false), |old| repo.is_descendant(tip, old))?;
    let before = state.find::<Pins>()?;
    let pins = match before.clone() {
        None => {
            let key = session
                .engine
                .load_signer()
                .and_then(|signer| Ok(signer.public_key()?));
            let history = read_roster_history(repo, None, tip)?;
            Pins::from_history(history, session.machine(), key.ok().as_deref())?
        }
        Some(pins) if is_rewrite => Some(apply_rewrite(session, pins, tip)?),
        Some(mut pins) => {
            // Commit by commit, since each hand-over is vouched for by the holder before it.
            for changes in read_roster_history(repo, old, tip)? {
                pins.observe(&changes, session.machine());
            }
            Some(pins)
        }
    };
    let Some(pins) = pins else { return Ok(()) };

    sync_state.tip = Some(tip.to_string());
    retirement::locate_retirements(repo, &pins.roster, &mut sync_state, is_rewrite)?;
    state.write(Durability::Normal, || {
        if let Some(before) = &before {
            notify_machine_changes(session, &before.roster, &pins.roster)?;
            // Letters that were verified while a roster file was disputed may be valid now.
            if !before.is_consistent_with_tip() && !has_same_signers(&before.roster, &pins.roster) {
                sync_state.epoch = Some(Id::generate(session.engine.now()));
            }
        }
        if before.as_ref() != Some(&pins) {
            roster_store::store_pins(state, &pins, session.machine())?;
        }
        state.set(&sync_state)
    })
}

/// With no commit path from the old tip to the new, the whole roster is validated as one change.
fn apply_rewrite(session: &SyncSession, mut pins: Pins, tip: Oid) -> Result<Pins> {
    let mut files = read_roster_changes(&session.repo, None, tip)?;
    require_same_fleet(&pins, &files)?;
    for file in pins.list_files() {
        files.entry(file).or_insert(None);
    }
    pins.clear_ignored_files();
    pins.observe(&files, session.machine());
    Ok(pins)
}

fn notify_machine_changes(session: &SyncSession, before: &Roster, now: &Roster) -> Result<()> {
    for (name, machine) in &now.machines {
        session
            .state
            .enqueue_notification(match before.machines.get(name) {
                None if name != session.machine() => format!(
                    "A new machine, {name}, has joined the fleet. \
                 Compare its fingerprint in `postbox machine list`."
                ),
                Some(was) if was.is_active() && !machine.is_active() => {
                    format!("The machine {name} has been retired from the fleet.")
                }
                _ => continue,
            })?;
    }
    Ok(())
}

pub(super) fn has_same_signers(a: &Roster, b: &Roster) -> bool {
    let holders = |roster: &Roster| -> Vec<_> {
        let mailboxes = roster.mailboxes.values().cloned();
        mailboxes
            .map(
                |Mailbox {
                     name,
                     machines,
                     former,
                     ..
                 }| (name, machines, former),
            )
            .collect()
    };
    a.machines == b.machines && holders(a) == holders(b)
}

/// What each commit after `old` did to the roster, oldest first, leaving out those
/// that did nothing.
fn read_roster_history(repo: &Repo, old: Option<Oid>, tip: Oid) -> Result<Vec<RosterChanges>> {
    let line = repo.list_first_parent_history(old, tip)?;
    // After a person's merge, the first-parent history may bypass `old`.
    let is_older =
        |&commit: &Oid| old.is_some_and(|old| !repo.is_descendant(commit, old).unwrap_or(false));
    let (mut previous, mut history) = (old, Vec::new());
    for &commit in &line[line.partition_point(is_older)..] {
        let changes = read_roster_changes(repo, previous.replace(commit), commit)?;
        history.extend(Some(changes).filter(|changes| !changes.is_empty()));
    }
    Ok(history)
}

fn read_roster_changes(repo: &Repo, old: Option<Oid>, new: Oid) -> Result<RosterChanges> {
    let is_roster_directory =
        |directory: &str| directory == layout::ROOT || layout::ROSTER.contains(&directory);
    let mut changes = RosterChanges::new();
    for change in repo.list_changes(old, new, &is_roster_directory)? {
        let file = match layout::classify_path(&change.path) {
            PathKind::Fleet => RosterFile::Fleet,
            PathKind::Machine(name) => RosterFile::Machine(name),
            PathKind::Mailbox(name) => RosterFile::Mailbox(name),
            _ => continue,
        };
        // A file over the size limit reads as empty, and so as unreadable.
        let bytes = change.new.map(|blob| repo.read_blob(blob)).transpose()?;
        changes.insert(file, bytes.map(Option::unwrap_or_default));
    }
    Ok(changes)
}

/// Stops this machine from writing into a different fleet that has taken the branch.
fn require_same_fleet(pins: &Pins, files: &RosterChanges) -> Result<()> {
    let found = files
        .get(&RosterFile::Fleet)
        .and_then(|bytes| Pins::from_fleet_file(bytes.as_ref()?).ok());
    if found.is_some_and(|found| found.roster.fleet.id != pins.roster.fleet.id) {
        return Err(SyncError::FleetReplaced.into());
    }
    Ok(())
}
