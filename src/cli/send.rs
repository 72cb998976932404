use std::path::PathBuf;

use clap::builder::ArgPredicate;

use super::attachment_review;
use super::context::Context;
use super::input::BodyArgs;
use super::progress;
use crate::commands::send::{SendOptions, SendResult};
use crate::commands::{attachments, held, send};
use crate::engine::{Actor, letter_builder};
use crate::mail::{Draft, Id, Kind, Persist};
use crate::{Result, present};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Names, roles or groups, separated by commas, or `all` for the board
    #[arg(long, value_name = "NAMES", required = true)]
    to: Vec<String>,
    /// Whose business it is: the firm or one of its clients (required)
    // Checked by hand, so that the error can list the fleet's origins.
    #[arg(long)]
    origin: Option<String>,
    /// Up to 200 characters
    #[arg(long, allow_hyphen_values = true)]
    subject: String,
    /// The letter that this one answers
    #[arg(long, value_name = "ID")]
    reply_to: Option<Id>,
    /// File an fyi in the recipient's memory too
    #[arg(long, value_parser = ["memory"], ignore_case = true)]
    persist: Option<String>,
    #[command(flatten)]
    common: LetterArgs,
}

// What `send` and `reply` share. A doc comment here would replace their own help lines.
#[derive(clap::Args)]
pub(super) struct LetterArgs {
    #[command(flatten)]
    body: BodyArgs,
    /// fyi, heads-up, question or delegate
    #[arg(
        long,
        default_value = "fyi",
        default_value_if("options", ArgPredicate::IsPresent, "question")
    )]
    kind: Kind,
    /// An answer that the recipient can choose; give 2 to 9, which makes the letter a question
    #[arg(long = "option", value_name = "TEXT", allow_hyphen_values = true)]
    options: Vec<String>,
    /// The day that an answer is needed by: YYYY-MM-DD, `tomorrow` or a weekday
    #[arg(long, value_name = "DATE")]
    due: Option<String>,
    /// Give the ask to the first recipient who takes, answers or closes it
    #[arg(long)]
    any: bool,
    /// Put it ahead of other mail
    #[arg(long)]
    urgent: bool,
    /// What it is about: pr:112, node:ID, gate:NAME, a URL or a path in the repo
    #[arg(long = "ref", value_name = "REF")]
    refs: Vec<String>,
    /// A file to send with it; up to 10, of 10 MiB each and 25 MiB together
    #[arg(long = "attach", value_name = "FILE")]
    attachments: Vec<PathBuf>,
    /// Encrypt the body and the files to the sender's and recipients' machines
    #[arg(long)]
    sealed: bool,
    /// Refuse a recipient that no live session holds
    #[arg(long)]
    live: bool,
    /// Store it, and leave the push to the next sync
    #[arg(long)]
    no_push: bool,
    /// Send it even if the same letter went in the last 10 minutes
    #[arg(long)]
    again: bool,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let Some(origin) = args.origin else {
        return Err(
            letter_builder::build_no_origin_error(&cx.engine.load_roster()?)
                .context("`--origin` is required"),
        );
    };
    let addressed = Draft {
        to: args.to.join(","),
        origin,
        subject: args.subject,
        reply_to: args.reply_to,
        persist: args.persist.map(|_| Persist::Memory),
        ..Draft::default()
    };
    args.common.send(
        cx,
        &cx.resolve_actor().map_err(send::mark_not_stored)?,
        addressed,
    )
}

impl LetterArgs {
    pub(super) fn send(self, cx: &Context, actor: &Actor, mut addressed: Draft) -> Result<()> {
        attachments::attach_files(&cx.engine, &mut addressed, &self.attachments)?;
        let due = self
            .due
            .map(|input| send::parse_due_date(&cx.engine, &input));
        let mut draft = Draft {
            kind: self.kind,
            due: due.transpose().map_err(|error| error.context("`--due`"))?,
            urgent: self.urgent,
            refs: self.refs,
            sealed: self.sealed || addressed.sealed,
            options: self.options,
            any: self.any,
            body: if addressed.choice.is_some() && !self.body.is_given() {
                addressed.body
            } else {
                self.body.read()?
            },
            ..addressed
        };
        let options = SendOptions {
            live: self.live,
            again: self.again,
            no_push: self.no_push,
        };
        let result = match attachment_review::confirm_unreadable(cx, actor, &mut draft)? {
            Some(proof) => send::send_confirmed(&cx.engine, proof, actor, &draft, options),
            None => send::send_letter(&cx.engine, actor, &draft, options),
        };
        report_send_result(cx, result?)
    }
}

/// Prints `result`. A held letter is an error, and is printed on stdout for `--json`.
pub(super) fn report_send_result(cx: &Context, result: SendResult) -> Result<()> {
    match result {
        // The letter is stored: failing now would make its sender send it again.
        SendResult::Sent(mut sent) => {
            if !sent.letter.attachments.is_empty() {
                sent.notes.extend(progress::finish_transfers(
                    &cx.engine,
                    Some(&sent.letter.id),
                ));
            }
            cx.show(&*sent, present::format_sent).or(Ok(()))
        }
        SendResult::Held(letter) => {
            if cx.json {
                cx.show(&letter, |_| String::new())?;
            }
            Err(held::build_held_error(&letter))
        }
    }
}
