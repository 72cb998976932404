//! Waiting for mail, or for the reply to one letter.

use std::time::{Duration, Instant};

use jiff::SignedDuration;

use super::read::{DeliveryItem, build_item, load_items, load_queue, require_mailbox_on};
use super::{spool, take};
use crate::commands::check;
use crate::engine::{Actor, Engine};
use crate::error::AskError;
use crate::mail::{Id, Name};
use crate::platform::Backoff;
use crate::query::views::LetterView;
use crate::store::Index;
use crate::store::index::LetterList;
use crate::sync::SyncMode;
use crate::{Result, indexer, query};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const CLAIM_TIMEOUT: Duration = Duration::from_secs(5);
const FETCH_INTERVAL: Duration = Duration::from_secs(2);
const MAX_FETCH_TIMEOUT: Duration = Duration::from_secs(60);
const FETCH_BACKOFF: Backoff = Backoff {
    initial: SignedDuration::from_secs(2),
    factor: 2,
    max: SignedDuration::from_secs(60),
};

/// What waits, less what the hook has handed over in the turn that is running.
fn list_unoffered(engine: &Engine, actor: &Actor) -> Result<Vec<DeliveryItem>> {
    let mut queue = load_queue(engine, actor, usize::MAX)?;
    queue.retain(|waiting| waiting.lease.is_none());
    load_items(engine, actor, &queue)
}

/// Syncs until mail waits, or until the letter `reply_to` has a reply, which may have come earlier.
/// In a sandbox it only looks, and the tick fetches. Returns the handle to deliver the mail with.
pub(crate) fn wait_for_mail(
    mut engine: Engine,
    actor: &Actor,
    reply_to: Option<&Id>,
    timeout: Duration,
) -> Result<(Engine, Vec<DeliveryItem>)> {
    require_mailbox_on(&engine, &actor.name)?;
    let can_fetch = !engine.is_sandboxed();
    let started = Instant::now();
    let (mut next_fetch, mut failure_count, mut seen) = (started, 0, None);
    loop {
        // A sandboxed handle is a snapshot, and holds the lock that other agents' commands need.
        engine = engine.clone();
        let stamp = Some(spool::read_change_stamp(&engine));
        if seen != stamp {
            let current = spool::open_engine(&engine)?;
            let found = match reply_to {
                None => list_unoffered(&current, actor),
                Some(id) => indexer::with_index(&current, |index| {
                    list_replies(&current, index, &actor.name, id)
                }),
            }?;
            if !found.is_empty() {
                return Ok((current, found));
            }
            seen = stamp;
        }
        if can_fetch && Instant::now() >= next_fetch {
            let limit = timeout
                .saturating_sub(started.elapsed())
                .clamp(FETCH_INTERVAL, MAX_FETCH_TIMEOUT);
            // After a failure, mail can still come from this machine or through the tick.
            failure_count = match check::check_for_mail(&engine, SyncMode::Poll(limit), &|_| {}) {
                Ok(_) => 0,
                Err(_) => failure_count + 1,
            };
            (next_fetch, seen) = (
                Instant::now()
                    + FETCH_INTERVAL
                    + FETCH_BACKOFF.get_delay(failure_count).unsigned_abs(),
                None,
            );
        } else if started.elapsed() >= timeout {
            return Ok((engine, Vec::new()));
        } else {
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}

/// The new replies to a letter, or else the latest one.
fn list_replies(
    engine: &Engine,
    index: &Index,
    reader: &Name,
    id: &Id,
) -> Result<Vec<DeliveryItem>> {
    let mut replies = Vec::new();
    for letter in index
        .list_with_successors(query::find_letter(engine, index, id)?)?
        .iter()
        .rev()
    {
        replies.extend(
            index.get_letters(index.list(LetterList::Replies(&letter.header.id), usize::MAX)?)?,
        );
    }
    replies.retain(|reply| {
        reply
            .find_copy(reader)
            .is_some_and(|copy| !copy.progress.is_recalled())
    });
    let mut items: Vec<DeliveryItem> = replies
        .into_iter()
        .rev()
        .map(|reply| build_item(engine, index, reader, reply))
        .collect::<Result<_>>()?;
    if items.iter().any(|reading| reading.is_new) {
        items.retain(|reading| reading.is_new);
        return Ok(items);
    }
    Ok(Vec::from_iter(items.pop()))
}

/// Takes the ask `id`. In a sandbox it then waits briefly for a process outside to push the claim.
pub(crate) fn take_and_wait(mut engine: Engine, actor: &Actor, id: &Id) -> Result<LetterView> {
    let started = Instant::now();
    let mut letter = take::take_ask(&engine, actor, id)?;
    let is_won = |letter: &LetterView| {
        letter
            .recipients
            .iter()
            .any(|copy| copy.mailbox == actor.name && copy.progress.taken.is_some())
    };
    let mut seen = None;
    while !is_won(&letter) {
        if started.elapsed() >= CLAIM_TIMEOUT {
            return Err(AskError::ClaimPending.into());
        }
        // A sandboxed handle is a snapshot, and holds the lock that other agents' commands need.
        engine = engine.clone();
        std::thread::sleep(POLL_INTERVAL);
        let stamp = Some(spool::read_change_stamp(&engine));
        if seen != stamp {
            let current = spool::open_engine(&engine)?;
            // As a replay, it reports the outcome without leaving a second request.
            letter = current.replay_requests(|| take::take_ask(&current, actor, id))?;
            seen = stamp;
        }
    }
    Ok(letter)
}
