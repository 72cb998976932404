use std::io::{self, IsTerminal};

use super::context::Context;
use super::input::{LimitArgs, QueryArgs};
use crate::{Result, present, query};

#[derive(clap::Args)]
#[command(mut_arg("query", |arg| arg.required_unless_present("view")))]
pub(super) struct Args {
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    limit: LimitArgs,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let input = args.query.resolve(&cx.engine)?;
    let letters = query::search_letters(&cx.engine, &input, args.limit.get_row_count())?;
    let nothing = if input.contains(':') {
        "No letter matches that query."
    } else if input.contains(char::is_alphanumeric) {
        "No letter has all of those words."
    } else {
        "Search finds words and numbers, not symbols."
    };
    if cx.json || letters.items.is_empty() {
        return cx.show_listing(&letters, |_| nothing.to_owned());
    }
    let has_styles = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let lines = present::format_matches(&letters.items, cx.engine.now(), has_styles);
    cx.print_styled(&(lines + &present::describe_truncation(&letters, "--limit 0")))
}
