use super::context::Context;
use crate::commands::wait;
use crate::mail::Id;
use crate::{Result, present};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The ask
    id: Id,
}

pub(super) fn run(cx: &mut Context, args: Args) -> Result<()> {
    let actor = cx.resolve_actor()?;
    let letter = wait::take_and_wait(cx.take_engine(), &actor, &args.id)?;
    cx.show(&letter, present::format_taken)
}
