//! What the engine shows. These types are the JSON contract, and every front end draws from them.
//!
//! Subjects and notes are one clean line. A `body` is exactly as it was sent, so it must go through
//! [`crate::text::printable`] on its way to a terminal.

use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;

use super::usage::MachineUsage;
use crate::config::{AgentSettings, Client};
use crate::mail::{
    ActivityState, Attachment, AuthorKind, Away, DeliveryProgress, DeliveryStatus, Draft,
    HeldSummary, Id, Kind, MachineState, MailboxKind, MailboxState, Name, Origin, Persist, Problem,
    Reference, SnoozeEnd, WorkingNote,
};
use crate::store::state::records::{SavedView, Usage};
use crate::sync::transfers::TransferProgress;
use crate::wall::Violation;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct LetterView {
    pub id: Id,
    pub from: Name,
    pub to: Vec<Name>,
    pub via: Vec<Name>,
    pub kind: Kind,
    pub origin: Origin,
    pub subject: String,
    pub sent: Timestamp,
    pub thread: Id,
    pub reply_to: Option<Id>,
    /// The least advanced recipient's.
    pub state: DeliveryStatus,
    pub verified: bool,
    /// Another letter already has the id that this one claims.
    pub changed: bool,
    /// An ask that somebody has yet to answer or close.
    pub open: bool,
    /// Somebody has not been handed it for over a day.
    pub stale: bool,
    pub due: Option<Date>,
    pub overdue: bool,
    pub urgent: bool,
    pub refs: Vec<Reference>,
    pub persist: Option<Persist>,
    pub by: Option<AuthorKind>,
    pub released_by: Option<Name>,
    pub sealed: bool,
    pub options: Vec<String>,
    pub attachments: Vec<AttachmentView>,
    /// The number, from 1, of the parent's option that this reply chooses.
    pub choice: Option<usize>,
    pub in_person: bool,
    /// The ask belongs to the first recipient who takes it.
    pub any: bool,
    pub taken_by: Option<Name>,
    pub forwards: Option<Id>,
    /// The original sender of a reassigned ask.
    pub asker: Option<Name>,
    /// Never set in a client session.
    pub snoozed_until: Option<SnoozeEnd>,
    /// Its snooze has ended, and the founder has not dealt with it since.
    #[serde(skip)]
    pub has_returned: bool,
    /// The recipients who can still take it.
    #[serde(skip)]
    pub candidates: Vec<Name>,
    #[serde(rename = "trail")]
    pub recipients: Vec<RecipientStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// The founder has made it a task that only this machine records.
    #[serde(skip)]
    pub is_private_task: bool,
    /// Only a search for words fills this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
    /// Only the thread and thread-list queries fill this.
    #[serde(skip)]
    pub actions: Vec<PermittedAction>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AttachmentView {
    #[serde(flatten)]
    pub attachment: Attachment,
    /// Set once the file is on this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
}

impl LetterView {
    /// The excerpt, unless it only repeats the subject.
    pub(crate) fn find_body_excerpt(&self) -> Option<&Excerpt> {
        let excerpt = self.excerpt.as_ref();
        excerpt.filter(|excerpt| excerpt.text != self.subject)
    }
}

/// The text around a match, on one clean line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Excerpt {
    pub text: String,
    #[serde(skip)]
    pub(super) range: std::ops::Range<usize>,
}

impl Excerpt {
    /// The text before the match, the match, and the text after it.
    pub(crate) fn split(&self) -> [&str; 3] {
        let start = self.text.floor_char_boundary(self.range.start);
        let end = self.text.floor_char_boundary(self.range.end);
        [
            &self.text[..start],
            &self.text[start..end],
            &self.text[end..],
        ]
    }
}

/// An action that is permitted on some letters only.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub enum LetterAction {
    ReplyAll,
    Acknowledge,
    Close,
    Triage,
    Recall,
    /// Answers a question with one of its options.
    Choose,
    Take,
    Nudge,
    Reassign,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PermittedAction {
    pub action: LetterAction,
    /// The local mailbox that would perform it.
    pub actor: Name,
}

