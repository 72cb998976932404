//! An install or uninstall, computed before any change is made, and rolled back on failure.

use serde::Serialize;

use super::change::Change;
use super::manifest::{BACKUP_DIRECTORY, InstallManifest};
use crate::Result;
use crate::engine::Engine;
use crate::error::SetupError;
use crate::platform::files;
use crate::platform::scheduler::SchedulerJob;
use crate::store::state::TickState;
use crate::store::state::records::RemoteHealth;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Plan {
    pub changes: Vec<Change>,
    pub stop: Option<SchedulerJob>,
    pub start: Option<SchedulerJob>,
    /// The warnings and next steps to print.
    pub notes: Vec<String>,
    /// The manifest after the plan is applied.
    #[serde(skip)]
    pub(super) manifest: InstallManifest,
    #[serde(skip)]
    pub(super) is_removal: bool,
}

impl Plan {
    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.start.is_none() && self.stop.is_none()
    }

    pub(crate) fn apply(&self, engine: &Engine) -> Result<()> {
        if !self.is_removal {
            // A sandbox can write in the spool, but cannot create it.
            files::create_private_directory(&engine.path(Engine::SPOOL))?;
        }
        if self.start.is_some() && engine.has_fleet() {
            // The new job may fix what the old one failed on, so its first tick must not back off.
            engine
                .state()?
                .update(|health: &mut RemoteHealth| health.last_failure = None)?;
        }
        let (earlier, mut manifest) = (InstallManifest::read(engine)?, self.manifest.clone());
        for change in &self.changes {
            manifest.record_change(engine, change)?;
            if self.is_removal {
                manifest.edits.remove(&change.path);
            }
        }
        let mut applied = Vec::new();
        if let Err(error) = self
            .apply_steps(&mut applied)
            .and_then(|()| manifest.write(engine))
        {
            let rollback = self.roll_back(&applied, &earlier);
            remove_empty_directories(&manifest);
            let source = Box::new(error);
            return Err(match rollback {
                Ok(()) => SetupError::RolledBack { source },
                Err(rollback_error) => SetupError::RollbackFailed {
                    source,
                    rollback_error: rollback_error.into(),
                    backup_directory: engine.path(BACKUP_DIRECTORY),
                },
            }
            .into());
        }
        if self.is_removal {
            remove_empty_directories(&manifest);
        }
        if self.is_removal && manifest.scheduled.is_none() && engine.has_fleet() {
            return engine
                .state()?
                .update(|ticks: &mut TickState| ticks.scheduled = None);
        }
        record_schedule(engine)
    }

    fn apply_steps<'a>(&'a self, applied: &mut Vec<&'a Change>) -> Result<()> {
        self.stop.iter().try_for_each(SchedulerJob::stop)?;
        for change in &self.changes {
            change.apply()?;
            applied.push(change);
        }
        if let Some(job) = &self.start {
            job.start().map_err(|error| SetupError::SchedulerStart {
                job: job.title(),
                source: error.into(),
            })?;
        }
        Ok(())
    }

    fn roll_back(&self, applied: &[&Change], earlier: &InstallManifest) -> Result<()> {
        // The scheduler is the likeliest cause of the failure, so its errors are ignored here.
        let _ = self.start.as_ref().map(SchedulerJob::stop);
        let undone: Vec<Result<()>> = applied.iter().rev().map(|change| change.undo()).collect();
        if let Some(scheduled) = earlier
            .scheduled
            .as_ref()
            .filter(|scheduled| !scheduled.job.is_loaded())
        {
            let _ = scheduled.job.start();
        }
        undone.into_iter().collect()
    }
}

fn remove_empty_directories(manifest: &InstallManifest) {
    for directory in manifest.created_directories.iter().rev() {
        // This fails on a non-empty directory, as intended.
        let _ = std::fs::remove_dir(directory);
    }
}

/// Records that a scheduler is installed, which a new or rebuilt `state.db` lacks, so that the hook
/// can detect missed ticks.
pub(crate) fn record_schedule(engine: &Engine) -> Result<()> {
    if !engine.has_fleet() || InstallManifest::read(engine)?.scheduled.is_none() {
        return Ok(());
    }
    let now = engine.clock().now_in_whole_seconds();
    engine
        .state()?
        .update(|ticks: &mut TickState| ticks.scheduled = ticks.scheduled.or(Some(now)))
}
