use serde_json::json;

use super::context::Context;
use super::progress;
use crate::commands::{resend, spool};
use crate::mail::Id;
use crate::{Result, text};

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(super) struct Args {
    /// A letter that was sent from this machine
    id: Option<Id>,
    /// Put back a deleted branch, this machine's letters and receipts, and the roster (founders
    /// only)
    #[arg(long)]
    all: bool,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let Some(id) = args.id else {
        let proof = cx.require_founder("resend --all")?;
        let letters = resend::resend_all(&cx.engine, proof)?;
        progress::finish_transfers(&cx.engine, None);
        return cx.show(&json!({ "resent": letters }), |_| {
            format!(
                "The remote has all that this machine can put back; {} went again.",
                text::format_count(letters, "letter")
            )
        });
    };
    let letter = if cx.engine.is_sandboxed() {
        spool::request_resend(&cx.engine, &cx.resolve_actor()?, &id)
    } else {
        resend::resend_letter(&cx.engine, &id)
    };
    let letter = letter?;
    progress::finish_transfers(&cx.engine, Some(&letter.id));
    cx.show(&letter, |letter| {
        let (short, state) = (letter.id.short(), letter.state);
        if short == id.short() {
            format!("Letter {short}: {state}. Nobody gets it twice.")
        } else {
            format!(
                "Sealed again for the machines that read it now, as {short}: {state}. The first \
                 is recalled."
            )
        }
    })
}