/// How far one recipient's copy has got.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RecipientStatus {
    pub mailbox: Name,
    pub state: DeliveryStatus,
    #[serde(flatten)]
    pub progress: DeliveryProgress,
    /// What happens next, as a sentence. Only a thread's letters have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

/// A list of threads in the dashboard.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum ThreadFilter {
    /// Held letters need the founder too, but are listed apart: they have no thread yet.
    NeedsYou,
    All,
    Awaiting,
    NotSent,
    Board,
    Tasks,
    Snoozed,
    /// Mail to one name, with what it has yet to act on first.
    Mailbox(Name),
}

/// The part of a list that is within a limit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing<T> {
    pub items: Vec<T>,
    /// The number of entries that the limit excluded.
    pub omitted_count: usize,
    /// Counting stopped at `omitted_count`, and there are more entries than that.
    pub is_count_capped: bool,
}

impl<T> Listing<T> {
    pub(super) fn with_items<U>(&self, items: Vec<U>) -> Listing<U> {
        Listing {
            items,
            omitted_count: self.omitted_count,
            is_count_capped: self.is_count_capped,
        }
    }

    /// "12", or "over 1000" if the count is capped.
    pub(crate) fn format_omitted_count(&self) -> String {
        let qualifier = if self.is_count_capped { "over " } else { "" };
        format!("{qualifier}{}", self.omitted_count)
    }
}

impl<T> From<Vec<T>> for Listing<T> {
    fn from(items: Vec<T>) -> Self {
        Self {
            items,
            omitted_count: 0,
            is_count_capped: false,
        }
    }
}

/// Why a letter is under *Needs you*.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AttentionReason {
    ToYou,
    Overdue,
    /// Offered three times and never confirmed.
    Stuck,
    /// No session holds its recipient's name.
    #[serde(rename = "nobody-holds")]
    Unbound,
    /// Its recipient left it for a person.
    Clarify,
    /// Its snooze has ended.
    Returned,
}

/// A heading of *Needs you* and of the digest, in display order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum PriorityGroup {
    Urgent,
    #[strum(to_string = "Overdue or due soon")]
    Due,
    #[strum(to_string = "Asks and held letters")]
    Asks,
    #[strum(to_string = "The rest")]
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ThreadRow {
    /// The newest letter of the thread that matches the filter; under *Needs you*, the one with
    /// the highest priority.
    pub letter: LetterView,
    pub letters: usize,
    /// The start of that letter's body, on one line.
    pub preview: String,
    pub need: Option<AttentionReason>,
    /// Only under *Needs you*.
    pub group: Option<PriorityGroup>,
    /// The thread's other letters under *Needs you*, or under *Snoozed*.
    pub related: Vec<LetterView>,
}

