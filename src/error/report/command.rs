use super::{Advice, Advise, ErrorKind};
use crate::error::{CommandError, RateLimit};
use crate::{text, wall};

impl Advise for CommandError {
    fn advise(&self) -> Advice {
        match self {
            Self::ReturnNeedsAgent { .. } => {
                Advice::refused("Edit, release or discard it instead.")
            }
            Self::InvalidReturnNote => Advice::usage("Say briefly what the agent should change."),
            Self::EmptyWorkerReply => Advice::without_hint(ErrorKind::Failed),
            Self::NameBound { .. } => {
                Advice::refused("If this session should have it instead, add `--takeover`.")
            }
            Self::AlreadyClosed { .. } => Advice::refused("To add something, use `postbox reply`."),
            Self::InvalidPrivateTerm => {
                Advice::usage("Give a word or a phrase, with no `# ` in front.")
            }
            Self::UnknownPrivateTerm => Advice::failed("`postbox wall private list` shows it."),
            Self::NothingToPurge => Advice::failed("`postbox origin list` shows the origins."),
            Self::Recalled { .. } => Advice::refused("There is nothing to do."),
            Self::NotRecipient { .. } => {
                Advice::refused("Only its recipient can do that; `postbox inbox` lists your own.")
            }
            Self::NotSender { .. } => Advice::refused("`postbox sent` lists your own."),
            Self::NotSentFromHere => {
                Advice::refused("Run `postbox resend` on the machine that sent it.")
            }
            Self::ReplacementHeld { original } => Advice::held(format!(
                "See `postbox wall held`; once it has gone, recall {}.",
                original.short()
            )),
            Self::NameTaken { .. } => {
                Advice::refused("Choose another; `postbox agents` lists them.")
            }
            Self::InvalidAbout => Advice::refused("Shorten it."),
            Self::ReservedOrigin => Advice::usage("Use the client's name."),
            Self::UnknownOrigin { .. } => Advice::refused("`postbox origin list` shows them."),
            Self::EditConflict { .. } => Advice::refused(
                "Another machine got there first; `postbox agents` shows the roster now.",
            ),
            Self::NoLiveSession { .. } => {
                Advice::refused("Send it without `--live` to let it wait, or tell your user.")
            }
            Self::UnknownLetter { .. } => Advice::failed(
                "`postbox sync` fetches new mail, and `postbox search` finds a letter by its \
                 words.",
            ),
            Self::SessionIdTooLong { .. } => Advice::without_hint(ErrorKind::Refused),
            Self::AlreadyEnded { .. } => {
                Advice::refused("If there is more to do, ask in a new letter.")
            }
            Self::BlankWorkingNote => Advice::usage("Say what you are doing, or clear the note."),
            Self::WorkingNoteTooLong => Advice::refused("Shorten it, or name a folder."),
            Self::MailboxRemoved { .. } => Advice::without_hint(ErrorKind::Failed),
            Self::NeverSent { .. } => Advice::failed("`postbox wall held` shows it."),
            Self::AmbiguousId { candidates } => Advice::usage(format!(
                "Use one of these: {}",
                text::join_with_commas(candidates)
            )),
            Self::UnknownHeldLetter { .. } => Advice::failed("`postbox wall held` lists them."),
            Self::NotLocalAgent { .. } => {
                Advice::refused("`postbox agents` shows where each one lives.")
            }
            Self::CloseRecalled { .. } => Advice::refused("There is nothing to do."),
            Self::NotClosable { .. } => Advice::refused("`postbox ack` marks a letter as read."),
            Self::RateLimited { limit } => Advice::refused(match limit {
                RateLimit::Sender { .. } => "Wait, and put what is left in one letter.",
                RateLimit::Thread { .. } => {
                    "Stop and tell your user. A founder's letter in the thread lets it go on."
                }
            }),
            Self::Held {
                violations, notes, ..
            } => Advice::held(format!(
                "{}{}\nCorrect it and send it again, or leave it for a founder to review. \
                 Do not send it by another route.",
                wall::describe_violations(violations),
                String::from_iter(notes.iter().flat_map(|note| ["\n", note]))
            )),
            Self::NotADirectory { .. } => Advice::usage(
                "Nothing was changed. Give the whole path of the folder that the agent works \
                 in.",
            ),
        }
    }
}
