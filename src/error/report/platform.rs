use super::{Advice, Advise, ErrorKind};
use crate::error::{EditorFailure, PlatformError};

impl Advise for PlatformError {
    fn advise(&self) -> Advice {
        match self {
            Self::ProgramTimedOut { .. } => Advice::without_hint(ErrorKind::Failed),
            Self::ProgramFailed { .. } => Advice::without_hint(ErrorKind::Failed),
            Self::ProgramReported { .. } => Advice::without_hint(ErrorKind::Failed),
            Self::Plist { .. } => Advice::without_hint(ErrorKind::Failed),
            Self::NoNotifier => Advice::failed(
                "Install notify-send, or choose `notices: command` or `notices: off` in \
                 settings.yaml.",
            ),
            Self::NotWebUrl => Advice::failed("Copy the address and paste it into a browser."),
            Self::NoBrowser => Advice::failed("Copy the address and paste it into a browser."),
            Self::Editor { failure, .. } => Advice::failed(format!(
                "Your text is as it was. {}",
                get_editor_remedy(*failure)
            )),
        }
    }
}

fn get_editor_remedy(failure: EditorFailure) -> &'static str {
    match failure {
        EditorFailure::InvalidCommand | EditorFailure::Spawn => {
            "Set EDITOR to an editor that is installed, such as nano."
        }
        EditorFailure::ExitStatus => "Try it again, or carry on here.",
        EditorFailure::Encoding => "Save it as UTF-8.",
        EditorFailure::DidNotWait => {
            "If its window is still open, close it and make it wait, as in EDITOR=\"code --wait\"."
        }
    }
}
