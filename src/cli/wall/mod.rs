mod check;
mod review;

use super::context::Context;
use super::input;
use crate::commands::private_terms;
use crate::engine::policy;
use crate::mail::Id;
use crate::{Result, sync, text};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Check any text or document; exit code 3 if something is found
    Check(check::Args),
    /// List the letters that the wall is holding
    Held,
    /// Read a held letter, then send it as it is or redacted (founders only, on a terminal)
    Release { id: Id },
    /// Send a held letter with what the wall found taken out (founders only)
    Redact { id: Id },
    /// Give a held letter back to its agent, with a note (founders only)
    Return {
        id: Id,
        /// What the agent should change; it stays on this machine
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        body: String,
    },
    /// Delete a held letter
    Discard { id: Id },
    /// Keep the words that must never leave this machine (founders only)
    #[command(subcommand)]
    Private(PrivateCommand),
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum PrivateCommand {
    /// Add a word or phrase
    Add(TermArgs),
    /// List them
    List,
    /// Remove one
    Remove(TermArgs),
    /// Confirm that this machine needs no private terms, so that its mail leaves again
    Confirm,
}

#[derive(clap::Args)]
pub(super) struct TermArgs {
    /// Several words make one phrase
    #[arg(value_name = "TERM", required = true)]
    words: Vec<String>,
}

pub(super) fn run(cx: &Context, command: Command) -> Result<()> {
    match command {
        Command::Check(args) => check::run(cx, args),
        Command::Held => review::list_held(cx),
        Command::Release { id } => review::release_held(cx, &id),
        Command::Redact { id } => review::redact_held(cx, &id),
        Command::Return { id, body } => review::return_held(cx, &id, &input::resolve_body(body)?),
        Command::Discard { id } => review::discard_held(cx, &id),
        Command::Private(command) => run_private(cx, command),
    }
}

fn run_private(cx: &Context, command: PrivateCommand) -> Result<()> {
    let proof = cx.require_founder("wall private")?;
    let is_change = !matches!(command, PrivateCommand::List);
    match command {
        PrivateCommand::Add(term) => {
            private_terms::add_terms(&cx.engine, proof, &term.words.join(" "))?
        }
        PrivateCommand::Remove(term) => {
            private_terms::remove_terms(&cx.engine, proof, &term.words.join(" "))?
        }
        PrivateCommand::Confirm => private_terms::confirm_empty_list(&cx.engine, proof)?,
        PrivateCommand::List => {}
    }
    if is_change && cx.engine.has_fleet() {
        // The next sync repeats an announcement that fails.
        sync::announce_private_terms(&cx.engine).unwrap_or_else(|error| cx.engine.log(error));
    }
    cx.show(
        &policy::load_private_terms(&cx.engine)?,
        |terms| match terms.len() {
            0 => "The private list is empty. Add to it with `postbox wall private add TERM`."
                .to_owned(),
            n => format!(
                "{}, kept on this machine only:\n  {}",
                text::format_count(n, "private term"),
                terms.join("\n  ")
            ),
        },
    )
}
