//! `install` and `uninstall` for client profiles, the scheduler and a git repo.

mod change;
pub(super) mod git_hook;
mod hooks;
mod json;
mod manifest;
mod plan;
mod profile;
mod sandbox;
mod settings_file;
mod toml;
mod upgrade;

use std::path::{Path, PathBuf};

pub(crate) use change::Change;
pub use manifest::InstallManifest;
pub(crate) use manifest::ScheduledJob;
pub(crate) use plan::{Plan, record_schedule};
pub(crate) use profile::Profile;
pub(crate) use upgrade::refresh_skills;

use super::host::{Host, SSH_AGENT_VARIABLE, check_profile_variable, quote_shell_word};
use crate::Result;
use crate::config::{Client, environment};
use crate::engine::Engine;
use crate::error::{ClientError, SetupError};
use crate::platform::files;
use crate::platform::scheduler::{Scheduler, SchedulerJob};

const TICK_DESCRIPTION: &str = "a tick every minute";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Scheduling {
    /// The scheduler in use, or this system's own.
    #[default]
    Auto,
    With(Scheduler),
    /// The scheduler is left as it is.
    Skip,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Request {
    pub client: Option<Client>,
    pub profile: Option<PathBuf>,
    pub scheduling: Scheduling,
    pub git_hook: bool,
    pub mcp: bool,
    pub one_roster: bool,
    pub status_line: bool,
    /// Disconnect another fleet that the profile serves.
    pub replace: bool,
}

impl Request {
    /// The requested profile, with the options of any earlier install.
    fn resolve_profile(&self, host: &Host, manifest: &InstallManifest) -> Profile {
        let client = self.client.unwrap_or_default();
        let directory = self.profile.as_ref().map_or_else(
            || host.get_profile_directory(client),
            |directory| {
                host.working_directory
                    .join(files::expand_home(directory))
                    .components()
                    .collect()
            },
        );
        let named = Profile::new(client, directory);
        let known = manifest
            .profiles
            .iter()
            .find(|known| known.is_same(&named))
            .cloned()
            .unwrap_or(named);
        Profile {
            mcp: known.mcp || self.mcp,
            one_roster: known.one_roster || self.one_roster,
            status_line: known.status_line || self.status_line,
            ..known
        }
    }
}

pub(crate) fn plan_install(engine: &Engine, host: &Host, request: &Request) -> Result<Plan> {
    super::package::require_durable(Path::new(&host.binary))?;
    let mut plan = Plan {
        manifest: InstallManifest::read(engine)?,
        ..Plan::default()
    };
    match &request.profile {
        Some(path) => environment::require_expanded("--profile", &files::expand_home(path))?,
        None => check_profile_variable(request.client.unwrap_or_default())?,
    }
    let mut profile = request.resolve_profile(host, &plan.manifest);
    let client = profile.client.descriptor();
    if profile.status_line && client.status_line_key.is_none() {
        let client_name = client.display_name;
        return Err(ClientError::NoStatusLine { client_name }.into());
    }
    let replaced_directory = find_other_data_directory(engine, &profile)?;
    if let Some(other) = &replaced_directory {
        if !request.replace {
            return Err(SetupError::ProfileInUse {
                profile: profile.directory,
                data_directory: other.clone(),
            }
            .into());
        }
        // A registered MCP server would otherwise keep serving the other fleet.
        profile.mcp |= profile.has_mcp_server(host)?;
        plan.notes.push(format!(
            "A profile serves one fleet: the one in {} no longer reaches this profile.",
            other.display()
        ));
    }
    for file in profile.build_settings_files(host, replaced_directory.as_deref()) {
        plan.changes.extend(file.plan_addition()?);
    }
    for file in profile.build_owned_files(host) {
        let content = Some(file.content.into());
        plan.changes
            .extend(Change::replace(&file.path, file.description, content)?);
    }
    plan.notes
        .extend(collect_advice(engine, host, &profile, &plan.changes));
    narrow_other_profiles(&mut plan, engine, host, &profile);
    match plan
        .manifest
        .profiles
        .iter_mut()
        .find(|known| known.is_same(&profile))
    {
        Some(known) => *known = profile,
        None => plan.manifest.profiles.push(profile),
    }
    if request.git_hook {
        git_hook::plan_addition(&mut plan, host)?;
    }
    let in_use = plan
        .manifest
        .scheduled
        .as_ref()
        .map(|scheduled| scheduled.job.scheduler);
    match request.scheduling {
        Scheduling::Auto => {
            plan_schedule(&mut plan, host, in_use.unwrap_or_else(Scheduler::native))?
        }
        Scheduling::With(scheduler) => plan_schedule(&mut plan, host, scheduler)?,
        Scheduling::Skip if in_use.is_none() => plan.notes.push(
            "No scheduler checks for mail: run `postbox --tick` every minute some other way."
                .to_owned(),
        ),
        Scheduling::Skip => {}
    }
    Ok(plan)
}

/// The data directory of another fleet that `install` would disconnect from the profile.
pub(crate) fn find_conflicting_fleet(
    engine: &Engine,
    host: &Host,
    request: &Request,
) -> Result<Option<PathBuf>> {
    find_other_data_directory(
        engine,
        &request.resolve_profile(host, &InstallManifest::read(engine)?),
    )
}

/// One profile that can write to the whole data directory exposes all of them, so each install
/// narrows all.
fn narrow_other_profiles(plan: &mut Plan, engine: &Engine, host: &Host, requested: &Profile) {
    let profiles = plan.manifest.profiles.iter();
    for profile in profiles.filter(|profile| !profile.is_same(requested)) {
        let change = find_other_data_directory(engine, profile).and_then(|other| {
            profile
                .build_sandbox_file(host)
                .narrow_sandbox(other.is_none())
        });
        match change {
            // Two profiles can link to one file, which must be changed only once.
            Ok(Some(change))
                if plan
                    .changes
                    .iter()
                    .any(|planned| resolve_path(&planned.path) == resolve_path(&change.path)) => {}
            Ok(change) => plan.changes.extend(change),
            Err(error) => plan.notes.push(format!(
                "The sandbox settings of another profile were not checked: {}. Correct that \
                 file, then run `{}`.",
                error,
                profile.build_install_command(host)
            )),
        }
    }
}

fn resolve_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn collect_advice(
    engine: &Engine,
    host: &Host,
    profile: &Profile,
    changes: &[Change],
) -> Vec<String> {
    let hooks_file = profile.hooks_file();
    let mut notes = Vec::new();
    if changes.iter().any(|change| change.path == hooks_file) {
        notes.extend(profile.client.adapter().describe_changed_hooks());
    }
    if !host.is_default_data_directory && !profile.client.adapter().exports_data_directory() {
        notes.push(format!(
            "Start {} from a shell that exports POSTBOX_HOME={}: it has no setting for that.",
            profile.client.descriptor().display_name,
            quote_shell_word(&host.data_directory)
        ));
    }
    notes.extend(host.get_path_advice());
    if !engine.has_fleet() {
        notes.push("There is no fleet here yet: run `postbox init`.".to_owned());
    }
    notes
}

/// The data directory in a profile's hooks, if it exists and is not `engine`'s.
fn find_other_data_directory(engine: &Engine, profile: &Profile) -> Result<Option<PathBuf>> {
    let own = resolve_path(engine.directory());
    let mut directories = profile
        .read_hook_targets()?
        .into_iter()
        .filter_map(|(_, target)| target?.data_directory);
    Ok(directories.find(|other| other.exists() && resolve_path(other) != own))
}

/// macOS silently denies background jobs access to these directories.
fn get_privacy_advice(host: &Host) -> Option<String> {
    let protected = ["Desktop", "Documents", "Downloads", "/Volumes"]
        .map(|directory| host.user_home.join(directory));
    let is_protected = |path: &&String| {
        protected
            .iter()
            .any(|directory| Path::new(path).starts_with(directory))
    };
    let path = [&host.binary, &host.data_directory]
        .into_iter()
        .find(is_protected)?;
    Some(format!(
        "macOS may not let the tick reach {path}. Move it out of Desktop, Documents, Downloads \
         and external disks, then install again."
    ))
}

fn plan_schedule(plan: &mut Plan, host: &Host, scheduler: Scheduler) -> Result<()> {
    let job = host.build_job(scheduler);
    plan.notes
        .extend(get_privacy_advice(host).filter(|_| scheduler == Scheduler::Launchd));
    if let Some(old) = plan.manifest.scheduled.take().filter(|old| old.job != job) {
        plan_unschedule(plan, old.job)?;
    }
    let changes_before = plan.changes.len();
    let environment = host.build_job_environment();
    for (path, bytes) in job.render_files(&host.binary, &environment)? {
        plan.changes
            .extend(Change::replace(&path, TICK_DESCRIPTION, Some(bytes))?);
    }
    plan.start = (plan.changes.len() > changes_before || !job.is_loaded()).then(|| job.clone());
    plan.manifest.scheduled = Some(ScheduledJob {
        job,
        binary: host.binary.clone().into(),
        search_path: host.search_path.clone(),
        ssh_agent_socket: environment.get(SSH_AGENT_VARIABLE).map(ToString::to_string),
    });
    Ok(())
}

fn plan_unschedule(plan: &mut Plan, job: SchedulerJob) -> Result<()> {
    for path in job.paths() {
        plan.changes
            .extend(Change::replace(&path, TICK_DESCRIPTION, None)?);
    }
    plan.stop = Some(job);
    Ok(())
}

/// With no client or profile in `request`, removes every profile. The scheduler and git hooks are
/// removed with the last one.
pub(crate) fn plan_uninstall(engine: &Engine, host: &Host, request: &Request) -> Result<Plan> {
    let mut plan = Plan {
        manifest: InstallManifest::read(engine)?,
        is_removal: true,
        ..Plan::default()
    };
    let is_for_all =
        request.client.is_none() && request.profile.is_none() && !plan.manifest.profiles.is_empty();
    let profiles = if is_for_all {
        plan.manifest.profiles.clone()
    } else {
        vec![request.resolve_profile(host, &plan.manifest)]
    };
    for profile in &profiles {
        remove_profile(&mut plan, engine, host, profile)?;
    }
    let was_last = plan.manifest.profiles.is_empty();
    if was_last && !plan.manifest.git_hooks.is_empty() {
        git_hook::plan_removal_from_all(&mut plan)?;
    } else if request.git_hook {
        git_hook::plan_removal(&mut plan, host)?;
    }
    let scheduler = match request.scheduling {
        Scheduling::Auto if was_last => Scheduler::native(),
        Scheduling::With(scheduler) => scheduler,
        Scheduling::Auto | Scheduling::Skip => return Ok(plan),
    };
    let unrecorded = || {
        Some(host.build_job(scheduler)).filter(|job| job.paths().iter().any(|path| path.exists()))
    };
    if let Some(job) = plan
        .manifest
        .scheduled
        .take()
        .map(|scheduled| scheduled.job)
        .or_else(unrecorded)
    {
        plan_unschedule(&mut plan, job)?;
    }
    Ok(plan)
}

fn remove_profile(plan: &mut Plan, engine: &Engine, host: &Host, profile: &Profile) -> Result<()> {
    plan.manifest
        .profiles
        .retain(|known| !known.is_same(profile));
    if let Some(other) = find_other_data_directory(engine, profile)? {
        plan.notes.push(format!(
            "{} was left alone: it serves the fleet in {}. To take that out, set POSTBOX_HOME \
             to it.",
            profile.directory.display(),
            other.display()
        ));
        plan.changes
            .extend(profile.build_sandbox_file(host).narrow_sandbox(false)?);
        return Ok(());
    }
    for file in profile.build_settings_files(host, None) {
        let original = plan.manifest.get_original(engine, &file.path);
        let is_unchanged = |current: &[u8]| plan.manifest.is_unchanged(&file.path, current);
        let (change, shifted) = file.plan_removal(original, is_unchanged)?;
        plan.changes.extend(change);
        if !shifted.is_empty() {
            plan.notes
                .extend(profile.client.adapter().describe_shifted_hooks(&shifted));
        }
    }
    for file in profile.build_owned_files(host) {
        plan.changes
            .extend(Change::replace(&file.path, file.description, None)?);
    }
    Ok(())
}
