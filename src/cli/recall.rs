use super::context::Context;
use crate::Result;
use crate::commands::recall;
use crate::mail::Id;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A letter of your own
    id: Id,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    cx.show(
        &recall::recall_letter(&cx.engine, &cx.resolve_actor()?, &args.id)?,
        |recall| recall.describe().join("\n"),
    )
}
