//! A sample agency of two machines on a local remote, built through the real engine.

mod builder;
mod history;
mod script;

use std::path::Path;

use self::builder::DemoBuilder;
use self::script::Script;
use crate::Result;
use crate::engine::Engine;
use crate::error::SetupError;
use crate::platform::{Clock, files};

/// Written last, so that only a finished demo is opened again.
const MARKER_FILE: &str = "postbox-demo";

/// Builds the demo in the empty `directory`, with older mail to make `letters` in total. Returns
/// the first machine's engine.
pub(crate) fn build_demo(
    directory: &Path,
    letters: usize,
    progress: &dyn Fn(usize),
) -> Result<Engine> {
    let script = Script::load_embedded()?;
    let directory = &std::path::absolute(directory)?;
    let opened = Engine::new(
        directory.join(script.machines[0].name.as_str()),
        Clock::default(),
    );
    if directory.join(MARKER_FILE).exists() && letters == 0 {
        return Ok(opened);
    }
    if directory
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some())
    {
        return Err(SetupError::DemoDirectoryNotEmpty {
            path: directory.clone(),
        }
        .into());
    }
    files::create_private_directory(directory)?;
    let builder = DemoBuilder::create_fleet(directory, &script)?;
    let sent_count = script.letters.iter().filter(|letter| !letter.held).count();
    history::write_history(&builder, letters.saturating_sub(sent_count), progress)?;
    builder.run_script()?;
    files::write_atomically(&directory.join(MARKER_FILE), b"")?;
    Ok(opened)
}
