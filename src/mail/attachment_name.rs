use std::path::Path;

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthChar;

use crate::text;

/// One visible path component on one line, so it cannot leave the directory that it is joined to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct AttachmentName(String);

impl AttachmentName {
    pub const MAX_BYTES: usize = 200;
    /// A longer suffix is not treated as an extension.
    const MAX_EXTENSION_BYTES: usize = 16;

    /// Makes a valid name from any `input`. A valid name is unchanged.
    pub fn sanitise(input: &str) -> Self {
        let line = text::to_single_line(input).replace(['/', '\\'], "_");
        // Some file systems ignore zero-width characters, which could hide a leading dot.
        let line = line.trim_start_matches(|c: char| c.is_whitespace() || c.width() == Some(0));
        // A saved dotfile would be invisible, and could configure a shell or a client.
        let name = match line.strip_prefix('.') {
            Some(rest) => format!("_{rest}"),
            None if line.is_empty() => "attachment".to_owned(),
            None => line.to_owned(),
        };
        Self(name).add_suffix("")
    }

    /// "deck (2).pdf" for `number` 2, and the name itself for 1.
    #[must_use]
    pub fn with_number(&self, number: usize) -> Self {
        match number {
            ..=1 => self.clone(),
            _ => self.add_suffix(&format!(" ({number})")),
        }
    }

    /// Inserts `suffix` before the extension, and shortens the stem to fit [`Self::MAX_BYTES`].
    fn add_suffix(&self, suffix: &str) -> Self {
        let (stem, extension) = self.split_extension();
        let stem = text::truncate_bytes(stem, Self::MAX_BYTES - suffix.len() - extension.len());
        Self(format!("{stem}{suffix}{extension}").trim_end().to_owned())
    }

    /// The extension includes its dot, and may be empty.
    pub fn split_extension(&self) -> (&str, &str) {
        let dot = self.0.rfind('.');
        let dot = dot.filter(|index| self.0.len() - index <= Self::MAX_EXTENSION_BYTES);
        self.0.split_at(dot.unwrap_or(self.0.len()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for AttachmentName {
    fn from(input: String) -> Self {
        Self::sanitise(&input)
    }
}

impl AsRef<Path> for AttachmentName {
    fn as_ref(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl std::fmt::Display for AttachmentName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use super::*;

    #[test]
    fn unsafe_names_are_replaced_and_others_are_kept() {
        for (input, expected) in [
            ("Q3 deck (final).pdf", "Q3 deck (final).pdf"),
            ("見積書.xlsx", "見積書.xlsx"),
            ("../../.ssh/config", "_._.._.ssh_config"),
            ("/etc/passwd", "_etc_passwd"),
            ("..", "_."),
            ("\u{200c}.zshenv", "_zshenv"),
            ("photo\u{202e}gnp.app", "photognp.app"),
            ("a\nb\0.txt", "a b.txt"),
            (" ", "attachment"),
        ] {
            assert_eq!(AttachmentName::sanitise(input).as_str(), expected);
        }
    }

    #[test]
    fn a_long_name_keeps_its_extension() {
        let name = AttachmentName::sanitise(&format!("{}.pptx", "é".repeat(300))).with_number(2);
        assert!(name.as_str().ends_with("é (2).pptx"), "{name}");
        assert!(name.as_str().len() <= AttachmentName::MAX_BYTES);
    }

    proptest::proptest! {
        #[test]
        fn every_name_is_one_component_and_a_fixed_point(input in r"([./\\ \n\x00\x1b\u{200c}é]|.){0,220}") {
            let name = AttachmentName::sanitise(&input);
            let components = Vec::from_iter(Path::new(name.as_str()).components());
            proptest::prop_assert_eq!(components, [Component::Normal(name.as_str().as_ref())]);
            proptest::prop_assert_eq!(&AttachmentName::sanitise(name.as_str()), &name);
        }
    }
}
