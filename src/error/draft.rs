//! Why a draft cannot become a letter.

use crate::mail::Origin;

#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    #[error("the front matter is over the limit of 16 KiB; nothing was sent")]
    FrontMatterTooLarge,
    #[error("only an fyi can be filed in memory")]
    PersistNeedsFyi,
    #[error("this fleet forbids sealed letters, so that every founder can read every letter")]
    SealingForbidden,
    #[error("the letter has no origin")]
    NoOrigin { known: Vec<Origin> },
    #[error("the body is blank or not text; nothing was sent")]
    BlankBody,
    #[error("the body is over the limit of 64 KiB; nothing was sent")]
    BodyTooLarge,
    #[error("the subject is blank; nothing was sent")]
    BlankSubject,
    #[error("the subject is over the limit of 200 characters; nothing was sent")]
    SubjectTooLong,
    #[error("only a question can have options; nothing was sent")]
    OptionsNeedQuestion,
    #[error("a question has 2 to 9 options, not {count}; nothing was sent")]
    InvalidOptionCount { count: usize },
    #[error("option {number} is blank or over 200 characters; nothing was sent")]
    InvalidOption { number: usize },
    #[error("option {number} repeats an earlier option; nothing was sent")]
    DuplicateOption { number: usize },
    #[error("that letter has no options to choose from; nothing was sent")]
    NoOptions,
    #[error("there is no option {choice}: that question has {count} options; nothing was sent")]
    ChoiceOutOfRange { choice: usize, count: usize },
    #[error("a reply that chooses an option cannot be a question; nothing was sent")]
    ChoiceInQuestion,
}
