//! Writes parsed files to the index, except for purged letters.

use std::collections::{BTreeSet, HashSet};

use super::verifier::ParsedFile;
use crate::Result;
use crate::mail::{ContentHash, EventKind, Id, LetterKey, Problem, ProblemKind, Roster};
use crate::store::Index;
use crate::store::index::{FileChange, IndexInput, IndexWriter, ManualAddressing, SignedEvent};

pub(super) struct Indexer<'a> {
    index: &'a Index,
    writer: IndexWriter<'a>,
    purged: HashSet<LetterKey>,
    erased: BTreeSet<LetterKey>,
}

impl<'a> Indexer<'a> {
    /// `erased` still counts if somebody has deleted its tombstones from the tip.
    pub(super) fn new(
        index: &'a Index,
        roster: &'a Roster,
        erased: BTreeSet<LetterKey>,
    ) -> Result<Self> {
        Ok(Self {
            index,
            writer: IndexWriter::new(index, roster)?,
            purged: index.list_purged()?.into_iter().collect(),
            erased,
        })
    }

    fn is_purged(&self, key: &LetterKey) -> bool {
        self.purged.contains(key) || self.erased.contains(key)
    }

    pub(super) fn add_event(&mut self, signed: SignedEvent) -> Result<()> {
        if signed.event.kind == EventKind::Purged {
            self.purged.insert(signed.event.key());
        }
        self.writer.add_event(signed)
    }

    pub(super) fn add_letter(&mut self, input: IndexInput, change: FileChange) -> Result<()> {
        if self.is_purged(&input.key) {
            return Ok(());
        }
        self.writer.add_copy(input, change)
    }

    pub(super) fn add_file(
        &mut self,
        path: &str,
        parsed: ParsedFile,
        change: FileChange,
    ) -> Result<()> {
        if change == FileChange::Removed {
            return self.remove_file(path, parsed);
        }
        match parsed {
            ParsedFile::Letter(input, _)
                if change == FileChange::Added && self.is_purged(&input.key) =>
            {
                self.index
                    .record_problem(path, &describe_reappeared_letter(&input.key.letter))
            }
            ParsedFile::Letter(input, problem) => {
                if change == FileChange::Added {
                    self.record_file_facts(path, &input, problem)?;
                }
                self.add_letter(*input, change)
            }
            ParsedFile::Events(events) => events
                .into_iter()
                .try_for_each(|event| self.add_event(event)),
            ParsedFile::Handoff(handoff) => self.index.record_handoff(&handoff),
            ParsedFile::Problem(problem) => self.index.record_problem(path, &problem),
            ParsedFile::Ignored => Ok(()),
        }
    }

    fn record_file_facts(
        &self,
        path: &str,
        input: &IndexInput,
        problem: Option<Problem>,
    ) -> Result<()> {
        let IndexInput {
            mailbox,
            key,
            header,
            ..
        } = input;
        if let Some(problem) = problem {
            self.index.record_problem(path, &problem)?;
        }
        if header.sealed {
            self.index.record_sealed(path, key)?;
        }
        if header.machine.is_none() && header.to.iter().any(|name| name != mailbox) {
            let letter = ManualAddressing {
                inbox: mailbox.clone(),
                to: header.to.clone(),
                text: ContentHash::from_bytes(input.body.as_deref().unwrap_or_default().as_bytes()),
            };
            self.index.record_addressing(path, &letter)?;
        }
        Ok(())
    }

    /// A letter stays in the index when its file goes, so that deleting a file loses no mail.
    fn remove_file(&mut self, path: &str, parsed: ParsedFile) -> Result<()> {
        self.index.remove_path_notes(path)?;
        match parsed {
            ParsedFile::Letter(input, _) if self.erased.contains(&input.key) => {
                self.index.record_refetched(&input.key)
            }
            ParsedFile::Letter(input, _) if self.index.find_by_key(&input.key)?.is_some() => {
                self.add_letter(*input, FileChange::Removed)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}

fn describe_reappeared_letter(id: &Id) -> Problem {
    Problem::new(
        ProblemKind::MisplacedFile,
        format!(
            "Letter {} was purged, and is on the remote again.",
            id.short()
        ),
        format!("Run `postbox purge {id}` again."),
    )
}
