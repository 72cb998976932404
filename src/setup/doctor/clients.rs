//! Checks that each client profile runs the hook and lets an agent reply.

use strum::IntoEnumIterator;

use super::check::{Check, CheckKind};
use crate::config::Client;
use crate::engine::Engine;
use crate::platform::{files, program};
use crate::setup::host::{Host, check_profile_variable};
use crate::setup::install::{InstallManifest, Profile};
use crate::{Result, text};

pub(super) fn check_clients(
    engine: &Engine,
    host: &Host,
    manifest: &InstallManifest,
) -> Vec<Check> {
    let run_check = |profile: &Profile| {
        check_profile(engine, host, profile).unwrap_or_else(|error| {
            CheckKind::Hooks.fail_with_error(error).with_remedy(format!(
                "Correct that file, then run `{}`.",
                profile.build_install_command(host)
            ))
        })
    };
    let mut checks: Vec<Check> = manifest.profiles.iter().map(run_check).collect();
    let client = Client::default();
    let shell_profile = Profile::new(client, host.get_profile_directory(client));
    if let Err(error) = Client::iter().try_for_each(check_profile_variable) {
        checks.push(CheckKind::Hooks.fail_with_error(error));
    } else if manifest.profiles.is_empty() {
        checks.push(run_check(&shell_profile));
    } else if shell_profile.directory.exists()
        && !manifest
            .profiles
            .iter()
            .any(|known| known.is_same(&shell_profile))
    {
        checks.push(CheckKind::Hooks.warn(
            format!(
                "Postbox is not installed in {}, the profile that {} uses here",
                shell_profile.directory.display(),
                client.descriptor().display_name
            ),
            "If agents run in it, run `postbox install`.",
        ));
    }
    checks.push(match host.get_path_advice() {
        None => CheckKind::Path.ok("agents can type `postbox`"),
        Some(advice) => CheckKind::Path.warn("`postbox` is not on the PATH", advice),
    });
    checks
}

fn check_profile(engine: &Engine, host: &Host, profile: &Profile) -> Result<Check> {
    let (path, repair) = (
        profile.hooks_file(),
        format!("Run `{}`.", profile.build_install_command(host)),
    );
    let (file, settings) = (path.display(), profile.read_hook_settings()?);
    let sandbox_file = profile.build_sandbox_file(host);
    if sandbox_file.is_data_directory_writable()? {
        return Ok(CheckKind::Hooks.fail(
            format!(
                "{} lets sandboxed agents write to all of Postbox's home, including the commands \
                 that the tick runs",
                sandbox_file.path.display()
            ),
            repair,
        ));
    }
    let (mut missing, mut installed) = (Vec::new(), host.clone());
    for (event, target) in profile.read_hook_targets()? {
        let Some(target) = target else {
            missing.push(event);
            continue;
        };
        if program::find_executable(&target.binary, &host.search_path).is_none() {
            return Ok(CheckKind::Hooks.fail(
                format!("{file} runs {}, which has gone", target.binary.display()),
                repair,
            ));
        }
        if let Some(other) = target
            .data_directory
            .filter(|other| other.canonicalize().ok() != engine.directory().canonicalize().ok())
        {
            return Ok(CheckKind::Hooks.fail(
                format!("{file} delivers for another home, {}", other.display()),
                format!(
                    "To disconnect that fleet from this profile, run `{} --replace`.",
                    profile.build_install_command(host)
                ),
            ));
        }
        installed.binary = target.binary.to_string_lossy().into_owned();
    }
    let adapter = profile.client.adapter();
    let is_plugin_only =
        missing.len() == adapter.list_hook_events().len() && adapter.has_plugin(&settings);
    if !missing.is_empty() && !is_plugin_only {
        return Ok(CheckKind::Hooks.fail(
            format!(
                "{file} has no Postbox hook for {}",
                text::join_with_commas(missing)
            ),
            repair,
        ));
    }
    let mut diagnosis = adapter.diagnose_hooks(&profile.directory, &settings);
    if let Some(diagnosis) = diagnosis.take_if(|diagnosis| diagnosis.is_certain) {
        return Ok(CheckKind::Hooks.fail(diagnosis.detail, diagnosis.remedy));
    }
    if is_plugin_only {
        return Ok(CheckKind::Hooks.warn(
            format!(
                "the plugin in {file} delivers mail, but agents need approval for each command"
            ),
            repair,
        ));
    }
    let mut outdated = Vec::new();
    for file in profile.build_settings_files(&installed, None) {
        outdated.extend(file.plan_addition()?.map(|change| change.description));
    }
    for file in profile.build_owned_files(&installed) {
        if files::read_if_present(&file.path)? != Some(file.content.into()) {
            outdated.push(file.description.to_owned());
        }
    }
    if !engine.path(Engine::SPOOL).is_dir() {
        outdated.push("the spool directory".to_owned());
    }
    if !outdated.is_empty() {
        return Ok(CheckKind::Hooks.warn(
            format!(
                "missing or out of date in {}: {}",
                profile.directory.display(),
                text::join_with_commas(outdated)
            ),
            repair,
        ));
    }
    Ok(match diagnosis {
        Some(diagnosis) => CheckKind::Hooks.warn(diagnosis.detail, diagnosis.remedy),
        None => CheckKind::Hooks.ok(format!("all in {file}")),
    })
}
