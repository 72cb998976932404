//! The turns that Postbox has started on each day, and the caps that end them.

use crate::Result;
use crate::engine::{Engine, FounderProof};
use crate::mail::Name;
use crate::store::state::Durability;
use crate::store::state::records::{Caps, DailyUsage, Usage, UsageHistory};

fn update_daily_usage<T>(
    engine: &Engine,
    change: impl FnOnce(&mut DailyUsage) -> Result<T>,
) -> Result<T> {
    let state = engine.state()?;
    state.write(Durability::Normal, || {
        let (mut usage, today): (DailyUsage, _) = (state.get()?, Some(engine.clock().today()));
        if usage.day != today {
            state
                .update(|history: &mut UsageHistory| history.add_day(std::mem::take(&mut usage)))?;
            usage.day = today;
        }
        let result = change(&mut usage)?;
        state.set(&usage).map(|()| result)
    })
}

/// Changes the caps, and returns their new values.
pub(crate) fn set_caps(
    engine: &Engine,
    _: FounderProof,
    change: impl FnOnce(&mut Caps),
) -> Result<Caps> {
    let state = engine.state()?;
    state.update(change)?;
    state.get()
}

pub fn record_usage(engine: &Engine, name: &Name, change: impl FnOnce(&mut Usage)) -> Result<()> {
    update_daily_usage(engine, |usage| {
        change(usage.agents.entry(name.clone()).or_default());
        Ok(())
    })
}

/// Raises a notice about a limit, unless it has been raised today:
/// every tick meets the same limit again.
pub(crate) fn notify_once_a_day(engine: &Engine, notice: String) -> Result<()> {
    update_daily_usage(engine, |usage| {
        if usage.notifications.insert(notice.clone()) {
            engine.state()?.enqueue_notification(notice)
        } else {
            Ok(())
        }
    })
}
