use std::path::PathBuf;

use super::context::Context;
use super::digest;
use super::progress::LazyProgressBar;
use crate::clients::Caller;
use crate::engine::identity::require_founder;
use crate::platform::files;
use crate::setup::demo;
use crate::{Result, tui};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Build it in this folder and keep it. The two homes are `laptop` and `mini` inside it
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// Add older mail, to make this many letters
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    letters: usize,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let scratch = tempfile::Builder::new().prefix("postbox-demo-").tempdir()?;
    let bar = LazyProgressBar::default();
    bar.show("Building the sample fleet", None);
    let engine = demo::build_demo(
        args.dir
            .map(files::expand_home)
            .as_deref()
            .unwrap_or(scratch.path()),
        args.letters,
        &|done| bar.show("Writing letters", Some((done, args.letters))),
    );
    drop(bar);
    let engine = engine?;
    if cx.is_interactive() {
        // The sample fleet is disposable, so any caller acts as its founder.
        let proof = require_founder(&engine, &Caller::Founder, "demo")?;
        return tui::run(engine, proof);
    }
    digest::show_digest(cx, &engine, Some(engine.load_enrolment()?.founder))
}
