//! The ages above which a letter, a machine or a handoff is reported as stale.

use jiff::{SignedDuration, Timestamp};

const LETTER_MAX_AGE: SignedDuration = SignedDuration::from_hours(24);
const MACHINE_MAX_AGE: SignedDuration = SignedDuration::from_hours(24);
const HANDOFF_MAX_AGE: SignedDuration = SignedDuration::from_hours(7 * 24);

pub(crate) fn is_letter_stale(sent: Timestamp, now: Timestamp) -> bool {
    now.duration_since(sent) > LETTER_MAX_AGE
}

pub(crate) fn is_machine_stale(last_seen: Timestamp, now: Timestamp) -> bool {
    now.duration_since(last_seen) > MACHINE_MAX_AGE
}

pub(crate) fn is_handoff_stale(written: Timestamp, now: Timestamp) -> bool {
    now.duration_since(written) > HANDOFF_MAX_AGE
}
