use serde_json::json;

use super::context::Context;
use super::progress::LazyProgressBar;
use crate::commands::purge;
use crate::commands::purge::{PurgePreview, PurgeTarget};
use crate::error::CliError;
use crate::export::{ExportFormat, ExportRequest, ExportSelection};
use crate::mail::{Id, Origin};
use crate::{Result, present, text};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").required(true))]
pub(super) struct Args {
    /// The letter to erase
    #[arg(group = "target")]
    id: Option<Id>,
    /// Erase every letter with this origin
    #[arg(long, group = "target")]
    origin: Option<Origin>,
    /// Erase the replies to that letter too, since they repeat its subject
    #[arg(long, conflicts_with = "origin")]
    with_replies: bool,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let proof = cx.require_founder("purge")?;
    let target = args
        .id
        .map(if args.with_replies {
            PurgeTarget::WithReplies
        } else {
            PurgeTarget::Letter
        })
        .or(args.origin.map(PurgeTarget::Origin))
        .ok_or(CliError::NoPurgeTarget)?;
    let preview = purge::preview_purge(&cx.engine, proof, &target)?;
    if !args.yes {
        cx.show(&preview, |preview| {
            format!(
                "This would erase, for good:\n{}\n{}\n{}",
                present::format_letters(
                    &preview.letters,
                    cx.engine.now(),
                    "Only unsent, deleted or once-purged letters, if any. `postbox origin list` \
                     shows the origins.\n"
                ),
                describe_limits(preview),
                describe_export(cx, &target)
            )
        })?;
        if !cx.is_interactive() || !confirm_purge(cx, &preview)? {
            return Err(CliError::PurgeNotConfirmed.into());
        }
    }
    let erased = {
        let bar = LazyProgressBar::default();
        bar.show(
            "Rewriting the history, which takes a while if it is long",
            None,
        );
        purge::purge_letters(&cx.engine, proof, &target)?
    };
    let result = json!({
        "purged": erased,
        "surviving_replies": preview.surviving_replies,
        "out_of_reach": preview.out_of_reach,
    });
    cx.show(&result, |_| {
        format!(
            "Erased {}. The other machines erase their copies at their next sync.\n{}",
            text::format_count(erased, "letter"),
            describe_limits(&preview)
        )
    })
}

fn describe_export(cx: &Context, target: &PurgeTarget) -> String {
    match target {
        _ if cx.is_interactive() => "Type `export` to keep a copy as Markdown first.".to_owned(),
        PurgeTarget::Origin(origin) => format!(
            "To keep a copy first: postbox export origin:{origin} --format markdown --output FOLDER"
        ),
        PurgeTarget::Letter(id) | PurgeTarget::WithReplies(id) => {
            format!("To keep a copy first: postbox thread {id} > FILE.md")
        }
    }
}

/// A failed export ends the command, so that nothing is erased without its copy.
fn confirm_purge(cx: &Context, preview: &PurgePreview) -> Result<bool> {
    loop {
        let answer = cx.prompt("Type `erase` to go on:")?;
        if answer != "export" {
            return Ok(answer == "erase");
        }
        let request = ExportRequest {
            selection: ExportSelection::from_letters(&preview.letters),
            format: ExportFormat::Markdown,
            output_path: cx.prompt("The folder for the copy:")?.into(),
        };
        super::export::export_with_progress(cx, &request)?;
    }
}

fn describe_limits(preview: &PurgePreview) -> String {
    let replies = match &preview.surviving_replies[..] {
        [] => String::new(),
        replies => format!(
            "These replies stay, and repeat a subject: {}. `postbox purge ID --with-replies` \
             erases a letter and all that follows it.\n",
            text::join_with_commas(replies.iter().map(Id::short))
        ),
    };
    format!(
        "{replies}A purge cannot reach:\n- {}",
        preview.out_of_reach.join("\n- ")
    )
}
