//! Takes back from the tip what an earlier `state.db` had sent.

use crate::Result;
use crate::mail::layout;
use crate::store::index::{IndexedLetter, LetterList};
use crate::store::state::Durability;
use crate::store::{Index, Oid};
use crate::sync::session::SyncSession;

pub(crate) fn recover_journal(session: &SyncSession, index: &Index, tip: Oid) -> Result<()> {
    let state = session.state;
    for held in state.list_held_letters()? {
        // It was released, and would otherwise go twice.
        if index.find_by_id(&held.id)?.is_some() {
            state.write(Durability::Normal, || state.remove_unsent(&held.id))?;
        }
    }
    for (mailbox, _) in index.get_mailbox_counts()? {
        index.scan(LetterList::Pending(&mailbox), |row_id| {
            journal_if_own(session, &index.get_letter(row_id)?, tip).map(|()| true)
        })?;
    }
    Ok(())
}

/// Only a letter in the journal is missed, and can be sent again, if it leaves the remote.
fn journal_if_own(session: &SyncSession, letter: &IndexedLetter, tip: Oid) -> Result<()> {
    let (state, header) = (session.state, &letter.header);
    let is_own = letter.is_verified() && header.machine.as_ref() == Some(session.machine());
    if !is_own
        || state
            .find_sent_letter(&header.from, header.sent, &header.id)?
            .is_some()
    {
        return Ok(());
    }
    let paths = header.to.iter().map(|to| layout::letter_path(header, to));
    match session
        .repo
        .find_letter_file(tip, paths.collect(), &letter.key.version)?
    {
        Some(file) => state.write(Durability::Normal, || {
            state.journal_pushed(&file, Some(header))
        }),
        None => Ok(()),
    }
}
