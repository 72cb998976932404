//! Key parsing, and the mapping from keys to actions.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::action::{ACTION_SPECS, Action, Scope};
use crate::error::DashboardError;
use crate::text;

const NAMED_KEYS: [(&str, &str, KeyCode); 15] = [
    ("enter", "Enter", KeyCode::Enter),
    ("esc", "Esc", KeyCode::Esc),
    ("tab", "Tab", KeyCode::Tab),
    ("shift+tab", "Shift+Tab", KeyCode::BackTab),
    ("space", "Space", KeyCode::Char(' ')),
    ("backspace", "Backspace", KeyCode::Backspace),
    ("delete", "Delete", KeyCode::Delete),
    ("up", "↑", KeyCode::Up),
    ("down", "↓", KeyCode::Down),
    ("left", "←", KeyCode::Left),
    ("right", "→", KeyCode::Right),
    ("pageup", "PgUp", KeyCode::PageUp),
    ("pagedown", "PgDn", KeyCode::PageDown),
    ("home", "Home", KeyCode::Home),
    ("end", "End", KeyCode::End),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl Key {
    /// Whether the key inserts a character in a text field.
    fn is_text_input(self) -> bool {
        matches!(self.code, KeyCode::Char(_)) && self.modifiers.is_empty()
    }
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        // Shift is already in the character, or in BackTab.
        Self {
            code: event.code,
            modifiers: event.modifiers - KeyModifiers::SHIFT,
        }
    }
}

impl From<Key> for KeyEvent {
    fn from(key: Key) -> Self {
        Self::new(key.code, key.modifiers)
    }
}

impl FromStr for Key {
    type Err = DashboardError;

