use super::context::Context;
use super::input::BodyArgs;
use crate::commands::handoff;
use crate::error::CliError;
use crate::mail::Name;
use crate::platform::files;
use crate::query::views::HandoffView;
use crate::text::{self, age};
use crate::{Result, present, query, sync};

const MAX_LISTED_FILES: usize = 50;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Leave a note for your next session: what is done, what is next, what to watch for
    Write(BodyArgs),
    /// Print the latest handoff, with the files changed since
    Show {
        /// Another agent's, in place of your own
        name: Option<Name>,
    },
}

pub(super) fn run(cx: &Context, command: Command) -> Result<()> {
    match command {
        Command::Write(body) => {
            let written = handoff::write_handoff(
                &cx.engine,
                &cx.resolve_actor()?,
                &body.read()?,
                &files::get_working_directory(),
            )?;
            sync::try_push(&cx.engine);
            cx.show(&written, |written| {
                format!("Handoff stored for {}'s next session.", written.agent)
            })
        }
        Command::Show { name } => {
            let name = name.map_or_else(|| cx.resolve_actor().map(|actor| actor.name), Ok)?;
            let latest = query::get_latest_handoff(&cx.engine, &name)?;
            let latest = latest.ok_or_else(|| CliError::NoHandoff { name })?;
            cx.show(&latest, |latest| format_handoff(latest, cx))
        }
    }
}

fn format_handoff(handoff: &HandoffView, cx: &Context) -> String {
    let files: String = handoff
        .changed
        .iter()
        .take(MAX_LISTED_FILES)
        .map(|file| format!("\n- {file}"))
        .collect();
    let omitted_count = handoff.changed.len().saturating_sub(MAX_LISTED_FILES);
    let omitted = present::describe_omitted(omitted_count, "--json");
    let changed = text::format_count(handoff.changed.len(), "file");
    format!(
        "Handoff by {}, {}:\n\n{}\n\n{changed} changed since.{files}\n{omitted}",
        handoff.agent,
        age::format_ago(handoff.written, cx.engine.now()),
        handoff.body
    )
}
