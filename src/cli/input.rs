//! Arguments that several commands share.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::engine::{Engine, letter_builder};
use crate::error::CliError;
use crate::mail::limits;
use crate::platform::files;
use crate::{Result, query, text};

#[derive(clap::Args)]
#[group(multiple = false)]
pub(super) struct BodyArgs {
    /// Read the text from a file; with neither option, it is read from stdin
    #[arg(long)]
    file: Option<PathBuf>,
    /// The text, in Markdown; `-` reads it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
}

impl BodyArgs {
    pub(super) fn is_given(&self) -> bool {
        self.file.is_some() || self.body.is_some()
    }

    pub(super) fn read(self) -> Result<String> {
        match self.body {
            Some(body) => resolve_body(body),
            None => read_body(self.file.as_deref()),
        }
    }
}

/// Returns the value of a `--body` option, or stdin if that is `-`.
pub(super) fn resolve_body(value: String) -> Result<String> {
    if value == "-" {
        read_body(None)
    } else {
        Ok(value)
    }
}

fn read_body(file: Option<&Path>) -> Result<String> {
    if file.is_none() && io::stdin().is_terminal() {
        eprintln!("Type the text, then press Ctrl+D on a line of its own.");
    }
    // UTF-16 and CRLF can make a body within the limit several times as large on disk.
    let text = Input::read(file, limits::FILE_BYTES)
        .and_then(|input| input.map(Input::into_text).transpose());
    text.map_err(|error| error.context("nothing was sent"))?
        .ok_or_else(letter_builder::build_body_size_error)
}

/// The content of a file or of stdin.
pub(super) struct Input {
    /// The path as it was typed, or `stdin`.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// Reads `file`, or stdin for `None` or `-`. Returns `None` once it exceeds `limit` bytes.
    pub(super) fn read(file: Option<&Path>, limit: usize) -> Result<Option<Self>> {
        let file = file.filter(|path| path.as_os_str() != "-");
        let name = file.map_or_else(|| "stdin".to_owned(), |path| path.display().to_string());
        let source: io::Result<Box<dyn Read>> = match file {
            Some(path) => File::open(files::expand_home(path)).map(|file| Box::new(file) as _),
            None => Ok(Box::new(io::stdin())),
        };
        match source.and_then(|source| files::read_up_to(source, limit)) {
            Ok(bytes) => Ok(bytes.map(|bytes| Self { name, bytes })),
            Err(source) => Err(CliError::UnreadableInput { name, source }.into()),
        }
    }

    pub(super) fn into_text(self) -> Result<String> {
        let name = self.name;
        match text::decode(&self.bytes) {
            // TextEdit's default, whose escapes would hide words from the wall.
            Ok(text) if text.starts_with(r"{\rtf") => Err(CliError::RichTextInput { name }.into()),
            Ok(text) => Ok(text.into()),
            Err(reason) => Err(CliError::UndecodableInput {
                name,
                reason: reason.to_string(),
            }
            .into()),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct LimitArgs {
    /// How many to list; 0 lists all
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

impl LimitArgs {
    pub(super) fn get_row_count(&self) -> usize {
        match self.limit {
            0 => usize::MAX,
            limit => limit,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct QueryArgs {
    /// Words, "phrases" and filters: from:NAME, to:NAME, origin:NAME, kind:KIND, after:WHEN,
    /// before:WHEN, is:open|overdue|unread|urgent|snoozed and has:attachment
    #[arg(index = 1, allow_hyphen_values = true)]
    query: Option<String>,
    // Apart from `query`, since a list that allows hyphens would swallow the options after it.
    #[arg(index = 2, hide = true)]
    more: Vec<String>,
    /// Add the query of a saved view
    #[arg(long, value_name = "NAME")]
    view: Option<String>,
}

impl QueryArgs {
    /// The arguments as one query. `-paid` is a word, but `--paid` and `-p` are unknown options
    /// unless they follow `--`.
    pub(super) fn resolve(&self, engine: &Engine) -> Result<String> {
        let first = self.query.as_deref().unwrap_or_default();
        let is_option = match first.as_bytes() {
            [b'-', b'-', letter, ..] | [b'-', letter] => letter.is_ascii_alphabetic(),
            _ => false,
        };
        let mut unescaped = std::env::args_os().take_while(|arg| arg != "--");
        if is_option && unescaped.any(|arg| arg == first) {
            let option = first.to_owned();
            return Err(CliError::UnknownOption { option }.into());
        }
        let view = self
            .view
            .as_ref()
            .map(|name| query::find_saved_view(engine, name));
        let saved_query = view.transpose()?.map(|view| view.query);
        let parts = saved_query.iter().chain(&self.query).chain(&self.more);
        Ok(Vec::from_iter(parts.map(String::as_str)).join(" "))
    }
}
