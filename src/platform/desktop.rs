//! The clipboard and the browser.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Stdio};

use super::child;
use crate::Result;
use crate::error::PlatformError;

/// Over ssh, this machine's desktop is not the user's.
fn is_ssh_session() -> bool {
    std::env::var_os("SSH_CONNECTION").is_some()
}

/// Copies with `pbcopy`. On `false`, the caller falls back to the terminal's clipboard.
pub(crate) fn copy_to_clipboard(text: &str) -> bool {
    let pbcopy = || {
        // Without a UTF-8 locale, pbcopy reads its input as Mac Roman.
        let mut child = Command::new("pbcopy")
            .env("LC_ALL", "en_US.UTF-8")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        let written = child.stdin.take()?.write_all(text.as_bytes());
        Some(child.wait().ok()?.success() && written.is_ok())
    };
    !is_ssh_session() && pbcopy() == Some(true)
}

/// Only these are opened. A letter could otherwise name a program, or a scheme that starts one.
pub(crate) fn is_web_url(target: &str) -> bool {
    target.starts_with("https://") || target.starts_with("http://")
}

pub(crate) fn open_in_browser(url: &str) -> Result<()> {
    if !is_web_url(url) {
        return Err(PlatformError::NotWebUrl.into());
    }
    if !launch_opener(url.as_ref()) {
        return Err(PlatformError::NoBrowser.into());
    }
    Ok(())
}

/// Hands a URL or an absolute path to the desktop, and returns whether its opener started.
pub(crate) fn launch_opener(target: &OsStr) -> bool {
    let opener = if std::env::consts::OS == "macos" {
        "open"
    } else {
        "xdg-open"
    };
    // xdg-open may last as long as the program that it starts.
    !is_ssh_session() && child::detach(Command::new(opener).arg(target)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opens_only_web_urls() {
        for target in ["notes/run.command", "file:///tmp/notes", "--help"] {
            assert!(matches!(
                open_in_browser(target),
                Err(crate::Error::Platform(PlatformError::NotWebUrl))
            ));
        }
    }
}
