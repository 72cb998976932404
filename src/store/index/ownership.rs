//! Who owns an ask that is shared or has been reassigned.

use super::{Index, IndexedLetter, LetterList, RecipientCopy};
use crate::Result;
use crate::mail::Name;

impl IndexedLetter {
    /// The winner among `recipient` and its competitors. `None` unless the ask is shared and won.
    pub(crate) fn find_owner(&self, recipient: &Name) -> Option<&Name> {
        let candidates = self.header.list_candidates(recipient);
        let copies = || candidates.iter().filter_map(|name| self.find_copy(name));
        // The remote admits one `taken` event. A second can only follow a lost branch.
        let taker = copies()
            .filter_map(|copy| Some((copy.progress.taken?, &copy.mailbox)))
            .min();
        // Version 0.1.0 answers and closes without taking. The sender's close ends every copy.
        let has_unclosed_copy =
            copies().any(|copy| copy.progress.closed.is_none() && !copy.progress.is_recalled());
        let find_first_to_end = || {
            let ended = copies().filter_map(|copy| {
                let closed = copy.progress.closed.filter(|_| has_unclosed_copy);
                Some((copy.progress.answered.or(closed)?, &copy.mailbox))
            });
            ended.min()
        };
        taker.or_else(find_first_to_end).map(|(_, name)| name)
    }

    /// The winner of a shared ask.
    pub(crate) fn find_taker(&self) -> Option<&Name> {
        let recipients = self
            .header
            .to
            .iter()
            .filter(|_| self.header.workflow.is_shared());
        recipients.filter_map(|name| self.find_owner(name)).next()
    }

    pub(crate) fn list_open_copies(&self) -> impl Iterator<Item = &RecipientCopy> {
        self.copies
            .iter()
            .filter(|copy| copy.progress.is_open_ask(self.header.kind))
    }
}

impl Index {
    /// The letters that claim to reassign `ask`, oldest first.
    pub(crate) fn list_reassignments(&self, ask: &IndexedLetter) -> Result<Vec<IndexedLetter>> {
        let thread = self.list(LetterList::Thread(&ask.thread), usize::MAX)?;
        let mut letters = self.get_letters(thread)?;
        letters.retain(|letter| letter.header.workflow.get_reassigned_id() == Some(&ask.header.id));
        // Row numbers break ties in the order of indexing, which differs between machines.
        letters.sort_by(|a, b| a.header.id.cmp(&b.header.id));
        Ok(letters)
    }

    /// `ask`, followed by every letter that reassigns it, directly or not.
    pub(crate) fn list_with_successors(&self, ask: IndexedLetter) -> Result<Vec<IndexedLetter>> {
        let (mut letters, mut next_index) = (vec![ask], 0);
        while let Some(letter) = letters.get(next_index) {
            if letter
                .copies
                .iter()
                .any(|copy| copy.progress.reassigned.is_some())
            {
                let mut successors = self.list_reassignments(letter)?;
                successors.retain(|new| letters.iter().all(|seen| seen.row_id != new.row_id));
                letters.extend(successors);
            }
            next_index += 1;
        }
        Ok(letters)
    }

    /// The letter under which `ask` is open now, or `ask` itself if there is none.
    pub(crate) fn find_current_ask(&self, ask: IndexedLetter) -> Result<IndexedLetter> {
        let mut letters = self.list_with_successors(ask)?;
        let index = letters
            .iter()
            .position(|letter| letter.list_open_copies().next().is_some());
        Ok(letters.swap_remove(index.unwrap_or(0)))
    }
}
