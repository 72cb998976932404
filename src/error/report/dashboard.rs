use super::{Advice, Advise, ErrorKind};
use crate::error::DashboardError;
use crate::text::join_with_commas;

impl Advise for DashboardError {
    fn advise(&self) -> Advice {
        match self {
            Self::NoTerminal => Advice::usage("`postbox digest` prints the same news as text."),
            Self::Panicked => Advice::failed(
                "No mail is lost, and any draft is under Drafts. Run `postbox` again.",
            ),
            Self::InvalidPreferences(_) => Advice::usage("Correct the file, or delete it."),
            Self::InvalidKey { .. } => Advice::usage(
                "Write a character, or a key such as ctrl+s, enter, space or pagedown.",
            ),
            Self::UnknownAction { nearest, .. } => {
                Advice::usage(format!("Did you mean `{nearest}`?"))
            }
            Self::KeyConflict { .. } => Advice::usage("Choose another key for one of them."),
            Self::TextKeyInComposer { action, .. } => {
                Advice::usage(format!("Give `{action}` a key with ctrl."))
            }
            Self::UnknownTheme { known, .. } => {
                Advice::usage(format!("The themes are {}.", join_with_commas(known)))
            }
            Self::UnknownRole { known, .. } => {
                Advice::usage(format!("The roles are {}.", join_with_commas(*known)))
            }
            Self::InvalidColor { .. } => Advice::usage(
                "Use a name such as red, a number up to 255, or #rrggbb; \
                 bold, dim, italic, underline and reverse work too.",
            ),
            Self::InvalidInteger { .. } => Advice::usage("Use digits, such as 50 or 200,000."),
            Self::PurgeNotConfirmed { expected } => {
                Advice::usage(format!("Type {expected} to go ahead, or press Esc."))
            }
            Self::UndecodableTheme(_)
            | Self::InvalidTheme(_)
            | Self::MissingAgentName
            | Self::MissingRemoteUrl => Advice::without_hint(ErrorKind::Usage),
        }
    }
}
