//! Checks the scheduler, the tick and notifications.

use jiff::{SignedDuration, Timestamp};

use super::check::{Check, CheckKind, CheckStatus};
use crate::Result;
use crate::config::settings::{self, NotificationMethod, Settings};
use crate::engine::Engine;
use crate::mail::ProblemKind;
use crate::platform::notification::Notifier;
use crate::platform::scheduler::Scheduler;
use crate::platform::{files, program};
use crate::setup::host::Host;
use crate::setup::install::{InstallManifest, Plan, ScheduledJob};
use crate::store::state::{Incidents, TickState};
use crate::text::age;

const MAX_TICK_AGE: SignedDuration = SignedDuration::from_mins(5);
pub(super) const SHELL_DEPENDENCY_ADVICE: &str = "If only the scheduled tick fails, git relies on \
    something of your shell's: keep the key or token in the keychain.";
const REINSTALL: &str = "Run `postbox install`.";

pub(super) fn check_scheduler(manifest: &InstallManifest) -> Check {
    let Some(ScheduledJob {
        job,
        binary,
        search_path,
        ..
    }) = &manifest.scheduled
    else {
        return CheckKind::Scheduler.warn(
            "none is installed",
            "Run `postbox install`, unless something else runs `postbox --tick` every minute.",
        );
    };
    let title = job.title();
    let fault = if let Some(path) = job.paths().iter().find(|path| !path.exists()) {
        format!("{} has gone", path.display())
    } else if !program::is_executable(binary) {
        format!("the {title} runs {}, which has gone", binary.display())
    } else if program::find_executable("git", search_path).is_none() {
        format!("git is no longer on the PATH that the {title} was given")
    } else if !job.is_loaded() {
        format!("the {title} is not loaded")
    } else {
        return CheckKind::Scheduler.ok(format!("the {title} is loaded"));
    };
    CheckKind::Scheduler.fail(fault, REINSTALL)
}

pub(super) fn check_tick(engine: &Engine, manifest: &InstallManifest) -> Result<Check> {
    let (ticks, now) = (engine.state()?.get::<TickState>()?, engine.now());
    let is_recent =
        |then: Option<Timestamp>| then.is_some_and(|then| now.duration_since(then) < MAX_TICK_AGE);
    let last = format!("last tick: {}", age::format_ago_or_never(ticks.last, now));
    Ok(if is_recent(ticks.last) {
        CheckKind::Tick.ok(last)
    } else if is_recent(ticks.scheduled) {
        CheckKind::Tick.ok("just scheduled; the first is due within a minute")
    } else if manifest.scheduled.is_none() && ticks.last.is_none() {
        CheckKind::Tick.warn(
            last,
            "Until ticks run, mail comes only with `postbox sync`.",
        )
    } else {
        CheckKind::Tick.fail(
            last,
            format!(
                "If this computer has just woken, wait a minute. Otherwise run `postbox \
                 install`; {} may say what went wrong.",
                engine.path(Engine::LOG).display()
            ),
        )
    })
}

/// Waits for the first tick of the job that `plan` has started, and reports its result. Only that
/// shows whether git works without the shell's environment. `None` if there is no job or no fleet.
pub(crate) fn check_first_tick(engine: &Engine, plan: &Plan) -> Option<Check> {
    let job = plan.start.as_ref().filter(|_| engine.has_fleet())?;
    let run_check = || {
        let started = engine.clock().now_in_whole_seconds();
        let run_error = job.run_once().err();
        let state = engine.state()?;
        if state.get::<TickState>()?.last < Some(started) {
            let reason = run_error.map_or_else(String::new, |error| format!(": {error}"));
            let permission = match job.scheduler {
                Scheduler::Launchd => {
                    " If no tick has run by then, allow Postbox under System Settings > General > \
                     Login Items."
                }
                Scheduler::Systemd => "",
            };
            return Ok(CheckKind::Tick.warn(
                format!("the first tick has not finished{reason}"),
                format!("Run `postbox doctor` in a minute.{permission}"),
            ));
        }
        let incidents = state.get::<Incidents>()?.into_values();
        let failure = incidents.map(|incident| incident.problem).find(|problem| {
            [ProblemKind::RemoteUnreachable, ProblemKind::SyncFailed].contains(&problem.kind)
        });
        Ok(match failure {
            None => CheckKind::Tick.ok("the first tick checked for mail"),
            Some(problem) => CheckKind::Tick.fail(
                format!(
                    "the first tick could not check for mail. {}",
                    problem.message
                ),
                format!("{} {SHELL_DEPENDENCY_ADVICE}", problem.remedy),
            ),
        })
    };
    Some(CheckKind::Tick.unwrap_or_fail(run_check()))
}

pub(super) fn check_notifications(
    engine: &Engine,
    host: &Host,
    manifest: &InstallManifest,
) -> Result<Check> {
    let search_path = manifest
        .scheduled
        .as_ref()
        .map_or(&host.search_path, |scheduled| &scheduled.search_path);
    let check_notifier = |message| match Notifier::find(search_path) {
        Ok(_) => CheckKind::Notices.ok(message),
        Err(error) => CheckKind::Notices
            .fail_with_error(error)
            .with_status(CheckStatus::Warn),
    };
    Ok(
        match Settings::read(engine.directory())?.notification_method {
            NotificationMethod::Banner => check_notifier("banners"),
            NotificationMethod::Dialog => check_notifier("dialogs"),
            NotificationMethod::Off => CheckKind::Notices.ok("off"),
            NotificationMethod::Command(words) => match words
                .first()
                .and_then(|name| program::find_executable(files::expand_home(name), search_path))
            {
                Some(found) => CheckKind::Notices.ok(format!("by running {}", found.display())),
                None => CheckKind::Notices.fail(
                    "the tick cannot find the notice command",
                    format!(
                        "Give its whole path in {}.",
                        engine.path(settings::FILE_NAME).display()
                    ),
                ),
            },
        },
    )
}
