use super::context::Context;
use crate::commands::working;
use crate::platform::files;
use crate::{Result, present};

#[derive(clap::Args)]
pub(super) struct Args {
    /// What you are doing, in up to 200 characters
    text: Vec<String>,
    /// A file or folder that you are changing
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
    /// Remove the note
    #[arg(long, conflicts_with_all = ["text", "paths"])]
    clear: bool,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let (engine, actor) = (&cx.engine, cx.resolve_actor()?);
    if args.clear {
        working::clear_note(engine, &actor)?;
    } else if !args.text.is_empty() || !args.paths.is_empty() {
        let directory = files::get_working_directory();
        working::set_note(
            engine,
            &actor,
            &args.text.join(" "),
            &args.paths,
            &directory,
        )?;
    }
    cx.show(&working::get_note(engine, &actor)?, |note| {
        present::format_own_note(note.as_ref(), engine.now())
    })
}
