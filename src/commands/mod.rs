//! One function for each change that a founder or an agent can make.

pub(crate) mod away;
pub(crate) mod binding;
pub(crate) mod check;
pub(crate) mod close;
pub(crate) mod delivery;
pub(crate) mod drafts;
pub(crate) mod enrol;
pub(crate) mod forward;
pub(crate) mod handoff;
mod handoff_request;
pub(crate) mod held;
pub(crate) mod letter_events;
pub(crate) mod nudge;
pub(crate) mod private_terms;
pub(crate) mod purge;
pub(crate) mod read;
pub(crate) mod recall;
pub(crate) mod reminders;
pub(crate) mod resend;
pub(crate) mod roster;
pub(crate) mod send;
pub(crate) mod session_summary;
pub(crate) mod spool;
pub(crate) mod take;
pub(crate) mod triage;
pub(crate) mod wait;
pub(crate) mod working;
