//! The text of errors, letters and tables, shared by the front ends.

mod attachments;
mod letters;
mod report;
mod roster;
mod table;
mod thread;

pub(crate) use self::attachments::{format_attachment, format_backlog};
pub(crate) use self::letters::{
    format_letters, format_matches, format_sent, format_state, format_taken, format_tasks,
};
pub(crate) use self::report::{format_report, summarise_report};
pub(crate) use self::roster::{format_activity, format_away, format_own_note, format_roster};
pub(crate) use self::table::{describe_omitted, describe_truncation, format_table};
pub(crate) use self::thread::format_thread;
