//! A failure of another program, or of the desktop.

#[derive(Debug, thiserror::Error)]
pub enum PlatformError {
    #[error("{program} did not finish in time")]
    ProgramTimedOut { program: String },
    #[error("{program} failed")]
    ProgramFailed { program: String },
    #[error("{program} said: {stderr}")]
    ProgramReported { program: String, stderr: String },
    #[error("cannot serialise the launchd job: {source}")]
    Plist { source: plist::Error },
    #[error("neither osascript nor notify-send is here to show notices")]
    NoNotifier,
    #[error("Postbox opens only web addresses")]
    NotWebUrl,
    #[error("there is no browser to open here")]
    NoBrowser,
    #[error("`{editor}` {failure}")]
    Editor {
        editor: String,
        failure: EditorFailure,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum EditorFailure {
    #[error("is not a command")]
    InvalidCommand,
    #[error("could not be started")]
    Spawn,
    #[error("ended with an error")]
    ExitStatus,
    #[error("did not save plain text")]
    Encoding,
    #[error("came back at once, with nothing changed")]
    DidNotWait,
}
