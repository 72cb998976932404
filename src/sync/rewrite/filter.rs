//! Decides which files a purge removes from the history.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::code_detector::CodeDetector;
use crate::Result;
use crate::config::Enrolment;
use crate::mail::layout::{self, InboxPath, PathKind};
use crate::mail::{ContentHash, Id, LetterKey, Name, Origin, parser};
use crate::store::repo::{FileSelector, HistoryFilter, TreeEntry};
use crate::store::{Oid, Repo};
use crate::sync::erase::collect_ids;

/// Each version of each letter, with a mailbox to put in its `purged` event.
type Tombstones = BTreeMap<LetterKey, Name>;

/// What a purge removes: these letters, and any others in the branch's history with that origin.
pub(crate) struct PurgeSet {
    pub letters: Tombstones,
    pub origin: Option<Origin>,
}

pub(super) struct PurgeFilter<'a> {
    repo: &'a Repo,
    ids: BTreeSet<Id>,
    origin: Option<&'a Origin>,
    /// The mailbox that a file outside any inbox is parsed for.
    founder: &'a Name,
    code_detector: CodeDetector,
    /// The letters of the purge set, and those found in the history so far.
    pub tombstones: Tombstones,
}

impl<'a> PurgeFilter<'a> {
    pub(super) fn new(repo: &'a Repo, enrolment: &'a Enrolment, purge_set: &'a PurgeSet) -> Self {
        Self {
            repo,
            ids: collect_ids(purge_set.letters.keys()),
            origin: purge_set.origin.as_ref(),
            founder: &enrolment.founder,
            code_detector: CodeDetector::new(&enrolment.remote.branch),
            tombstones: purge_set.letters.clone(),
        }
    }

    /// The key of the letter in `blob`, if it is one to purge.
    fn match_letter(&self, inbox: &InboxPath, blob: Oid) -> Result<Option<LetterKey>> {
        let bytes = self.repo.read_blob(blob)?.unwrap_or_default();
        let header = parser::parse_letter(&bytes, inbox, || Timestamp::UNIX_EPOCH)
            .ok()
            .map(|parsed| parsed.letter.header)
            .filter(|header| self.ids.contains(&header.id) || Some(&header.origin) == self.origin);
        Ok(header.map(|header| LetterKey {
            letter: header.id,
            version: ContentHash::from_bytes(&bytes),
        }))
    }
}

impl FileSelector for PurgeFilter<'_> {
    fn should_enter(&self, directory: &str) -> bool {
        ![layout::EVENTS, layout::HANDOFFS].contains(&directory)
            && !layout::ROSTER.contains(&directory)
    }

    fn should_remove(&mut self, path: &str, blob: Oid) -> Result<bool> {
        // Old READMEs quote subjects; the next commit brings a new one.
        if path == layout::README {
            return Ok(true);
        }
        match layout::classify_path_including_hidden(path) {
            PathKind::Letter(inbox) => {
                let Some(key) = self.match_letter(&inbox, blob)? else {
                    return Ok(false);
                };
                self.tombstones.insert(key, inbox.mailbox);
                Ok(true)
            }
            // A stray file is kept, unless it is a copy of such a letter.
            PathKind::Misplaced | PathKind::Other => {
                let inbox = InboxPath {
                    path,
                    mailbox: self.founder.clone(),
                    stem: path,
                };
                Ok(self.match_letter(&inbox, blob)?.is_some())
            }
            _ => Ok(false),
        }
    }
}

impl HistoryFilter for PurgeFilter<'_> {
    fn check_root(&mut self, entries: &[TreeEntry]) -> Result<()> {
        self.code_detector.check_root(entries)
    }
}
