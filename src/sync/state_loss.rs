//! Replaces the data that repair could not read with safe values, and reports the loss.

use std::path::Path;

use jiff::SignedDuration;

use crate::engine::{Engine, roster_store};
use crate::mail::{Id, Problem, ProblemKind, Roster};
use crate::store::StateDatabase;
use crate::store::state::records::{Caps, DailyUsage, InFlightEdits, RECORD_TYPES, Usage};
use crate::store::state::{Loss, Record, SyncState, TickState};
use crate::trust::Pins;
use crate::{Error, Result, text};

/// More lost caches than this are counted instead of listed.
const MAX_LISTED_CACHES: usize = 3;

/// For a database that stays in place. Returns whether it has lost anything.
pub(super) fn recover_rows(
    engine: &Engine,
    state: &StateDatabase,
    mut losses: Vec<Loss>,
) -> Result<bool> {
    if state.get::<SyncState>()?.tip.is_some() {
        let missing_keys = [
            state.find::<Pins>()?.is_none().then_some(Pins::KEY),
            state.find::<Roster>()?.is_none().then_some(Roster::KEY),
        ];
        for record in RECORD_TYPES {
            if missing_keys.contains(&Some(record.key)) && !is_lost(&losses, record.key) {
                losses.push(Loss::Record(record));
            }
        }
    }
    if losses.is_empty() {
        return Ok(false);
    }
    replace_lost_values(engine, state, &losses)?;
    let summary = "state.db held unreadable data, and has been repaired.";
    let last_step = "Everything else was kept.";
    report_losses(engine, state, &losses, summary, last_step).map(|()| true)
}

/// For a new database that holds what was salvaged from the one moved to `backup_directory`.
pub(super) fn recover_database(
    engine: &Engine,
    state: &StateDatabase,
    losses: &[Loss],
    cause: &Error,
    backup_directory: &Path,
) -> Result<()> {
    state.update(|sync_state: &mut SyncState| {
        sync_state.epoch = Some(Id::generate(engine.now()));
        sync_state.needs_recovery_sync = true;
    })?;
    replace_lost_values(engine, state, losses)?;
    let summary = format!("state.db has been rebuilt ({}).", cause);
    let last_step = format!(
        "What was left of the old file is in {}.",
        backup_directory.display()
    );
    report_losses(engine, state, losses, &summary, &last_step)
}

fn is_lost(losses: &[Loss], key: &str) -> bool {
    losses
        .iter()
        .any(|loss| matches!(loss, Loss::Record(record) if record.key == key))
}

fn replace_lost_values(engine: &Engine, state: &StateDatabase, losses: &[Loss]) -> Result<()> {
    let machine = engine.load_enrolment()?.machine;
    if is_lost(losses, Caps::KEY) {
        // The defaults may be higher than the founder's caps were.
        state.set(&Caps {
            wakes: 0,
            worker_runs: 0,
            worker_tokens: 0,
        })?;
    }
    if is_lost(losses, DailyUsage::KEY) {
        let caps: Caps = state.get()?;
        let usage = Usage {
            wakes: caps.wakes,
            worker_runs: caps.worker_runs,
            worker_tokens: caps.worker_tokens,
        };
        state.set(&DailyUsage {
            day: Some(engine.clock().today()),
            agents: [(machine.clone(), usage)].into(),
            ..DailyUsage::default()
        })?;
    }
    let are_pins_missing = state.find::<Pins>()?.is_none();
    if are_pins_missing || is_lost(losses, SyncState::KEY) {
        // With no cursor, the next sync validates the whole roster on the tip again.
        state.update(|sync_state: &mut SyncState| {
            sync_state.tip = None;
            sync_state.epoch = Some(Id::generate(engine.now()));
        })?;
    }
    if are_pins_missing {
        state.set(&InFlightEdits::default())?;
        // With no unpushed edit, the cached roster equals the pinned one. Otherwise `follow`
        // replays the history.
        let is_exact = state.list_unpushed_edits()?.is_empty()
            && !losses.iter().any(|loss| matches!(loss, Loss::Journal));
        match state.find::<Roster>()?.filter(|_| is_exact) {
            Some(roster) => state.set(&Pins::from_roster(roster))?,
            None => return Ok(()),
        }
    }
    roster_store::refresh_roster(state, &machine)
}

fn report_losses(
    engine: &Engine,
    state: &StateDatabase,
    losses: &[Loss],
    summary: &str,
    last_step: &str,
) -> Result<()> {
    let is_cache = |loss: &&Loss| matches!(loss, Loss::Record(record) if record.is_cache);
    let cache_count = losses.iter().filter(is_cache).count();
    let are_caches_listed = cache_count <= MAX_LISTED_CACHES;
    let listed = losses
        .iter()
        .filter(|loss| are_caches_listed || !is_cache(loss));
    let mut descriptions = Vec::from_iter(listed.map(describe_loss));
    descriptions
        .extend((!are_caches_listed).then(|| text::format_count(cache_count, "cached value")));
    let outcome = if descriptions.is_empty() {
        "Everything in it was recovered.".to_owned()
    } else {
        format!("Not recovered: {}.", descriptions.join("; "))
    };
    let mut steps = Vec::from_iter(losses.iter().filter_map(get_next_step));
    steps.dedup();
    steps.push(last_step);
    let problem = Problem::new(
        ProblemKind::StateRebuilt,
        format!("{summary} {outcome}"),
        steps.join(" "),
    );
    // One key a repair, so that a later, smaller loss does not hide this one.
    let key = format!("state:{}", Id::generate(engine.now()));
    let expiry = engine.now() + SignedDuration::from_hours(72);
    state.record_incident(&key, problem, Some(expiry))
}

fn describe_loss(loss: &Loss) -> String {
    match loss {
        Loss::Journal => {
            "letters and receipts that had not been pushed, and sealed letters that were read"
                .into()
        }
        Loss::Unsent => "held letters and drafts".into(),
        Loss::LocalAgents => "bindings and agents' delivery settings".into(),
        Loss::LocalAgent(name) => format!("the binding and delivery settings of {name}"),
        Loss::Record(record) => record.description.into(),
    }
}

fn get_next_step(loss: &Loss) -> Option<&'static str> {
    Some(match loss {
        Loss::Journal => "Send again whatever `postbox sent` does not list.",
        Loss::Unsent => return None,
        Loss::LocalAgents | Loss::LocalAgent(_) => {
            "Have each such agent run `postbox claim NAME` again."
        }
        Loss::Record(record) => match record.key {
            Pins::KEY => "Compare the fingerprints in `postbox machine list`.",
            Caps::KEY => "The caps are 0 until you set them with `postbox agent set`.",
            DailyUsage::KEY => "Today's caps count as reached.",
            TickState::KEY => "Run `postbox install` again.",
            _ => return None,
        },
    })
}
