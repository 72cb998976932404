use super::{Advice, Advise};
use crate::error::DraftError;
use crate::text;

impl Advise for DraftError {
    fn advise(&self) -> Advice {
        match self {
            Self::FrontMatterTooLarge => Advice::refused("Use fewer refs or recipients."),
            Self::PersistNeedsFyi => Advice::usage("Use `--kind fyi`, or leave out `--persist`."),
            Self::SealingForbidden => Advice::refused("Send it unsealed, or not at all."),
            Self::NoOrigin { known } => Advice::usage(format!(
                "Say whose business it is: {}.",
                text::join_with_commas(known)
            )),
            Self::BlankBody => Advice::usage("Write something, with the point in the first line."),
            Self::BodyTooLarge => {
                Advice::refused("Put the long text in the repo and send its path.")
            }
            Self::BlankSubject => Advice::usage("Say in a few words what the letter is about."),
            Self::OptionsNeedQuestion => Advice::usage("Add `--kind question`."),
            Self::InvalidOptionCount { .. }
            | Self::InvalidOption { .. }
            | Self::DuplicateOption { .. } => Advice::usage(
                "Give 2 to 9 short, distinct options, and put the detail in the body.",
            ),
            Self::NoOptions => Advice::usage("Reply with `--body TEXT`."),
            Self::ChoiceOutOfRange { count, .. } => {
                Advice::usage(format!("Choose a number from 1 to {count}."))
            }
            Self::ChoiceInQuestion => Advice::usage("Choose first, and ask in a second reply."),
            Self::SubjectTooLong => Advice::refused("Move the rest into the body."),
        }
    }
}
