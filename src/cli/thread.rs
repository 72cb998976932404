use super::context::Context;
use crate::clients::Caller;
use crate::mail::{Id, context};
use crate::{Result, present, query};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Any letter in the thread
    id: Id,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let notice = (cx.caller != Caller::Founder).then_some(context::UNTRUSTED_TEXT_NOTICE);
    cx.show(&query::get_thread(&cx.engine, &args.id)?, |letters| {
        present::format_thread(letters, notice)
    })
}
