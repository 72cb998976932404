//! Parses one file, and verifies its signature against the roster.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;

use crate::mail::layout::{InboxPath, PathKind};
use crate::mail::parser::ParsedLetter;
use crate::mail::{
    ContentHash, Event, Handoff, Id, InvalidField, LetterKey, LineDefect, Name, ParseError,
    Problem, ProblemKind, Roster, layout, limits, parser,
};
use crate::store::Oid;
use crate::store::index::{IndexInput, SignedEvent};
use crate::trust::seal::SealKey;
use crate::trust::{Namespace, verify_signature};

pub(super) enum ParsedFile {
    /// With a problem, if its signature is invalid or a manual header field cannot be parsed.
    Letter(Box<IndexInput>, Option<Problem>),
    Events(Vec<SignedEvent>),
    Handoff(Box<Handoff>),
    Problem(Problem),
    Ignored,
}

/// Where a file came from.
#[derive(Clone, Copy)]
pub(super) enum FileSource {
    /// This machine wrote it, so its signature need not be checked.
    Journal,
    Tip(Oid),
}

pub(super) struct FileVerifier<'a> {
    pub roster: &'a Roster,
    pub machine: &'a Name,
    pub seal_key: &'a (dyn Fn() -> Option<&'a SealKey> + Sync),
    /// For each retired machine, the files that were on the tip when it retired.
    pub before_retirement: BTreeMap<Name, HashSet<Oid>>,
}

