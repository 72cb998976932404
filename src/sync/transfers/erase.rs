//! Deletes the files of purged letters from the remote. Each machine with attachments does so after
//! a purge, which also covers one by version 0.1.0, and an upload that was in progress.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::SignedDuration;

use crate::Result;
use crate::engine::Engine;
use crate::indexer::{load_erased_letters, with_index};
use crate::mail::Id;
use crate::mail::layout::AttachmentRefs;
use crate::platform::clock;
use crate::store::state::records::TransferQueue;
use crate::store::{Index, Remote, Repo};
use crate::sync::attachments::erase_local_files;
use crate::sync::fetch;
use crate::sync::session::{SyncMode, acquire_sync_lock};

const RETRY_INTERVAL: SignedDuration = SignedDuration::from_mins(5);

/// Erases the files of purged letters now. After a failure, later syncs try again.
pub(crate) fn erase_attachments(engine: &Engine) -> Result<()> {
    let outcome = erase_local_files(engine).and_then(|()| erase_remote_files(engine));
    if outcome.is_err() {
        engine.state()?.update(|queue: &mut TransferQueue| {
            queue.erasure_request = Some(Id::generate(engine.now()));
            queue.last_erasure_attempt = Some(engine.now());
        })?;
    }
    outcome
}

/// Deletes the refs of purged sealed letters, and those of content that no letter has.
fn erase_remote_files(engine: &Engine) -> Result<()> {
    let (config, mail_repo) = (
        engine.load_enrolment()?.remote,
        engine.path(Engine::MAIL_REPO),
    );
    let refs = AttachmentRefs::new(&engine.load_roster()?.fleet.id);
    let remote = Remote::new(&config, &mail_repo);
    let mut unreferenced = Vec::from_iter(remote.list_attachment_refs(&refs.prefix)?.into_keys());
    if !unreferenced.is_empty() {
        // A letter is pushed before its files, so this tip has the letter of each listed ref.
        fetch::with_fresh_tip(engine, |_| Ok(()))?;
        let letters = with_index(engine, Index::list_letters_with_attachments)?;
        let plain = letters.iter().filter(|letter| !letter.header.sealed);
        let files = plain.flat_map(|letter| &letter.header.attachments);
        let referenced = BTreeSet::from_iter(files.map(|file| refs.format_plain(&file.sha256)));
        let purged = BTreeSet::from_iter(
            load_erased_letters(engine)?
                .into_iter()
                .map(|key| key.letter),
        );
        unreferenced.retain(|ref_name| match refs.parse_sealed(ref_name) {
            Some(letter) => purged.contains(&letter),
            None => !referenced.contains(ref_name),
        });
        remote.break_stale_locks(&unreferenced);
        remote.delete_attachments(&unreferenced)?;
    }
    erase_from_own_remote(engine, &config.url, &refs)
}

/// The remote of a fleet that began with no host. After `remote set` it needs none of its files.
fn erase_from_own_remote(engine: &Engine, url: &str, refs: &AttachmentRefs) -> Result<()> {
    let path = engine.path(Engine::LOCAL_REMOTE);
    if !path.exists() || !engine.path(Engine::ATTACHMENTS).exists() {
        return Ok(());
    }
    let _lock = acquire_sync_lock(engine, SyncMode::Full)?;
    if Path::new(url).canonicalize().ok() != Some(path.canonicalize()?) {
        Repo::open(&path)?.remove_refs(&refs.prefix)?;
    }
    Repo::erase_unreachable(&path)
}

pub(super) fn is_erasure_due(engine: &Engine) -> Result<bool> {
    let queue: TransferQueue = engine.state()?.get()?;
    Ok(queue.erasure_request.is_some()
        && !clock::is_within(queue.last_erasure_attempt, RETRY_INTERVAL, engine.now()))
}

/// Carries out a requested erasure, if it is due. Call it with the transfer lock held.
pub(super) fn finish_erasure(engine: &Engine) -> Result<()> {
    if !is_erasure_due(engine)? {
        return Ok(());
    }
    let state = engine.state()?;
    let request = state.get::<TransferQueue>()?.erasure_request;
    erase_attachments(engine)?;
    state.update(|queue: &mut TransferQueue| {
        if queue.erasure_request == request {
            (queue.erasure_request, queue.last_erasure_attempt) = (None, None);
        }
    })
}
