//! A worker's final message: a reply, unless its first line is one of a few words.

use crate::mail::{Header, Kind, Triage};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum WorkerResponse<'a> {
    Reply(Kind, &'a str),
    /// The delegated work is done; this is the closing note.
    Close(&'a str),
    Triage(Triage),
}

impl<'a> WorkerResponse<'a> {
    /// The part of the prompt that [`Self::parse`] relies on.
    pub(crate) fn describe_choices(letter: &Header) -> String {
        if !letter.kind.is_ask() {
            return "Answer with one word. TASK: it gives you something to do. \
                    IGNORE: it does not concern you. CLARIFY: \
                    a person should look at it. Nothing is sent to its writer."
                .to_owned();
        }
        let done = match letter.kind {
            Kind::Delegate => {
                " The work then stays on your task list, unless \
                 you have finished it and make DONE the first line."
            }
            _ => "",
        };
        format!(
            "Your final message is sent to {} as your reply, word for \
             word.{done} To ask something back instead, make QUESTION the \
             first line. If only a person can deal with it, write just CLARIFY.",
            letter.from
        )
    }

    pub(crate) fn parse(kind: Kind, message: &'a str) -> Self {
        let message = message.trim();
        let (first, rest) = message.split_once(['\n', ':']).unwrap_or((message, ""));
        let word = first.trim_matches(|c: char| !c.is_alphanumeric());
        let rest = rest.strip_prefix("** ").unwrap_or(rest).trim();
        if !kind.is_ask() {
            // An unrecognised response is left for a person, since no session will get the letter.
            return Self::Triage(match word.to_ascii_uppercase().as_str() {
                "TASK" => Triage::Task,
                "IGNORE" => Triage::Ignore,
                _ => Triage::Clarify,
            });
        }
        match word {
            "CLARIFY" => Self::Triage(Triage::Clarify),
            "QUESTION" => Self::Reply(Kind::Question, rest),
            "DONE" if kind == Kind::Delegate => {
                Self::Close(if rest.is_empty() { "Done." } else { rest })
            }
            _ => Self::Reply(Kind::Fyi, message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formatted_keyword_is_parsed_and_prose_is_a_reply() {
        let asks_back = WorkerResponse::Reply(Kind::Question, "Which deck?");
        for message in [
            "QUESTION\nWhich deck?",
            "**QUESTION**\r\n\r\nWhich deck?",
            "**QUESTION:** Which deck?",
        ] {
            assert_eq!(WorkerResponse::parse(Kind::Question, message), asks_back);
        }
        for prose in [
            "Question: which deck? The new one.",
            "DONE\nYes.",
            "Done: all of it.",
        ] {
            assert_eq!(
                WorkerResponse::parse(Kind::Question, prose),
                WorkerResponse::Reply(Kind::Fyi, prose)
            );
        }
        assert_eq!(
            WorkerResponse::parse(Kind::Delegate, "DONE\nSent."),
            WorkerResponse::Close("Sent.")
        );
        assert_eq!(
            WorkerResponse::parse(Kind::HeadsUp, "`Task`."),
            WorkerResponse::Triage(Triage::Task)
        );
        assert_eq!(
            WorkerResponse::parse(Kind::HeadsUp, "Hard to say."),
            WorkerResponse::Triage(Triage::Clarify)
        );
    }
}
