use super::{Advice, Advise, ErrorKind};
use crate::error::ClientError;

impl Advise for ClientError {
    fn advise(&self) -> Advice {
        match self {
            Self::Spawn { program, .. } => Advice::failed(format!(
                "Run `postbox install` from a shell where `{program}` works, so that the \
                 scheduler gets the same PATH."
            )),
            Self::WakeSocket { .. } => Advice::without_hint(ErrorKind::Failed),
            Self::WakeCommand { .. } => Advice::without_hint(ErrorKind::Failed),
            Self::Preflight { program, .. } => {
                Advice::failed(format!("Check that `{program}` is up to date."))
            }
            Self::NotConfined {
                client_name,
                check_command,
                ..
            } => Advice::failed(format!(
                "Update {client_name} and check that `{check_command}` succeeds, or set \
                 `--worker-client claude`."
            )),
            Self::NoWorker { .. } => Advice::usage("Set `--worker-client` to `claude` or `codex`."),
            Self::NoStatusLine { .. } => {
                Advice::usage("Nothing was changed. `--statusline` is for `--client claude`.")
            }
            Self::MissingWorkingDirectory { .. } => Advice::failed("`--folder` names another."),
            Self::TurnTimedOut { .. } => Advice::failed("`--worker-deadline` gives it longer."),
            Self::TurnFailed { program, .. } => Advice::failed(format!(
                "Check that `{program}` is up to date and signed in."
            )),
        }
    }
}