    fn from_str(input: &str) -> Result<Self, DashboardError> {
        let lower = input
            .to_lowercase()
            .replace("ctrl-", "ctrl+")
            .replace("shift-", "shift+");
        let (modifiers, rest) = match lower.strip_prefix("ctrl+") {
            Some(rest) => (KeyModifiers::CONTROL, rest),
            None if input.chars().count() == 1 => (KeyModifiers::NONE, input),
            None => (KeyModifiers::NONE, lower.as_str()),
        };
        let named = NAMED_KEYS
            .iter()
            .find(|(name, ..)| *name == rest)
            .map(|(.., code)| *code);
        let code = named
            .or_else(|| rest.parse().ok().map(KeyCode::Char))
            .ok_or_else(|| DashboardError::InvalidKey {
                input: input.to_owned(),
            })?;
        Ok(Self { code, modifiers })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = NAMED_KEYS.iter().find(|(.., code)| *code == self.code);
        let name = named.map_or_else(
            || self.code.to_string(),
            |(_, label, _)| (*label).to_owned(),
        );
        match (self.modifiers.is_empty(), named) {
            (true, _) => f.write_str(&name),
            (false, Some(_)) => write!(f, "Ctrl+{name}"),
            (false, None) => write!(f, "Ctrl+{}", name.to_uppercase()),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Keymap(Vec<(Key, Action)>);

impl Default for Keymap {
    fn default() -> Self {
        let bindings = ACTION_SPECS.iter().flat_map(|spec| {
            let keys = spec
                .keys
                .split_whitespace()
                .filter_map(|key| key.parse().ok());
            keys.map(|key| (key, spec.action))
        });
        Self(bindings.collect())
    }
}

impl Keymap {
    /// The default bindings, with the keys of each action in `overrides` replaced. A rebound key is
    /// removed from its default action.
    pub fn with_overrides(
        overrides: &BTreeMap<String, Vec<String>>,
    ) -> Result<Self, DashboardError> {
        let Self(mut defaults) = Self::default();
        let mut bindings: Vec<(Key, Action)> = Vec::new();
        for (name, keys) in overrides {
            let spec = ACTION_SPECS
                .iter()
                .find(|spec| spec.name == name.replace(['_', ' '], "-"));
            let spec = spec.ok_or_else(|| {
                let nearest = text::find_nearest(name, ACTION_SPECS.iter().map(|spec| spec.name));
                DashboardError::UnknownAction {
                    name: name.clone(),
                    nearest: nearest.unwrap_or_default().to_owned(),
                }
            })?;
            defaults.retain(|(_, action)| *action != spec.action);
            for key in keys {
                let key: Key = key.parse()?;
                let conflicts = |(other, action): &(Key, Action)| {
                    *other == key && action.spec().scope.overlaps(spec.scope)
                };
                if let Some((_, other)) = bindings.iter().find(|binding| conflicts(binding)) {
                    return Err(DashboardError::KeyConflict {
                        key: key.to_string(),
                        actions: [other.spec().name, spec.name],
                    });
                }
                if spec.scope == Scope::Write && key.is_text_input() {
                    return Err(DashboardError::TextKeyInComposer {
                        key: key.to_string(),
                        action: spec.name,
                    });
                }
                defaults.retain(|binding| !conflicts(binding));
                bindings.push((key, spec.action));
            }
        }
        Ok(Self([bindings, defaults].concat()))
    }

    fn list_bindings(&self, scope: Scope) -> impl Iterator<Item = (Key, Action)> {
        self.0.iter().copied().filter(move |(key, action)| {
            action.spec().scope.overlaps(scope) && !(scope == Scope::Write && key.is_text_input())
        })
    }

    pub fn find_action(&self, pressed: Key, scope: Scope) -> Option<Action> {
        self.list_bindings(scope)
            .find(|(key, _)| *key == pressed)
            .map(|(_, action)| action)
    }

    pub fn list_keys(&self, target: Action, scope: Scope) -> impl Iterator<Item = Key> {
        self.list_bindings(scope)
            .filter(move |(_, action)| *action == target)
            .map(|(key, _)| key)
    }
}

/// Renders every action with its default keys, as one Markdown table per group.
#[cfg(feature = "internals")]
pub fn render_key_reference() -> String {
    use strum::VariantArray;

    use super::action::Group;

    let keymap = Keymap::default();
    let table = |group: &Group| {
        let rows = ACTION_SPECS
            .iter()
            .filter(|spec| spec.group == *group)
            .map(|spec| {
                let keys = keymap
                    .list_keys(spec.action, Scope::Both)
                    .map(|key| format!("`{key}`"));
                format!(
                    "| {} | {} | `{}` |\n",
                    text::join_with_commas(keys),
                    spec.label,
                    spec.name
                )
            });
        let rows: String = rows.collect();
        format!("### {group}\n\n| Keys | Action | Name |\n|---|---|---|\n{rows}")
    };
    Group::VARIANTS
        .iter()
        .map(table)
        .collect::<Vec<_>>()
        .join("\n")
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    fn build_keymap(overrides: &[(&str, &str)]) -> Result<Keymap, DashboardError> {
        let pairs = overrides
            .iter()
            .map(|(name, key)| (name.to_string(), vec![key.to_string()]));
        Keymap::with_overrides(&pairs.collect())
    }

    #[test]
    fn every_default_key_parses_and_runs_its_own_action() {
        let keymap = Keymap::default();
        for spec in ACTION_SPECS {
            for key in spec.keys.split_whitespace() {
                assert_eq!(
                    keymap.find_action(key.parse().unwrap(), spec.scope),
                    Some(spec.action)
                );
            }
        }
    }

    #[test]
    fn a_rebound_key_is_removed_from_its_default_action() {
        let keymap = build_keymap(&[("done", "r"), ("review", "Ctrl-O")]).unwrap();
        let action = |key: &str, scope| keymap.find_action(key.parse().unwrap(), scope);
        assert_eq!(action("r", Scope::Browse), Some(Action::Done));
        assert_eq!(action("e", Scope::Browse), None);
        assert_eq!(action("ctrl+o", Scope::Write), Some(Action::Review));
        assert_eq!(keymap.list_keys(Action::Reply, Scope::Browse).count(), 0);
    }

    #[test]
    fn invalid_bindings_are_rejected() {
        let get_error = |bindings| build_keymap(bindings).unwrap_err();
        assert_matches!(get_error(&[("repyl", "r")]), DashboardError::UnknownAction { name, nearest } if name == "repyl" && nearest == "reply");
        assert_matches!(
            get_error(&[("done", "w"), ("reply", "w")]),
            DashboardError::KeyConflict {
                actions: ["done", "reply"],
                ..
            }
        );
        assert_matches!(
            get_error(&[("review", "s")]),
            DashboardError::TextKeyInComposer {
                action: "review",
                ..
            }
        );
        assert_matches!(get_error(&[("done", "hyper")]), DashboardError::InvalidKey { input } if input == "hyper");
    }
}
