//! The operating system: files, time, processes and the desktop.

mod backoff;
pub(crate) mod child;
pub(crate) mod clock;
pub(crate) mod desktop;
pub(crate) mod editor;
#[cfg(feature = "internals")]
pub(crate) mod failpoint;
mod file_events;
pub(crate) mod files;
mod lock;
pub(crate) mod notification;
mod process;
pub(crate) mod program;
mod rate_limiter;
pub(crate) mod scheduler;
mod threads;
mod watchdog;

pub(crate) use backoff::Backoff;
pub use clock::Clock;
pub(crate) use file_events::FileSubscription;
pub(crate) use lock::FileLock;
pub use process::Process;
pub(crate) use rate_limiter::RateLimiter;
pub(crate) use threads::run_concurrently;
pub(crate) use watchdog::stop_watchdog;

/// Release builds contain no fault injection.
#[cfg(not(feature = "internals"))]
pub(crate) mod failpoint {
    pub(crate) fn reach() {}
}
