use std::path::PathBuf;

use clap::CommandFactory;
use serde_json::json;

use super::Cli;
use super::context::Context;
use crate::Result;
use crate::error::CliError;
use crate::platform::files;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to write them, such as ~/.local/share/man/man1
    #[arg(value_name = "FOLDER")]
    output_directory: PathBuf,
}

pub(super) fn run(cx: &Context, Args { output_directory }: Args) -> Result<()> {
    let output_directory = files::expand_home(output_directory);
    std::fs::create_dir_all(&output_directory)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), &output_directory))
        .map_err(|source| CliError::OutputUnwritable {
            output_directory: output_directory.clone(),
            source,
        })?;
    cx.show(&json!({ "folder": output_directory }), |_| {
        format!(
            "Wrote a man page for each command to {}.",
            output_directory.display()
        )
    })
}
