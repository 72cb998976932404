//! The inputs and outputs of [`super::update`].

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Size;

use super::command::{Command, CommandResult};
use super::markdown::{CodeBlock, Highlights};
use super::query::{Query, QueryResult};
use crate::Result;

pub enum Event {
    Key(KeyEvent),
    Paste(String),
    Mouse(MouseEvent),
    Resize(Size),
    /// Fires several times a second.
    Tick,
    /// The displayed data may be out of date.
    DataChanged,
    Loaded(Query, Result<QueryResult>),
    Highlighted(Highlights),
    CommandFinished(Box<Command>, Result<CommandResult>),
    ExportProgress(String),
    /// The current step of the running sync.
    SyncProgress(String),
    SyncFinished(Result<()>),
    /// The external editor has exited.
    EditorClosed(Result<String>),
    CopyFinished(CopyOutcome),
    /// A termination signal arrived, or the terminal was closed.
    Shutdown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    Load(Query),
    Run(Box<Command>),
    Sync(SyncReason),
    Highlight(Vec<CodeBlock>),
    Copy(String),
    Edit(String),
    CaptureMouse(bool),
    Suspend,
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SyncReason {
    /// No process has synced within the sync interval.
    Periodic,
    /// The outbox has a letter to push.
    AfterSend,
    Manual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CopyOutcome {
    /// The system's clipboard has the text.
    Copied,
    /// The text was sent as OSC 52, which a terminal may ignore and never acknowledges.
    SentToTerminal,
}
