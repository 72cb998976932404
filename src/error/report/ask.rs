use super::{Advice, Advise};
use crate::error::AskError;

impl Advise for AskError {
    fn advise(&self) -> Advice {
        match self {
            Self::AnyNeedsAsk => Advice::usage("Add `--kind question` or `--kind delegate`."),
            Self::Taken { .. } => Advice::refused("Leave it to them."),
            Self::NotOpen { id } | Self::Reassigned { id } => Advice::refused(format!(
                "`postbox thread {}` shows what became of it.",
                id.short()
            )),
            Self::NotShared { .. } => Advice::refused("Reply to it, or close it."),
            Self::ClaimFailed { .. } => Advice::failed(
                "Do not start on it. Run `postbox take` again once the remote answers.",
            ),
            Self::ClaimPending => Advice::failed(
                "Do not start on it. Postbox tells you the outcome, and so does running this again.",
            ),
            Self::NotTaken { id } => Advice::refused(format!(
                "Run `postbox take {}` first, or leave it to the others.",
                id.short()
            )),
            Self::ReassignForbidden { .. } => Advice::refused("Forward it without `--reassign`."),
            Self::ReassignToAsker { .. } => {
                Advice::refused("To give it back, use `postbox close ID --body TEXT`.")
            }
            Self::NudgeForbidden { .. } => Advice::refused("`postbox sent` lists your own."),
            Self::SealedToOthers { .. } => {
                Advice::refused("Only its sender or a recipient can forward it.")
            }
            Self::OriginalChanged { .. } => Advice::refused("Run `postbox forward` again."),
            Self::MissingArgument { .. } => Advice::usage("Add it, and call the tool again."),
            Self::AwayInPast => Advice::usage("Give the day or time of your return."),
            Self::OwnCover | Self::CoverAway { .. } => {
                Advice::refused("Choose another; `postbox agents` shows who is away.")
            }
        }
    }
}
