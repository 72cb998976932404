//! The wall: what it detects, and that nothing it refuses leaves the machine.

mod check;
mod documents;
mod held;
mod missing_terms;
mod outgoing_fields;
mod personal_details;
mod private_matter;
mod queued;
mod scan;
mod secrets;
