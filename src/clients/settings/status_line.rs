//! The status line setting. A client has only one, so Postbox's command wraps the user's.

use serde_json::{Value, json};

use super::{Document, Key};
use crate::error::DocumentError;

/// The option of `postbox statusline` whose value is the wrapped command.
pub(crate) const WRAP_OPTION: &str = "--wrap";

/// `Some` if `command` is Postbox's, with the command that it wraps.
fn parse_own_command(command: &str) -> Option<Option<String>> {
    let words = shlex::split(command)?;
    let (binary, options) = match &Vec::from_iter(words.iter().map(String::as_str))[..] {
        [variable, _, "statusline", options @ ..] if variable.starts_with("POSTBOX_HOME=") => {
            ("postbox", options.to_vec())
        }
        [binary, "statusline", options @ ..] => (*binary, options.to_vec()),
        _ => return None,
    };
    match (binary.rsplit('/').next()?, &options[..]) {
        ("postbox", []) => Some(None),
        ("postbox", [WRAP_OPTION, wrapped]) => Some(Some((*wrapped).to_owned())),
        _ => None,
    }
}

fn get_command(document: &dyn Document, key: Key) -> Option<String> {
    let setting = document.get(key)?;
    let command = setting["command"].as_str()?;
    (!command.trim().is_empty()).then(|| command.to_owned())
}

fn set_command(document: &mut dyn Document, key: Key, command: &str) -> Result<(), DocumentError> {
    document.set(&[key, &["type"]].concat(), &json!("command"))?;
    document.set(&[key, &["command"]].concat(), &Value::from(command))
}

/// Sets the status line at `key` to `own_command`, which also runs any command that was there.
pub(super) fn wrap_command(
    document: &mut dyn Document,
    key: Key,
    own_command: &str,
) -> Result<(), DocumentError> {
    let wrapped = get_command(document, key)
        .and_then(|command| parse_own_command(&command).unwrap_or(Some(command)));
    let Some(wrapped) = wrapped else {
        return set_command(document, key, own_command);
    };
    let quoted = shlex::try_quote(&wrapped).map_err(|error| DocumentError::Encoding {
        reason: format!("`{}`: {error}", key.join(".")),
    })?;
    set_command(
        document,
        key,
        &format!("{own_command} {WRAP_OPTION} {quoted}"),
    )
}

/// Reverts [`wrap_command`]. A command that the user has set since then stays.
pub(super) fn unwrap_command(document: &mut dyn Document, key: Key) -> Result<(), DocumentError> {
    match get_command(document, key).and_then(|command| parse_own_command(&command)) {
        Some(Some(wrapped)) => return set_command(document, key, &wrapped),
        Some(None) => document.unset(key),
        None => {}
    }
    Ok(())
}
