use super::context::Context;
use super::send::report_send_result;
use crate::Result;
use crate::commands::nudge;
use crate::mail::Id;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The open ask
    id: Id,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    report_send_result(
        cx,
        nudge::nudge_ask(&cx.engine, &cx.resolve_actor()?, &args.id)?,
    )
}
