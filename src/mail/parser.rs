//! Reads a file in an inbox, whether Postbox wrote it or a person typed it.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::front_matter::FrontMatter;
use super::invalid_field::{InvalidField, parse_field, parse_or_record};
use super::layout::InboxPath;
use super::{AuthorKind, Header, Id, Kind, Letter, Name, Origin, ParseError, Persist, due, limits};
use crate::text;

/// How the last line of a signed Markdown file starts.
pub const SIGNATURE_PREFIX: &str = "<!-- postbox-sig v1 ";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParsedLetter {
    pub letter: Letter,
    pub invalid_fields: Vec<InvalidField>,
}

/// Reads a letter.
/// `committed` gives the file's commit time, and is asked only if the letter has no date.
pub fn parse_letter(
    bytes: &[u8],
    path: &InboxPath,
    committed: impl FnOnce() -> Timestamp,
) -> Result<ParsedLetter, ParseError> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(ParseError::FileTooLarge);
    }
    let decoded = text::decode(bytes)?;
    let decoded = text::normalise_newlines(&decoded);
    let matter = FrontMatter::parse(strip_signature(&decoded))?;
    let names = |key| {
        matter
            .get_list(key)
            .iter()
            .filter_map(|name| Name::from_display_name(name))
            .collect::<Vec<_>>()
    };
    let name = |key| names(key).into_iter().next();
    let id = |key| matter.get_scalar(key)?.parse::<Id>().ok();
    let is = |key, word: &str| {
        matter
            .get_scalar(key)
            .is_some_and(|value| value.eq_ignore_ascii_case(word))
    };

    let requires = matter.get_list("requires");
    if requires.iter().any(|feature| feature != Header::SEALED) {
        return Err(ParseError::NeedsUpgrade);
    }
    let sealed = !requires.is_empty();
    let mut body = Letter::normalise_body(matter.body);
    if body.is_empty() {
        // As in `message: Ship it today`.
        body = Letter::normalise_body(&matter.collect_unknown_lines());
    }
    if body.len() > limits::BODY_BYTES && !sealed {
        return Err(ParseError::BodyTooLarge);
    }
    let from = name("from").ok_or(ParseError::MissingSender)?;
    let mut unclear = Vec::new();
    let sent = matter
        .get_scalar("sent")
        .or_else(|| matter.get_scalar("date"));
    let sent = parse_or_record(InvalidField::Sent, sent, &mut unclear, |typed| {
        parse_timestamp(&typed)
    })
    .unwrap_or_else(|| infer_sent_time(path, committed()));
    let due = parse_or_record(
        InvalidField::Due,
        matter.get_scalar("due"),
        &mut unclear,
        |typed| due::parse(&typed, TimeZone::UTC.to_datetime(sent).date()).ok(),
    );
    let header = Header {
        id: id("id").unwrap_or_else(|| Id::derive_from(&[path.path])),
        from,
        to: Some(names("to"))
            .filter(|to| !to.is_empty())
            .unwrap_or_else(|| vec![path.mailbox.clone()]),
        kind: parse_field(InvalidField::Kind, &matter, &mut unclear).unwrap_or(Kind::Fyi),
        origin: parse_field(InvalidField::Origin, &matter, &mut unclear)
            .unwrap_or_else(Origin::unknown),
        subject: derive_subject(matter.get_text("subject"), &body, path),
        sent,
        machine: name("machine"),
        via: names("via"),
        reply_to: parse_field(InvalidField::ReplyTo, &matter, &mut unclear),
        thread: id("thread"),
        due,
        urgent: is("urgent", "true") || is("urgent", "yes"),
        refs: matter
            .get_list("refs")
            .iter()
            .filter_map(|typed| {
                parse_or_record(InvalidField::Refs, Some(typed), &mut unclear, |typed| {
                    typed.parse().ok()
                })
            })
            .collect(),
        persist: is("persist", "memory").then_some(Persist::Memory),
        by: [AuthorKind::Script, AuthorKind::Worker]
            .into_iter()
            .find(|by| is("by", by.as_str())),
        released_by: name("released_by"),
        sealed,
    };
    Ok(ParsedLetter {
        letter: Letter { header, body },
        invalid_fields: unclear,
    })
}

pub fn has_signature_line(bytes: &[u8]) -> bool {
    text::decode(bytes).is_ok_and(|text| strip_signature(&text).len() < text.len())
}

