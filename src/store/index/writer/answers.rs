//! Keeps each question's `answered` in step with the replies to it.

use jiff::Timestamp;

use super::IndexWriter;
use crate::Result;
use crate::mail::{Kind, Name};
use crate::store::index::{IndexedLetter, LetterList};

impl IndexWriter<'_> {
    /// When a recipient first replied to a question with anything but another one.
    pub(super) fn find_first_answer(
        &self,
        question: &IndexedLetter,
        recipient: &Name,
    ) -> Result<Option<Timestamp>> {
        if question.header.kind != Kind::Question {
            return Ok(None);
        }
        let replies = self.index.get_letters(
            self.index
                .list(LetterList::Replies(&question.header.id), usize::MAX)?,
        )?;
        let answers = replies.iter().filter(|reply| {
            let stands = reply.copies.iter().any(|copy| !copy.progress.is_recalled());
            reply.header.from == *recipient
                && reply.is_verified()
                && reply.header.can_answer()
                && stands
        });
        Ok(answers.map(|answer| answer.header.sent).min())
    }

    pub(super) fn refresh_parent(&mut self, reply: &IndexedLetter) -> Result<()> {
        let Some(parent) = self.index.find_parent(&reply.header)? else {
            return Ok(());
        };
        let Some(before) = parent.find_copy(&reply.header.from) else {
            return Ok(());
        };
        let mut copy = before.clone();
        copy.progress.answered = self.find_first_answer(&parent, &copy.mailbox)?;
        self.save_copy(&parent, Some(before), &copy)
    }
}
