//! Applies a founder's decision to the pins.

use super::session::{SyncMode, SyncSession};
use super::update_pins::has_same_signers;
use super::{exchange, reconcile, retirement, session};
use crate::Result;
use crate::engine::roster_store::load_pins;
use crate::engine::{Engine, roster_store};
use crate::mail::{Id, RosterEdit, RosterFile};
use crate::store::state::{Durability, SyncState};
use crate::trust::Pins;
use crate::wall::Release;

/// Applies a founder's change to the pins. If the signers change, every letter is verified again.
pub(crate) fn change_pins<T>(engine: &Engine, change: impl FnOnce(&mut Pins) -> T) -> Result<T> {
    let state = engine.state()?;
    let lock = session::acquire_sync_lock(engine, SyncMode::Full)?;
    let session = SyncSession::begin(engine, SyncMode::Full, &|_| {})?;
    let (mut pins, mut sync_state) = (load_pins(state)?, state.get::<SyncState>()?);
    let before = pins.roster.clone();
    let result = change(&mut pins);
    if !has_same_signers(&before, &pins.roster) {
        sync_state.epoch = Some(Id::generate(engine.now()));
        retirement::locate_retirements(&session.repo, &pins.roster, &mut sync_state, false)?;
    }
    // Signed by a machine that held it, a mailbox's hand-over needs no other founder's agreement.
    let handed_over = before
        .list_mailboxes_on(session.machine())
        .filter(|held| pins.roster.mailboxes.get(&held.name) != Some(held));
    let files = Vec::from_iter(handed_over.map(|held| RosterFile::Mailbox(held.name.clone())));
    let countersigns = !files.is_empty()
        && roster_store::require_writable(&pins.roster, session.machine()).is_ok();
    state.write(Durability::Full, || {
        state.set(&sync_state)?;
        roster_store::store_pins(state, &pins, session.machine())
    })?;
    reconcile::reconcile_state(&session, &[])?;
    drop(lock);
    if countersigns {
        // It only saves the others a step, so the founder's agreement stands without it.
        match roster_store::journal_edit(engine, RosterEdit::Restore { files }, Release::Nothing) {
            Ok(_) => exchange::try_push(engine),
            Err(error) => engine.log(error),
        }
    }
    Ok(result)
}
