use super::{Advice, Advise};
use crate::error::ExportError;

impl Advise for ExportError {
    fn advise(&self) -> Advice {
        match self {
            Self::MissingPath => Advice::usage("Give a new one, such as ~/Desktop/mail."),
            Self::OutputExists { .. } => Advice::failed(
                "An export never overwrites. Give a new path, or move that one away.",
            ),
            Self::OutputUnwritable { .. } => {
                Advice::failed("Choose a folder of your own, on a disk with free space.")
            }
        }
    }
}
