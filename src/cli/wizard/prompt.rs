//! Line-based terminal prompts. An invalid answer prints its error and repeats the prompt.

use std::io::{self, BufRead, Write};

use crate::cli::terminal;
use crate::error::CliError;
use crate::{Error, Result, text};

pub(super) fn print_text(lines: impl AsRef<str>) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", format_text(lines.as_ref()))?)
}

fn format_text(lines: &str) -> String {
    terminal::wrap_for_stream(io::stdout(), text::to_printable(lines))
}

pub(super) fn print_error(error: &Error) -> Result<()> {
    print_text(format!("  That did not work: {}", error.to_report()))
}

/// Repeats `question` until `accept` succeeds. An empty answer is replaced by `default`.
pub(super) fn ask<T>(
    question: &str,
    default: &str,
    mut accept: impl FnMut(&str) -> Result<T>,
) -> Result<T> {
    let offer = if default.is_empty() {
        String::new()
    } else {
        format!(" [{default}]")
    };
    loop {
        write!(
            io::stdout(),
            "{} ",
            format_text(&format!("{question}{offer}"))
        )?;
        io::stdout().flush()?;
        let mut input = Vec::new();
        if io::stdin().lock().read_until(b'\n', &mut input)? == 0 {
            print_text("")?;
            return Err(CliError::WizardAborted.into());
        }
        let input = text::to_single_line(&String::from_utf8_lossy(&input));
        match accept(if input.is_empty() { default } else { &input }) {
            Ok(answer) => return Ok(answer),
            Err(error) => print_error(&error)?,
        }
    }
}

pub(super) fn confirm(question: &str, default: bool) -> Result<bool> {
    ask(
        question,
        if default { "yes" } else { "no" },
        |input| match input.to_lowercase().as_str() {
            "y" | "yes" => Ok(true),
            "n" | "no" => Ok(false),
            _ => Err(CliError::InvalidAnswer {
                expected: "yes or no",
            }
            .into()),
        },
    )
}

/// The items of an answer that lists several.
pub(super) fn split_items(input: &str) -> impl Iterator<Item = &str> {
    input
        .split([',', ';'])
        .map(str::trim)
        .filter(|item| !item.is_empty())
}
