//! Why an ask was not taken, reassigned, nudged or covered.

use crate::Error;
use crate::mail::{Id, Name};

#[derive(Debug, thiserror::Error)]
pub enum AskError {
    #[error("only a question or a delegation can go to the first who takes it; nothing was sent")]
    AnyNeedsAsk,
    #[error("{owner} has taken ask {}; nothing was changed", .id.short())]
    Taken { id: Id, owner: Name },
    #[error("letter {} is not an open ask; nothing was changed", .id.short())]
    NotOpen { id: Id },
    #[error("ask {} has been reassigned; nothing was changed", .id.short())]
    Reassigned { id: Id },
    #[error("ask {} is not shared, so it is yours without taking it", .id.short())]
    NotShared { id: Id },
    #[error("nobody has the job yet, as far as this machine knows: {source}")]
    ClaimFailed { source: Box<Error> },
    #[error("nobody has the job yet: the request waits for a process outside the sandbox")]
    ClaimPending,
    #[error("ask {} is shared, and you have not taken it; nothing was sent", .id.short())]
    NotTaken { id: Id },
    #[error("only its asker, its owner or a founder can reassign ask {}", .id.short())]
    ReassignForbidden { id: Id },
    #[error("{asker} asked it, and cannot own it too; nothing was sent")]
    ReassignToAsker { asker: Name },
    #[error("only its asker, or a founder who does not owe it, can nudge ask {}", .id.short())]
    NudgeForbidden { id: Id },
    #[error("letter {} is sealed to others; nothing was sent", .id.short())]
    SealedToOthers { id: Id },
    #[error("the forwarded text differs from letter {}; nothing was sent", .id.short())]
    OriginalChanged { id: Id },
    #[error("that time has passed; nothing was changed")]
    AwayInPast,
    #[error("the argument `{name}` is missing; nothing was changed")]
    MissingArgument { name: &'static str },
    #[error("you cannot be your own cover; nothing was changed")]
    OwnCover,
    #[error("{cover} is away too, and cannot cover; nothing was changed")]
    CoverAway { cover: Name },
}
