//! The bytes of attachments that requests refer to by hash.

use std::ffi::{CStr, CString};

use super::Spool;
use crate::Result;
use crate::mail::{Attachment, limits};

const SUFFIX: &str = ".attachment";

fn format_file_name(attachment: &Attachment) -> String {
    format!("{}{SUFFIX}", attachment.sha256.storage_key())
}

pub(super) fn is_attachment(name: &CStr) -> bool {
    name.to_bytes().ends_with(SUFFIX.as_bytes())
}

impl Spool {
    /// Stores `bytes` durably. Call it before pushing the request.
    pub fn write_attachment(&self, attachment: &Attachment, bytes: &[u8]) -> Result<()> {
        self.write_file(&format_file_name(attachment), bytes)
    }

    /// `None` if the file is missing, or does not match `attachment`.
    pub fn read_attachment(&self, attachment: &Attachment) -> Option<Vec<u8>> {
        let name = CString::new(format_file_name(attachment)).ok()?;
        let (bytes, _) = self.read_file(&name, limits::ATTACHMENT_BYTES)?;
        attachment.matches(&bytes).then_some(bytes)
    }

    pub fn remove_attachment(&self, attachment: &Attachment) {
        if let Ok(name) = CString::new(format_file_name(attachment)) {
            self.remove(&name);
        }
    }
}
