//! Dashboard preferences: `dashboard.yaml` and `themes/` in the data directory.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Deserializer};

use super::keys::Keymap;
use super::theme::{BUILT_IN_THEMES, ColorDepth, Theme};
use crate::error::{DashboardError, ErrorReport};
use crate::platform::files;
use crate::text::{self, yaml};
use crate::{Error, Result};

const FILE_NAME: &str = "dashboard.yaml";

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PreferencesFile {
    theme: Option<String>,
    #[serde(deserialize_with = "yaml::deserialize_flag")]
    mouse: bool,
    #[serde(deserialize_with = "deserialize_optional_flag")]
    compact: Option<bool>,
    keys: Option<BTreeMap<String, KeyList>>,
}

impl Default for PreferencesFile {
    fn default() -> Self {
        Self {
            theme: None,
            mouse: true,
            compact: None,
            keys: None,
        }
    }
}

fn deserialize_optional_flag<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Option<bool>, D::Error> {
    yaml::deserialize_flag(deserializer).map(Some)
}

/// One key, several in a list or separated by spaces, or none.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a key or a list of keys")]
enum KeyList {
    #[serde(rename = "Words")]
    Text(String),
    Digit(u8),
    List(Vec<KeyList>),
    None,
}

impl KeyList {
    fn into_key_names(self) -> Vec<String> {
        match self {
            Self::Text(words) => {
                let strip_comma = |word: &str| {
                    word.strip_suffix(',')
                        .filter(|key| !key.is_empty())
                        .unwrap_or(word)
                        .to_owned()
                };
                words.split_whitespace().map(strip_comma).collect()
            }
            Self::Digit(digit) => vec![digit.to_string()],
            Self::List(keys) => keys.into_iter().flat_map(Self::into_key_names).collect(),
            Self::None => Vec::new(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Preferences {
    pub theme_name: String,
    pub theme: Theme,
    pub themes: BTreeMap<String, Theme>,
    pub keymap: Keymap,
    pub mouse: bool,
    /// Whether rows have one line. `None`: it depends on the view and the window size.
    pub is_compact: Option<bool>,
    /// Errors in the files. Each invalid setting falls back to its default.
    pub errors: Vec<ErrorReport>,
}

impl Preferences {
    pub fn load(data_directory: &Path, depth: ColorDepth) -> Result<Self> {
        let mut errors = Vec::new();
        let mut themes = BTreeMap::new();
        for (name, _) in BUILT_IN_THEMES {
            themes.insert(name.to_owned(), Theme::load_built_in(name, depth)?);
        }
        for entry in std::fs::read_dir(data_directory.join("themes"))
            .into_iter()
            .flatten()
            .flatten()
        {
            let path = entry.path();
            let file_name = entry.file_name().to_string_lossy().to_lowercase();
            let name = file_name
                .strip_suffix(".yaml")
                .or(file_name.strip_suffix(".yml"));
            let Some(name) = name.filter(|name| !name.starts_with('.')) else {
                continue;
            };
            let theme = files::read_if_present(&path).and_then(|file| {
                Theme::load_built_in(name, depth)?.with_overrides(&file.unwrap_or_default(), depth)
            });
            match theme {
                Ok(theme) => drop(themes.insert(name.to_owned(), theme)),
                Err(error) => errors.push(error.context(path.display())),
            }
        }

        let path = data_directory.join(FILE_NAME);
        let mut record_error = |error: Error| errors.push(error.context(path.display()));
        let file_values =
            files::read_if_present(&path).and_then(|file| parse_file(&file.unwrap_or_default()));
        let file_values = file_values.map_err(&mut record_error).unwrap_or_default();
        let keys = file_values
            .keys
            .into_iter()
            .flatten()
            .map(|(name, keys)| (name, keys.into_key_names()));
        let keymap = Keymap::with_overrides(&keys.collect())
            .map_err(|error| record_error(error.into()))
            .unwrap_or_default();
        let mut theme_name = file_values
            .theme
            .as_deref()
            .unwrap_or(BUILT_IN_THEMES[0].0)
            .trim()
            .to_lowercase();
        if !themes.contains_key(&theme_name) {
            record_error(
                DashboardError::UnknownTheme {
                    name: theme_name,
                    known: themes.keys().cloned().collect(),
                }
                .into(),
            );
            theme_name = BUILT_IN_THEMES[0].0.to_owned();
        }
        let theme = themes[&theme_name].clone();
        Ok(Self {
            theme_name,
            theme,
            themes,
            keymap,
            mouse: file_values.mouse,
            is_compact: file_values.compact,
            errors: errors.iter().map(Error::to_report).collect(),
        })
    }
}

fn parse_file(file: &[u8]) -> Result<PreferencesFile> {
    yaml::parse_hand_edited(file).map_err(|error| DashboardError::InvalidPreferences(error).into())
}

/// Sets one top-level `key` to `value`, preserving the rest of the file, including comments.
pub(super) fn save_preference(data_directory: &Path, key: &str, value: &str) -> Result<()> {
    let path = data_directory.join(FILE_NAME);
    let file = files::read_if_present(&path)?.unwrap_or_default();
    let old = text::decode(&file).unwrap_or_default();
    let is_key = |line: &str| {
        line.split_once(':')
            .is_some_and(|(name, _)| name.trim_end().eq_ignore_ascii_case(key))
    };
    let setting = format!("{key}: {}", yaml::format_scalar(value));
    let mut lines: Vec<&str> = old.lines().collect();
    match lines.iter_mut().find(|line| is_key(line)) {
        Some(line) => *line = &setting,
        None => lines.push(&setting),
    }
    let new = lines.join("\n") + "\n";
    parse_file(&file)
        .and_then(|_| parse_file(new.as_bytes()))
        .map_err(|error| {
            error.context(format_args!(
                "cannot save that choice in {}",
                path.display()
            ))
        })?;
    files::write_atomically(&path, new.as_bytes())
}

#[cfg(test)]
mod tests {
    use ratatui::style::Color;

    use super::super::action::{Action, Scope};
    use super::*;

    fn load_preferences(files: &[(&str, &str)]) -> (tempfile::TempDir, Preferences) {
        let data_directory = tempfile::tempdir().unwrap();
        std::fs::create_dir(data_directory.path().join("themes")).unwrap();
        for (name, text) in files {
            std::fs::write(data_directory.path().join(name), text).unwrap();
        }
        let preferences = Preferences::load(data_directory.path(), ColorDepth::Rgb).unwrap();
        (data_directory, preferences)
    }

    #[test]
    fn a_users_file_overrides_the_built_in_theme_role_by_role() {
        let (_home, preferences) = load_preferences(&[
            (
                FILE_NAME,
                "\u{feff}Theme: Dark\r\nmouse: no\r\nkeys:\r\n  done: [w, 9]\r\n  sync: u, \
                 f\r\n  quit:\r\n",
            ),
            ("themes/dark.yaml", "stale: blue"),
        ]);
        assert_eq!(preferences.errors, []);
        assert_eq!(preferences.theme.stale.fg, Some(Color::Blue));
        assert_eq!(
            preferences.theme.ok,
            Theme::load_built_in("dark", ColorDepth::Rgb).unwrap().ok
        );
        assert!(!preferences.mouse);
        let keys =
            |action| text::join_with_commas(preferences.keymap.list_keys(action, Scope::Browse));
        assert_eq!(
            [Action::Done, Action::Sync, Action::Quit].map(keys),
            ["w, 9", "u, f", ""]
        );
    }

    #[test]
    fn an_invalid_file_is_reported_and_never_overwritten() {
        let (data_directory, preferences) = load_preferences(&[(FILE_NAME, "them: dark")]);
        assert!(
            preferences.errors[0]
                .message
                .contains("unknown field `them`")
        );
        assert_eq!(preferences.theme_name, "terminal");
        assert!(save_preference(data_directory.path(), "theme", "light").is_err());
        assert_eq!(
            std::fs::read(data_directory.path().join(FILE_NAME)).unwrap(),
            b"them: dark"
        );
    }

    #[test]
    fn saving_a_preference_preserves_comments() {
        let (data_directory, _) =
            load_preferences(&[(FILE_NAME, "# mine\ntheme: dark\nkeys:\n  theme: T\n")]);
        save_preference(data_directory.path(), "theme", "light").unwrap();
        let saved = std::fs::read_to_string(data_directory.path().join(FILE_NAME)).unwrap();
        assert_eq!(saved, "# mine\ntheme: light\nkeys:\n  theme: T\n");
    }
}
