//! The local half of a purge: erasing this machine's copies of what a tombstone names.

use std::collections::BTreeSet;
use std::path::Path;

use super::attachments;
use super::session::SyncSession;
use crate::Result;
use crate::engine::{Engine, memory};
use crate::indexer::{load_erased_letters, with_index};
use crate::mail::{Draft, Id, LetterKey};
use crate::platform::{files, run_concurrently};
use crate::store::state::records::ErasedLetters;
use crate::store::state::{Durability, SyncState, UnsentLetter};
use crate::store::{Index, Repo, repo};

pub(super) fn list_unerased(engine: &Engine, index: &Index) -> Result<Vec<LetterKey>> {
    let done = load_erased_letters(engine)?;
    Ok(index
        .list_purged()?
        .into_iter()
        .filter(|key| !done.contains(key))
        .chain(index.list_refetched()?)
        .collect())
}

/// Every step can be repeated, and the ids count as erased only after the last, so
/// a crash leaves nothing behind.
pub(super) fn erase_copies(session: &SyncSession, keys: &[LetterKey]) -> Result<()> {
    if keys.is_empty() {
        return Ok(());
    }
    let ids = &Vec::from_iter(collect_ids(keys));
    let (engine, state) = (session.engine, session.state);
    memory::erase_memories(engine, ids)?;
    state.write(Durability::Full, || {
        state.erase_letters(ids)?;
        attachments::request_erasure(engine, ids)?;
        for unsent in state
            .list_held_letters()?
            .into_iter()
            .chain(state.list_drafts()?)
        {
            // A reply that was never sent still carries the subject.
            if unsent
                .draft
                .reply_to
                .as_ref()
                .is_some_and(|parent| ids.contains(parent))
            {
                let draft = Draft {
                    reply_to: None,
                    subject: "(about a purged letter)".to_owned(),
                    ..unsent.draft
                };
                state.save_unsent(&UnsentLetter { draft, ..unsent })?;
            }
        }
        state.update(|sync_state: &mut SyncState| {
            sync_state.epoch = Some(Id::generate(engine.now()))
        })
    })?;
    let mail_repo = session.repo.path();
    let (repacked, scrubbed) = run_concurrently(
        || Repo::erase_unreachable(mail_repo),
        || {
            state.scrub()?;
            with_index(engine, |_| Ok(()))?;
            Index::open(&engine.path(Engine::INDEX))?.scrub()
        },
    );
    repacked.and(scrubbed)?;
    attachments::erase_local_files(engine)?;
    files::remove_if_present(&engine.path(Engine::CODE_REPO))?;
    erase_from_own_remote(session)?;
    erase_damaged_copies(engine, ids)?;
    state.update(|ErasedLetters(erased)| erased.extend(keys.iter().cloned()))
}

/// The remote of a fleet that began with no host.
/// After `remote set` it still holds the mail as it was.
fn erase_from_own_remote(session: &SyncSession) -> Result<()> {
    let (path, remote) = (
        session.engine.path(Engine::LOCAL_REMOTE),
        &session.enrolment.remote,
    );
    if !path.exists() {
        return Ok(());
    }
    if Path::new(&remote.url).canonicalize().ok() != Some(path.canonicalize()?) {
        let own_remote = Repo::open(&path)?;
        own_remote.remove_ref(&format!("refs/heads/{}", remote.branch))?;
        own_remote.remove_ref(repo::STAGING_REF)?;
    }
    Repo::erase_unreachable(&path)
}

/// A damaged database's backup cannot be edited, so one that contains a purged id is deleted.
fn erase_damaged_copies(engine: &Engine, ids: &[Id]) -> Result<()> {
    for entry in std::fs::read_dir(engine.directory())? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with("damaged-") {
            continue;
        }
        let mut contents = String::new();
        for file in std::fs::read_dir(entry.path())? {
            contents += &String::from_utf8_lossy(&std::fs::read(file?.path())?);
        }
        if ids.iter().any(|id| contents.contains(id.as_str())) {
            files::remove_if_present(&entry.path())?;
        }
    }
    Ok(())
}

pub(super) fn collect_ids<'a>(keys: impl IntoIterator<Item = &'a LetterKey>) -> BTreeSet<Id> {
    keys.into_iter().map(|key| key.letter.clone()).collect()
}
