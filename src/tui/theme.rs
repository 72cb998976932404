//! Themes: a style for each role, read from YAML.

use std::collections::BTreeMap;

use ratatui::style::{Color, Modifier, Style};

use crate::Result;
use crate::error::DashboardError;
use crate::text::{self, yaml};

/// The first is the default, and supplies the roles that another theme omits.
pub(super) const BUILT_IN_THEMES: [(&str, &str); 4] = [
    ("terminal", include_str!("../../themes/terminal.yaml")),
    ("dark", include_str!("../../themes/dark.yaml")),
    ("light", include_str!("../../themes/light.yaml")),
    (
        "high-contrast",
        include_str!("../../themes/high-contrast.yaml"),
    ),
];

/// The terminal's colour support.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColorDepth {
    None,
    Indexed,
    Rgb,
}

impl ColorDepth {
    pub fn from_env() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        if !variable("NO_COLOR").is_empty() {
            Self::None
        } else if matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit") {
            Self::Rgb
        } else {
            Self::Indexed
        }
    }

    fn convert_color(self, color: Color) -> Option<Color> {
        match (self, color) {
            (Self::None, _) => None,
            (Self::Indexed, Color::Rgb(r, g, b)) => Some(find_nearest_indexed_color([r, g, b])),
            _ => Some(color),
        }
    }
}

macro_rules! roles {
    ($($role:ident)*) => {
        #[derive(Debug, Clone, Default, PartialEq, Eq)]
        pub struct Theme {
            $(pub $role: Style,)*
        }

        impl Theme {
            const ROLES: &[&str] = &[$(stringify!($role)),*];

            fn role(&mut self, name: &str) -> Option<&mut Style> {
                match name {
                    $(stringify!($role) => Some(&mut self.$role),)*
                    _ => None,
                }
            }
        }
    };
}

roles! {
    text muted strong brand border focus accent key selected row ok stale held finding
    heading link code keyword string number function comment
}

impl Theme {
    /// Loads the built-in theme `name`, or the default theme if `name` is unknown.
    pub fn load_built_in(name: &str, depth: ColorDepth) -> Result<Self> {
        // Without colour, only the default theme makes the selection visible.
        let named = BUILT_IN_THEMES[1..]
            .iter()
            .find(|(known, _)| *known == name && depth != ColorDepth::None);
        let base = Self::default().with_overrides(BUILT_IN_THEMES[0].1.as_bytes(), depth)?;
        match named {
            Some((_, file)) => base.with_overrides(file.as_bytes(), depth),
            None => Ok(base),
        }
    }

    /// Returns this theme with the roles that `file` defines replaced.
    pub fn with_overrides(mut self, file: &[u8], depth: ColorDepth) -> Result<Self> {
        let file = text::decode(file).map_err(DashboardError::UndecodableTheme)?;
        let roles: BTreeMap<String, Option<String>> =
            yaml::parse_hand_edited(escape_hex_colors(&file).as_bytes())
                .map_err(DashboardError::InvalidTheme)?;
        for (role, definition) in roles
            .into_iter()
            .filter_map(|(role, definition)| Some((role, definition?)))
        {
            let style = self
                .role(&role)
                .ok_or_else(|| DashboardError::UnknownRole {
                    role: role.clone(),
                    known: Self::ROLES,
                })?;
            *style = parse_style(&definition, depth).map_err(|error| error.context(&role))?;
        }
        Ok(self)
    }
}

/// YAML would parse the colour in an unquoted `stale: bold #ff0000` as a comment.
fn escape_hex_colors(file: &str) -> String {
    let is_hex = |rest: &str| rest.bytes().take_while(u8::is_ascii_hexdigit).count() == 6;
    let escape_line = |line: &str| {
        let mut parts = line.split('#');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |escaped, part| {
            let is_color = is_hex(part) && !escaped.trim().is_empty();
            format!("{escaped}{}{part}", if is_color { "rgb#" } else { "#" })
        })
    };
    file.split_inclusive('\n').map(escape_line).collect()
}

/// Parses a style such as `bold red on #202020`.
fn parse_style(definition: &str, depth: ColorDepth) -> Result<Style> {
    let (mut style, mut is_background) = (Style::new(), false);
    for word in definition.to_lowercase().split_whitespace() {
        match word.trim_start_matches("rgb") {
            "default" => {}
            "on" => is_background = true,
            "bold" => style.add_modifier |= Modifier::BOLD,
            "dim" => style.add_modifier |= Modifier::DIM,
            "italic" => style.add_modifier |= Modifier::ITALIC,
            "underline" => style.add_modifier |= Modifier::UNDERLINED,
            "reverse" => style.add_modifier |= Modifier::REVERSED,
            word => {
                let color = word.parse().map_err(|_| DashboardError::InvalidColor {
                    input: word.to_owned(),
                })?;
                *(if is_background {
                    &mut style.bg
                } else {
                    &mut style.fg
                }) = depth.convert_color(color);
            }
        }
    }
    Ok(style)
}

/// Searches the colour cube and greys of the 256-colour palette. Indexes 0 to 15 vary by terminal.
fn find_nearest_indexed_color(target: [u8; 3]) -> Color {
    let rgb = |index: u8| {
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        match index - 16 {
            cube @ ..216 => [cube / 36, cube / 6 % 6, cube % 6].map(level),
            grey => [8 + 10 * (grey - 216); 3],
        }
    };
    let distance = |index: &u8| -> u32 {
        let channels = rgb(*index).into_iter().zip(target);
        channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    Color::Indexed((16..=255).min_by_key(distance).unwrap_or(16))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_theme_names_every_role() {
        for (name, file) in BUILT_IN_THEMES {
            let roles: BTreeMap<String, String> = yaml::parse(file.as_bytes()).unwrap();
            assert_eq!(roles.len(), Theme::ROLES.len(), "{name}");
            Theme::load_built_in(name, ColorDepth::Rgb).unwrap();
        }
    }

    #[test]
    fn colors_convert_to_the_color_depth_and_need_no_quotes() {
        let file = b"#facade is a comment\nstale: bold #ff0000 on #080808 # so is this\n";
        let stale = |depth| Theme::default().with_overrides(file, depth).unwrap().stale;
        let bold = Style::new().bold();
        assert_eq!(
            stale(ColorDepth::Rgb),
            bold.fg(Color::Rgb(255, 0, 0)).bg(Color::Rgb(8, 8, 8))
        );
        assert_eq!(
            stale(ColorDepth::Indexed),
            bold.fg(Color::Indexed(196)).bg(Color::Indexed(232))
        );
        assert_eq!(stale(ColorDepth::None), bold);
    }

    #[test]
    fn an_invalid_role_or_color_is_rejected() {
        let error = |file: &str| {
            Theme::default()
                .with_overrides(file.as_bytes(), ColorDepth::Rgb)
                .unwrap_err()
        };
        assert_eq!(
            error("stale: rde").to_string(),
            "stale: `rde` is not a colour"
        );
        assert_eq!(error("stail: red").to_string(), "`stail` is not a role");
    }
}
