//! Detects an option that has consumed the next option as its value, as in `--body $EMPTY --sealed`.

use std::ffi::OsString;

use clap::{Arg, Command};

use crate::Result;
use crate::error::CliError;

/// Call it after clap has parsed `args`, which builds the subcommands that they name.
pub(super) fn check_option_values(
    root: &Command,
    args: impl Iterator<Item = OsString>,
) -> Result<()> {
    let (mut command, mut args) = (root, args.map(|arg| arg.to_string_lossy().into_owned()));
    while let Some(arg) = args.next().filter(|arg| arg != "--") {
        let Some(option) = find_option(command, &arg) else {
            command = command.find_subcommand(&arg).unwrap_or(command);
            continue;
        };
        if !option.get_action().takes_values() {
            continue;
        }
        let value = args.next().unwrap_or_default();
        let name = value.split_once('=').map_or(&*value, |(name, _)| name);
        if option.is_allow_hyphen_values_set() && find_option(command, name).is_some() {
            return Err(CliError::OptionAsValue {
                option: option.get_long().unwrap_or_default().to_owned(),
                next: name.to_owned(),
            }
            .into());
        }
    }
    Ok(())
}

fn find_option<'a>(command: &'a Command, arg: &str) -> Option<&'a Arg> {
    let name = arg.strip_prefix('-')?;
    command
        .get_arguments()
        .find(|option| match name.strip_prefix('-') {
            Some(long) => option.get_long() == Some(long),
            None => option
                .get_short()
                .is_some_and(|short| name.parse() == Ok(short)),
        })
}
