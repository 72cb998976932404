//! Detects passwords among a shell command's arguments. The commands are data, in
//! `assets/wall/commands.txt`.

use std::ops::Range;
use std::sync::LazyLock;

use super::value::{is_key_like, is_literal_password, is_password_like};
use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::preprocess::ScanContext;

const COMMANDS: &str = include_str!("../../../../assets/wall/commands.txt");
const MAX_COMMAND_BYTES: usize = 1024;
const MAX_ARGUMENT_BYTES: usize = 200;

struct PasswordOption {
    programs: &'static str,
    flags: &'static str,
    /// One of the forms that the list documents.
    form: &'static str,
}

static OPTIONS: LazyLock<Vec<PasswordOption>> = LazyLock::new(|| {
    let parse_row = |line: &'static str| {
        let mut columns = line.split_ascii_whitespace();
        Some(PasswordOption {
            programs: columns.next()?,
            flags: columns.next()?,
            form: columns.next()?,
        })
    };
    COMMANDS
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(parse_row)
        .collect()
});

pub(super) fn find_command_passwords(context: &ScanContext) -> Vec<Match> {
    let flags = context
        .text
        .match_indices('-')
        .filter_map(|(offset, _)| match_after_flag(context, offset));
    let pipes = context
        .lower
        .match_indices("echo ")
        .filter_map(|(offset, echo)| match_piped(context, offset + echo.len()));
    let conversions = context
        .lower
        .match_indices("convertto-securestring ")
        .filter_map(|(offset, name)| {
            let mut arguments = read_arguments(context, offset + name.len()).take(4);
            arguments
                .find(|span| context.byte_at(span.start) != b'-')
                .and_then(|span| unquote_password(context, span))
        });
    flags
        .chain(pipes)
        .chain(conversions)
        .map(|span| Match::new(Class::Secret, "password-in-command", span))
        .collect()
}

fn match_after_flag(context: &ScanContext, offset: usize) -> Option<Range<usize>> {
    let is_flag = b" \n".contains(&context.byte_before(offset))
        && context.byte_at(offset + 1).is_ascii_graphic();
    let rest = &context.text[offset..];
    let options = is_flag.then(|| OPTIONS.iter())?;
    let mut command = None;
    options.into_iter().find_map(|option| {
        let flag_length = option
            .flags
            .split(',')
            .find_map(|flag| match_flag(rest, flag))?;
        let command = *command.get_or_insert_with(|| read_command(context, offset));
        if !option
            .programs
            .split(',')
            .any(|program| runs_program(command, program))
        {
            return None;
        }
        let is_attached = context.byte_at(offset + flag_length) != b' ';
        let mut arguments = read_arguments(context, offset + flag_length);
        let argument = match option.form {
            // A closing bracket ends a usage note or a redaction.
            "last" => arguments
                .take(8)
                .last()
                .filter(|span| context.byte_before(span.end) != b']')?,
            _ => arguments.next()?,
        };
        let text = &context.text[argument.clone()];
        match option.form {
            "value" | "last" => {
                unquote_password(context, argument).filter(|_| !text.starts_with('-'))
            }
            // Without a value this flag prompts, and the next word is another argument.
            "optional" => unquote_password(context, argument).filter(|span| {
                let value = &context.text[span.clone()];
                (is_password_like(value) || is_attached && span.len() >= 6)
                    && value.parse::<u16>().is_err()
                    && !value.contains(':')
            }),
            form => {
                let separator = form.trim_start_matches("user");
                let (user, _) = text.split_once(separator)?;
                let password = unquote_password(
                    context,
                    argument.start + user.len() + separator.len()..argument.end,
                );
                // Some APIs take their key as the user name.
                password.or_else(|| {
                    unquote_password(context, argument.start..argument.start + user.len())
                        .filter(|_| is_key_like(user))
                })
            }
        }
    })
}

/// The length of `flag` at the start of `text`, with its `=` or the short flags bundled before it.
fn match_flag(text: &str, flag: &str) -> Option<usize> {
    match text.strip_prefix(flag) {
        Some(rest) if rest.starts_with('=') => Some(flag.len() + 1),
        Some(rest) if flag.len() == 2 || rest.starts_with(' ') => Some(flag.len()),
        _ => {
            let length = 1 + text[1..]
                .bytes()
                .take(6)
                .take_while(u8::is_ascii_alphabetic)
                .count();
            let is_bundled = flag.len() == 2
                && text[..length].ends_with(&flag[1..])
                && text[length..].starts_with(' ');
            is_bundled.then_some(length)
        }
    }
}

