use clap::CommandFactory;

use super::Cli;
use super::context::Context;
use crate::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    shell: clap_complete::Shell,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "postbox", &mut script);
    cx.show(&*String::from_utf8_lossy(&script), str::to_owned)
}
