use super::context::Context;
use super::drain;
use crate::Result;
use crate::commands::read;
use crate::mail::Id;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The letter: its whole id, or the last 8 characters
    id: Id,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let actor = cx.resolve_actor()?;
    let mut letter = read::read_letter(&cx.engine, &actor, &args.id)?;
    read::offer_letters(&cx.engine, &actor, std::slice::from_mut(&mut letter))?;
    let preamble = drain::build_preamble(cx, &actor, &letter);
    if cx.try_show(&letter, |_| {
        preamble + &letter.format_entry(cx.engine.now())
    })? {
        read::confirm_letters(&cx.engine, &actor, &[letter])?;
    }
    Ok(())
}
