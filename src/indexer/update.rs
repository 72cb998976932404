//! Access to the index, which is first brought up to the tip and the journal.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::commit_range;
use super::ingest::Indexer;
use super::progress::ProgressCallback;
use super::verifier::{FileSource, FileVerifier};
use crate::Result;
use crate::engine::Engine;
use crate::mail::{Header, LetterKey};
use crate::store::index::{Cursor, FileChange, IndexInput, SignedEvent};
use crate::store::state::records::ErasedLetters;
use crate::store::state::{JournalPayload, Seq, SyncState};
use crate::store::{Index, Repo};

/// Runs `read` on a current snapshot of the index. A damaged index is rebuilt without the network.
pub(crate) fn with_index<T>(engine: &Engine, read: impl Fn(&Index) -> Result<T>) -> Result<T> {
    with_index_reporting(engine, &|_| {}, read)
}

pub(crate) fn with_index_reporting<T>(
    engine: &Engine,
    progress: ProgressCallback,
    read: impl Fn(&Index) -> Result<T>,
) -> Result<T> {
    engine.state()?;
    engine.index().read(
        || Ok(get_target_cursor(engine)?.0),
        |index| update_index(engine, index, progress),
        read,
    )
}

fn get_target_cursor(engine: &Engine) -> Result<(Cursor, SyncState)> {
    let state = engine.state()?;
    let sync_state: SyncState = state.get()?;
    let cursor = Cursor {
        epoch: sync_state.epoch.clone(),
        tip: sync_state.tip.clone(),
        journal: state.get_last_seq()?,
    };
    Ok((cursor, sync_state))
}

fn update_index(engine: &Engine, index: &Index, progress: ProgressCallback) -> Result<Cursor> {
    // Read again under the write lock: another process may have done the work meanwhile.
    let (mut from, (to, sync_state)) = (index.get_cursor()?, get_target_cursor(engine)?);
    let is_stale = from.epoch != to.epoch || from.journal > to.journal;
    let needs_repo = is_stale || from.tip != to.tip;
    let repo = needs_repo
        .then(|| Repo::open(&engine.path(Engine::MAIL_REPO)))
        .transpose()?;
    let old = repo
        .as_ref()
        .filter(|_| !is_stale)
        .and_then(|repo| repo.find_commit(from.tip.as_deref()));
    let is_rebuild = needs_repo && old.is_none();
    if is_rebuild {
        index.clear()?;
        from = Cursor::default();
    }

    let (roster, machine) = (engine.load_roster()?, engine.load_enrolment()?.machine);
    // Deriving this key takes longer than indexing a letter, and most letters are not sealed.
    let key_engine = engine.clone();
    let seal_key = LazyLock::new(move || key_engine.load_seal_key().ok());
    let mut verifier = FileVerifier {
        roster: &roster,
        machine: &machine,
        seal_key: &|| seal_key.as_ref(),
        before_retirement: Default::default(),
    };
    let mut indexer = Indexer::new(index, &roster, load_erased_letters(engine)?)?;

    if let Some(repo) = repo.filter(|_| to.tip.is_some()) {
        let range = commit_range::CommitRange::new(repo, old, &sync_state)?;
        verifier.before_retirement = range.list_files_before_retirement(&roster, &sync_state)?;
        range.ingest(&verifier, &mut indexer, progress)?;
    }
    ingest_journal(engine, from.journal, &verifier, &mut indexer)?;
    if is_rebuild {
        ingest_retained_letters(engine, &mut indexer)?;
    }
    indexer.finish().map(|()| to)
}

fn ingest_journal(
    engine: &Engine,
    after: Seq,
    verifier: &FileVerifier,
    indexer: &mut Indexer,
) -> Result<()> {
    engine
        .state()?
        .scan_journal(after, |entry| match entry.payload {
            JournalPayload::Event(event) => indexer.add_event(SignedEvent {
                machine: verifier.machine.clone(),
                event,
            }),
            JournalPayload::File(file) => file.paths().iter().try_for_each(|path| {
                let parsed =
                    verifier.parse_file(path, Some(file.bytes()), FileSource::Journal, || {
                        engine.now()
                    });
                indexer.add_file(path, parsed, FileChange::Unchanged)
            }),
            JournalPayload::Edit(_) => Ok(()),
        })
}

/// Letters that wait here, and sealed ones that were picked up, may have left the tip.
fn ingest_retained_letters(engine: &Engine, indexer: &mut Indexer) -> Result<()> {
    engine.state()?.scan_retained_letters(|mailbox, envelope| {
        let input = IndexInput {
            mailbox,
            is_verified: envelope.is_verified(),
            header: Header {
                id: envelope.key.letter.clone(),
                ..envelope.letter.header
            },
            body: Some(envelope.letter.body),
            key: envelope.key,
        };
        indexer.add_letter(input, FileChange::Unchanged)
    })
}

pub(crate) fn load_erased_letters(engine: &Engine) -> Result<BTreeSet<LetterKey>> {
    Ok(engine.state()?.get::<ErasedLetters>()?.0)
}
