use std::path::PathBuf;

use super::context::Context;
use super::progress;
use crate::commands::attachments;
use crate::mail::Id;
use crate::{Result, present};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Copy a letter's files into a directory, downloading them first if necessary
    Save {
        /// The letter
        id: Id,
        /// One file's name; without it, all are saved
        name: Option<String>,
        /// It is created if necessary, and no file in it is overwritten
        #[arg(long, value_name = "DIRECTORY")]
        output: PathBuf,
    },
}

pub(super) fn run(cx: &Context, Command::Save { id, name, output }: Command) -> Result<()> {
    let saved = progress::with_transfer_bar(|download| {
        attachments::save_attachments(&cx.engine, &id, name.as_deref(), &output, download)
    })?;
    cx.show(&saved, |saved| {
        let lines = saved
            .iter()
            .map(|file| format!("Saved {}\n", present::format_attachment(file)));
        lines.collect()
    })
}
