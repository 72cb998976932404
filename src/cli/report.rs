use super::context::Context;
use super::input::QueryArgs;
use crate::{Result, present, query};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The start of the period, such as monday, 30d or 2027-01-08; seven days ago if there is no
    /// time here or in the query
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    #[command(flatten)]
    query: QueryArgs,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let input = args.query.resolve(&cx.engine)?;
    let report = query::get_report(&cx.engine, &input, args.since.as_deref())?;
    cx.show(&report, present::format_report)
}
