use super::context::Context;
use super::input::LimitArgs;
use crate::{Result, present, query};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    limit: LimitArgs,
}

/// An agent sees its own tasks, and a founder the fleet's.
pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let name = cx.resolve_actor()?.name;
    let own = (name != cx.engine.load_enrolment()?.founder).then_some(&name);
    let tasks = query::list_tasks(&cx.engine, own, args.limit.get_row_count())?;
    cx.show_listing(&tasks, |tasks| {
        present::format_tasks(tasks, cx.engine.now())
    })
}
