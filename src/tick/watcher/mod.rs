//! The watcher: one process for a data directory, which moves mail between ticks.
//!
//! Its main thread sleeps on events and never uses the network, so a slow remote delays no local
//! wake. Syncs run one at a time on another thread. It keeps no state that matters: after a crash,
//! the tick does the same work. It holds no database open while it sleeps, so that one can be
//! deleted or restored meanwhile.

mod events;
mod schedule;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use self::events::{EventQueue, FileTimes};
use self::schedule::{SyncSchedule, SyncTrigger};
use super::lan::LanService;
use super::singleton::SingletonJob;
use super::{jobs, notify};
use crate::Result;
use crate::automation::notifications::NotificationTrigger;
use crate::automation::{fast_poll, wake_route};
use crate::commands::{check, spool};
use crate::config::LanSettings;
use crate::engine::{Engine, Marker};
use crate::platform::{child, files};
use crate::store::state::records::PendingClaim;
use crate::sync::{self, SyncMode};

const FETCH_TIMEOUT: Duration = Duration::from_secs(20);
/// Turns time out and sessions die without any event.
const MAX_AUTOMATION_INTERVAL: Duration = Duration::from_secs(60);

/// Runs the watcher in a process that [`super::launch`] has started.
pub(crate) fn run_detached_watcher(engine: &Engine) -> Result<()> {
    child::start_new_session()?;
    run_watcher(engine, true).inspect_err(|error| engine.log(format_args!("watcher: {error}")))
}

/// Returns when nothing is in use, or at once if another process is the watcher. With
/// `requires_scheduler`, it also returns when the scheduler is uninstalled. `engine` must have no
/// database open.
pub(super) fn run_watcher(engine: &Engine, requires_scheduler: bool) -> Result<()> {
    while let Some(lock) = SingletonJob::Watcher.try_lock(engine)? {
        let exit = Watcher::new(engine, requires_scheduler)?.process_events()?;
        drop(lock);
        // A process that set a marker during the shutdown saw the lock held, and started nothing.
        if !matches!(exit, Exit::Idle(times) if times != FileTimes::read(engine)) {
            break;
        }
    }
    Ok(())
}

enum Exit {
    /// Nothing was in use as of these times.
    Idle(FileTimes),
    /// The fleet or the scheduler was removed, or Postbox was upgraded.
    Obsolete,
}

struct Watcher<'a> {
    /// Only its clones open a database.
    engine: &'a Engine,
    requires_scheduler: bool,
    /// The executable and the lock file, with their identities at the start.
    required_files: [(Option<String>, PathBuf); 2],
    events: EventQueue,
    schedule: SyncSchedule,
    /// Disconnects when the running sync ends.
    running_sync: Option<Receiver<()>>,
    lan: Option<LanService>,
    automation_deadline: Instant,
}

impl<'a> Watcher<'a> {
    fn new(engine: &'a Engine, requires_scheduler: bool) -> Result<Self> {
        let required_paths = [
            std::env::current_exe()?,
            SingletonJob::Watcher.get_lock_path(engine),
        ];
        Ok(Self {
            engine,
            requires_scheduler,
            required_files: required_paths.map(|path| (files::get_file_identity(&path), path)),
            events: EventQueue::new(),
            schedule: SyncSchedule::new(Instant::now()),
            running_sync: None,
            lan: None,
            automation_deadline: Instant::now(),
        })
    }

    fn process_events(mut self) -> Result<Exit> {
        let mut times = FileTimes {
            push: Marker::Push.read_time(self.engine),
            ..FileTimes::default()
        };
        while self.has_required_files() {
            self.events.refresh_subscription(self.engine);
            let previous = std::mem::replace(&mut times, FileTimes::read(self.engine));
            if self.handle_changes(&previous, &times)?.is_break() {
                break;
            }
            let sync_delay = self.start_sync_if_due();
            if sync_delay.is_none() && self.running_sync.is_none() && self.lan.is_none() {
                return Ok(Exit::Idle(times));
            }
            let timeout = self.automation_deadline - Instant::now();
            self.events
                .wait_for_event(sync_delay.map_or(timeout, |delay| delay.min(timeout)));
        }
        Ok(Exit::Obsolete)
    }

    fn has_required_files(&self) -> bool {
        let mut required_files = self.required_files.iter();
        self.engine.has_fleet()
            && required_files.all(|(identity, path)| *identity == files::get_file_identity(path))
    }

