//! Uploads and downloads attachments.
//!
//! Each file has a ref of its own, and is transferred by a separate process under a separate lock,
//! so no letter waits for one. A letter is always pushed before its files.

mod erase;
mod session;

use std::time::{Duration, Instant};

use serde::Serialize;

pub(crate) use self::erase::erase_attachments;
use self::session::TransferSession;
use super::attachments::queue;
use crate::Result;
use crate::clients::build_sessionless_command;
use crate::engine::Engine;
use crate::mail::Id;
use crate::platform::{FileLock, child};
use crate::store::state::records::{Transfer, TransferQueue};
use crate::sync::session::SyncMode;

const LOCK_FILE: &str = "transfer.lock";
/// Longer than another process takes to test the lock.
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);
/// How long a check for mail waits for the process that it starts, so that a small file is here
/// when its letter is read.
const GRACE_PERIOD: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Longer than a process takes to start and to acquire the lock.
const RESTART_INTERVAL: Duration = Duration::from_secs(3);
/// Bounds a wait without a timeout, if the process keeps dying.
const MAX_RESTARTS: usize = 5;

/// The files that remain, and their size.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct TransferProgress {
    pub files: usize,
    pub bytes: usize,
}

impl TransferProgress {
    fn sum_transfers<'a>(transfers: impl IntoIterator<Item = &'a Transfer>) -> Self {
        transfers
            .into_iter()
            .fold(Self::default(), |sum, transfer| Self {
                files: sum.files + 1,
                bytes: sum.bytes + transfer.file.size,
            })
    }
}

/// Receives what remains, and what there was at first.
pub(crate) type ProgressReporter<'a> = &'a dyn Fn(TransferProgress, TransferProgress);

/// All that is queued, for the letter `id` or for every letter.
pub(crate) fn get_backlog(engine: &Engine, id: Option<&Id>) -> Result<TransferProgress> {
    let mut transfers = engine.state()?.get::<TransferQueue>()?.transfers;
    transfers.retain(|transfer| is_selected(transfer, id));
    Ok(TransferProgress::sum_transfers(&transfers))
}

fn is_selected(transfer: &Transfer, id: Option<&Id>) -> bool {
    id.is_none_or(|id| transfer.letter.letter == *id)
}

/// Attempts each due transfer once, unless another process is doing so.
pub(crate) fn run_transfers(engine: &Engine) -> Result<()> {
    let Some(_lock) = FileLock::acquire(&engine.path(LOCK_FILE), LOCK_TIMEOUT)? else {
        return Ok(());
    };
    session::remove_scratch_repo(engine)?;
    let mut failed: Vec<Transfer> = Vec::new();
    loop {
        // After any transfer that was in progress during the purge.
        erase::finish_erasure(engine).unwrap_or_else(|error| engine.log(error.context("purge")));
        let mut due = queue::list_due_transfers(engine)?;
        due.retain(|transfer| {
            transfer.last_attempt.is_none()
                || !failed.iter().any(|other| other.is_same_file(transfer))
        });
        if due.is_empty() {
            return Ok(());
        }
        let session = match TransferSession::begin(engine) {
            Ok(session) => session,
            Err(error) => return queue::record_failure(engine, &due, &error.into()),
        };
        let redundant =
            Vec::from_iter(due.extract_if(.., |transfer| session.is_redundant(transfer)));
        queue::remove_transfers(engine, &redundant)?;
        for transfer in due {
            let outcome = session.execute_transfer(&transfer);
            let transfers = [transfer];
            match outcome {
                Ok(()) => queue::remove_transfers(engine, &transfers)?,
                Err(failure) => {
                    queue::record_failure(engine, &transfers, &failure)?;
                    failed.extend(transfers);
                }
            }
        }
    }
}

fn is_running(engine: &Engine) -> bool {
    FileLock::is_held(&engine.path(LOCK_FILE))
}

/// Waits up to `timeout` for the process. A handle that cannot start one does the work itself.
fn spawn_process(engine: &Engine, timeout: Duration) -> Result<()> {
    if !engine.can_spawn_self() {
        return run_transfers(engine);
    }
    let mut command = build_sessionless_command(std::env::current_exe()?);
    command
        .args(["--tick", "--transfer"])
        .env("POSTBOX_HOME", engine.directory());
    child::detach_and_wait(&mut command, timeout)?;
    Ok(())
}

/// Starts the due transfers in the background, after a sync in `mode`. With an empty queue it only
/// reads one record.
pub(crate) fn start_transfers(engine: &Engine, mode: SyncMode) -> Result<()> {
    let state = engine.state()?;
    if state.get::<TransferQueue>()? == TransferQueue::default() || !engine.can_reach_remote() {
        return Ok(());
    }
    if mode == SyncMode::Full {
        state.update(|queue: &mut TransferQueue| {
            queue.last_erasure_attempt = None;
            queue
                .transfers
                .iter_mut()
                .for_each(|transfer| transfer.last_attempt = None);
        })?;
    }
    let has_work = erase::is_erasure_due(engine)? || !queue::list_due_transfers(engine)?.is_empty();
    if !has_work || is_running(engine) {
        return Ok(());
    }
    spawn_process(
        engine,
        if mode == SyncMode::Push {
            Duration::ZERO
        } else {
            GRACE_PERIOD
        },
    )
}

/// Waits until each due transfer, of the letter `id` or of every letter, has been attempted.
/// After `timeout` they continue in the background.
pub(crate) fn wait_for_transfers(
    engine: &Engine,
    id: Option<&Id>,
    timeout: Duration,
    report: ProgressReporter,
) -> Result<()> {
    if !engine.can_reach_remote() {
        return Ok(());
    }
    let mut remaining = queue::list_due_transfers(engine)?;
    remaining.retain(|transfer| is_selected(transfer, id));
    let (total, started) = (TransferProgress::sum_transfers(&remaining), Instant::now());
    let (mut last_seen_running, mut restart_count) = (started, 0);
    while !remaining.is_empty() && started.elapsed() < timeout && restart_count < MAX_RESTARTS {
        report(TransferProgress::sum_transfers(&remaining), total);
        if is_running(engine) {
            last_seen_running = Instant::now();
        } else if last_seen_running.elapsed() >= RESTART_INTERVAL {
            spawn_process(engine, Duration::ZERO)?;
            (last_seen_running, restart_count) = (Instant::now(), restart_count + 1);
        }
        std::thread::sleep(POLL_INTERVAL);
        let queued = engine.state()?.get::<TransferQueue>()?.transfers;
        remaining.retain(|transfer| {
            queued.iter().any(|queued| {
                queued.is_same_file(transfer) && queued.failure_count == transfer.failure_count
            })
        });
    }
    Ok(())
}
