//! `postbox --tick`: what the scheduler runs every minute. It prints nothing, and costs no tokens
//! unless a founder has switched on something that does.
//!
//! Schedulers start no tick while the last is running, so whatever takes long is a process of its
//! own.

mod headless;
mod jobs;
mod lan;
mod launch;
mod notify;
mod singleton;
mod wake;
mod watcher;

pub(crate) use self::launch::{activate_watcher, notify_watcher};
use self::singleton::SingletonJob;
pub(crate) use self::watcher::run_detached_watcher;
use crate::Result;
use crate::automation::notifications::NotificationTrigger;
use crate::automation::{fast_poll, maintenance, worker};
use crate::commands::{check, spool};
use crate::engine::{Engine, Marker};
use crate::setup::install;
use crate::sync::SyncMode;

/// Runs one tick. If the watcher is needed, continues as the watcher when `should_stay`, and
/// otherwise starts a process for it if a scheduler is installed.
pub(crate) fn run(engine: Engine, should_stay: bool) -> Result<()> {
    run_once(&engine)?;
    if !fast_poll::is_watcher_needed(&engine)? {
        return Ok(());
    }
    if !should_stay {
        return launch::start_watcher(&engine, |engine| {
            Ok(SingletonJob::Watcher.build_command(engine, std::env::current_exe()?))
        });
    }
    let (is_scheduled, unopened) = (fast_poll::is_scheduled(&engine)?, engine.clone());
    drop(engine);
    watcher::run_watcher(&unopened, is_scheduled)
}

fn run_once(engine: &Engine) -> Result<()> {
    if engine.has_fleet() {
        spool::maintain_directory(engine).unwrap_or_else(|error| engine.log(error));
    }
    // A failed sync is recorded as a problem, and does not stop the rest of the tick.
    let _ = check::check_for_mail(engine, SyncMode::Tick, &|_| {});
    let engine = &spool::open_engine(engine)?;
    jobs::run_automation(engine)?;
    notify::show_notifications(engine, NotificationTrigger::Tick);
    install::record_schedule(engine).unwrap_or_else(|error| engine.log(error));
    install::refresh_skills(engine).unwrap_or_else(|error| engine.log(error));
    maintenance::finish_tick(engine)?;
    // A running watcher takes over the timers of what this tick has done.
    let _ = Marker::Change.touch(engine);
    Ok(())
}

/// Runs workers' turns, one at a time, until none is due.
pub(crate) fn run_workers(engine: &Engine) -> Result<()> {
    let Some(_lock) = SingletonJob::Worker.try_lock(engine)? else {
        return Ok(());
    };
    let run_turns = || {
        while let Some(job) = worker::take_job(engine)? {
            worker::finish_job(engine, &job, headless::run(engine, &job))?;
        }
        Ok(())
    };
    run_turns().inspect_err(|error| engine.log(format_args!("worker: {error}")))
}
