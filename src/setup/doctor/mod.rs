//! `doctor`: checks of each component between the remote and an agent's model.

mod check;
mod clients;
mod git_hook;
mod lan;
mod mail;
mod schedule;
mod version;

pub(crate) use self::check::{Check, CheckDetail, CheckKind, CheckStatus};
pub(crate) use self::schedule::check_first_tick;
use super::host::Host;
use super::init;
use super::install::InstallManifest;
use crate::Result;
use crate::engine::Engine;

/// Returns the checks in [`CheckKind`] order, without those that depend on a failed one.
pub(crate) fn run(engine: &Engine, host: &Host) -> Vec<Check> {
    let (git, fleet) = (
        check_git(),
        CheckKind::Fleet.unwrap_or_fail(mail::check_fleet(engine)),
    );
    let (has_git, has_fleet) = (
        git.status != CheckStatus::Fail,
        fleet.status != CheckStatus::Fail,
    );
    let mut checks = vec![git, fleet];
    let manifest = InstallManifest::read(engine).unwrap_or_else(|error| {
        checks.push(CheckKind::Hooks.fail_with_error(error));
        InstallManifest::default()
    });
    checks.extend(clients::check_clients(engine, host, &manifest));
    if engine.is_sandboxed() {
        checks.push(CheckKind::Remote.warn(
            "the remote, the scheduler and the databases cannot be checked from a sandbox",
            "Have a founder run `postbox doctor` in their own terminal.",
        ));
    } else {
        checks.push(schedule::check_scheduler(&manifest));
        if has_git {
            checks.extend(git_hook::check_git_hooks(host, &manifest));
        }
    }
    checks.push(
        CheckKind::Notices.unwrap_or_fail(schedule::check_notifications(engine, host, &manifest)),
    );
    if has_fleet {
        let mut is_intact = true;
        if !engine.is_sandboxed() {
            let databases = mail::check_databases(engine);
            is_intact = databases.status != CheckStatus::Fail;
            checks.push(databases);
            checks.extend(
                has_git.then(|| CheckKind::Remote.unwrap_or_fail(mail::check_remote(engine))),
            );
        }
        if is_intact {
            checks.push(CheckKind::Tick.unwrap_or_fail(schedule::check_tick(engine, &manifest)));
            checks.extend(lan::check_lan(engine));
            checks.push(CheckKind::Bindings.unwrap_or_fail(mail::check_bindings(engine)));
            mail::add_problems(engine, host, &mut checks);
            let versions = version::check_versions(engine, host).transpose();
            checks.extend(versions.map(|check| CheckKind::Fleet.unwrap_or_fail(check)));
        }
    }
    checks.sort_by_key(|check| check.kind);
    checks
}

/// Only the checks of client profiles and `PATH`.
pub(crate) fn check_hooks(engine: &Engine, host: &Host) -> Result<Vec<Check>> {
    Ok(clients::check_clients(
        engine,
        host,
        &InstallManifest::read(engine)?,
    ))
}

fn check_git() -> Check {
    CheckKind::Git.unwrap_or_fail(init::get_git_version().map(|version| CheckKind::Git.ok(version)))
}
