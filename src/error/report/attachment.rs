use super::{Advice, Advise};
use crate::error::AttachmentError;
use crate::text;

impl Advise for AttachmentError {
    fn advise(&self) -> Advice {
        match self {
            Self::Unreadable { .. } | Self::SpecialFile { .. } => {
                Advice::usage("Give the path of a file that you can read.")
            }
            Self::Directory { .. } => {
                Advice::usage("Compress it into a zip file, or attach its files one by one.")
            }
            Self::InDataDirectory { .. } => {
                Advice::refused("Keys and settings stay on this machine.")
            }
            Self::FileTooLarge { .. } => {
                Advice::refused("Make it smaller, or send a link to where it is kept.")
            }
            Self::TooManyFiles { .. } | Self::TotalTooLarge => {
                Advice::refused("Send them in several letters.")
            }
            Self::UnsupportedAction => Advice::usage("Send the files in a reply of their own."),
            Self::CopyMissing { .. } => Advice::failed("Attach the file again."),
            Self::NoAttachments { id } => Advice::usage(format!(
                "`postbox thread {}` shows each letter's files.",
                id.short()
            )),
            Self::UnknownName { known, .. } => {
                Advice::usage(format!("It has: {}.", text::join_with_commas(known)))
            }
            Self::NotDownloaded { .. } => {
                Advice::failed("Each check for mail tries again; run this again later.")
            }
            Self::UnsafeToOpen { .. } | Self::NoOpener { .. } => {
                Advice::refused("Preview it or save it instead.")
            }
        }
    }
}
