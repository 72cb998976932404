//! Tells a branch that also holds the firm's code from a mail branch with a few stray files.
//! A rewrite keeps every such file, but changes each commit's id and message.

use std::collections::BTreeSet;

use crate::Result;
use crate::error::SyncError;
use crate::mail::layout;
use crate::store::repo::TreeEntry;

/// Of source files and build manifests.
const SOURCE_EXTENSIONS: [&str; 26] = [
    "c", "cpp", "cs", "css", "go", "h", "html", "ipynb", "java", "js", "json", "jsx", "kt", "lock",
    "mjs", "mod", "php", "py", "rb", "rs", "sh", "sql", "swift", "toml", "ts", "tsx",
];

pub(super) struct CodeDetector {
    branch: String,
    /// The top-level source files of all commits so far.
    source_files: BTreeSet<String>,
}

impl CodeDetector {
    pub(super) fn new(branch: &str) -> Self {
        Self {
            branch: branch.to_owned(),
            source_files: BTreeSet::new(),
        }
    }

    /// Fails on a directory of the firm's, on a source file from before the mail, and on the second
    /// source file. Hidden entries belong to editors and hosts.
    pub(super) fn check_root(&mut self, entries: &[TreeEntry]) -> Result<()> {
        let has_mail = entries.iter().any(|entry| entry.name() == layout::ROOT);
        for entry in entries {
            let name = entry.name();
            let is_code = if name.starts_with('.') {
                false
            } else if entry.is_directory() {
                // A letter that is typed by hand may lack the `postbox/` of its path.
                ![layout::ROOT, "inbox"]
                    .iter()
                    .any(|mail| name.eq_ignore_ascii_case(mail))
            } else if is_source_file(&name) {
                self.source_files.insert(name.to_string());
                !has_mail || self.source_files.len() > 1
            } else {
                false
            };
            if is_code {
                let branch = self.branch.clone();
                return Err(SyncError::SharedBranch { branch }.into());
            }
        }
        Ok(())
    }
}

fn is_source_file(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| SOURCE_EXTENSIONS.contains(&&*extension.to_lowercase()))
}
