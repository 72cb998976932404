use super::{Advice, Advise, ErrorKind};
use crate::error::{SyncError, VisibilityStage};

impl Advise for SyncError {
    fn advise(&self) -> Advice {
        match self {
            Self::Unwritable(source) => Advice {
                kind: ErrorKind::Refused,
                ..source.advise()
            },
            Self::AlreadyEnrolled { .. } => Advice::refused(
                "To move the fleet, use `postbox remote set`. For a second fleet, set \
                 POSTBOX_HOME to another folder.",
            ),
            Self::RegistrationConflict { .. } => {
                Advice::refused("Another machine got there first; choose another name.")
            }
            Self::NoFleetOnBranch { .. } => Advice::failed(
                "Name the fleet's branch with `--branch`; `postbox invite` on another machine \
                 prints the whole line. If the branch was deleted, run `postbox resend --all` \
                 there first.",
            ),
            Self::NoLocalBranch => Advice::failed("Run `postbox resend --all` on another."),
            Self::PrivateTermsMissing { .. } => Advice::refused(
                "A founder adds them with `postbox wall private add TERM`, or runs `postbox wall \
                 private confirm` if this machine needs none. Mail stays queued until then.",
            ),
            Self::MachineRetired { .. } => Advice::refused(
                "Use the machine that replaced it, or join again from a new home with `postbox \
                 init`.",
            ),
            Self::PushRedirected => {
                Advice::failed("Remove that rule, or give the URL that it points at.")
            }
            Self::NoRoster => Advice::failed(
                "Run `postbox resend --all` on another machine, then `postbox sync` here.",
            ),
            Self::BranchMissing => Advice::refused(
                "All mail is safe here. `postbox resend --all` puts the branch back.",
            ),
            Self::PushRefused { .. } => {
                Advice::refused("What it refused stays queued; `postbox status` lists it.")
            }
            Self::RemoteBusy => Advice::refused("Nothing is lost; the next sync tries again."),
            Self::UnreadableEntry { .. } => Advice::without_hint(ErrorKind::Failed),
            Self::LetterReturned { .. } => Advice::refused(
                "Add this machine's agent under another name. The text is in the dashboard's \
                 drafts.",
            ),
            Self::AgentNameLost => Advice::refused("Repeat it once the agent has a new name."),
            Self::SharedBranch { .. } => Advice::refused(
                "Rewrite its history yourself, with a tool such as git filter-repo, or keep mail \
                 on a branch of its own.",
            ),
            Self::NoBranchToRewrite => Advice::failed("Run `postbox resend --all` first."),
            Self::RewriteRefused { .. } => {
                Advice::failed("Allow force pushes to the mail branch, then try again.")
            }
            Self::RewriteContended => Advice::failed("Try again in a quieter moment."),
            Self::PurgeRunning => Advice::failed("Try again when it has finished."),
            Self::LockTimeout => Advice::failed("Nothing is lost; try again in a minute."),
            Self::Unreachable { is_local: true, .. } => Advice::failed(
                "Queued mail waits. Check that the folder is there, then run `postbox sync`; \
                 if it has moved, give its new place to `postbox remote set`.",
            ),
            Self::Unreachable {
                https_url: Some(url),
                ..
            } => Advice::failed(format!("Queued mail waits. {}", suggest_https(url))),
            Self::Unreachable { .. } => Advice::failed(
                "Queued mail waits. Check the network, and that git can use the repo without \
                 asking for a password or a touch; `postbox sync` tries again at once.",
            ),
            Self::NothingToMove => Advice::failed("Run `postbox sync` first."),
            Self::ForeignBranch { .. } => Advice::refused("Use an empty private repo."),
            Self::FleetReplaced => Advice::failed(
                "Nothing was pushed. Point this machine at its own fleet with `postbox remote \
                 set`, or join that one from a new home.",
            ),
            Self::PublicRemote { stage, .. } => Advice::refused(match stage {
                VisibilityStage::NewRemote => {
                    "Make the repo private at its host. \
                     If it is meant to be readable, add `--allow-public`."
                }
                VisibilityStage::InUse => {
                    "Make the repo private at its host, then run `postbox sync` twice. If it is \
                     meant to be readable, a founder can run `postbox remote allow-public`."
                }
                VisibilityStage::DeniedOnce => {
                    "It has now refused an anonymous read, which a throttling host also does. \
                     If you have made it private, run `postbox sync` again."
                }
            }),
            Self::UnknownVisibility {
                stage: VisibilityStage::NewRemote,
                ..
            } => Advice::refused(
                "Try again in a few minutes. If the check never succeeds and you know that the \
                 repo is private, add `--allow-public` to turn it off.",
            ),
            Self::UnknownVisibility { .. } => Advice::refused(
                "Mail waits, and each sync checks again. If the check never succeeds and you know \
                 that the repo is private, a founder can turn it off with \
                 `postbox remote allow-public`.",
            ),
            Self::RegistrationRefused { .. } => Advice::refused(
                "This machine has not joined. Check that you may push to the repo. If the \
                 branch's name is in the way, choose another with `--branch`.",
            ),
        }
    }
}

/// The hint for a remote that cannot be reached over ssh, and is also served at `https_url`.
pub(super) fn suggest_https(https_url: &str) -> String {
    format!(
        "Check the network and your access. That address needs an ssh key, while `gh auth login` \
         sets up HTTPS: to use that, give {https_url} to `postbox init`, or to `postbox remote \
         set` if this machine has joined."
    )
}
