//! Derives the status of one recipient's copy from an unordered set of events.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{EventKind, Kind, Triage};

/// Ordered from least to most advanced.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DeliveryStatus {
    Held,
    Queued,
    Pushed,
    Arrived,
    Delivered,
    Answered,
    Closed,
    Recalled,
}

/// The earliest timestamp of each event kind for one copy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeliveryProgress {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrived: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivered: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recalled: Option<Timestamp>,
    /// The latest verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub triage: Option<Triage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub triaged: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taken: Option<Timestamp>,
    /// The ask belongs to another recipient.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub superseded: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reassigned: Option<Timestamp>,
    /// How the ask that replaced a reassigned copy has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolution: Option<DeliveryStatus>,
}

impl DeliveryProgress {
    /// Applies one event if its signer is authorised for `kind`. The order of events is irrelevant.
    pub fn apply_event(
        &mut self,
        kind: EventKind,
        at: Timestamp,
        triage: Option<Triage>,
        by_sender: bool,
        by_recipient: bool,
    ) {
        let slot = match kind {
            EventKind::Arrived if by_recipient => &mut self.arrived,
            EventKind::Delivered if by_recipient => &mut self.delivered,
            EventKind::Taken if by_recipient => &mut self.taken,
            EventKind::Recalled if by_sender => &mut self.recalled,
            EventKind::Closed if by_sender || by_recipient => &mut self.closed,
            EventKind::Triaged if by_recipient && self.triaged < Some(at) => {
                (self.triage, self.triaged) = (triage, Some(at));
                return;
            }
            _ => return,
        };
        *slot = Some(slot.map_or(at, |earlier| earlier.min(at)));
    }

    /// Delivery overrides a recall, since the recipient has already read the letter.
    pub fn is_recalled(&self) -> bool {
        self.recalled.is_some()
            && self.delivered.is_none()
            && self.taken.is_none()
            && self.answered.is_none()
    }

    /// A letter is pending until it has a delivery or recall receipt.
    pub fn is_pending(&self) -> bool {
        self.delivered.is_none() && self.recalled.is_none() && !self.is_transferred()
    }

    /// Whether the ask has passed to somebody else.
    pub(crate) fn is_transferred(&self) -> bool {
        self.superseded || self.reassigned.is_some()
    }

    /// Whether the ask is still open under a new owner.
    pub(crate) fn is_open_elsewhere(&self) -> bool {
        self.reassigned.is_some() && self.resolution.is_none()
    }

    fn is_finished(&self) -> bool {
        self.answered.is_some()
            || self.closed.is_some()
            || self.is_transferred()
            || self.is_recalled()
    }

    pub fn is_open_ask(&self, kind: Kind) -> bool {
        kind.is_ask() && !self.is_finished()
    }

    /// Whether the ask is open under this recipient, or under a new owner.
    pub(crate) fn is_unresolved(&self, kind: Kind) -> bool {
        self.is_open_ask(kind) || self.is_open_elsewhere()
    }

    /// The triage verdict that somebody still has to act on.
    pub fn pending_triage(&self) -> Option<Triage> {
        self.triage.filter(|triage| match triage {
            // "On it" answers the question, and the work is still to do.
            Triage::Task => self.closed.is_none() && !self.is_transferred() && !self.is_recalled(),
            Triage::Clarify => !self.is_finished(),
            Triage::Ignore => false,
        })
    }

    pub fn status(&self, is_pushed: bool) -> DeliveryStatus {
        match self {
            Self {
                resolution: Some(status),
                ..
            } => *status,
            _ if self.is_recalled() => DeliveryStatus::Recalled,
            Self {
                superseded: true, ..
            } => DeliveryStatus::Closed,
            Self {
                closed: Some(_), ..
            } => DeliveryStatus::Closed,
            Self {
                answered: Some(_), ..
            } => DeliveryStatus::Answered,
            Self {
                delivered: Some(_), ..
            } => DeliveryStatus::Delivered,
            _ if !is_pushed => DeliveryStatus::Queued,
            Self {
                arrived: Some(_), ..
            } => DeliveryStatus::Arrived,
            _ => DeliveryStatus::Pushed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delivery_overrides_recall_in_either_order() {
        for order in [
            [EventKind::Recalled, EventKind::Delivered],
            [EventKind::Delivered, EventKind::Recalled],
        ] {
            let mut progress = DeliveryProgress::default();
            for kind in order {
                progress.apply_event(kind, Timestamp::UNIX_EPOCH, None, true, true);
            }
            assert_eq!(progress.status(true), DeliveryStatus::Delivered);
        }
    }

    #[test]
    fn ignores_events_from_unauthorised_machines() {
        let mut progress = DeliveryProgress::default();
        progress.apply_event(
            EventKind::Delivered,
            Timestamp::UNIX_EPOCH,
            None,
            true,
            false,
        );
        progress.apply_event(
            EventKind::Recalled,
            Timestamp::UNIX_EPOCH,
            None,
            false,
            true,
        );
        assert_eq!(progress, DeliveryProgress::default());
    }
}
