//! Checks that mail can be fetched, stored and delivered.

use super::check::{Check, CheckKind, CheckStatus};
use super::schedule::SHELL_DEPENDENCY_ADVICE;
use crate::engine::{Engine, policy};
use crate::error::SetupError;
use crate::mail::{MailboxKind, MailboxState, ProblemKind};
use crate::setup::host::Host;
use crate::setup::init;
use crate::store::Index;
use crate::{Result, query, text};

pub(super) fn check_fleet(engine: &Engine) -> Result<Check> {
    let enrolment = engine.load_enrolment()?;
    let writable = if engine.is_sandboxed() {
        engine.path(Engine::SPOOL)
    } else {
        engine.directory().to_owned()
    };
    tempfile::tempfile_in(&writable).map_err(|source| SetupError::DirectoryUnwritable {
        path: writable,
        source,
    })?;
    let keys = [Engine::SIGNING_KEY, Engine::SEAL_KEY];
    if let Some(key) = keys.into_iter().find(|key| !engine.path(key).exists()) {
        return Err(engine.build_lost_file_error(key));
    }
    policy::load_private_terms(engine)?;
    Ok(CheckKind::Fleet.ok(format!(
        "{}'s {}, in {}",
        enrolment.founder,
        enrolment.machine,
        engine.directory().display()
    )))
}

pub(super) fn check_databases(engine: &Engine) -> Check {
    if let Err(error) = engine.state().and_then(|state| state.check_integrity()) {
        return CheckKind::Databases.fail_with_error(error.context(Engine::STATE));
    }
    let index = engine.path(Engine::INDEX);
    match Index::open(&index).and_then(|index| index.check_integrity()) {
        Ok(()) => CheckKind::Databases.ok("state.db and index.db are sound"),
        Err(error) => CheckKind::Databases
            .fail_with_error(error.context(Engine::INDEX))
            .with_remedy(format!(
                "Delete {}. It is rebuilt by itself, and no mail is lost.",
                index.display()
            )),
    }
}

pub(super) fn check_remote(engine: &Engine) -> Result<Check> {
    let remote = engine.load_enrolment()?.remote;
    Ok(if init::has_mail_branch(&remote)? {
        CheckKind::Remote.ok(format!("{} answers", remote.redacted_url()))
    } else {
        CheckKind::Remote.fail(
            format!("{} has no branch {}", remote.redacted_url(), remote.branch),
            "Run `postbox sync`, then follow `postbox status`. All mail is safe on this machine.",
        )
    })
}

/// An unbound agent is a failure only if it has pending mail.
pub(super) fn check_bindings(engine: &Engine) -> Result<Check> {
    let mut agents = query::list_mailboxes(engine, None)?;
    agents.retain(|mailbox| {
        mailbox.local && mailbox.kind == MailboxKind::Agent && mailbox.state == MailboxState::On
    });
    let mut self_starting = engine.state()?.list_local_agents()?;
    self_starting.retain(|local_agent| {
        local_agent.settings.worker.is_on || local_agent.settings.keep_alive.is_some()
    });
    let unbound: Vec<_> = agents
        .iter()
        .filter(|agent| {
            !agent.bound
                && !self_starting
                    .iter()
                    .any(|local_agent| local_agent.name == agent.name)
        })
        .collect();
    let missed: Vec<_> = unbound.iter().filter(|agent| agent.waiting > 0).collect();
    let claim =
        |name| format!("In each one's chat, have it claim its name: `postbox claim {name}`.");
    Ok(match (missed.first(), unbound.first()) {
        (Some(first), _) => CheckKind::Bindings.fail(
            format!(
                "mail waits, and no session holds {}",
                text::join_with_commas(missed.iter().map(|agent| &agent.name))
            ),
            claim(&first.name),
        ),
        (None, Some(first)) => CheckKind::Bindings.warn(
            format!(
                "no session holds {}",
                text::join_with_commas(unbound.iter().map(|agent| &agent.name))
            ),
            claim(&first.name),
        ),
        (None, None) if agents.is_empty() => CheckKind::Bindings.warn(
            "no agent lives on this machine",
            "Add one with `postbox agent add NAME`.",
        ),
        (None, None) => CheckKind::Bindings.ok(format!(
            "mail can reach {}",
            text::join_with_commas(agents.iter().map(|agent| &agent.name))
        )),
    })
}

/// Adds each of the fleet's problems as a check of the kind that it affects.
pub(super) fn add_problems(engine: &Engine, host: &Host, checks: &mut Vec<Check>) {
    let problems = match query::list_problems(engine) {
        Ok(problems) => problems,
        Err(error) => return checks.push(CheckKind::Letters.fail_with_error(error)),
    };
    let remote_has_failed = checks
        .iter()
        .any(|check| check.kind == CheckKind::Remote && check.status == CheckStatus::Fail);
    checks.push(CheckKind::Letters.ok("none is unreadable or stuck"));
    for group in problems.chunk_by(|a, b| a.kind == b.kind) {
        let problem = &group[0];
        let more = if group.len() > 1 {
            format!(" `postbox status` lists {} more like it.", group.len() - 1)
        } else {
            String::new()
        };
        let (message, remedy) = (format!("{}{more}", problem.message), problem.remedy.clone());
        let check = match problem.kind {
            ProblemKind::RemoteUnreachable | ProblemKind::BranchMissing if remote_has_failed => {
                continue;
            }
            ProblemKind::RemoteUnreachable => CheckKind::Remote.warn(
                format!("It answers now. {message}"),
                format!("Run `postbox sync`. {SHELL_DEPENDENCY_ADVICE}"),
            ),
            ProblemKind::BranchMissing
            | ProblemKind::PublicRepo
            | ProblemKind::VisibilityUnknown
            | ProblemKind::PushRefused
            | ProblemKind::Attachment => CheckKind::Remote.fail(message, remedy),
            // A file's name holds its letter's subject, and this output gets pasted into bug
            // reports.
            ProblemKind::UnreadableFile | ProblemKind::MisplacedFile => CheckKind::Letters.fail(
                format!(
                    "{} unreadable or misplaced",
                    text::format_count(group.len(), "file")
                ),
                "`postbox status` names each, with its fix.",
            ),
            ProblemKind::UnclearLine => CheckKind::Letters.warn(
                format!(
                    "{} with an unclear line",
                    text::format_count(group.len(), "typed letter")
                ),
                "`postbox status` names each.",
            ),
            ProblemKind::MissingFromRemote
            | ProblemKind::UnknownMailbox
            | ProblemKind::StuckLetter
            | ProblemKind::OrphanedAsk => CheckKind::Letters.fail(message, remedy),
            ProblemKind::StateRebuilt | ProblemKind::SyncFailed => {
                CheckKind::Databases.warn(message, remedy)
            }
            ProblemKind::Wake | ProblemKind::Worker | ProblemKind::KeepAlive => {
                CheckKind::Bindings.warn(message, remedy)
            }
            ProblemKind::LooserRules | ProblemKind::EditDropped | ProblemKind::HandoffStopped => {
                CheckKind::Fleet.warn(message, remedy)
            }
            ProblemKind::NeedsUpgrade => {
                CheckKind::Fleet.fail(message, format!("{remedy} {}", host.get_upgrade_advice()))
            }
            ProblemKind::PrivateTermsMissing
            | ProblemKind::TwoComputers
            | ProblemKind::MachineClaim
            | ProblemKind::RosterFile => CheckKind::Fleet.fail(message, remedy),
        };
        checks.retain(|other| other.kind != check.kind || other.status != CheckStatus::Ok);
        checks.push(check);
    }
}
