//! Wakes and worker turns: today's against the caps, and those of earlier days.

use serde::Serialize;

use crate::Result;
use crate::engine::Engine;
use crate::mail::Name;
use crate::store::state::records::{Caps, DailyUsage, Usage, UsageHistory};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct MachineUsage {
    pub today: Usage,
    pub caps: Caps,
}

impl MachineUsage {
    pub fn allows_wake(&self) -> bool {
        self.today.wakes < self.caps.wakes
    }

    pub fn allows_worker(&self) -> bool {
        self.today.worker_runs < self.caps.worker_runs
            && self.today.worker_tokens < self.caps.worker_tokens
    }
}

fn load_daily_usage(engine: &Engine) -> Result<DailyUsage> {
    let stored: Option<DailyUsage> = engine.state()?.find()?;
    Ok(stored
        .filter(|usage| usage.day == Some(engine.clock().today()))
        .unwrap_or_default())
}

/// Every day with any usage, including the latest.
pub(super) fn load_usage_history(engine: &Engine) -> Result<UsageHistory> {
    let state = engine.state()?;
    let mut history: UsageHistory = state.get()?;
    history.add_day(state.get()?);
    Ok(history)
}

pub(super) fn get_agent_usage(engine: &Engine, name: &Name) -> Result<Usage> {
    Ok(load_daily_usage(engine)?
        .agents
        .remove(name)
        .unwrap_or_default())
}

pub fn get_machine_usage(engine: &Engine) -> Result<MachineUsage> {
    let mut today = Usage::default();
    for usage in load_daily_usage(engine)?.agents.values() {
        today += *usage;
    }
    Ok(MachineUsage {
        today,
        caps: engine.state()?.get()?,
    })
}
