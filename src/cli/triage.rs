use super::context::Context;
use crate::Result;
use crate::commands::triage;
use crate::mail::{Id, Triage};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A letter addressed to you; a founder can make any letter a task
    id: Id,
    #[arg(ignore_case = true)]
    verdict: TriageArgument,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TriageArgument {
    /// Keep it in `postbox tasks` until it is closed
    Task,
    /// Nothing to do
    Ignore,
    /// Leave it for a person, under Needs you
    Clarify,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let triage = match args.verdict {
        TriageArgument::Task => Triage::Task,
        TriageArgument::Ignore => Triage::Ignore,
        TriageArgument::Clarify => Triage::Clarify,
    };
    let letter = triage::triage_letter(&cx.engine, &cx.resolve_actor()?, &args.id, triage)?;
    let outcome = match triage {
        Triage::Task => "is a task now; `postbox close` ends it",
        Triage::Ignore if letter.open => {
            "is ignored, but an ask stays open until it is answered or closed"
        }
        Triage::Ignore => "is ignored",
        Triage::Clarify => "is left for a person, under Needs you",
    };
    cx.show(&letter, |letter| {
        format!("Letter {} {outcome}.", letter.id.short())
    })
}
