use serde_json::json;

use super::context::Context;
use crate::commands::away;
use crate::mail::Name;
use crate::{Result, present};

#[derive(clap::Args)]
pub(super) struct Args {
    /// When you are back: a date, `tomorrow`, a weekday, `next week` or `7d`, with a time if needed
    #[arg(long, value_name = "WHEN", required_unless_present = "clear")]
    until: Option<String>,
    /// Who also gets your new asks until then
    #[arg(long, value_name = "NAME")]
    cover: Option<Name>,
    /// End it now
    #[arg(long, conflicts_with_all = ["until", "cover"])]
    clear: bool,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let actor = cx.resolve_actor()?;
    let away = args
        .until
        .map(|until| away::parse_away(&cx.engine, &until, args.cover))
        .transpose()?;
    let status = away::set_away(&cx.engine, &actor, away.clone())?;
    cx.show(
        &json!({ "name": actor.name, "away": away, "state": status }),
        |_| present::format_away(&actor.name, away.as_ref()),
    )
}
