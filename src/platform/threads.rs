//! Runs two pieces of work at the same time.

/// Runs `background` on a new thread and `foreground` on this one, which keeps the databases.
pub(crate) fn run_concurrently<B: Send, F>(
    background: impl FnOnce() -> B + Send,
    foreground: impl FnOnce() -> F,
) -> (B, F) {
    std::thread::scope(|scope| {
        let (thread, foreground_result) = (scope.spawn(background), foreground());
        let joined = thread.join();
        (
            joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            foreground_result,
        )
    })
}
