//! Progress reports from fetching, indexing and pushing.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SyncPhase {
    Fetching,
    Indexing { done: usize, total: usize },
    Pushing,
}

pub(crate) type ProgressCallback<'a> = &'a (dyn Fn(SyncPhase) + Sync);
