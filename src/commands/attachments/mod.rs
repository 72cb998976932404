//! Attaches files to a draft, and reads, saves and opens those of a letter.

mod attach;
mod open;
mod save;

pub(crate) use self::attach::{attach_files, describe_removed_locations, scan_draft};
pub(crate) use self::open::AttachmentTarget;
pub(crate) use self::open::{
    build_preview, has_openable_extension, open_attachment, save_attachment,
};
pub use self::save::{DownloadOptions, save_attachments};
pub(crate) use self::save::{download_files, prefetch_attachments, request_download};