impl FileVerifier<'_> {
    /// `bytes` is `None` for a file over the size limit.
    pub(super) fn parse_file(
        &self,
        path: &str,
        bytes: Option<&[u8]>,
        source: FileSource,
        committed: impl Fn() -> Timestamp,
    ) -> ParsedFile {
        let problem = |kind, why: &str, remedy| {
            ParsedFile::Problem(Problem::new(kind, format!("{path} {why}."), remedy))
        };
        let reject_unsigned = || {
            problem(
                ProblemKind::UnreadableFile,
                "is ignored: it has no valid signature from the machine that it names",
                "Delete it.",
            )
        };
        let reject_signer = |name: &Name, namespace, bytes| {
            let key = verify_signature(&self.roster.fleet.id, namespace, bytes);
            match self.roster.machines.get(name).zip(key) {
                None => reject_unsigned(),
                // A replaced machine keeps syncing until it fetches its retirement, which needs no
                // action.
                Some((machine, key)) if !machine.is_active() && machine.has_key(&key) => {
                    ParsedFile::Ignored
                }
                // Whatever signs for it will do so again, so this names no one file.
                Some(_) => ParsedFile::Problem(
                    Problem::new(
                        ProblemKind::UnreadableFile,
                        format!(
                            "Receipts or handoffs in the name of {name} are ignored: \
                             they are not signed by a key that counts for them."
                        ),
                        format!(
                            "Ask its founder about the latest files in {}/{name} \
                             and {}, and delete those that it did not write.",
                            layout::EVENTS,
                            layout::HANDOFFS
                        ),
                    )
                    .with_machine(name),
                ),
            }
        };
        match (layout::classify_path(path), bytes) {
            (PathKind::Letter(inbox), _) => {
                let letter = bytes
                    .ok_or(ParseError::FileTooLarge)
                    .and_then(|bytes| self.parse_letter(&inbox, bytes, source, committed));
                letter.unwrap_or_else(|why| {
                    let kind = if why == ParseError::NeedsUpgrade {
                        ProblemKind::NeedsUpgrade
                    } else {
                        ProblemKind::UnreadableFile
                    };
                    problem(kind, &format!("cannot be read: {why}"), why.remedy())
                })
            }
            (PathKind::Events(machine), Some(bytes))
                if self.is_signed_by(&machine, Namespace::Events, bytes, source) =>
            {
                ParsedFile::Events(
                    Event::parse_lines(bytes)
                        .into_iter()
                        .map(|event| SignedEvent {
                            machine: machine.clone(),
                            event,
                        })
                        .collect(),
                )
            }
            (PathKind::Events(machine), Some(bytes)) => {
                reject_signer(&machine, Namespace::Events, bytes)
            }
            (PathKind::Handoff(agent), Some(bytes)) => match Handoff::parse(bytes) {
                Some(handoff) if handoff.agent == agent => {
                    let machine = &handoff.machine;
                    if self.roster.can_sign_for(machine, &agent)
                        && self.is_signed_by(machine, Namespace::Handoff, bytes, source)
                    {
                        ParsedFile::Handoff(handoff.into())
                    } else {
                        reject_signer(machine, Namespace::Handoff, bytes)
                    }
                }
                _ => reject_unsigned(),
            },
            (PathKind::Events(_) | PathKind::Handoff(_), _) => reject_unsigned(),
            (PathKind::Misplaced, _) => problem(
                ProblemKind::MisplacedFile,
                "is not a .md file in somebody's inbox, so nobody gets it",
                "Move it to postbox/inbox/NAME/, with a name that ends in .md, or delete it.",
            ),
            _ => ParsedFile::Ignored,
        }
    }

    fn parse_letter(
        &self,
        inbox: &InboxPath,
        bytes: &[u8],
        source: FileSource,
        committed: impl Fn() -> Timestamp,
    ) -> Result<ParsedFile, ParseError> {
        let ParsedLetter {
            letter,
            invalid_fields,
            defects,
            names_inbox,
            attachment_count,
        } = parser::parse_letter(bytes, inbox, &committed)?;
        let (mut header, mailbox) = (letter.header, inbox.mailbox.clone());
        let is_named = header.to.contains(&mailbox);
        // A copy in an inbox that the letter does not name is another letter, with its own receipt.
        let version = if names_inbox {
            ContentHash::from_bytes(bytes)
        } else {
            ContentHash::from_bytes(&[bytes, mailbox.as_str().as_bytes()].concat())
        };
        let is_signed = header.machine.as_ref().is_some_and(|machine| {
            self.roster.can_sign_for(machine, &header.from)
                && self.is_signed_by(machine, Namespace::Letter, bytes, source)
        });
        let is_verified = is_named && is_signed;
        if !is_verified {
            // Only a founder's own machine can say that a founder released it.
            header.released_by = None;
            header.workflow.in_person = false;
            header.workflow.replaces.clear();
            header.workflow.asker = None;
        }
        let body = if header.sealed {
            let opened = (self.seal_key)().and_then(|key| key.decrypt(&letter.body));
            let text = opened.filter(|text| text.len() <= limits::BODY_BYTES);
            if text.is_none() {
                header.workflow.options.clear();
            }
            text.map(|text| header.extract_body(text, attachment_count))
        } else {
            Some(letter.body)
        };
        // Its recipient's machine reports a letter that it cannot open, and one problem is enough.
        let is_locked_here = body.is_none() && self.roster.is_hosted_on(&mailbox, self.machine);
        let is_altered = !is_signed
            && parser::has_signature_line(bytes)
            && verify_signature(&self.roster.fleet.id, Namespace::Letter, bytes).is_none();
        if is_altered {
            header.sent = parser::choose_sent_time(header.sent, committed());
        }
        let problem = (is_altered && !is_locked_here).then(|| {
            Problem::new(
                ProblemKind::UnreadableFile,
                format!(
                    "{} has a signature that does not match it, so it arrives unverified.",
                    inbox.path
                ),
                "Ask its sender whether they wrote it, then delete it or its last line.",
            )
        });
        // In a signed letter it is a later version's word, and nobody could edit it.
        let is_unclear = !is_signed && !(invalid_fields.is_empty() && defects.is_empty());
        let problem = problem.or_else(|| {
            is_unclear.then(|| describe_unclear_lines(inbox, &header.id, &invalid_fields, &defects))
        });
        let key = LetterKey {
            letter: header.id.clone(),
            version,
        };
        Ok(ParsedFile::Letter(
            IndexInput {
                mailbox,
                key,
                header,
                body,
                is_verified,
            }
            .into(),
            problem,
        ))
    }

    fn is_signed_by(
        &self,
        name: &Name,
        namespace: Namespace,
        bytes: &[u8],
        source: FileSource,
    ) -> bool {
        let FileSource::Tip(blob) = source else {
            return true;
        };
        self.roster.machines.get(name).is_some_and(|machine| {
            let counts = machine.is_active()
                || self
                    .before_retirement
                    .get(name)
                    .is_some_and(|files| files.contains(&blob));
            counts
                && verify_signature(&self.roster.fleet.id, namespace, bytes)
                    .is_some_and(|key| machine.has_key(&key))
        })
    }
}

fn describe_unclear_lines(
    inbox: &InboxPath,
    id: &Id,
    invalid_fields: &[InvalidField],
    defects: &[LineDefect],
) -> Problem {
    let faults = defects.iter().map(ToString::to_string).chain(
        invalid_fields
            .iter()
            .map(|field| format!("`{}:`", field.key())),
    );
    let mut remedies: Vec<String> = defects
        .iter()
        .map(|defect| defect.remedy().to_owned())
        .collect();
    remedies.sort();
    remedies.dedup();
    remedies.extend(
        invalid_fields
            .iter()
            .map(|field| format!("Write `{}:` as {}.", field.key(), field.expected_format())),
    );
    Problem::new(
        ProblemKind::UnclearLine,
        format!(
            "{} arrives, but some of it is unclear: {}.",
            inbox.path,
            Vec::from_iter(faults).join("; ")
        ),
        format!(
            "{} A corrected file arrives as a second letter; this clears once the first is read.",
            remedies.join(" ")
        ),
    )
    .with_letter(id)
}
