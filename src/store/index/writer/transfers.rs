//! Derives which copies of an ask have passed to a taker or to a new owner.

use super::IndexWriter;
use crate::Result;
use crate::mail::{DeliveryStatus, Name};
use crate::store::index::IndexedLetter;

impl IndexWriter<'_> {
    /// Runs until no copy changes, so that an answer propagates along a chain of reassignments.
    pub(super) fn refresh_transfers(&mut self) -> Result<()> {
        while let Some(row_id) = self.changed_asks.pop_first() {
            let letter = self.index.get_letter(row_id)?;
            let mut affected = vec![row_id];
            let successors = self.index.list_reassignments(&letter)?;
            affected.extend(successors.iter().map(|successor| successor.row_id));
            if let Some(original) = self.find_original(&letter)? {
                let siblings = self.index.list_reassignments(&original)?;
                affected.extend(siblings.iter().map(|sibling| sibling.row_id));
                affected.push(original.row_id);
            }
            for row_id in affected {
                self.refresh_copies(&self.index.get_letter(row_id)?)?;
            }
        }
        Ok(())
    }

    fn find_original(&self, letter: &IndexedLetter) -> Result<Option<IndexedLetter>> {
        let id = letter.header.workflow.get_reassigned_id();
        id.map_or(Ok(None), |id| self.index.find_by_id(id))
    }

    fn refresh_copies(&mut self, letter: &IndexedLetter) -> Result<()> {
        let reassignments = self.index.list_reassignments(letter)?;
        let has_lost_race = self.has_lost_race(letter)?;
        for before in &letter.copies {
            let mut copy = before.clone();
            let replacement = self.find_replacement(letter, &reassignments, &copy.mailbox);
            let owner = letter.find_owner(&copy.mailbox);
            copy.progress.superseded =
                has_lost_race || owner.is_some_and(|owner| *owner != copy.mailbox);
            copy.progress.reassigned = replacement.map(|replacement| replacement.header.sent);
            copy.progress.resolution = replacement.and_then(get_resolution);
            self.save_copy(letter, Some(before), &copy)?;
        }
        Ok(())
    }

    /// The first of `reassignments` that is authorised to replace the copy of `recipient`.
    fn find_replacement<'a>(
        &self,
        ask: &IndexedLetter,
        reassignments: &'a [IndexedLetter],
        recipient: &Name,
    ) -> Option<&'a IndexedLetter> {
        reassignments.iter().find(|letter| {
            let author = &letter.header.from;
            let is_authorised = author == recipient
                || ask.header.is_sender_or_asker(author)
                || self.roster.is_founder(author);
            is_authorised
                && letter.header.workflow.replaces.contains(recipient)
                && !letter.is_recalled()
        })
    }

    /// Whether `letter` is a reassignment, and every copy that it names is superseded or is replaced
    /// by another letter. A reassignment of a letter that lost its own race therefore loses too.
    fn has_lost_race(&self, letter: &IndexedLetter) -> Result<bool> {
        let Some(original) = self.find_original(letter)? else {
            return Ok(false);
        };
        let reassignments = self.index.list_reassignments(&original)?;
        Ok(letter.header.workflow.replaces.iter().all(|recipient| {
            let copy = original.find_copy(recipient);
            let winner = self.find_replacement(&original, &reassignments, recipient);
            copy.is_some_and(|copy| copy.progress.superseded)
                || winner.is_some_and(|winner| winner.row_id != letter.row_id)
        }))
    }
}

/// How `ask` has ended, or `None` while it is open.
fn get_resolution(ask: &IndexedLetter) -> Option<DeliveryStatus> {
    let is_open = ask.list_open_copies().next().is_some()
        || ask
            .copies
            .iter()
            .any(|copy| copy.progress.is_open_elsewhere());
    let is_answered = ask
        .copies
        .iter()
        .any(|copy| copy.progress.status(true) == DeliveryStatus::Answered);
    (!is_open).then_some(if is_answered {
        DeliveryStatus::Answered
    } else {
        DeliveryStatus::Closed
    })
}
