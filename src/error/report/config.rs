use std::path::PathBuf;

use super::{Advice, Advise};
use crate::error::ConfigError;

impl Advise for ConfigError {
    fn advise(&self) -> Advice {
        match self {
            Self::NoUserHome { variable } => Advice::failed(format!("Set {variable}.")),
            Self::UnexpandedPath { name, path } => {
                let rest: PathBuf = path.components().skip(1).collect();
                Advice::usage(format!(
                    "Nothing was changed. Give the full path, or use double quotes: \
                     {name}=\"$HOME/{}\"",
                    rest.display()
                ))
            }
            Self::InvalidEnrolment { .. } => Advice::failed(
                "Restore it from a backup, or join again from a new home with `postbox init \
                 --replaces`.",
            ),
            Self::UndecodablePrivateTerms { .. } => Advice::failed("Save it again as UTF-8."),
            Self::RichTextPrivateTerms { .. } => {
                Advice::failed("In TextEdit, choose Format > Make Plain Text, and save it again.")
            }
            Self::InvalidSettings { .. } => {
                Advice::failed("Correct it or delete it. Until then, notices are banners.")
            }
        }
    }
}
