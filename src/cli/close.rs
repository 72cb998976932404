use super::context::Context;
use super::input;
use crate::Result;
use crate::commands::close;
use crate::mail::Id;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The ask or task
    id: Id,
    /// What to tell the other side, in place of "Closed by NAME."
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let letter = close::close_letter(
        &cx.engine,
        &cx.resolve_actor()?,
        &args.id,
        args.body.map(input::resolve_body).transpose()?.as_deref(),
    )?;
    cx.show(&letter, |letter| {
        format!("Closed {}: {}", letter.id.short(), letter.subject)
    })
}
