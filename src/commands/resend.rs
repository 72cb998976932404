//! Sending again what has gone from the remote.
//! Only a person decides that, since it may have gone on purpose.

use super::send::{SendOptions, SendResult};
use super::{held, recall, send};
use crate::engine::{Actor, Engine, FounderProof, policy, roster_store};
use crate::error::{CommandError, SyncError};
use crate::indexer::with_index;
use crate::mail::{Draft, Header, Id, Name, layout};
use crate::query::views::LetterView;
use crate::store::index::IndexedLetter;
use crate::store::repo;
use crate::store::repo::Commit;
use crate::store::state::{Durability, JournalEntry, PushEvent, SyncState};
use crate::sync::{SyncMode, SyncSession, attachments, transfers};
use crate::{Error, Result, query, sync, text};

/// Sends one letter again, byte for byte.
/// If the whole branch is gone, it starts afresh with the roster.
///
/// A sealed letter whose recipient has moved is sealed again instead, under a new id.
pub(crate) fn resend_letter(engine: &Engine, id: &Id) -> Result<LetterView> {
    let IndexedLetter { header, key, .. } =
        with_index(engine, |index| query::find_letter(engine, index, id))?;
    let entry = || {
        engine
            .state()?
            .find_sent_letter(&header.from, header.sent, &header.id)?
            .ok_or_else(|| Error::from(CommandError::NotSentFromHere))
    };
    entry()?;
    if header.sealed
        && let Some(draft) = sync::with_fresh_tip(engine, |_| build_reseal_draft(engine, id))?
    {
        return replace_sealed_letter(engine, &header, &draft);
    }
    sync::with_fresh_tip(engine, |session| {
        let mail = [
            layout::INBOX,
            layout::HANDOFFS,
            layout::EVENTS,
            layout::README,
        ];
        restore_branch(session, || {
            session
                .repo
                .get_tip()?
                .map(|tip| {
                    session
                        .repo
                        .create_root_commit(tip, &mail, session.get_author())
                })
                .transpose()
        })?;
        roster_store::restore_invalid_files(engine)?;
        attachments::enqueue_uploads(engine, &key, &header, None)?;
        requeue_entries(session, &[entry()?])
    })?;
    if let Some(held) = query::find_held_exact(engine, &header.id)? {
        return Err(held::build_held_error(&held));
    }
    transfers::start_transfers(engine, SyncMode::Full)?;
    query::get_letter(engine, &header.id)
}

/// A sealed letter again, if it still waits for someone who has moved to a key that
/// may not open it.
fn build_reseal_draft(engine: &Engine, id: &Id) -> Result<Option<Draft>> {
    let roster = engine.load_roster()?;
    let has_new_key = |name: &&Name| {
        roster.mailboxes.get(name).is_some_and(|mailbox| {
            let mut machines = mailbox
                .machines
                .iter()
                .filter_map(|name| roster.machines.get(name));
            !mailbox.former.is_empty() || machines.any(|machine| machine.keys.len() > 1)
        })
    };
    with_index(engine, |index| {
        let letter = query::find_letter(engine, index, id)?;
        let pending = letter
            .copies
            .iter()
            .filter(|copy| copy.progress.is_pending());
        let pending: Vec<&Name> = pending.map(|copy| &copy.mailbox).collect();
        let body = index.get_body(letter.row_id)?;
        let header = &letter.header;
        Ok(body
            .filter(|_| pending.iter().any(has_new_key))
            .map(|body| Draft {
                to: text::join_with_commas(&pending),
                ..Draft::from_letter(header, body)
            }))
    })
}

/// Letters are written once, so another seal makes another letter.
/// The first is recalled once that is safe.
fn replace_sealed_letter(engine: &Engine, first: &Header, draft: &Draft) -> Result<LetterView> {
    let actor = Actor {
        name: first.from.clone(),
        by: first.by,
        is_in_person: false,
    };
    let options = SendOptions {
        again: true,
        ..SendOptions::default()
    };
    match send::send_letter(engine, &actor, draft, options)? {
        SendResult::Sent(sent) => {
            recall::recall_letter(engine, &actor, &first.id).map(|_| sent.letter)
        }
        SendResult::Held(_) => Err(CommandError::ReplacementHeld {
            original: first.id.clone(),
        }
        .into()),
    }
}

/// Puts back all that this machine can: the branch, its letters and receipts, and the roster.
/// Returns how many letters.
pub fn resend_all(engine: &Engine, _: FounderProof) -> Result<usize> {
    let letter_count = sync::with_fresh_tip(engine, |session| {
        restore_branch(session, || session.repo.get_fetched_commit())?;
        roster_store::restore_invalid_files(engine)?;
        let missing = session.state.list_missing_from_remote()?;
        attachments::enqueue_restores(engine)?;
        requeue_entries(session, &missing)?;
        // A letter that the wall now holds is no longer in the journal.
        let mut letter_count = 0;
        for entry in missing.iter().filter(|entry| entry.is_letter()) {
            letter_count += usize::from(session.state.get_entry(entry.seq)?.is_some());
        }
        Ok(letter_count)
    })?;
    transfers::start_transfers(engine, SyncMode::Full).map(|()| letter_count)
}

fn restore_branch(
    session: &SyncSession,
    commit: impl FnOnce() -> Result<Option<Commit>>,
) -> Result<()> {
    sync::require_private(session)?;
    if !session.state.get::<SyncState>()?.branch_is_missing {
        return Ok(());
    }
    policy::require_private_terms(session.engine)?;
    let commit = commit()?.ok_or_else(|| Error::from(SyncError::NoLocalBranch))?;
    session
        .remote()
        .push_mail(commit, None, session.get_git_timeout())
        .map_err(|failure| session.build_unreachable_error(failure))?;
    session.repo.set_ref(repo::TIP_REF, commit.id())?;
    sync::fetch_tip(session)
}

fn requeue_entries(session: &SyncSession, entries: &[JournalEntry]) -> Result<()> {
    let state = session.state;
    state.write(Durability::Full, || {
        entries.iter().try_for_each(|entry| {
            state
                .apply_push_event(entry, PushEvent::ResendRequested)
                .map(drop)
        })
    })?;
    sync::publish_outbox(session)
}
