//! Questions about the order of commits.

use git2::Oid;
use jiff::Timestamp;

use super::Repo;
use crate::Result;

impl Repo {
    /// Whether `new` is `old`, or only adds to it.
    pub(crate) fn is_descendant(&self, new: Oid, old: Oid) -> Result<bool> {
        let pair = Some((new, old));
        let is_descendant = new == old
            || (self.last_non_descendant.get() != pair
                && self.repo.graph_descendant_of(new, old)?);
        if !is_descendant {
            self.last_non_descendant.set(pair);
        }
        Ok(is_descendant)
    }

    /// The first-parent line from just after `old`, or from the root, to `new`.
    pub(crate) fn list_first_parent_history(&self, old: Option<Oid>, new: Oid) -> Result<Vec<Oid>> {
        let mut line = Vec::new();
        let mut next = Some(new).filter(|&commit| Some(commit) != old);
        while let Some(commit) = next {
            line.push(commit);
            next = self
                .repo
                .find_commit(commit)?
                .parent_ids()
                .next()
                .filter(|&parent| Some(parent) != old);
        }
        line.reverse();
        Ok(line)
    }

    pub(crate) fn get_commit_time(&self, commit: Oid) -> Result<Timestamp> {
        Ok(
            Timestamp::from_second(self.repo.find_commit(commit)?.time().seconds())
                .unwrap_or(Timestamp::UNIX_EPOCH),
        )
    }
}
