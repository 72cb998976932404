use super::{Advice, Advise, ErrorKind};
use crate::error::CliError;

impl Advise for CliError {
    fn advise(&self) -> Advice {
        match self {
            Self::UnexpectedCommand => Advice::usage("See `postbox --help`."),
            Self::OptionAsValue { option, next } => Advice::usage(format!(
                "Check for an empty shell variable. If `{next}` is the text, write \
                 `--{option}={next}`."
            )),
            Self::UnknownOption { option } => Advice::usage(format!(
                "`--help` lists the options. To find it as text, write `-- {option}`."
            )),
            Self::NothingToSet => Advice::usage("`postbox agent set --help` lists the options."),
            Self::MissingInitArguments => Advice::usage(
                "For example: postbox init URL --founder maya --machine laptop --origin \
                 northwind",
            ),
            Self::InvalidAnswer { .. } => Advice::without_hint(ErrorKind::Usage),
            Self::WizardAborted => Advice::failed(
                "What you answered so far is kept; `postbox doctor` says what is left to do.",
            ),
            Self::UnreadableInput { .. } => Advice::failed("Check the path, then try again."),
            Self::UndecodableInput { .. } => Advice::failed(
                "Save it as UTF-8 text, then try again. A letter can carry it with `--attach`.",
            ),
            Self::RichTextInput { .. } => {
                Advice::failed("In TextEdit, choose Format > Make Plain Text, and save it again.")
            }
            Self::OutputUnwritable { .. } => Advice::failed("Choose a folder of your own."),
            Self::NoHandoff { .. } => Advice::failed("`postbox handoff write` leaves one."),
            Self::NoPurgeTarget => Advice::without_hint(ErrorKind::Usage),
            Self::PurgeNotConfirmed => {
                Advice::usage("To go ahead without being asked, add `--yes`.")
            }
            Self::UnknownReplyRecipient { id, source } => Advice::with_hint(
                source.advise().kind,
                format!(
                    "That letter was typed by hand. To answer someone else, add `--reply-to {0}` \
                 to `postbox send`; `postbox close {0}` ends an ask.",
                    id.short()
                ),
            ),
            Self::SyncFailed { source } => Advice {
                kind: ErrorKind::Failed,
                ..source.advise()
            },
            Self::WaitTimedOut { is_for_reply, .. } => Advice::failed(if *is_for_reply {
                "Do not send the letter again: the answer comes with a later turn. `postbox \
                 sent` shows how far it has got."
            } else {
                "There is no need to keep waiting: mail comes with a later turn."
            }),
            Self::CheckInputTooLarge => Advice::refused("Check it in parts."),
            Self::CheckFindings { unchecked, .. } => Advice {
                kind: ErrorKind::Held,
                hint: unchecked.as_ref().map(|files| format!("It also {files}.")),
            },
            Self::CheckIncomplete { .. } => Advice::failed(
                "Save text as UTF-8. For any other file, a founder can look through it and \
                 commit with `git commit --no-verify`.",
            ),
            Self::CheckUnreadable { .. } => Advice::failed(
                "As an attachment, it is held until a founder has looked at it. Text as UTF-8, or a \
                 PDF, Word, Excel or PowerPoint file without pictures, can be read whole.",
            ),
            Self::ReleaseNeedsTerminal => {
                Advice::refused("Run it in your own terminal, or use the dashboard.")
            }
            Self::StillHeld => Advice::without_hint(ErrorKind::Held),
            Self::Unreleasable { id, violations } => Advice::held(format!(
                "{}Edit it in the dashboard, or discard it. `postbox wall redact {}` takes \
                 private terms out.",
                String::from_iter(
                    violations
                        .iter()
                        .map(|violation| format!("Found {violation}\n"))
                ),
                id.short()
            )),
            Self::McpActingAs => {
                Advice::refused("Have the agent run `postbox claim NAME` in its chat.")
            }
            Self::McpStopped { .. } => Advice::failed(
                "A client starts this command; `postbox install --mcp` registers it.",
            ),
            Self::McpArguments { .. } => Advice::usage("Correct them and call the tool again."),
        }
    }
}
