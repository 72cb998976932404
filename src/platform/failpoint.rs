//! Lets a simulation stop this thread just after any durable write, as a kill would.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

thread_local! {
    static WRITES_LEFT: Cell<Option<usize>> = const { Cell::new(None) };
}

struct Crash;

/// Marks the moment after a commit, a ref update or a run of git.
pub fn reach() {
    match WRITES_LEFT.take() {
        Some(0) => resume_unwind(Box::new(Crash)),
        left => WRITES_LEFT.set(left.map(|left| left - 1)),
    }
}

/// Runs `work`, cutting it short once it has made more than `writes` durable writes.
/// `None`: it was cut short.
pub fn crash_after<T>(writes: usize, work: impl FnOnce() -> T) -> Option<T> {
    WRITES_LEFT.set(Some(writes));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    WRITES_LEFT.set(None);
    match outcome {
        Ok(done) => Some(done),
        Err(panic) if panic.is::<Crash>() => None,
        Err(panic) => resume_unwind(panic),
    }
}
