//! Postbox's entries in a shared JSON hooks file. A client may trust a hook by its index and content,
//! so an entry is appended once and then edited in place.

use std::path::PathBuf;

use jsonc_parser::cst::{CstNode, CstObject};
use serde_json::{Value, json};

use super::json::{JsonDocument, to_cst_input, to_json_value};
use crate::clients::install::HookFormat;
use crate::clients::settings::Key;
use crate::config::Client;
use crate::error::DocumentError;

/// The binary and data directory that an installed hook uses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct HookTarget {
    pub binary: PathBuf,
    pub data_directory: Option<PathBuf>,
}

impl HookTarget {
    /// `None` for a hook that is not Postbox's.
    fn from_handler(handler: &Value) -> Option<Self> {
        let mut words = shlex::split(handler["command"].as_str()?)?;
        words.extend(
            handler["args"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|arg| arg.as_str().map(str::to_owned)),
        );
        Self::from_words(words)
    }

    pub(super) fn from_command(command: &str) -> Option<Self> {
        Self::from_words(shlex::split(command)?)
    }

    fn from_words(mut words: Vec<String>) -> Option<Self> {
        words.pop_if(|word| Client::from_hook_argument(word).is_some());
        let (data_directory, binary) = match words.as_slice() {
            [data_directory, binary, flag] if flag == "--hook" => (
                Some(data_directory.strip_prefix("POSTBOX_HOME=")?.into()),
                binary,
            ),
            [binary, flag] if flag == "--hook" && binary.rsplit('/').next() == Some("postbox") => {
                (None, binary)
            }
            _ => return None,
        };
        Some(Self {
            binary: binary.into(),
            data_directory,
        })
    }
}

fn list_handlers(group: &CstNode) -> Vec<CstNode> {
    group
        .as_object()
        .and_then(|group| group.array_value("hooks"))
        .map(|list| list.elements())
        .unwrap_or_default()
}

fn find_own_handler(settings: &JsonDocument, key: Key) -> Option<(CstObject, HookTarget)> {
    settings
        .list_elements(key)
        .iter()
        .flat_map(list_handlers)
        .find_map(|handler| {
            handler
                .as_object()
                .zip(HookTarget::from_handler(&to_json_value(&handler)))
        })
}

/// Each event that `client` needs a hook for, with the target of the installed one.
pub(crate) fn list_targets(
    settings: &JsonDocument,
    client: Client,
) -> impl Iterator<Item = (&'static str, Option<HookTarget>)> {
    client.adapter().list_hook_events().iter().map(|spec| {
        let handler = find_own_handler(settings, &["hooks", spec.name]);
        (spec.name, handler.map(|(_, target)| target))
    })
}

pub(crate) fn add_hooks(
    settings: &JsonDocument,
    client: Client,
    command: &str,
) -> Result<(), DocumentError> {
    let HookFormat::JsonGroups { build_handler } = client.adapter().hook_format() else {
        return Ok(());
    };
    for spec in client.adapter().list_hook_events() {
        let key = &["hooks", spec.name];
        let expected = build_handler(spec, command);
        match find_own_handler(settings, key) {
            Some((handler, _)) if to_json_value(&handler.clone().into())["command"] == command => {}
            Some((handler, _)) => drop(handler.replace_with(to_cst_input(&expected))),
            None => drop(
                settings
                    .get_or_create_array(key)?
                    .append(to_cst_input(&json!({ "hooks": [expected] }))),
            ),
        }
    }
    add_wake_hook(settings, client, command)
}

/// Its group names a file in the data directory of `command`, so the whole group is replaced.
fn add_wake_hook(
    settings: &JsonDocument,
    client: Client,
    command: &str,
) -> Result<(), DocumentError> {
    let target = HookTarget::from_command(command);
    let (Some(wake_hook), Some(data_directory)) = (
        client.adapter().describe_wake_hook(),
        target.and_then(|target| target.data_directory),
    ) else {
        return Ok(());
    };
    let (key, expected) = (
        &["hooks", wake_hook.event],
        (wake_hook.build_group)(command, &data_directory),
    );
    let groups = settings.list_elements(key);
    if !groups.iter().any(|group| to_json_value(group) == expected) {
        remove_event_hooks(settings, wake_hook.event);
        settings
            .get_or_create_array(key)?
            .append(to_cst_input(&expected));
    }
    Ok(())
}

/// Returns the events on which the index of another hook changed.
pub(crate) fn remove_hooks(settings: &JsonDocument, client: Client) -> Vec<&'static str> {
    let adapter = client.adapter();
    let events = adapter.list_hook_events().iter().map(|spec| spec.name);
    events
        .chain(adapter.describe_wake_hook().map(|hook| hook.event))
        .filter(|event| remove_event_hooks(settings, event))
        .collect()
}

/// Returns whether the index of another hook changed.
fn remove_event_hooks(settings: &JsonDocument, event: &str) -> bool {
    let key = &["hooks", event];
    let (mut removed_any, mut removed_group, mut has_shifted) = (false, false, false);
    for group in settings.list_elements(key) {
        let mut removed_handler = false;
        for handler in list_handlers(&group) {
            if HookTarget::from_handler(&to_json_value(&handler)).is_some() {
                handler.remove();
                (removed_any, removed_handler) = (true, true);
            } else {
                has_shifted |= removed_group || removed_handler;
            }
        }
        if removed_handler && list_handlers(&group).is_empty() {
            group.remove();
            removed_group = true;
        }
    }
    if removed_any {
        settings.prune(key);
    }
    has_shifted
}
