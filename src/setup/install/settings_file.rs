//! Adds and removes Postbox's entries in a settings file that the user also edits.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::change::{Change, OriginalFile};
use super::hooks;
use super::json::JsonDocument;
use super::sandbox::SandboxAccess;
use super::toml::TomlDocument;
use crate::clients::settings::{Document, Entry, Key};
use crate::config::Client;
use crate::error::{DocumentError, SetupError};
use crate::platform::files;
use crate::{Error, Result, text};

const SPOOL_ACCESS: &str = "sandbox write access to the spool";
const DATA_DIRECTORY_REVOKED: &str = "no sandbox write access to the rest of the home";

type DocumentResult<T> = Result<T, DocumentError>;

pub(crate) struct SettingsFile {
    pub path: PathBuf,
    client: Client,
    hook_command: Option<String>,
    sandbox: Option<SandboxAccess>,
    /// The sandbox access and entries of a fleet that this one replaces.
    replaced: Option<(Option<SandboxAccess>, Vec<Entry>)>,
    /// Groups of entries, each with its description.
    entries: Vec<(&'static str, Vec<Entry>)>,
}

/// The change that removes Postbox's entries, and the events on which it shifts another hook.
pub(crate) type Removal = (Option<Change>, Vec<&'static str>);

impl SettingsFile {
    pub(crate) fn new(client: Client, path: PathBuf) -> Self {
        Self {
            path,
            client,
            hook_command: None,
            sandbox: None,
            replaced: None,
            entries: Vec::new(),
        }
    }

    pub(crate) fn with_hooks(self, command: String) -> Self {
        Self {
            hook_command: Some(command),
            ..self
        }
    }

    pub(crate) fn with_sandbox(self, sandbox: Option<SandboxAccess>) -> Self {
        Self { sandbox, ..self }
    }

    /// Makes [`Self::plan_addition`] also remove another fleet's `access` and `entries`.
    pub(crate) fn replace_fleet(&mut self, access: Option<SandboxAccess>, entries: Vec<Entry>) {
        self.replaced = Some((access, entries));
    }

    pub(crate) fn contains_key(&self, key: Key) -> Result<bool> {
        let bytes = files::read_if_present(&self.path)?.unwrap_or_default();
        let document = self
            .parse_document(&bytes, |_, _| Ok(()))
            .map_err(to_file_error(&self.path))?;
        Ok(document.get(key).is_some())
    }

    /// Whether the file lets the sandbox write to the whole data directory.
    pub(crate) fn is_data_directory_writable(&self) -> Result<bool> {
        let bytes = files::read_if_present(&self.path)?.unwrap_or_default();
        self.has_data_directory_grant(&bytes)
            .map_err(to_file_error(&self.path))
    }

    fn has_data_directory_grant(&self, bytes: &[u8]) -> DocumentResult<bool> {
        let Some(sandbox) = &self.sandbox else {
            return Ok(false);
        };
        Ok(sandbox.is_data_directory_writable(&*self.parse_document(bytes, |_, _| Ok(()))?))
    }

    /// The change that revokes write access to the data directory, and edits no other setting. With
    /// `grant_spool`, it grants access to the spool instead.
    pub(crate) fn narrow_sandbox(&self, grant_spool: bool) -> Result<Option<Change>> {
        let (Some(sandbox), Some(before)) = (&self.sandbox, files::read_if_present(&self.path)?)
        else {
            return Ok(None);
        };
        let mut document = self
            .parse_document(&before, |_, _| Ok(()))
            .map_err(to_file_error(&self.path))?;
        if !sandbox.is_data_directory_writable(&*document) {
            return Ok(None);
        }
        let mut changed = Vec::new();
        if grant_spool {
            sandbox
                .grant_spool(&mut *document)
                .map_err(to_file_error(&self.path))?;
            changed.push(SPOOL_ACCESS);
        }
        sandbox.revoke_data_directory(&mut *document);
        changed.push(DATA_DIRECTORY_REVOKED);
        let after = document.text().into();
        Ok(Change::write(
            &self.path,
            text::join_with_commas(changed),
            Some(before),
            Some(after),
        ))
    }

    pub(crate) fn add_entries(
        &mut self,
        description: &'static str,
        entries: impl IntoIterator<Item = Entry>,
    ) {
        self.entries
            .push((description, entries.into_iter().collect()));
    }

    /// Parses the file, with `edit_hooks` applied if it is the one that holds the hooks.
    fn parse_document(
        &self,
        bytes: &[u8],
        edit_hooks: impl FnOnce(&JsonDocument, &str) -> DocumentResult<()>,
    ) -> DocumentResult<Box<dyn Document>> {
        let text = decode(bytes)?;
        if self
            .path
            .extension()
            .is_some_and(|extension| extension == "toml")
        {
            return Ok(Box::new(TomlDocument::parse(&text)?));
        }
        let json = JsonDocument::parse(&text, self.client.descriptor().json_dialect)?;
        self.hook_command
            .as_ref()
            .map(|command| edit_hooks(&json, command))
            .transpose()?;
        Ok(Box::new(json))
    }

    /// `None` if nothing is missing.
    pub(crate) fn plan_addition(&self) -> Result<Option<Change>> {
        let before = files::read_if_present(&self.path)?;
        let (added, after) = self
            .apply_entries(before.as_deref().unwrap_or_default())
            .map_err(to_file_error(&self.path))?;
        Ok(Change::write(
            &self.path,
            text::join_with_commas(&added),
            before,
            Some(after.into()),
        )
        .filter(|_| !added.is_empty()))
    }

    fn apply_entries(&self, bytes: &[u8]) -> DocumentResult<(Vec<&'static str>, String)> {
        let mut added = Vec::new();
        let mut document = self.parse_document(bytes, |json, command| {
            let before = json.text();
            hooks::add_hooks(json, self.client, command)?;
            added.extend((json.text() != before).then_some("hooks"));
            Ok(())
        })?;
        let mut edit = |description,
                        apply: &dyn Fn(&mut dyn Document) -> DocumentResult<()>|
         -> DocumentResult<()> {
            let before = document.text();
            apply(&mut *document)?;
            added.extend((document.text() != before).then_some(description));
            Ok(())
        };
        if let Some((access, entries)) = &self.replaced {
            edit("no entries for the other fleet", &|document| {
                for entry in entries {
                    entry.remove_from(document)?;
                }
                access
                    .as_ref()
                    .map_or(Ok(()), |access| access.revoke_all(document))
            })?;
        }
        for (description, entries) in &self.entries {
            edit(*description, &|document| {
                entries.iter().try_for_each(|entry| entry.add_to(document))
            })?;
        }
        if let Some(sandbox) = &self.sandbox {
            edit(SPOOL_ACCESS, &|document| sandbox.grant_spool(document))?;
            edit(DATA_DIRECTORY_REVOKED, &|document| {
                sandbox.revoke_data_directory(document);
                Ok(())
            })?;
        }
        Ok((added, document.text()))
    }

    /// Restores `original` if `is_unchanged` holds for the file's content. Otherwise removes only
    /// Postbox's entries.
    pub(crate) fn plan_removal(
        &self,
        original: Option<OriginalFile>,
        is_unchanged: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Removal> {
        let Some(current) = files::read_if_present(&self.path)? else {
            return Ok((None, Vec::new()));
        };
        let (after, shifted) = self
            .revert(&current, original, is_unchanged(&current))
            .map_err(to_file_error(&self.path))?;
        let change = Change::write(&self.path, "Postbox's entries", Some(current), after);
        Ok((change, shifted))
    }

    /// Returns the new content, or `None` to delete the file, and the events whose hooks shifted.
    fn revert(
        &self,
        current: &[u8],
        original: Option<OriginalFile>,
        is_unchanged: bool,
    ) -> DocumentResult<(Option<Vec<u8>>, Vec<&'static str>)> {
        let original = match original {
            Some(OriginalFile::Absent) if is_unchanged => return Ok((None, Vec::new())),
            Some(OriginalFile::Bytes(bytes)) if !has_own_hooks(&bytes, self.client) => {
                if is_unchanged && !self.has_data_directory_grant(&bytes)? {
                    return Ok((Some(bytes), Vec::new()));
                }
                bytes
            }
            _ => Vec::new(),
        };
        let (after, shifted) = self.remove_entries(current, &original)?;
        Ok((Some(after), shifted))
    }

    fn has_entry(&self, bytes: &[u8], entry: &Entry) -> DocumentResult<bool> {
        let mut document = self.parse_document(bytes, |_, _| Ok(()))?;
        let before = document.text();
        Ok(entry.add_to(&mut *document).is_ok() && document.text() == before)
    }

    /// An entry that is also in `original` belongs to the user, and stays.
    fn remove_entries(
        &self,
        bytes: &[u8],
        original: &[u8],
    ) -> DocumentResult<(Vec<u8>, Vec<&'static str>)> {
        let untouched = self.parse_document(bytes, |_, _| Ok(()))?.text();
        let mut shifted = Vec::new();
        let mut document = self.parse_document(bytes, |json, _| {
            shifted = hooks::remove_hooks(json, self.client);
            Ok(())
        })?;
        for entry in self.entries.iter().flat_map(|(_, entries)| entries) {
            if !self.has_entry(original, entry)? {
                entry.remove_from(&mut *document)?;
            }
        }
        if let Some(sandbox) = &self.sandbox {
            sandbox.revoke_all(&mut *document)?;
        }
        let after = document.text();
        Ok((
            if after == untouched {
                bytes.to_vec()
            } else {
                after.into()
            },
            shifted,
        ))
    }
}

/// Parses the text of the file at `path`. A missing file reads as an empty one.
pub(super) fn read_parsed<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> DocumentResult<T>,
) -> Result<T> {
    let bytes = files::read_if_present(path)?.unwrap_or_default();
    decode(&bytes)
        .and_then(|text| parse(&text))
        .map_err(to_file_error(path))
}

fn has_own_hooks(bytes: &[u8], client: Client) -> bool {
    decode(bytes)
        .and_then(|text| JsonDocument::parse(&text, client.descriptor().json_dialect))
        .is_ok_and(|json| hooks::list_targets(&json, client).any(|(_, target)| target.is_some()))
}

fn decode(bytes: &[u8]) -> DocumentResult<Cow<'_, str>> {
    text::decode(bytes).map_err(|reason| DocumentError::Encoding {
        reason: reason.to_string(),
    })
}

fn to_file_error(path: &Path) -> impl Fn(DocumentError) -> Error {
    move |source| {
        let path = path.to_owned();
        SetupError::InvalidSettingsFile { path, source }.into()
    }
}
