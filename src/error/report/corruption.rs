use super::{Advice, Advise, ErrorKind};
use crate::error::CorruptionError;

impl Advise for CorruptionError {
    fn advise(&self) -> Advice {
        match self {
            Self::MissingTip => Advice::failed("Run `postbox sync` to fetch it again."),
            Self::FailedIntegrityCheck { .. } => {
                Advice::failed("Run `postbox sync` to rebuild it.")
            }
            Self::IndexVersion => Advice::without_hint(ErrorKind::Failed),
            Self::MissingIndexRow => Advice::without_hint(ErrorKind::Failed),
            Self::FailedRepoCheck => Advice::failed("Run `postbox sync` to fetch it again."),
            Self::LostState { .. } => {
                Advice::failed("Run `postbox sync` to rebuild it from the remote.")
            }
            Self::Database { .. } => Advice::failed("Run `postbox sync` to rebuild it."),
            Self::UnreadableRow { .. } => Advice::failed("Run `postbox sync` to rebuild it."),
            Self::Repo { .. } => {
                Advice::failed("Check that the disk has room, then run `postbox sync`.")
            }
        }
    }
}
