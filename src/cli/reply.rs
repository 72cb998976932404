use super::context::Context;
use super::send::LetterArgs;
use crate::Result;
use crate::commands::send;
use crate::commands::send::reply;
use crate::error::CliError;
use crate::mail::Id;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The letter to reply to
    id: Id,
    /// Whose business it is, if not the same as the letter's
    #[arg(long)]
    origin: Option<String>,
    /// In place of "Re: " and the letter's subject
    #[arg(long, allow_hyphen_values = true)]
    subject: Option<String>,
    /// Reply to its other recipients too
    #[arg(long)]
    all: bool,
    /// Answer with this option of the question, counted from 1; no text is needed
    #[arg(long, value_name = "N")]
    choose: Option<usize>,
    #[command(flatten)]
    common: LetterArgs,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let actor = cx.resolve_actor().map_err(send::mark_not_stored)?;
    let mut draft = reply::build_reply_draft(&cx.engine, &actor, &args.id, args.all)?;
    if let Ok(sender) = draft.to.parse()
        && let Err(unknown_mailbox) = cx.engine.load_roster()?.get_mailbox(&sender)
    {
        return Err(CliError::UnknownReplyRecipient {
            id: args.id,
            source: Box::new(unknown_mailbox.into()),
        }
        .into());
    }
    if let Some(choice) = args.choose {
        draft = reply::choose_option(&cx.engine, draft, choice)?;
    }
    draft.origin = args.origin.unwrap_or(draft.origin);
    draft.subject = args.subject.unwrap_or(draft.subject);
    args.common.send(cx, &actor, draft)
}