pub(super) fn strip_signature(text: &str) -> &str {
    match text.trim_end().rsplit_once('\n') {
        Some((signed, last)) if last.starts_with(SIGNATURE_PREFIX) => &text[..=signed.len()],
        _ => text,
    }
}

fn parse_timestamp(typed: &str) -> Option<Timestamp> {
    let civil = || {
        typed
            .parse::<jiff::civil::DateTime>()
            .ok()
            .or_else(|| Some(due::parse_date(typed).ok()?.into()))
    };
    let as_in_email = || Some(jiff::fmt::rfc2822::parse(typed).ok()?.timestamp());
    typed
        .parse()
        .ok()
        .or_else(as_in_email)
        .or_else(|| TimeZone::UTC.to_timestamp(civil()?).ok())
}

/// The commit's time, unless the file's name gives another day.
fn infer_sent_time(path: &InboxPath, committed: Timestamp) -> Timestamp {
    let named = path.stem.get(..10).and_then(parse_timestamp);
    named
        .filter(|day| !(0..86_400).contains(&(committed.as_second() - day.as_second())))
        .unwrap_or(committed)
}

fn derive_subject(typed: Option<String>, body: &str, path: &InboxPath) -> String {
    let first_line = || {
        body.lines()
            .next()
            .map(|line| line.trim_start_matches('#').to_owned())
    };
    let line = text::to_single_line(
        &typed
            .or_else(first_line)
            .unwrap_or_else(|| path.stem.to_owned()),
    );
    text::truncate_chars(&line, limits::SUBJECT_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mail::layout::{self, PathKind};

    fn parse_text(text: &str) -> Result<Letter, ParseError> {
        let PathKind::Letter(path) = layout::classify_path("postbox/inbox/Ben/note.md") else {
            panic!("not a letter")
        };
        parse_letter(text.as_bytes(), &path, || Timestamp::UNIX_EPOCH).map(|reading| reading.letter)
    }

    #[test]
    fn parses_manually_written_front_matter() {
        let letter = parse_text(
            "\u{feff}\r\n---\r\nFrom: @Maya\r\nTO: @Ben\r\n\
             subject: Re: deck #2\r\nmood: fine\r\n---\r\nHi\r\n",
        )
        .unwrap();
        assert_eq!(
            (letter.header.from.as_str(), letter.header.to[0].as_str()),
            ("maya", "ben")
        );
        assert_eq!(
            (letter.header.subject.as_str(), letter.body.as_str()),
            ("Re: deck #2", "Hi")
        );
    }

    #[test]
    fn preserves_body_lines_that_resemble_fields() {
        for (text, body) in [
            (
                "from: maya\nhttps://example.com/deck",
                "https://example.com/deck",
            ),
            (
                "From: maya\nCc: ben\nSubject: Plan\nNote: not yet\nThanks",
                "Note: not yet\nThanks",
            ),
            ("from: maya\n# Heading\nText", "# Heading\nText"),
            ("from: maya\n- milk\n- deck", "- milk\n- deck"),
            ("from: maya\nto:\n- ben\n- ana\n\nText", "Text"),
            ("from: maya\n---\nText", "Text"),
            ("to: ben\n# who\nfrom: maya\nPriority: high\n\nText", "Text"),
            (
                "---\nfrom: maya\nmessage: Ship it\n---\n",
                "message: Ship it",
            ),
            ("—-\nfrom: Maya <maya@example.com>\n—\nText", "Text"),
        ] {
            let letter = parse_text(text).unwrap();
            assert_eq!((letter.header.from.as_str(), &*letter.body), ("maya", body));
        }
    }

    #[test]
    fn requires_only_the_from_field() {
        let letter = parse_text("from: maya\n\n# Lunch\nAt noon").unwrap();
        assert_eq!(
            (
                letter.header.subject.as_str(),
                letter.header.origin.as_str()
            ),
            ("Lunch", "unknown")
        );
        assert_eq!(parse_text("Just words"), Err(ParseError::MissingSender));
        assert_eq!(
            parse_text("---\nfrom: maya\nHello"),
            Err(ParseError::UnclosedHeader)
        );
        assert_eq!(
            parse_text("---\nfrom: maya\nrequires: [video]\n---\nHi"),
            Err(ParseError::NeedsUpgrade)
        );
    }
}
