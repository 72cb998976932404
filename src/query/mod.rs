//! Read-only views of the mail and the fleet. A query uses no network and delivers nothing.

mod actions;
mod attention;
mod digest;
mod fleet;
mod handoff;
mod letter_view;
mod letters;
mod next_step;
mod problems;
mod report;
mod saved_views;
mod search;
mod session_status;
mod snooze;
mod thread_lists;
mod unsent;
mod usage;
pub(crate) mod views;
mod wake_order;
mod wake_status;
mod worker_queue;

pub(crate) use self::digest::{get_digest, get_overview, mark_viewed};
pub use self::digest::{get_last_viewed, get_status};
pub(crate) use self::fleet::{
    UnboundAgent, get_agent_presence, list_mailboxes, list_unbound_agents,
};
pub use self::fleet::{get_agent_page, list_machines};
pub(crate) use self::handoff::{build_handoff_view, get_latest_handoff, list_files_changed_since};
pub(crate) use self::letter_view::{
    SEALED_BODY, build_letter_view, build_unindexed_view, find_letter, load_thread_of,
};
pub use self::letters::{get_letter, get_thread, list_tasks};
pub(crate) use self::letters::{list_inbox, list_sent};
pub use self::problems::list_problems;
pub(crate) use self::report::{AgentUsage, Report, ReportRow, get_report};
pub(crate) use self::saved_views::{find_saved_view, list_saved_views};
pub use self::search::search_letters;
pub(crate) use self::search::{RowGrouping, parse_query, plan_search, search_threads};
pub(crate) use self::session_status::{SessionStatus, find_agent_status, find_session_status};
pub(crate) use self::snooze::{SnoozeStatus, annotate_snoozes, build_snooze, list_snoozes};
pub use self::thread_lists::list_threads;
#[cfg(feature = "internals")]
pub use self::unsent::list_drafts;
pub use self::unsent::list_held;
pub(crate) use self::unsent::{
    build_held_view, find_held, find_held_exact, resolve_held_recipients,
};
pub(crate) use self::usage::MachineUsage;
#[cfg(feature = "internals")]
pub use self::usage::get_machine_usage;
pub(crate) use self::wake_order::is_wake_deferred;
pub(crate) use self::wake_status::{
    MAX_WAKES_PER_HOUR, TURN_IDLE_TIMEOUT, WAKE_PROMPT_PREFIX, WAKE_TIMEOUT, WakeBlocker,
    find_looping_thread, find_wake_blocker, format_wake_prompt, has_wake_reason, list_wake_reasons,
    plan_wake,
};
pub(crate) use self::worker_queue::{
    JobStatus, RETRY_BACKOFF, find_thread_blocker, get_job_status, list_worker_letters,
    load_retry_state,
};