/// The lower-case command that ends at `offset`, including its continued lines.
fn read_command<'a>(context: &'a ScanContext, offset: usize) -> &'a str {
    let before = context.text_before(offset, MAX_COMMAND_BYTES);
    let mut line_breaks = before.rmatch_indices('\n').map(|(index, _)| index);
    let is_continued = |&index: &usize| {
        let line = before[..index].trim_end_matches(' ');
        let next = before[index + 1..].trim_start_matches(' ');
        line.ends_with(['\\', '^'])
            || line.ends_with(" `")
            || next.is_empty()
            || next.starts_with('-') && !next.starts_with("- ")
    };
    let command = &before[line_breaks.find(|index| !is_continued(index)).unwrap_or(0)..];
    let start = [" | ", " && "]
        .iter()
        .filter_map(|separator| command.rfind(separator))
        .max();
    &command[start.unwrap_or(0)..]
}

/// In `program`, `+` stands for the space before a subcommand.
fn runs_program(command: &str, program: &str) -> bool {
    let (name, subcommand) = program.split_once('+').unwrap_or((program, ""));
    command.contains(name)
        && command.match_indices(name).any(|(offset, _)| {
            let after = command[offset + name.len()..].trim_start_matches(".exe");
            !command[..offset].ends_with(|c: char| c.is_ascii_alphanumeric())
                && after
                    .strip_prefix([' ', '\n'])
                    .is_some_and(|rest| rest.starts_with(subcommand))
        })
}

/// The shell words from `offset` to the end of the command, with their quotes.
fn read_arguments<'a>(
    context: &'a ScanContext,
    mut offset: usize,
) -> impl Iterator<Item = Range<usize>> + 'a {
    std::iter::from_fn(move || {
        let lookahead = context.text_after(offset, MAX_ARGUMENT_BYTES);
        let rest = lookahead.trim_start_matches(' ');
        let rest = rest.strip_prefix("\\\n").map_or(rest, str::trim_start);
        let start = offset + lookahead.len() - rest.len();
        let line = rest.split('\n').next()?;
        let mut length = 0;
        while let Some(&byte) = line
            .as_bytes()
            .get(length)
            .filter(|byte| byte.is_ascii_graphic() && **byte != b'`')
        {
            length += match byte {
                // An unmatched quote closes a string that contains the command.
                b'"' | b'\'' => match line[length + 1..].find(char::from(byte)) {
                    Some(quoted_length)
                        if length == 0 || b":=%,".contains(&line.as_bytes()[length - 1]) =>
                    {
                        quoted_length + 2
                    }
                    _ => break,
                },
                _ => 1,
            };
        }
        offset = start + length;
        (length > 0 && !line.starts_with(['|', '&', '>', '#'])).then_some(start..offset)
    })
}

fn unquote_password(context: &ScanContext, span: Range<usize>) -> Option<Range<usize>> {
    let text = &context.text[span.clone()];
    let unquoted = text.trim_start_matches(['"', '\'']);
    let start = span.end - unquoted.len();
    let password = unquoted
        .trim_end_matches([';', ',', '.'])
        .trim_end_matches(['"', '\'']);
    is_literal_password(password).then(|| start..start + password.len())
}

/// `echo … | sudo -S`, and other commands that read a password from standard input.
fn match_piped(context: &ScanContext, offset: usize) -> Option<Range<usize>> {
    let argument = read_arguments(context, offset)
        .take(3)
        .find(|span| context.byte_at(span.start) != b'-')?;
    let reader = context
        .text_after(argument.end, 120)
        .split('\n')
        .next()?
        .trim_start()
        .strip_prefix('|')?;
    if reader.contains("chpasswd") {
        let (user, _) = context.text[argument.clone()].split_once(':')?;
        return unquote_password(context, argument.start + user.len() + 1..argument.end);
    }
    let is_reader = [
        "sudo -s",
        "--password-stdin",
        "passwd --stdin",
        "--with-token",
    ]
    .iter()
    .any(|name| reader.contains(name));
    is_reader.then(|| unquote_password(context, argument))?
}
