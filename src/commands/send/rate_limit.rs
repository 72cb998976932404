//! Loop guards. Two agents that always reply would otherwise talk all night.

use jiff::SignedDuration;

use crate::engine::Engine;
use crate::error::{CommandError, RateLimit};
use crate::mail::{Header, Id, Roster};
use crate::store::index::LetterList;
use crate::store::spool::Request;
use crate::{Result, indexer};

pub(crate) const RATE_LIMIT_WINDOW: SignedDuration = SignedDuration::from_mins(10);

/// Refuses an agent's letter that is one too many, and tells the founder.
pub(crate) fn check_rate_limits(engine: &Engine, roster: &Roster, header: &Header) -> Result<()> {
    let sender = &header.from;
    if !roster.is_agent(sender) {
        return Ok(());
    }
    let state = engine.state()?;
    let limits = &roster.fleet.limits;
    let (sender_limit, thread_limit) = (
        limits.letters_per_10_minutes,
        limits.thread_letters_per_hour,
    );
    let limit = if state.count_sent_since(sender, header.sent - RATE_LIMIT_WINDOW)? >= sender_limit
    {
        RateLimit::Sender {
            sender: sender.clone(),
            limit: sender_limit,
        }
    } else if let Some(thread) = &header.thread
        && count_consecutive_agent_letters(engine, roster, thread)? >= thread_limit
    {
        RateLimit::Thread {
            thread: thread.clone(),
            limit: thread_limit,
        }
    } else {
        return Ok(());
    };
    state.enqueue_notification(format!("A loop guard stopped a letter: {limit}."))?;
    engine.spool_request(|| Request::RateLimited {
        agent: sender.clone(),
    })?;
    Err(CommandError::RateLimited { limit }.into())
}

/// How many letters the thread has had in the last hour since a founder wrote in it.
fn count_consecutive_agent_letters(engine: &Engine, roster: &Roster, thread: &Id) -> Result<usize> {
    let since = engine.now() - SignedDuration::from_hours(1);
    indexer::with_index(engine, |index| {
        let mut run = 0;
        index.scan(LetterList::Thread(thread), |row_id| {
            let letter = index.get_letter(row_id)?;
            let goes_on = row_id.sent() > since
                && (roster.is_agent(&letter.header.from) || !letter.is_verified());
            run += usize::from(goes_on && letter.is_verified());
            Ok(goes_on && run < roster.fleet.limits.thread_letters_per_hour)
        })?;
        Ok(run)
    })
}
