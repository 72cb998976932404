//! Why a command on letters, the roster or a binding was not carried out.

use std::path::PathBuf;

use crate::mail::{DeliveryStatus, Id, Name, Origin};
use crate::text;
use crate::wall::Violation;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(
        "that letter is from {sender}, who is not an agent on this machine, so it is still held"
    )]
    ReturnNeedsAgent { sender: Name },
    #[error("the note is blank or over 2,000 bytes, so the letter is still held")]
    InvalidReturnNote,
    #[error("its turn ended with no reply")]
    EmptyWorkerReply,
    #[error("the name {name} is taken by another live session")]
    NameBound { name: Name },
    #[error("letter {} is closed already; nothing was sent", .id.short())]
    AlreadyClosed { id: Id },
    #[error("a private term needs a letter or a digit")]
    InvalidPrivateTerm,
    #[error("that term is not on the private list")]
    UnknownPrivateTerm,
    #[error("no letter has that origin, so nothing was purged")]
    NothingToPurge,
    #[error("{sender} recalled that letter before it reached you")]
    Recalled { sender: Name },
    #[error("letter {} is not addressed to {name}", .id.short())]
    NotRecipient { id: Id, name: Name },
    #[error("only its sender, {sender}, can recall that letter")]
    NotSender { sender: Name },
    #[error("that letter was not sent from this machine")]
    NotSentFromHere,
    #[error("the wall holds the letter that was to take its place")]
    ReplacementHeld { original: Id },
    #[error("the name {name} is taken")]
    NameTaken { name: Name },
    #[error("what an agent is about is at most 200 characters of plain words")]
    InvalidAbout,
    #[error("`unknown` stands for a letter with no origin")]
    ReservedOrigin,
    #[error("{origin} is not one of the fleet's origins")]
    UnknownOrigin { origin: Origin },
    #[error("{reason}")]
    EditConflict { reason: String },
    #[error(
        "no live session holds {}, and `--live` was given; nothing was sent", text::join_with_commas(.names)
    )]
    NoLiveSession { names: Vec<Name> },
    #[error("no letter has the id {id}")]
    UnknownLetter { id: Id },
    #[error("the session id is over {limit} bytes")]
    SessionIdTooLong { limit: usize },
    #[error("letter {} is {status} already, so it cannot be kept open", .id.short())]
    AlreadyEnded { id: Id, status: DeliveryStatus },
    #[error("the working note is blank")]
    BlankWorkingNote,
    #[error("a working note is at most 200 characters and 20 paths")]
    WorkingNoteTooLong,
    #[error("{name} has just left the roster")]
    MailboxRemoved { name: Name },
    #[error("letter {} is held by the wall and was never sent", .id.short())]
    NeverSent { id: Id },
    #[error("that id is ambiguous, so nothing was done")]
    AmbiguousId { candidates: Vec<Id> },
    #[error("no held letter has the id {id}")]
    UnknownHeldLetter { id: Id },
    #[error("{name} is not an agent on this machine")]
    NotLocalAgent { name: Name },
    #[error("letter {} was recalled, so there is nothing to close", .id.short())]
    CloseRecalled { id: Id },
    #[error("letter {} is not an ask or a task, so there is nothing to close", .id.short())]
    NotClosable { id: Id },
    #[error("loop guard: {limit}; nothing was sent")]
    RateLimited { limit: RateLimit },
    #[error(
        "the wall stopped letter {}, which is now held; nothing left this machine", .id.short()
    )]
    Held {
        id: Id,
        violations: Vec<Violation>,
        /// Sentences about what was done to its attachments.
        notes: Vec<String>,
    },
    #[error("the path {} is not a folder", .path.display())]
    NotADirectory { path: PathBuf },
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RateLimit {
    #[error("{sender} has reached the limit of {limit} letters in 10 minutes")]
    Sender { sender: Name, limit: usize },
    #[error(
        "thread {} has reached the limit of {limit} letters between agents in an hour",
        .thread.short()
    )]
    Thread { thread: Id, limit: usize },
}