/// A letter that the wall stopped.
/// Only `draft` holds the refused values, and it is never serialised.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct HeldView {
    #[serde(flatten)]
    pub letter: LetterView,
    pub findings: Vec<Violation>,
    #[serde(skip)]
    pub draft: Draft,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct DraftView {
    pub id: Id,
    pub saved: Timestamp,
    pub draft: Draft,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct MailboxView {
    pub name: Name,
    pub kind: MailboxKind,
    pub you: bool,
    pub machines: Vec<Name>,
    /// It is read on this machine.
    pub local: bool,
    pub state: MailboxState,
    pub successor: Option<Name>,
    pub about: String,
    pub roles: Vec<Name>,
    pub groups: Vec<Name>,
    pub away: Option<Away>,
    /// A live client session holds the name.
    pub bound: bool,
    /// `None` without a session, and until the session's client has reported an event.
    pub activity: Option<ActivityState>,
    pub activity_since: Option<Timestamp>,
    pub working: Option<WorkingNote>,
    /// Agents whose paths overlap this one's, on the same branch.
    pub overlaps: Vec<Name>,
    pub last_collected: Option<Timestamp>,
    pub waiting: usize,
    pub oldest_waiting: Option<Timestamp>,
    pub stale: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct MachineView {
    pub name: Name,
    pub founder: Name,
    pub state: MachineState,
    pub this_machine: bool,
    /// Of its newest key: short enough to read aloud.
    pub fingerprint: String,
    pub heard: Option<Timestamp>,
    /// The letters that its wall holds.
    pub held: Option<HeldSummary>,
    pub stale: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct HandoffView {
    pub id: Id,
    pub agent: Name,
    pub written: Timestamp,
    pub stale: bool,
    pub body: String,
    /// Files changed since, in the fleet's repo and in the agent's working repo.
    pub changed: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AgentPage {
    pub mailbox: MailboxView,
    /// Only for agents on this machine.
    pub settings: Option<AgentSettings>,
    pub client: Option<Client>,
    pub injected_bytes_today: usize,
    /// Today's, for an agent on this machine.
    #[serde(rename = "spend")]
    pub usage: Option<Usage>,
    pub handoff: Option<HandoffView>,
    /// Letters sent and received on each of the last 14 days, oldest first.
    pub daily_letters: Vec<u64>,
}

/// Something that is going stale.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Warning {
    pub text: String,
    pub mailbox: Option<Name>,
    /// Mail is being missed, not merely a handoff ageing.
    pub severe: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Activity {
    pub since: Timestamp,
    pub letters: usize,
    pub picked_up: usize,
    pub asks_ended: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Digest {
    pub fleet: String,
    pub open_ask_count: usize,
    /// Urgent, then overdue or due soon, then newest; one page of them.
    pub open_asks: Vec<LetterView>,
    /// Urgent letters that wait for the reader and are not asks.
    pub urgent_letters: Vec<LetterView>,
    /// The last day that counts as due soon.
    #[serde(skip)]
    pub due_soon_until: Date,
    /// Worst first.
    pub stale: Vec<Warning>,
    pub activity: Activity,
    pub machines: Vec<MachineView>,
    pub mailboxes: Vec<MailboxView>,
    pub held: usize,
    pub problems: usize,
}

impl MailboxView {
    pub fn is_blocked(&self) -> bool {
        self.activity == Some(ActivityState::Blocked)
    }
}

impl Digest {
    /// The urgent letters and open asks in `group`.
    pub fn list_letters_in(&self, group: PriorityGroup) -> impl Iterator<Item = &LetterView> {
        let letters = self.open_asks.iter().chain(&self.urgent_letters);
        letters.filter(move |letter| {
            let is_due = letter.due.is_some_and(|day| day <= self.due_soon_until);
            PriorityGroup::classify(letter.urgent, is_due, true) == group
        })
    }

    pub fn list_blocked_agents(&self) -> impl Iterator<Item = &MailboxView> {
        self.mailboxes.iter().filter(|mailbox| mailbox.is_blocked())
    }

    /// The number of open asks that are not in `open_asks`.
    pub fn count_omitted_asks(&self) -> usize {
        self.open_ask_count.saturating_sub(self.open_asks.len())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Status {
    pub fleet: String,
    pub founder: Name,
    pub machine: Name,
    /// Without any credentials.
    pub remote: String,
    pub branch: String,
    pub origins: Vec<Origin>,
    /// When the remote last answered.
    pub last_sync: Option<Timestamp>,
    pub last_tick: Option<Timestamp>,
    /// Letters that wait for mailboxes on this machine.
    pub waiting: usize,
    /// Letters that have not been pushed yet.
    pub queued: usize,
    pub held: usize,
    /// Attachments that are still to be uploaded or downloaded.
    pub transfers: TransferProgress,
    #[serde(rename = "spend")]
    pub usage: MachineUsage,
    pub problems: Vec<Problem>,
    /// Includes the problems that `problems` only summarises.
    #[serde(skip)]
    pub problem_count: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct FilterCounts {
    pub needs_you: usize,
    pub all: usize,
    pub awaiting: usize,
    pub not_sent: usize,
    pub board: usize,
    pub tasks: usize,
    pub snoozed: usize,
}

/// All that the dashboard's frame shows, in one read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Overview {
    pub status: Status,
    pub digest: Digest,
    pub counts: FilterCounts,
    pub held: Vec<HeldView>,
    pub drafts: Vec<DraftView>,
    pub saved_views: Vec<SavedView>,
}
