use strum::VariantArray;

use super::{Advice, Advise, ErrorKind};
use crate::mail::query::{ATTACHMENT, Filter, LetterFlag, QueryError};
use crate::mail::{AddressError, Kind, RosterEditError, RosterError, ValueError};
use crate::text;

const LIST_AGENTS_HINT: &str = "`postbox agents` lists every name.";

impl Advise for ValueError {
    fn advise(&self) -> Advice {
        Advice::usage(self.accepted_format())
    }
}

const PAST_TIME_HINT: &str = "Give today, yesterday, monday, last week, 7d, 8 Jan 2027 or \
    2027-01-08. A time may follow, as in monday 3pm.";

/// The values that `filter` accepts.
fn describe_filter(filter: Filter) -> String {
    match filter {
        Filter::From | Filter::To => format!("Write {filter}:NAME. {LIST_AGENTS_HINT}"),
        Filter::Origin => "Write origin:NAME. `postbox origin list` lists every origin.".to_owned(),
        Filter::Kind => format!("The kinds are: {}.", text::join_with_commas(Kind::VARIANTS)),
        Filter::Is => format!(
            "Each is: takes one of: {}.",
            text::join_with_commas(LetterFlag::VARIANTS)
        ),
        Filter::Has => format!("Write has:{ATTACHMENT}."),
        Filter::After | Filter::Before => PAST_TIME_HINT.to_owned(),
    }
}

impl Advise for QueryError {
    fn advise(&self) -> Advice {
        Advice::usage(match self {
            Self::MissingValue { filter } => format!(
                "{} Put no space after the colon. To find it as text, write it in double quotes.",
                describe_filter(*filter)
            ),
            Self::UnknownValue {
                filter,
                nearest: Some(nearest),
                ..
            } => format!(
                "Did you mean {filter}:{nearest}? {}",
                describe_filter(*filter)
            ),
            Self::InvalidValue { filter, .. } | Self::UnknownValue { filter, .. } => {
                describe_filter(*filter)
            }
            Self::InvalidTime { .. } => PAST_TIME_HINT.to_owned(),
            Self::BlankView => "For example: Late, and is:overdue.".to_owned(),
            Self::UnknownView { .. } => "`postbox view list` lists the saved views.".to_owned(),
        })
    }
}

impl Advise for RosterError {
    fn advise(&self) -> Advice {
        match self {
            Self::UnknownMailbox { nearest, .. } => match nearest {
                Some(nearest) => {
                    Advice::refused(format!("Did you mean {nearest}? {LIST_AGENTS_HINT}"))
                }
                None => Advice::without_hint(ErrorKind::Refused),
            },
            Self::UnknownMachine { known, .. } => Advice::refused(format!(
                "The machines are: {}.",
                text::join_with_commas(known)
            )),
            Self::MailboxOff(_) => Advice::refused(
                "This is final: do not try another route. Only a founder can switch it on.",
            ),
            Self::MailboxRetired { successor, .. } => match successor {
                Some(successor) => Advice::refused(format!("The successor is {successor}.")),
                None => Advice::refused("`postbox agents` lists who is left."),
            },
            Self::UnsupportedFormat(_) => Advice::failed("Please upgrade Postbox."),
        }
    }
}

impl Advise for RosterEditError {
    fn advise(&self) -> Advice {
        match self {
            Self::NameTaken(_) => Advice::refused("Choose another; `postbox agents` lists them."),
            Self::MachineNameTaken(name) => Advice::refused(format!(
                "Choose another, adding `--replaces {name}` if this computer takes its place."
            )),
            Self::MachineRetired(_) => Advice::refused("Choose another machine."),
            Self::OriginIsFirm(_) => Advice::refused("Only clients can be removed."),
            Self::OwnSuccessor(_) => Advice::refused("Name another agent, or none."),
            Self::AmbiguousLabel(_) => {
                Advice::refused("Choose another word for the role or group.")
            }
            Self::NotAnAgent(_) => Advice::refused("`postbox agents` lists the agents."),
            Self::Roster(error) => error.advise(),
        }
    }
}

impl Advise for AddressError {
    fn advise(&self) -> Advice {
        match self {
            Self::NoRecipient => Advice::usage(LIST_AGENTS_HINT),
            Self::Unknown { nearest, known, .. } => Advice::refused(format!(
                "Did you mean {nearest}? The fleet has: {}.",
                text::join_with_commas(known)
            )),
            Self::OwnAddress(_) => Advice::refused(
                "To leave a note for your next session, use `postbox handoff write`.",
            ),
            Self::MachineRetired(_) => {
                Advice::refused("A founder can give an agent a new one with `postbox agent move`.")
            }
            Self::VacantRole { candidates, .. } | Self::AmbiguousRole { candidates, .. }
                if !candidates.is_empty() =>
            {
                Advice::refused(format!(
                    "Write to one of these by name: {}.",
                    text::join_with_commas(candidates)
                ))
            }
            Self::VacantRole { .. } | Self::AmbiguousRole { .. } | Self::EmptyGroup(_) => {
                Advice::refused(LIST_AGENTS_HINT)
            }
            Self::Roster(error) => error.advise(),
        }
    }
}
