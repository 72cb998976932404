//! Limits a client's sandbox to writing in the spool. The tick runs commands that are configured in
//! the data directory, so write access to all of it is a sandbox escape.

use std::path::Path;

use serde_json::Value;

use crate::clients::install::SandboxPaths;
use crate::clients::settings::{Document, Key};
use crate::config::Client;
use crate::engine::Engine;
use crate::error::DocumentError;
use crate::platform::files;

/// One data directory's entries in one client's sandbox settings.
#[derive(Debug, Clone)]
pub(crate) struct SandboxAccess {
    client: Client,
    writable_paths_key: Key<'static>,
    paths: SandboxPaths,
}

impl SandboxAccess {
    /// `None` if Postbox does not configure the sandbox of `client`.
    pub(crate) fn new(client: Client, data_directory: &str) -> Option<Self> {
        let spool = Path::new(data_directory).join(Engine::SPOOL);
        let paths = SandboxPaths {
            data_directory: data_directory.to_owned(),
            spool: spool.display().to_string(),
        };
        Some(Self {
            client,
            writable_paths_key: client.descriptor().writable_paths_key?,
            paths,
        })
    }

    pub(crate) fn grant_spool(&self, document: &mut dyn Document) -> Result<(), DocumentError> {
        self.client.adapter().grant_spool(document, &self.paths)
    }

    pub(crate) fn is_data_directory_writable(&self, document: &dyn Document) -> bool {
        !self.find_data_directory_entries(document).is_empty()
    }

    pub(crate) fn revoke_data_directory(&self, document: &mut dyn Document) {
        for entry in self.find_data_directory_entries(document) {
            document.remove_item(self.writable_paths_key, &entry);
        }
    }

    /// Removes every entry for the data directory or the spool.
    pub(crate) fn revoke_all(&self, document: &mut dyn Document) -> Result<(), DocumentError> {
        self.revoke_data_directory(document);
        self.client.adapter().revoke_spool(document, &self.paths)
    }

    /// The writable paths that resolve to the data directory.
    fn find_data_directory_entries(&self, document: &dyn Document) -> Vec<String> {
        let resolve = |path: &str| {
            let path = files::expand_home(path);
            path.canonicalize().unwrap_or(path)
        };
        let data_directory = resolve(&self.paths.data_directory);
        let entries = document.get(self.writable_paths_key).unwrap_or_default();
        let entries = entries.as_array().into_iter().flatten();
        entries
            .filter_map(Value::as_str)
            // A relative entry is relative to the client's directory, not to this process's.
            .filter(|entry| entry.starts_with(['/', '~']) && resolve(entry) == data_directory)
            .map(str::to_owned)
            .collect()
    }
}
