//! How often the watcher fetches mail between ticks, and whether it is needed at all.

use std::time::Duration;

use jiff::SignedDuration;

use crate::Result;
use crate::config::LanSettings;
use crate::engine::{Engine, Marker};
use crate::indexer::with_index;
use crate::platform::FileLock;
use crate::platform::clock::is_within;
use crate::store::index::{IndexedLetter, LetterList};
use crate::store::state::TickState;

/// The watcher holds this file's lock for as long as it runs.
pub(crate) const WATCHER_LOCK: &str = "stay.lock";
pub(crate) const IN_USE_POLL_INTERVAL: Duration = Duration::from_secs(10);
const ASK_POLL_INTERVAL: Duration = Duration::from_secs(3);
pub(crate) const DASHBOARD_HEARTBEAT_INTERVAL: Duration = Duration::from_secs(5);
/// Three missed heartbeats.
const DASHBOARD_TIMEOUT: SignedDuration = SignedDuration::from_secs(15);
/// After a session event or an ask.
const FAST_POLL_DURATION: SignedDuration = SignedDuration::from_mins(10);
/// How many of the fleet's newest letters are looked at.
const MAX_SCANNED_LETTERS: usize = 100;

/// `None` if nothing is in use, so that the tick is enough.
pub fn get_poll_interval(engine: &Engine) -> Result<Option<Duration>> {
    if has_recent_ask(engine)? {
        return Ok(Some(ASK_POLL_INTERVAL));
    }
    let is_recent =
        |marker: Marker, window| is_within(Some(marker.read_time(engine)), window, engine.now());
    let is_in_use = is_recent(Marker::Session, FAST_POLL_DURATION)
        || is_recent(Marker::Dashboard, DASHBOARD_TIMEOUT);
    Ok(is_in_use.then_some(IN_USE_POLL_INTERVAL))
}

pub(crate) fn is_watcher_needed(engine: &Engine) -> Result<bool> {
    Ok(engine.state()?.get::<LanSettings>()?.is_on || get_poll_interval(engine)?.is_some())
}

pub fn is_watcher_running(engine: &Engine) -> bool {
    FileLock::is_held(&engine.path(WATCHER_LOCK))
}

/// The watcher starts by itself only where a founder has installed a scheduler.
pub(crate) fn is_scheduled(engine: &Engine) -> Result<bool> {
    Ok(engine.state()?.get::<TickState>()?.scheduled.is_some())
}

/// Whether this machine has sent or received an ask in the last ten minutes.
fn has_recent_ask(engine: &Engine) -> Result<bool> {
    let (roster, machine, now) = (
        engine.load_roster()?,
        engine.load_enrolment()?.machine,
        engine.now(),
    );
    let is_recent_here =
        |name, at| roster.is_hosted_on(name, &machine) && is_within(at, FAST_POLL_DURATION, now);
    let letters = with_index(engine, |index| {
        index.get_letters(index.list(LetterList::All, MAX_SCANNED_LETTERS)?)
    })?;
    let mut asks = letters.iter().filter(|letter| letter.header.kind.is_ask());
    Ok(asks.any(|IndexedLetter { header, copies, .. }| {
        is_recent_here(&header.from, Some(header.sent))
            || copies
                .iter()
                .any(|copy| is_recent_here(&copy.mailbox, copy.progress.arrived))
    }))
}
