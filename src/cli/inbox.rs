use super::context::Context;
use super::input::LimitArgs;
use crate::{Result, present, query};

#[derive(clap::Args)]
pub(super) struct Args {
    /// List the letters that are dealt with too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    limit: LimitArgs,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let letters = query::list_inbox(
        &cx.engine,
        &cx.resolve_actor()?.name,
        args.all,
        args.limit.get_row_count(),
    )?;
    cx.show_listing(&letters, |letters| {
        present::format_letters(letters, cx.engine.now(), "Nothing is waiting.")
    })
}
