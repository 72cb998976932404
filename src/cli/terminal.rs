//! Writes errors and prose: escaped, and wrapped to the terminal's width.

use std::io::{self, Write};
use std::os::fd::AsFd;

use clap::error::ContextValue;

use crate::{ErrorReport, text};

/// Wraps `text` at words if `stream` is a terminal that reports its width.
pub(super) fn wrap_for_stream(stream: impl AsFd, text: String) -> String {
    match rustix::termios::tcgetwinsize(stream) {
        Ok(size) if size.ws_col > 0 => text::wrap_text(&text, size.ws_col.into()),
        _ => text,
    }
}

pub(super) fn print_error(report: &ErrorReport) {
    let message = report.message.trim_end_matches('.');
    let hint = report.hint.as_ref().map(|hint| format!("\n{hint}"));
    let lines = format!("postbox: {message}.{}", hint.unwrap_or_default());
    let lines = wrap_for_stream(io::stderr(), text::escape_unprintable(&lines));
    // If stderr is closed, the exit code is the only report.
    let _ = writeln!(io::stderr(), "{lines}");
}

/// Like [`clap::Error::exit`], but escapes the arguments that the message quotes.
pub(super) fn exit_with_usage_error(mut error: clap::Error) -> ! {
    let is_printable = |arg: &str| text::escape_unprintable(arg) == arg;
    if !error.use_stderr() || std::env::args_os().all(|arg| is_printable(&arg.to_string_lossy())) {
        error.exit();
    }
    // Rendering strips escape sequences, so the values are escaped before it as well as after.
    let escaped_values: Vec<_> = error
        .context()
        .filter_map(|(kind, value)| match value {
            ContextValue::String(value) => Some((kind, text::escape_unprintable(value))),
            _ => None,
        })
        .collect();
    for (kind, value) in escaped_values {
        error.insert(kind, ContextValue::String(value));
    }
    let message = text::escape_unprintable(&error.render().to_string());
    let _ = io::stderr().write_all(message.as_bytes());
    std::process::exit(error.exit_code())
}
