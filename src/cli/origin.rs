use super::context::Context;
use super::render;
use crate::commands::roster;
use crate::commands::roster::EditStatus;
use crate::mail::Origin;
use crate::{Result, text};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Add a client, or accept one that another founder added (founders only)
    Add {
        #[arg(value_name = "NAME", required = true, value_parser = Origin::parse_list_item)]
        origins: Vec<Origin>,
    },
    /// List the origins, the firm first
    List,
    /// Stop a client's business from crossing (founders only)
    Remove {
        #[arg(value_name = "NAME")]
        origin: Origin,
    },
}

pub(super) fn run(cx: &Context, command: Command) -> Result<()> {
    let applied = match command {
        Command::Add { origins } => {
            roster::add_origins(&cx.engine, cx.require_founder("origin add")?, &origins)?
        }
        Command::Remove { origin } => {
            roster::remove_origin(&cx.engine, cx.require_founder("origin remove")?, &origin)?
        }
        Command::List => EditStatus::Pushed,
    };
    cx.show(&cx.engine.load_roster()?.fleet.origins, |origins| {
        render::format_roster_edit(
            &format!("Origins: {}", text::join_with_commas(origins)),
            applied,
        )
    })
}
