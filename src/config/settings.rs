//! `settings.yaml` in the data directory, which a founder edits by hand.

use std::path::Path;

use serde::Deserialize;

use crate::Result;
use crate::error::ConfigError;
use crate::platform::files;
use crate::text::{self, yaml};

pub(crate) const FILE_NAME: &str = "settings.yaml";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Settings {
    pub notification_method: NotificationMethod,
    /// Notify for every letter, not only for questions, answers and urgent ones.
    pub all_mail: bool,
}

/// How the user is notified.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum NotificationMethod {
    #[default]
    Banner,
    /// It takes the keyboard focus, so it is never the default.
    Dialog,
    /// A program and its first arguments; the text is the last.
    Command(Vec<String>),
    Off,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawSettings {
    notices: Option<String>,
    command: Option<String>,
    #[serde(
        rename = "all-mail",
        alias = "all_mail",
        deserialize_with = "yaml::deserialize_flag"
    )]
    all_mail: bool,
}

impl Settings {
    pub(crate) fn read(data_directory: &Path) -> Result<Self> {
        let path = data_directory.join(FILE_NAME);
        let bytes = files::read_if_present(&path)?.unwrap_or_default();
        Self::parse(&bytes).map_err(|reason| ConfigError::InvalidSettings { path, reason }.into())
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        // macOS editors substitute no-break spaces and curly quotes automatically.
        let plain = text::decode(bytes)
            .map_err(|error| error.to_string())?
            .replace('\u{a0}', " ")
            .replace(['“', '”'], "\"");
        let input: RawSettings =
            yaml::parse_hand_edited(plain.as_bytes()).map_err(|error| error.to_string())?;
        let implied = if input.command.is_some() {
            "command"
        } else {
            "banner"
        };
        let notices = match input
            .notices
            .as_deref()
            .unwrap_or(implied)
            .trim()
            .to_lowercase()
            .as_str()
        {
            "banner" | "on" | "yes" | "true" => NotificationMethod::Banner,
            "dialog" => NotificationMethod::Dialog,
            "off" | "no" | "none" | "false" => NotificationMethod::Off,
            "command" => input
                .command
                .as_deref()
                .and_then(shlex::split)
                .filter(|words| !words.is_empty())
                .map(NotificationMethod::Command)
                .ok_or(
                    "`notices: command` needs a line such as `command: say -v Daniel`, with any \
                     quotes closed",
                )?,
            _ => return Err("`notices` must be banner, dialog, command or off".to_owned()),
        };
        Ok(Self {
            notification_method: notices,
            all_mail: input.all_mail,
        })
    }

    /// Overwrites the file, including its explanatory comments.
    pub(crate) fn write(&self, data_directory: &Path) -> Result<()> {
        let (notices, command) = match &self.notification_method {
            NotificationMethod::Banner => ("banner", None),
            NotificationMethod::Dialog => ("dialog", None),
            NotificationMethod::Off => ("off", None),
            NotificationMethod::Command(words) => (
                "command",
                shlex::try_join(words.iter().map(String::as_str)).ok(),
            ),
        };
        let command = command.map_or_else(
            || "# command: say -v Daniel".to_owned(),
            |line| format!("command: {}", yaml::format_scalar(&line)),
        );
        let text = format!(
            "# How Postbox tells you about mail and problems: banner, dialog, command or off.\n\
             notices: {notices}\n\
             # For `notices: command`. The notice is added as one last argument.\n\
             {command}\n\
             # Questions, answers and urgent letters raise a notice. With true, every letter \
             does.\n\
             all-mail: {}\n",
            self.all_mail
        );
        files::write_atomically(&data_directory.join(FILE_NAME), text.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_hand_edited_variants() {
        let say = NotificationMethod::Command(vec!["say".into(), "two words".into()]);
        for (input, notices) in [
            ("", NotificationMethod::Banner),
            ("# only a comment\n", NotificationMethod::Banner),
            ("\u{feff}Notices: Dialog \r\n", NotificationMethod::Dialog),
            ("notices: off", NotificationMethod::Off),
            ("notices:\u{a0}“off”", NotificationMethod::Off),
            ("notices: ‘off’", NotificationMethod::Off),
            ("notices: false", NotificationMethod::Off),
            ("command: say 'two words'", say),
        ] {
            assert_eq!(
                Settings::parse(input.as_bytes())
                    .unwrap()
                    .notification_method,
                notices,
                "{input}"
            );
        }
    }

    #[test]
    fn parse_errors_name_the_field() {
        for (input, words) in [
            ("notice: off", "unknown field `notice`"),
            ("notices: loud", "must be banner"),
            ("all-mail:", "all-mail: expected true or false"),
            ("notices: command", "needs a line"),
        ] {
            assert!(
                Settings::parse(input.as_bytes())
                    .unwrap_err()
                    .contains(words),
                "{input}"
            );
        }
    }

    #[test]
    fn write_then_read_round_trips() {
        let data_directory = tempfile::tempdir().unwrap();
        for notices in [
            NotificationMethod::Off,
            NotificationMethod::Dialog,
            NotificationMethod::Command(vec!["/R&D tools/tell".into(), "#1: 'x'".into()]),
        ] {
            let settings = Settings {
                notification_method: notices,
                all_mail: true,
            };
            settings.write(data_directory.path()).unwrap();
            assert_eq!(Settings::read(data_directory.path()).unwrap(), settings);
        }
    }
}
