use super::context::Context;
use crate::commands::read;
use crate::mail::Id;
use crate::query::views::LetterView;
use crate::{Result, text};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "ID", required = true)]
    ids: Vec<Id>,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let actor = cx.resolve_actor()?;
    let letters = read::find_own_letters(&cx.engine, &actor, &args.ids)?;
    read::confirm_letters(&cx.engine, &actor, &letters)?;
    let views: Vec<_> = letters
        .into_iter()
        .map(|letter| LetterView {
            body: None,
            ..letter.view
        })
        .collect();
    cx.show(&views, |views| {
        format!(
            "Marked {} as delivered.",
            text::format_count(views.len(), "letter")
        )
    })
}
