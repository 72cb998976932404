//! Adds transfers to the stored queue, and selects those that are due.

use jiff::{SignedDuration, Timestamp};

use crate::Result;
use crate::engine::Engine;
use crate::indexer::with_index;
use crate::mail::{Attachment, ContentHash, Header, LetterKey};
use crate::platform::{Backoff, clock};
use crate::store::Index;
use crate::store::state::PushStatus;
use crate::store::state::records::{Transfer, TransferFailure, TransferKind, TransferQueue};
use crate::wall::Policy;

/// It starts low, since a letter usually arrives while its files are being uploaded.
const BACKOFF: Backoff = Backoff {
    initial: SignedDuration::from_secs(2),
    factor: 2,
    max: SignedDuration::from_mins(10),
};
/// After this, a transfer that retrying cannot fix is dropped. A command can queue it again.
const MAX_RETRY_PERIOD: SignedDuration = SignedDuration::from_hours(14 * 24);

pub(super) fn hash_policy(policy: &Policy) -> Result<ContentHash> {
    let rules = serde_json::to_vec(&(&policy.private_terms, &policy.allowed))?;
    Ok(ContentHash::from_bytes(&rules))
}

fn build_transfers(
    engine: &Engine,
    key: &LetterKey,
    header: &Header,
    kind: TransferKind,
) -> Vec<Transfer> {
    let transfers = (1..)
        .zip(&header.attachments)
        .map(|(number, file)| Transfer {
            letter: key.clone(),
            number,
            file: file.clone(),
            kind,
            queued: engine.now(),
            checked_policy: None,
            failure_count: 0,
            last_attempt: None,
            failure: None,
        });
    transfers.collect()
}

/// A transfer that is queued already becomes due at once. Only an upload replaces it.
fn enqueue_transfers(engine: &Engine, transfers: Vec<Transfer>) -> Result<()> {
    if transfers.is_empty() {
        return Ok(());
    }
    engine.state()?.update(|queue: &mut TransferQueue| {
        for transfer in transfers {
            match queue
                .transfers
                .iter_mut()
                .find(|queued| queued.is_same_file(&transfer))
            {
                Some(queued) if transfer.kind == TransferKind::Upload => *queued = transfer,
                Some(queued) => queued.last_attempt = None,
                None => queue.transfers.push(transfer),
            }
        }
    })
}

/// `checked_policy` is the policy that the files have just passed, if any.
pub(crate) fn enqueue_uploads(
    engine: &Engine,
    key: &LetterKey,
    header: &Header,
    checked_policy: Option<&Policy>,
) -> Result<()> {
    let mut uploads = build_transfers(engine, key, header, TransferKind::Upload);
    for upload in &mut uploads {
        upload.checked_policy = checked_policy.map(hash_policy).transpose()?;
    }
    enqueue_transfers(engine, uploads)
}

/// Queues the files of a letter for which `is_needed` holds.
pub(crate) fn enqueue_downloads(
    engine: &Engine,
    key: &LetterKey,
    header: &Header,
    is_needed: impl Fn(&Attachment) -> bool,
) -> Result<()> {
    let mut downloads = build_transfers(engine, key, header, TransferKind::Download);
    downloads.retain(|download| is_needed(&download.file));
    enqueue_transfers(engine, downloads)
}

/// Queues every file that this machine has sent and still has, in case the remote lacks it.
pub(crate) fn enqueue_restores(engine: &Engine) -> Result<()> {
    let store = engine.open_attachment_store();
    if store.is_empty() {
        return Ok(());
    }
    let machine = Some(engine.load_enrolment()?.machine);
    let letters = with_index(engine, Index::list_letters_with_attachments)?;
    let restores = letters
        .iter()
        .filter(|letter| letter.is_verified() && letter.header.machine == machine)
        .flat_map(|letter| {
            build_transfers(engine, &letter.key, &letter.header, TransferKind::Restore)
        })
        .filter(|restore| store.locate(&restore.file).is_present);
    enqueue_transfers(engine, restores.collect())
}

