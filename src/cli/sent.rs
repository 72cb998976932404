use super::context::Context;
use super::input::LimitArgs;
use crate::{Result, present, query};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    limit: LimitArgs,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let letters = query::list_sent(
        &cx.engine,
        &cx.resolve_actor()?.name,
        args.limit.get_row_count(),
    )?;
    cx.show_listing(&letters, |letters| {
        present::format_letters(letters, cx.engine.now(), "Nothing has been sent.")
    })
}
