//! Edits text in the user's editor.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::error::{EditorFailure, PlatformError};
use crate::{Result, text};

/// An editor that exits sooner, with no change, has forked instead of waiting.
const MIN_EDIT_DURATION: Duration = Duration::from_secs(1);

/// `$VISUAL`, `$EDITOR`, or else an editor that shows its own keys.
pub(crate) fn get_editor_command() -> String {
    ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|command| !command.trim().is_empty())
        .unwrap_or_else(|| "nano".to_owned())
}

/// Runs `editor`, which may include arguments, on a private file in `directory`, and returns the
/// saved text.
pub(crate) fn edit_text(editor: &str, text: &str, directory: &Path) -> Result<String> {
    let build_error = |failure| PlatformError::Editor {
        editor: editor.to_owned(),
        failure,
    };
    let words = match Path::new(editor).is_file() {
        true => vec![editor.to_owned()],
        false => shlex::split(editor).unwrap_or_default(),
    };
    let (program, arguments) = words
        .split_first()
        .ok_or_else(|| build_error(EditorFailure::InvalidCommand))?;

    let mut file = tempfile::Builder::new()
        .prefix("letter-")
        .suffix(".md")
        .tempfile_in(directory)?;
    file.write_all(text.as_bytes())?;
    let started = Instant::now();
    let status = Command::new(program)
        .args(arguments)
        .arg(file.path())
        .status();
    if !status
        .map_err(|_| build_error(EditorFailure::Spawn))?
        .success()
    {
        return Err(build_error(EditorFailure::ExitStatus).into());
    }
    // By path: many editors save by replacing the file.
    let saved = std::fs::read(file.path())?;
    let saved = text::decode(&saved).map_err(|_| build_error(EditorFailure::Encoding))?;
    if saved == text && started.elapsed() < MIN_EDIT_DURATION {
        return Err(build_error(EditorFailure::DidNotWait).into());
    }
    Ok(saved.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_work_and_each_failure_names_its_fix() {
        let directory = tempfile::tempdir().unwrap();
        let edit = |editor| {
            edit_text(editor, "one", directory.path())
                .map_err(|error| error.to_report().to_string())
        };
        assert_eq!(edit(r#"sh -c 'printf " two" >> "$0"'"#).unwrap(), "one two");
        assert!(
            edit("no-such-editor --wait")
                .unwrap_err()
                .contains("Set EDITOR")
        );
        assert!(edit("false").unwrap_err().contains("ended with an error"));
        assert!(edit("true").unwrap_err().contains("code --wait"));
        assert_eq!(std::fs::read_dir(directory.path()).unwrap().count(), 0);
    }
}