/// Why the last transfer of a file of the letter `key` failed.
pub(crate) fn find_failure(
    engine: &Engine,
    key: &LetterKey,
    file: &Attachment,
) -> Result<Option<TransferFailure>> {
    let mut transfers = engine
        .state()?
        .get::<TransferQueue>()?
        .transfers
        .into_iter();
    let transfer = transfers.find(|transfer| transfer.letter == *key && transfer.file == *file);
    Ok(transfer.and_then(|transfer| transfer.failure))
}

enum Readiness {
    Due,
    Waiting,
    Obsolete,
}

fn get_readiness(
    engine: &Engine,
    index: &Index,
    transfer: &Transfer,
    now: Timestamp,
) -> Result<Readiness> {
    let Some(letter) = index.find_by_key(&transfer.letter)? else {
        return Ok(Readiness::Obsolete);
    };
    let header = &letter.header;
    let entry = engine
        .state()?
        .find_sent_letter(&header.from, header.sent, &header.id)?;
    let is_permanent_failure = (transfer.failure.as_ref())
        .is_some_and(|failure| !matches!(failure, TransferFailure::Failed { .. }));
    let has_expired = now.duration_since(transfer.queued) > MAX_RETRY_PERIOD;
    let delay = BACKOFF.get_delay(transfer.failure_count);
    Ok(match entry.map(|entry| entry.status) {
        Some(PushStatus::Dropped) => Readiness::Obsolete,
        _ if has_expired && (is_permanent_failure || letter.is_recalled()) => Readiness::Obsolete,
        // A receipt that overrides the recall may still arrive.
        _ if letter.is_recalled() => Readiness::Waiting,
        _ if clock::is_within(transfer.last_attempt, delay, now) => Readiness::Waiting,
        None | Some(PushStatus::Pushed) => Readiness::Due,
        Some(_) => Readiness::Waiting,
    })
}

/// The transfers that may start now, smallest first. Drops those that are obsolete.
pub(crate) fn list_due_transfers(engine: &Engine) -> Result<Vec<Transfer>> {
    let state = engine.state()?;
    // Before the index's snapshot, which therefore has the letter of each transfer.
    let transfers = state.get::<TransferQueue>()?.transfers;
    if transfers.is_empty() {
        return Ok(transfers);
    }
    let now = engine.now();
    let readiness: Vec<Readiness> = with_index(engine, |index| {
        let each = transfers
            .iter()
            .map(|transfer| get_readiness(engine, index, transfer, now));
        each.collect()
    })?;
    let (mut due, mut obsolete) = (Vec::new(), Vec::new());
    for (transfer, readiness) in transfers.into_iter().zip(readiness) {
        match readiness {
            Readiness::Due => due.push(transfer),
            Readiness::Obsolete => obsolete.push(transfer),
            Readiness::Waiting => {}
        }
    }
    remove_transfers(engine, &obsolete)?;
    due.sort_by_key(|transfer| transfer.file.size);
    Ok(due)
}

/// A transfer that has been replaced meanwhile stays.
pub(crate) fn remove_transfers(engine: &Engine, finished: &[Transfer]) -> Result<()> {
    if finished.is_empty() {
        return Ok(());
    }
    engine.state()?.update(|queue: &mut TransferQueue| {
        queue.transfers.retain(|queued| {
            let is_finished = |transfer: &Transfer| {
                transfer.is_same_file(queued) && transfer.queued == queued.queued
            };
            !finished.iter().any(is_finished)
        })
    })
}

/// Applies `change` to the queued entry of each of `transfers`.
pub(super) fn update_transfers(
    engine: &Engine,
    transfers: &[Transfer],
    change: impl FnMut(&mut Transfer),
) -> Result<()> {
    engine.state()?.update(|queue: &mut TransferQueue| {
        let is_selected = |queued: &&mut Transfer| {
            transfers
                .iter()
                .any(|transfer| transfer.is_same_file(queued))
        };
        queue
            .transfers
            .iter_mut()
            .filter(is_selected)
            .for_each(change)
    })
}

pub(crate) fn record_failure(
    engine: &Engine,
    transfers: &[Transfer],
    failure: &TransferFailure,
) -> Result<()> {
    update_transfers(engine, transfers, |queued| {
        queued.failure_count = queued.failure_count.saturating_add(1);
        (queued.last_attempt, queued.failure) = (Some(engine.now()), Some(failure.clone()));
    })
}
