//! The state machine of a journal entry.

use crate::store::db::word_column;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PushStatus {
    /// Certainly not on the remote.
    Queued,
    /// A push was started, and may have succeeded.
    Attempted,
    Pushed,
    /// It was sent and has gone from the remote; only a person sends it again.
    MissingFromRemote,
    /// Recalled before it left, or an edit that lost a race.
    Dropped,
}
word_column!(PushStatus {
    Queued = "queued",
    Attempted = "attempted",
    Pushed = "pushed",
    MissingFromRemote = "withheld",
    Dropped = "dropped",
});

/// What has been learnt about an entry, or asked of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PushEvent {
    /// All of its paths are on the fetched tip.
    FoundOnTip,
    /// The tip was extended, and lacks this undelivered letter.
    DeletedFromTip,
    /// A fetch has completed without finding it.
    AbsentAfterFetch,
    AbsentAfterRewrite(Rewrite),
    /// Its sender has recalled it. `is_unread`: no recipient has had it.
    Recalled {
        is_unread: bool,
    },
    ResendRequested,
}

/// What is known about a history rewrite, and about an entry that it lacks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rewrite {
    /// A new signed tombstone explains it.
    pub is_purge: bool,
    /// The entry was on the previous tip, or that tip is unknown.
    pub was_on_previous_tip: bool,
    /// The entry's first push was rejected a moment ago, so the rewrite cannot have removed it.
    pub was_just_attempted: bool,
    /// Without the entry, a machine that missed a purge would keep its copies.
    pub has_tombstones: bool,
}

impl PushStatus {
    /// The status after `event`, or `None` if it does not change.
    pub fn apply(self, event: PushEvent) -> Option<Self> {
        use PushEvent::*;
        let next = match (self, event) {
            (_, FoundOnTip) => Self::Pushed,
            (Self::Pushed, DeletedFromTip) => Self::MissingFromRemote,
            (Self::Attempted, AbsentAfterFetch) => Self::Queued,
            (Self::Pushed, AbsentAfterRewrite(rewrite)) if rewrite.has_tombstones => Self::Queued,
            // A purge starts from the newest tip, so anything else was removed by a person.
            (Self::Pushed, AbsentAfterRewrite(rewrite)) if rewrite.was_on_previous_tip => {
                Self::MissingFromRemote
            }
            (Self::Attempted, AbsentAfterRewrite(rewrite)) if rewrite.is_purge => Self::Queued,
            (Self::Attempted, AbsentAfterRewrite(rewrite)) if !rewrite.was_just_attempted => {
                Self::MissingFromRemote
            }
            (Self::Queued, Recalled { is_unread: true }) => Self::Dropped,
            // It has been on the remote, so another machine may have it.
            (Self::MissingFromRemote, Recalled { .. }) => Self::Pushed,
            (Self::Attempted | Self::MissingFromRemote, ResendRequested) => Self::Queued,
            _ => self,
        };
        (next != self).then_some(next)
    }
}

#[cfg(test)]
mod tests {
    use super::PushEvent::*;
    use super::PushStatus::*;
    use super::*;

    #[test]
    fn each_event_moves_each_status_as_tabled() {
        let rewrite = |configure: fn(&mut Rewrite)| {
            let mut rewrite = Rewrite::default();
            configure(&mut rewrite);
            AbsentAfterRewrite(rewrite)
        };
        let (queued, pushed, missing) = (Some(Queued), Some(Pushed), Some(MissingFromRemote));
        let statuses = [Queued, Attempted, Pushed, MissingFromRemote, Dropped];
        for (event, expected) in [
            (FoundOnTip, [pushed, pushed, None, pushed, pushed]),
            (DeletedFromTip, [None, None, missing, None, None]),
            (AbsentAfterFetch, [None, queued, None, None, None]),
            (rewrite(|_| {}), [None, missing, None, None, None]),
            (
                rewrite(|r| r.is_purge = true),
                [None, queued, None, None, None],
            ),
            (rewrite(|r| r.was_just_attempted = true), [None; 5]),
            (
                rewrite(|r| r.was_on_previous_tip = true),
                [None, missing, missing, None, None],
            ),
            (
                rewrite(|r| r.has_tombstones = true),
                [None, missing, queued, None, None],
            ),
            (
                Recalled { is_unread: true },
                [Some(Dropped), None, None, pushed, None],
            ),
            (
                Recalled { is_unread: false },
                [None, None, None, pushed, None],
            ),
            (ResendRequested, [None, queued, None, queued, None]),
        ] {
            assert_eq!(
                statuses.map(|status| status.apply(event)),
                expected,
                "{event:?}"
            );
        }
    }
}
