use std::time::Duration;

use super::context::Context;
use super::drain;
use crate::Result;
use crate::commands::wait;
use crate::error::CliError;
use crate::mail::Id;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Wait only for a reply to this letter
    #[arg(long, value_name = "ID")]
    reply_to: Option<Id>,
    /// Give up after this many seconds, with exit code 1
    #[arg(long, value_name = "SECONDS", default_value_t = 100)]
    timeout: u64,
}

pub(super) fn run(cx: &mut Context, args: Args) -> Result<()> {
    let actor = cx.resolve_actor()?;

    let letters;
    (cx.engine, letters) = wait::wait_for_mail(
        cx.take_engine(),
        &actor,
        args.reply_to.as_ref(),
        Duration::from_secs(args.timeout),
    )?;
    if letters.is_empty() {
        return Err(CliError::WaitTimedOut {
            timeout_seconds: args.timeout,
            is_for_reply: args.reply_to.is_some(),
        }
        .into());
    }
    drain::print_and_confirm(cx, &actor, letters)
}
