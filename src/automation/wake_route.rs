//! Chooses between a client's direct wake and its fallback.

use jiff::{SignedDuration, Timestamp};

use crate::platform::clock::is_within;
use crate::query::{WAKE_TIMEOUT, WakeBlocker};
use crate::store::state::{Binding, FallbackWake, WakeAttempt};

/// A route that works starts a turn in under a second. After this long, the other is tried.
const ROUTE_TIMEOUT: SignedDuration = SignedDuration::from_secs(3);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WakeRoute {
    Direct,
    Fallback,
}

/// The route to try now for a session that has mail, given what blocks its direct wake.
pub(super) fn select_route(
    binding: &Binding,
    blocker: Option<&WakeBlocker>,
    now: Timestamp,
) -> Option<WakeRoute> {
    let is_recent = |at, window| is_within(Some(at), window, now);
    let may_fall_back = binding.client.adapter().describe_wake_hook().is_some()
        && match binding.fallback_wake {
            None => true,
            Some(FallbackWake::Requested(at)) if is_recent(at, ROUTE_TIMEOUT) => return None,
            Some(FallbackWake::Requested(at)) => !is_recent(at, WAKE_TIMEOUT),
            Some(FallbackWake::Sent) => false,
        };
    let fallback = may_fall_back.then_some(WakeRoute::Fallback);
    match blocker {
        None if binding.prefers_fallback_wake && binding.fallback_wake.is_none() => fallback,
        None => Some(WakeRoute::Direct),
        Some(WakeBlocker::Outstanding(at)) if is_recent(*at, ROUTE_TIMEOUT) => None,
        Some(WakeBlocker::Outstanding(_) | WakeBlocker::Unreachable) => fallback,
        Some(_) => None,
    }
}

/// When the route that was tried last for `binding` times out, if that is after `now`.
pub(crate) fn find_route_deadline(binding: &Binding, now: Timestamp) -> Option<Timestamp> {
    let direct = binding
        .last_wake
        .map(|(WakeAttempt::Sent(at) | WakeAttempt::Failed(at))| at);
    let fallback = match binding.fallback_wake {
        Some(FallbackWake::Requested(at)) => Some(at),
        Some(FallbackWake::Sent) | None => None,
    };
    let deadline = direct.max(fallback)?.checked_add(ROUTE_TIMEOUT).ok()?;
    (deadline > now).then_some(deadline)
}
