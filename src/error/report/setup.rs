use super::{Advice, Advise, ErrorKind};
use crate::error::SetupError;
use crate::mail::{Id, Name};
use crate::text;

impl Advise for SetupError {
    fn advise(&self) -> Advice {
        match self {
            Self::FleetExists => Advice::refused(
                "`postbox doctor` says what is left to set up, and `postbox remote set` moves \
                 it.",
            ),
            Self::GitMissing { .. } => {
                Advice::failed("Install git. On a Mac, run `xcode-select --install`.")
            }
            Self::RemoteUnreachable {
                https_url: Some(url),
                ..
            } => Advice::failed(super::sync::suggest_https(url)),
            Self::RemoteUnreachable { .. } => Advice::failed(
                "Check the address, the network and that you have been given access. `git \
                 ls-remote` with that address must work without a password: for GitHub, `gh \
                 auth login` sets that up.",
            ),
            Self::PublicRemote { .. } => {
                Advice::refused("Make the repo private at its host first.")
            }
            Self::NoRepo { .. } => Advice::failed(
                "Give the repo's URL, such as https://github.com/you/agent-mail, or the top \
                 folder of a clone.",
            ),
            Self::InvalidBranch { .. } => Advice::usage("Use letters, digits and dashes."),
            Self::LocalFleet => Advice::failed(
                "Create an empty private repo, run `postbox remote set URL`, then invite them.",
            ),
            Self::NonUtf8Path { .. } => Advice::failed("Rename that folder."),
            Self::TemporaryBinary { .. } => Advice::refused(
                "Nothing was changed. Install it with `uv tool install` instead of `uvx`, then run \
                 `postbox install`.",
            ),
            Self::CreatedRepoUnknown { .. } => {
                Advice::failed("Copy the address from the repo's page on GitHub.")
            }
            Self::ProfileInUse { .. } => Advice::refused(
                "Nothing was changed. To keep both fleets, give this one its own client \
                 profile with `--profile DIR`. To disconnect the other fleet, add \
                 `--replace`.",
            ),
            Self::InvalidManifest { .. } => {
                Advice::failed("Delete it, then run `postbox install` again.")
            }
            Self::InvalidSettingsFile { .. } => Advice::failed(
                "Nothing was changed. Correct that file, then run the command again.",
            ),
            Self::ConcurrentEdit { .. } => Advice::failed("Run the command again."),
            Self::NotInRepo { .. } => Advice::failed(
                "Nothing was changed. Run it in the repo whose commits it should check.",
            ),
            Self::HookBackupExists { .. } => Advice::failed(
                "Nothing was changed. Move or delete it, then run the command again.",
            ),
            Self::HookFileNotText { .. } => {
                Advice::failed("Nothing was changed. Save it as UTF-8, then run the command again.")
            }
            Self::HookNotDurable { .. } => Advice::refused(
                "Nothing was changed. Add `postbox wall check --staged` to the pre-commit \
                 commands in that tool's own configuration.",
            ),
            Self::HooksDisabled { .. } => Advice::refused(
                "Nothing was changed. Install the repo's hook manager, as with `npm install`, or \
                 unset `core.hooksPath`. Then run `postbox install --git-hook`.",
            ),
            Self::SchedulerStart { .. } => Advice::failed(
                "Nothing was changed. Run it from a desktop login, or on a server after \
                 `loginctl enable-linger`. Or add `--scheduler none`, and run `postbox \
                 --tick` every minute some other way.",
            ),
            Self::RolledBack { source } => {
                let Advice { kind, hint } = source.advise();
                Advice::with_hint(kind, hint.as_deref().unwrap_or("Nothing was changed."))
            }
            Self::RollbackFailed {
                source,
                rollback_error,
                backup_directory,
            } => Advice::with_hint(
                source.advise().kind,
                format!(
                    "Some of it could not be taken back: {} The old files are in {}.",
                    rollback_error.to_report(),
                    backup_directory.display()
                ),
            ),
            Self::DirectoryUnwritable { .. } => Advice::failed(
                "Check its permissions and the free space. In a client's sandbox, `postbox \
                 install` makes it writable.",
            ),
            Self::ChecksFailed { .. } => {
                Advice::failed("Each has its fix above; start with the first.")
            }
            Self::ProbeHeld => Advice::held("`postbox wall held` says why."),
            Self::ProbeMissing { .. } => Advice::failed("Run it again."),
            Self::ProbeUndelivered {
                id,
                remote_machines,
                ..
            } => Advice::failed(describe_undelivered_probe(id, remote_machines)),
            Self::DemoDirectoryNotEmpty { .. } => {
                Advice::usage("Give the demo a new or empty folder.")
            }
            Self::InvalidDemoScript { .. } => Advice::without_hint(ErrorKind::Failed),
        }
    }
}

fn describe_undelivered_probe(id: &Id, remote_machines: &[Name]) -> String {
    let mut hint = format!(
        "It is still on its way, and `postbox thread {}` shows its trail.",
        id.short()
    );
    if !remote_machines.is_empty() {
        let machines = text::join_with_commas(remote_machines);
        hint += &format!(" `postbox doctor` on {machines} checks that end.");
    }
    hint
}