    /// Breaks if the scheduler was uninstalled. Most events are hooks that wrote nothing, and open
    /// no database here.
    fn handle_changes(
        &mut self,
        previous: &FileTimes,
        times: &FileTimes,
    ) -> Result<ControlFlow<()>> {
        let engine = &self.engine.clone();
        if let Some(lan) = &self.lan {
            if previous.push != times.push {
                lan.announce_push(engine);
            }
            self.schedule.is_signalled |= lan.take_signal();
        }
        spool::import_requests(engine).unwrap_or_else(|error| engine.log(error.context("spool")));
        // By the spool's time, because a hook may have imported the requests first.
        let has_spool_changed = previous.spool != times.spool;
        if has_spool_changed {
            self.schedule.has_queued_mail |= has_queued_mail(engine)?;
        }
        let has_ended = |sync: &mut Receiver<()>| sync.try_recv() != Err(TryRecvError::Empty);
        let has_sync_ended = self.running_sync.take_if(has_ended).is_some();
        if has_sync_ended {
            self.schedule.record_end(Instant::now());
        }
        if has_spool_changed
            || has_sync_ended
            || previous.change != times.change
            || Instant::now() >= self.automation_deadline
        {
            if self.requires_scheduler && !fast_poll::is_scheduled(engine)? {
                return Ok(ControlFlow::Break(()));
            }
            self.run_automation(engine)?;
            self.apply_lan_settings(engine)?;
        } else if self.schedule.poll_interval.is_some() || previous.activity == times.activity {
            return Ok(ControlFlow::Continue(()));
        }
        self.schedule.poll_interval = fast_poll::get_poll_interval(engine)?;
        Ok(ControlFlow::Continue(()))
    }

    fn run_automation(&mut self, engine: &Engine) -> Result<()> {
        let started = engine.now();
        jobs::run_automation(engine)?;
        notify::show_notifications(engine, NotificationTrigger::Watch);
        let local_agents = engine.state()?.list_local_agents()?;
        let delay = local_agents
            .iter()
            .filter_map(|agent| wake_route::find_route_deadline(agent.binding.as_ref()?, started))
            .map(|deadline| Duration::try_from(deadline.duration_since(engine.now())))
            .map(Result::unwrap_or_default)
            .fold(MAX_AUTOMATION_INTERVAL, Duration::min);
        self.automation_deadline = Instant::now() + delay;
        Ok(())
    }

    fn apply_lan_settings(&mut self, engine: &Engine) -> Result<()> {
        let settings: LanSettings = engine.state()?.get()?;
        self.lan.take_if(|lan| !lan.is_running_with(&settings));
        if settings.is_on && self.lan.is_none() {
            let notify = self.events.create_notifier();
            self.lan = Some(LanService::start(engine, settings, notify)?);
        }
        Ok(())
    }

    /// Returns the time until the next sync, or `None` if one is running or none is scheduled.
    fn start_sync_if_due(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let next_sync = self.schedule.find_next_sync(now);
        let (trigger, delay) = next_sync.filter(|_| self.running_sync.is_none())?;
        if !delay.is_zero() {
            return Some(delay);
        }
        self.schedule.record_start(trigger, now);
        let (engine, notify) = (self.engine.clone(), self.events.create_notifier());
        let (running, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            run_sync(&engine, trigger);
            drop((engine, running));
            notify();
        });
        self.running_sync = Some(receiver);
        None
    }
}

/// Receipts alone are left to the next poll, which limits their pushes.
fn has_queued_mail(engine: &Engine) -> Result<bool> {
    let state = engine.state()?;
    Ok(!state.list_queued_letters()?.is_empty() || !state.get::<Vec<PendingClaim>>()?.is_empty())
}

/// A failed sync records itself as a problem.
fn run_sync(engine: &Engine, trigger: SyncTrigger) {
    if trigger != SyncTrigger::Poll {
        // A poll gives way to a sync that is running, but that one may have started too early.
        drop(sync::acquire_sync_lock(engine, SyncMode::Full));
    }
    let mode = match trigger {
        SyncTrigger::Outbox => SyncMode::Push,
        SyncTrigger::Signal | SyncTrigger::Poll => SyncMode::Watch(FETCH_TIMEOUT),
    };
    let _ = check::check_for_mail(engine, mode, &|_| {});
}
