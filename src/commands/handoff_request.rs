//! Asks an agent once for a new handoff, while its context still holds what the handoff should say.
//!
//! No client gives the model a turn between announcing a compaction or an exit and carrying it out.
//! So the request is made earlier, as a notice in a turn that is running anyway.

use jiff::{SignedDuration, Timestamp};

use crate::engine::notices;
use crate::mail::Id;
use crate::store::state::{LocalAgent, UnsavedWork};

/// A younger handoff is not asked for again.
const MIN_HANDOFF_AGE: SignedDuration = SignedDuration::from_hours(1);
const LONG_SESSION_DURATION: SignedDuration = SignedDuration::from_hours(2);
const LONG_SESSION_PROMPT_COUNT: u32 = 10;
/// Clients compact at 80% or more. The margin is for the tool results of one more step.
const NEARLY_FULL_PERCENT: u64 = 70;

#[derive(Debug, Clone, Copy)]
pub(super) enum RequestReason {
    NearlyFullContext,
    LongSession,
}

/// The notice is about no letter, so it has a fixed key.
fn get_notice_key() -> Id {
    Id::derive_from(&["handoff request"])
}

pub(super) fn count_prompt(local_agent: &mut LocalAgent, now: Timestamp) {
    let work = local_agent
        .unsaved_work
        .get_or_insert(UnsavedWork::new(now));
    work.prompt_count = work.prompt_count.saturating_add(1);
}

/// Call it when a handoff is written, or the context that it would describe is gone.
pub(super) fn reset_unsaved_work(local_agent: &mut LocalAgent) {
    if local_agent
        .unsaved_work
        .take()
        .is_some_and(|work| work.was_handoff_requested)
    {
        notices::remove_from_agent(local_agent, &get_notice_key());
    }
}

/// `None` unless a request is due. It reads the end of the session's transcript.
pub(super) fn find_request_reason(
    local_agent: &LocalAgent,
    now: Timestamp,
) -> Option<RequestReason> {
    let work = local_agent.unsaved_work.unwrap_or(UnsavedWork::new(now));
    let written = local_agent.summary.handoff_written;
    let is_recent = written.is_some_and(|written| now.duration_since(written) < MIN_HANDOFF_AGE);
    if local_agent.is_off || work.was_handoff_requested || is_recent {
        return None;
    }
    if work.prompt_count >= LONG_SESSION_PROMPT_COUNT
        && now.duration_since(work.started) >= LONG_SESSION_DURATION
    {
        return Some(RequestReason::LongSession);
    }
    let binding = local_agent.binding.as_ref()?;
    let adapter = binding.client.adapter();
    let usage = adapter.read_context_usage(binding.transcript.as_ref()?)?;
    (usage.token_count >= usage.window_size / 100 * NEARLY_FULL_PERCENT)
        .then_some(RequestReason::NearlyFullContext)
}

pub(super) fn enqueue_request_if_due(local_agent: &mut LocalAgent, now: Timestamp) {
    let situation = match find_request_reason(local_agent, now) {
        Some(RequestReason::NearlyFullContext) => "this conversation may be compacted soon",
        Some(RequestReason::LongSession) => "this session has run for hours",
        None => return,
    };
    let text = format!(
        "{situation}, and {} has no recent handoff. At the next pause, `postbox handoff write` \
         keeps what is done, next and undecided for its next session.",
        local_agent.name
    );
    notices::add_to_agent(local_agent, &get_notice_key(), &text, true, now);
    let work = local_agent
        .unsaved_work
        .get_or_insert(UnsavedWork::new(now));
    work.was_handoff_requested = true;
}
