//! Formats attachments and the progress of their transfers.

use crate::query::views::AttachmentView;
use crate::sync::transfers::TransferProgress;
use crate::text;

/// "deck.pdf (1.2 MB): /path/deck.pdf".
pub(crate) fn format_attachment(view: &AttachmentView) -> String {
    match &view.path {
        Some(path) => format!("{}: {}", view.attachment, path.display()),
        None => format!("{}, not on this machine", view.attachment),
    }
}

/// "2 files (12.5 MB) still to transfer".
pub(crate) fn format_backlog(backlog: TransferProgress) -> String {
    let (count, size) = (
        text::format_count(backlog.files, "file"),
        text::format_size(backlog.bytes),
    );
    format!("{count} ({size}) still to transfer")
}
