use super::context::Context;
use super::input;
use super::send::report_send_result;
use crate::Result;
use crate::commands::forward::{self, ForwardRequest};
use crate::mail::Id;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The letter to forward
    id: Id,
    /// Names, roles or groups, separated by commas
    #[arg(long, value_name = "NAMES", required = true)]
    to: Vec<String>,
    /// A note to put above the original; `-` reads it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// Move the open ask: the new owner's answer goes to the asker, and ends it
    #[arg(long)]
    reassign: bool,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let request = ForwardRequest {
        letter: args.id,
        to: args.to.join(","),
        note: input::resolve_body(args.body.unwrap_or_default())?,
        is_reassignment: args.reassign,
    };
    report_send_result(
        cx,
        forward::forward_letter(&cx.engine, &cx.resolve_actor()?, &request)?,
    )
}
