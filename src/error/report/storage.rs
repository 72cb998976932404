use super::{Advice, Advise};
use crate::error::StorageError;

impl Advise for StorageError {
    fn advise(&self) -> Advice {
        match self {
            Self::ReadOnlyHome { .. } => Advice::refused(
                "Ask a founder to do it, in the dashboard or in their own terminal.",
            ),
            Self::NoFleet { .. } => Advice::failed(
                "Start or join one with `postbox init`, or look round first with `postbox \
                 demo`.",
            ),
            Self::LostFile { .. } => Advice::failed(
                "Restore it from a backup. Or join again from a new home with `postbox init \
                 --replaces`, and send again whatever `postbox sent` does not list there.",
            ),
            Self::CloneWithoutRemote { .. } => Advice::usage(
                "Give the repo's URL, or nothing at all for a fleet on this machine only.",
            ),
            Self::ScrubBlocked => Advice::failed("Run `postbox sync` again."),
            Self::RequestTooLarge { .. } => Advice::refused("Shorten it."),
            Self::SpoolFull { .. } => {
                Advice::failed("Tell your user to run `postbox doctor` in their own terminal.")
            }
            Self::NotInClone => {
                Advice::failed("Run it inside a git clone; `git status` shows whether this is one.")
            }
            Self::NewerSchema => Advice::failed("Please upgrade Postbox."),
            Self::StateReplaced => Advice::failed("Repeat the last step."),
            Self::SchemaMismatch => {
                Advice::failed("Ask your user to run `postbox sync` in their own terminal.")
            }
            Self::Busy { .. } => Advice::failed("Try again in a moment."),
            Self::Database { .. } => Advice::failed(
                "Check that the disk has room and that Postbox's home can be written, then try \
                 again.",
            ),
            Self::Repo { .. } => {
                Advice::failed("Check that the disk has room, then run `postbox sync`.")
            }
            Self::UnreadableJson { .. } => Advice::failed("Run `postbox doctor`."),
            Self::SpoolUnwritable { .. } => Advice::failed(
                "`postbox install`, run by a founder, lets a client's sandbox write there.",
            ),
            Self::GitUnavailable { .. } => Advice::failed("Install git."),
            Self::UnreadableStagedFile { .. } => {
                Advice::failed("`git fsck` shows what is wrong with the clone.")
            }
        }
    }
}
