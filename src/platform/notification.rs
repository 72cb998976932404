//! Desktop notifications. The text is always an argument, never part of a script.

use std::process::Command;
use std::time::Duration;

use strum::IntoEnumIterator;

use super::{child, files, program};
use crate::Result;
use crate::error::PlatformError;

const TITLE: &str = "Postbox";
const COMMAND_TIMEOUT: Duration = Duration::from_secs(10);
const BANNER_SCRIPT: &str = "display notification (item 2 of argv) with title (item 1 of argv)";
const DIALOG_SCRIPT: &str = "display dialog (item 2 of argv) with title (item 1 of argv) \
                             buttons {\"OK\"} default button 1 giving up after 300";

/// The desktop's notification program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumIter)]
pub(crate) enum Notifier {
    Mac,
    Linux,
}

impl Notifier {
    pub(crate) fn find(search_path: &str) -> Result<Self> {
        Self::iter()
            .find(|notifier| program::find_executable(notifier.program(), search_path).is_some())
            .ok_or_else(|| PlatformError::NoNotifier.into())
    }

    fn program(self) -> &'static str {
        match self {
            Self::Mac => "osascript",
            Self::Linux => "notify-send",
        }
    }

    fn build_command(self, script: &str, urgency: &str, text: &str) -> Command {
        let mut command = Command::new(self.program());
        match self {
            Self::Mac => command.args([
                "-e",
                "on run argv",
                "-e",
                script,
                "-e",
                "end run",
                TITLE,
                text,
            ]),
            Self::Linux => command.args([
                "--app-name",
                TITLE,
                "--urgency",
                urgency,
                "--",
                TITLE,
                &escape_markup(text),
            ]),
        };
        command
    }

    /// Success does not imply that it was visible: macOS hides banners silently.
    pub(crate) fn show_banner(self, text: &str) -> Result<()> {
        program::capture_stdout(
            &mut self.build_command(BANNER_SCRIPT, "normal", text),
            COMMAND_TIMEOUT,
        )
        .map(drop)
    }

    /// Returns immediately, so that an open dialog does not block the tick.
    pub(crate) fn show_dialog(self, text: &str) -> Result<()> {
        child::detach(&mut self.build_command(DIALOG_SCRIPT, "critical", text))?;
        Ok(())
    }
}

/// notify-send reads backslash escapes, and the desktop then reads tags.
fn escape_markup(text: &str) -> String {
    text.replace('\\', r"\\")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// Runs the user's notification command, with `text` as its last argument.
pub(crate) fn run_command(words: &[String], text: &str) -> Result<()> {
    let mut words = words.iter().map(files::expand_home);
    let mut command = Command::new(words.next().unwrap_or_default());
    program::capture_stdout(command.args(words).arg(text), COMMAND_TIMEOUT).map(drop)
}
