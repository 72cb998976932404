//! Starting or joining the fleet.

use super::prompt::{self, ask, confirm, print_error, print_text};
use super::remote_step::choose_remote;
use crate::cli::context::Context;
use crate::cli::enrolment::{self, InitArgs};
use crate::commands::enrol::EnrolmentResult;
use crate::error::SyncError;
use crate::mail::{Name, Origin};
use crate::trust::PinsError;
use crate::{Error, Result, text};

const TITLES: [&str; 6] = ["dr", "mr", "mrs", "ms", "mx", "prof"];

/// Asks only for what the command line left out.
pub(super) fn enrol_interactively(cx: &Context, mut args: InitArgs) -> Result<EnrolmentResult> {
    let is_joining = choose_remote(&mut args)?;
    print_text(if is_joining {
        "\nThat repo has a fleet already, so this computer joins it."
    } else {
        "\nThis starts a new fleet."
    })?;
    let mut founder = args.founder.clone().map_or_else(ask_founder, Ok)?;
    let mut machine = args
        .machine
        .clone()
        .map_or_else(|| ask_machine(&founder), Ok)?;
    if !is_joining && args.origins.is_empty() {
        args.origins = ask_origins()?;
    }
    loop {
        match enrolment::enrol_machine(cx, &args, founder.clone(), machine) {
            Err(error) if is_name_conflict(&error) => {
                print_error(&error)?;
                if !confirm("Try other names?", true)? {
                    return Err(error);
                }
                founder = ask("Your first name:", founder.as_str(), parse_first_name)?;
                machine = ask_machine(&founder)?;
            }
            outcome => return outcome,
        }
    }
}

/// Whether enrolment could succeed under another founder or machine name.
fn is_name_conflict(error: &Error) -> bool {
    matches!(
        error.root(),
        Error::Pins(PinsError::Edit(_)) | Error::Sync(SyncError::RegistrationConflict { .. })
    )
}

/// "Maya's MacBook" becomes `mayas-macbook`, rather than an error.
pub(super) fn parse_name(input: &str) -> Result<Name> {
    input.parse().or_else(|error| {
        text::slugify(&input.replace(['\'', '’'], ""), 32)
            .parse::<Name>()
            .map_err(|_| Error::from(error))
    })
}

/// Shortens a full name to its first word, because agents type it as an address.
fn parse_first_name(input: &str) -> Result<Name> {
    let full_name = parse_name(input)?;
    let is_title =
        |word: &&str| TITLES.contains(&word.trim_end_matches('.').to_lowercase().as_str());
    let first_name = input.split_whitespace().find(|word| !is_title(word));
    match first_name.and_then(|word| parse_name(word).ok()) {
        Some(name) if name != full_name && name.as_str().len() > 1 => {
            print_text(format!("  Agents will write to you as {name}."))?;
            Ok(name)
        }
        _ => Ok(full_name),
    }
}

fn ask_founder() -> Result<Name> {
    ask("Your first name:", "", parse_first_name)
}

fn ask_machine(founder: &Name) -> Result<Name> {
    ask(
        "A name for this computer:",
        &format!("{founder}-laptop"),
        parse_name,
    )
}

fn ask_origins() -> Result<Vec<Origin>> {
    print_text(
        "\nEvery letter says whose business it is: the firm's or a client's. Nothing else may \
         cross.",
    )?;
    let firm: Origin = ask("The firm's name:", "", |input| Ok(input.parse()?))?;
    let clients: Vec<Origin> = ask(
        "Its clients, with commas between (or leave it blank):",
        "",
        |input| {
            prompt::split_items(input)
                .map(|item| Ok(item.parse()?))
                .collect()
        },
    )?;
    Ok([firm].into_iter().chain(clients).collect())
}
