//! Decides from the tip, never from git's wording, what has been sent and what has gone missing.

use std::collections::HashSet;

use crate::mail::{Event, EventKind};
use crate::store::index::LetterList;
use crate::store::state::{Durability, JournalEntry, PushEvent, PushStatus, Rewrite, Seq};
use crate::store::{Index, Oid, OutgoingFileKind};
use crate::sync::session::SyncSession;
use crate::{Result, indexer};

type Observations = Vec<(JournalEntry, PushEvent)>;

pub(crate) struct JournalReconciler<'a> {
    pub session: &'a SyncSession<'a>,
    pub index: &'a Index,
    pub tip: Oid,
    /// A new signed tombstone explains any rewrite.
    pub is_purge: bool,
    pub just_attempted: &'a [Seq],
}

impl JournalReconciler<'_> {
    /// `reconciled` is the commit that the journal was last checked against.
    pub(crate) fn run(&self, reconciled: Option<&str>) -> Result<()> {
        let (state, repo) = (self.session.state, &self.session.repo);
        let observations = match repo.find_commit(reconciled) {
            Some(old) if repo.is_descendant(self.tip, old)? => {
                self.observe_new_commits(Some(old))?
            }
            _ if reconciled.is_none() => self.observe_new_commits(None)?,
            old => self.observe_rewrite(old)?,
        };
        if observations.is_empty() {
            return Ok(());
        }
        state.write(Durability::Normal, || {
            for (entry, event) in &observations {
                let status = state.apply_push_event(entry, *event)?;
                if (entry.status, status) == (PushStatus::Attempted, Some(PushStatus::Pushed))
                    && entry.is_letter()
                {
                    self.session.pushed.update(|count| count + 1);
                }
            }
            Ok(())
        })
    }

    fn observe_new_commits(&self, old: Option<Oid>) -> Result<Observations> {
        let state = self.session.state;
        let mut unfinished = [state.list_outbox()?, state.list_missing_from_remote()?].concat();
        if !unfinished.is_empty() {
            let added = self.list_added_paths(old, self.tip)?;
            unfinished.retain(|entry| is_among(entry, &added));
        }
        let mut observations = Vec::from_iter(
            unfinished
                .into_iter()
                .map(|entry| (entry, PushEvent::FoundOnTip)),
        );
        for letter in self
            .index
            .get_letters(self.index.list(LetterList::Unpushed, usize::MAX)?)?
        {
            let header = &letter.header;
            let entry = state.find_sent_letter(&header.from, header.sent, &header.id)?;
            observations
                .extend(entry.and_then(|entry| keep_if_changed(entry, PushEvent::DeletedFromTip)));
        }
        Ok(observations)
    }

    /// Anything that this machine ever sent may be gone, so the whole journal is checked.
    /// `old` is the commit from before the rewrite, if it is still here.
    fn observe_rewrite(&self, old: Option<Oid>) -> Result<Observations> {
        let (present, mut observations) = (self.list_added_paths(None, self.tip)?, Vec::new());
        let previous = old
            .map(|old| self.list_added_paths(None, old))
            .transpose()?;
        self.session.state.scan_journal(0, |entry| {
            let event = if is_among(&entry, &present) {
                PushEvent::FoundOnTip
            } else if entry.as_file().is_some() && !self.may_be_gone(&entry)? {
                PushEvent::AbsentAfterRewrite(Rewrite {
                    is_purge: self.is_purge,
                    was_on_previous_tip: previous
                        .as_ref()
                        .is_none_or(|paths| is_among(&entry, paths)),
                    was_just_attempted: self.just_attempted.contains(&entry.seq),
                    has_tombstones: has_tombstones(&entry),
                })
            } else {
                return Ok(());
            };
            observations.extend(keep_if_changed(entry, event));
            Ok(())
        })?;
        Ok(observations)
    }

    fn list_added_paths(&self, since: Option<Oid>, commit: Oid) -> Result<HashSet<String>> {
        let changes = self
            .session
            .repo
            .list_changes(since, commit, &indexer::is_mail_directory)?;
        let added = changes.into_iter().filter(|change| change.new.is_some());
        Ok(added.map(|change| change.path).collect())
    }

    /// Nobody misses a sealed letter that everyone has picked up, or a recalled one.
    fn may_be_gone(&self, entry: &JournalEntry) -> Result<bool> {
        let Some(id) = &entry.id else {
            return Ok(false);
        };
        Ok(self
            .index
            .find_by_id(id)?
            .is_some_and(|letter| letter.is_sealed_and_delivered() || letter.is_recalled()))
    }
}

fn keep_if_changed(entry: JournalEntry, event: PushEvent) -> Option<(JournalEntry, PushEvent)> {
    entry.status.apply(event).map(|_| (entry, event))
}

fn has_tombstones(entry: &JournalEntry) -> bool {
    let events = entry
        .as_file()
        .filter(|file| file.kind() == OutgoingFileKind::Events);
    events.is_some_and(|file| {
        Event::parse_lines(file.bytes())
            .iter()
            .any(|event| event.kind == EventKind::Purged)
    })
}

fn is_among(entry: &JournalEntry, paths: &HashSet<String>) -> bool {
    entry
        .as_file()
        .is_some_and(|file| file.paths().iter().all(|path| paths.contains(path)))
}

/// After a fetch, an entry that is still marked as attempted was not pushed. `only` limits that to
/// some entries.
pub(crate) fn requeue_absent(session: &SyncSession, only: Option<&[Seq]>) -> Result<()> {
    let state = session.state;
    let mut absent = state.list_outbox()?;
    absent.retain(|entry| {
        entry.status == PushStatus::Attempted && only.is_none_or(|only| only.contains(&entry.seq))
    });
    if absent.is_empty() {
        return Ok(());
    }
    state.write(Durability::Normal, || {
        absent.iter().try_for_each(|entry| {
            state
                .apply_push_event(entry, PushEvent::AbsentAfterFetch)
                .map(drop)
        })
    })
}
