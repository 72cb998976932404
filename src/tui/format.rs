//! Formats names, times and statuses for display.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::config::DeliveryMode;
use crate::mail::{DeliveryStatus, Draft, Kind, MachineState, Name, ProblemKind, SnoozeEnd};
use crate::query::views::{LetterView, MachineView, MailboxView};
use crate::store::state::records::Usage;
use crate::{ErrorReport, text};

pub(super) const WORKING: &str = "Working…";
pub(super) const NOT_SENT_YET: &str = "Not sent yet, but safe on this machine. It goes by itself.";

pub(super) fn format_name(name: &Name) -> String {
    capitalise(name.as_str())
}

/// Returns "Harbour Co" for `harbour-co`.
pub(super) fn format_origin(origin: &str) -> String {
    origin
        .split('-')
        .map(capitalise)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Returns a label such as "Noor's mini", or only the machine's name if it starts with its
/// founder's first name.
pub(super) fn format_machine(machine: &MachineView) -> String {
    let first_name = machine
        .founder
        .as_str()
        .split('-')
        .next()
        .unwrap_or_default();
    if machine.name.as_str().starts_with(first_name) {
        return format_name(&machine.name);
    }
    format!("{}'s {}", format_name(&machine.founder), machine.name)
}

pub(super) fn format_recipients(letter: &LetterView) -> String {
    if letter.via.iter().any(|via| via.as_str() == Name::BOARD) {
        return "everyone".to_owned();
    }
    text::join_with_commas(letter.to.iter().map(format_name))
}

pub(super) fn format_subject(raw: &str) -> String {
    let subject = text::to_single_line(raw);
    if subject.is_empty() {
        "(no subject)".to_owned()
    } else {
        subject
    }
}

/// Removes the reply prefix, so that every letter of a thread has the same subject.
pub(super) fn format_thread_subject(subject: &str) -> String {
    self::format_subject(subject.strip_prefix("Re: ").unwrap_or(subject))
}

/// Returns the quoted subject of one letter, or else the count of `letters`.
pub(super) fn format_letter_names(letters: &[&LetterView]) -> String {
    match letters {
        [letter] => format!("“{}”", text::truncate_width(&letter.subject, 24)),
        _ => text::format_count(letters.len(), "letter"),
    }
}

/// Converts the first character of `text` to upper case.
pub(super) fn capitalise(text: impl AsRef<str>) -> String {
    let mut chars = text.as_ref().chars();
    let first = chars.next().into_iter().flat_map(char::to_uppercase);
    first.chain(chars).collect()
}

/// Formats the message of `report` followed by its next step.
pub(super) fn format_error(report: &ErrorReport) -> String {
    capitalise(report.to_string())
}

/// Returns the label of `kind`, and the response that it expects.
pub(super) fn describe_kind(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Fyi => ("FYI", "nothing to do"),
        Kind::HeadsUp => ("Heads-up", "a reply is optional"),
        Kind::Question => ("Question", "needs a reply"),
        Kind::Delegate => ("Delegate", "they own this now"),
    }
}

/// An FYI with `reply_to` is labelled as a reply.
pub(super) fn describe_draft_kind(draft: &Draft) -> (&'static str, &'static str) {
    match (draft.kind, &draft.reply_to) {
        (Kind::Fyi, Some(_)) => ("Reply", "asks for nothing more"),
        (other, _) => describe_kind(other),
    }
}

pub(super) fn format_status(state: DeliveryStatus) -> &'static str {
    match state {
        DeliveryStatus::Held => "held",
        DeliveryStatus::Queued => "not sent yet",
        DeliveryStatus::Pushed | DeliveryStatus::Arrived => "not picked up",
        DeliveryStatus::Delivered => "picked up",
        DeliveryStatus::Answered => "answered",
        DeliveryStatus::Closed => "closed",
        DeliveryStatus::Recalled => "recalled",
    }
}

pub(super) fn format_problem_title(kind: ProblemKind) -> &'static str {
    match kind {
        ProblemKind::NeedsUpgrade => "Postbox needs an upgrade",
        ProblemKind::PublicRepo => "The repo is public",
        ProblemKind::VisibilityUnknown => "The repo may be public",
        ProblemKind::PrivateTermsMissing => "Private terms are missing",
        ProblemKind::HandoffStopped => "The wall stopped a handoff",
        ProblemKind::Attachment => "A file did not get through",
        ProblemKind::BranchMissing => "The mail branch has gone",
        ProblemKind::RemoteUnreachable => "Cannot check for mail",
        ProblemKind::PushRefused => "The host refused something",
        ProblemKind::MissingFromRemote => "Sent mail has gone missing",
        ProblemKind::TwoComputers => "Two computers share one name",
        ProblemKind::MachineClaim => "A machine asks to be trusted",
        ProblemKind::LooserRules => "The fleet's rules have changed",
        ProblemKind::StuckLetter => "A letter is stuck",
        ProblemKind::OrphanedAsk => "An ask has lost its owner",
        ProblemKind::UnreadableFile | ProblemKind::MisplacedFile | ProblemKind::RosterFile => {
            "A file in the repo needs fixing"
        }
        ProblemKind::UnclearLine => "A typed letter has an unclear line",
        ProblemKind::Wake => "An agent could not be woken",
        ProblemKind::Worker => "An auto-reply did not work",
        ProblemKind::KeepAlive => "A chat will not stay running",
        _ => "Something needs fixing",
    }
}

/// Inserts thousands separators, as in "1,000,000".
pub(super) fn format_number(n: u64) -> String {
    if n < 1_000 {
        n.to_string()
    } else {
        format!("{},{:03}", format_number(n / 1_000), n % 1_000)
    }
}

/// Returns text such as "2 wakes, 1 auto-reply turn (3,400 tokens)".
pub(super) fn format_usage(usage: &Usage) -> String {
    let wakes = (usage.wakes > 0).then(|| text::format_count(usage.wakes as usize, "wake"));
    let turns = (usage.worker_runs > 0).then(|| {
        format!(
            "{} ({} tokens)",
            text::format_count(usage.worker_runs as usize, "auto-reply turn"),
            format_number(usage.worker_tokens)
        )
    });
    Some(text::join_with_commas(wakes.into_iter().chain(turns)))
        .filter(|text| !text.is_empty())
        .unwrap_or("no paid turns".to_owned())
}

/// Returns when `mode` delivers mail, and its cost.
pub(super) fn describe_delivery(mode: DeliveryMode) -> (&'static str, &'static str) {
    match mode {
        DeliveryMode::Prompt => (
            "When you next type to it",
            "Starts no model turn: you pay only for the letter's own text.",
        ),
        DeliveryMode::TurnEnd => (
            "Also when it ends a turn",
            "Waiting mail makes that turn longer, which uses more tokens.",
        ),
        DeliveryMode::Wake => (
            "Also by waking it when idle",
            "An ask, an answer or an urgent letter starts a paid turn.",
        ),
    }
}

/// The current time and the user's time zone.
#[derive(Debug, Clone)]
pub struct LocalTime {
    pub instant: Timestamp,
    pub zone: TimeZone,
}

impl LocalTime {
    pub fn today(&self) -> Date {
        self.zone.to_datetime(self.instant).date()
    }

    fn seconds_since(&self, timestamp: Timestamp) -> i64 {
        self.instant.as_second() - timestamp.as_second()
    }

    /// The resolution is one minute, so that an idle screen is not redrawn.
    pub fn format_age(&self, timestamp: Timestamp) -> String {
        match self.seconds_since(timestamp) {
            ..60 => "now".to_owned(),
            _ => text::age::format_short(timestamp, self.instant),
        }
    }

    pub fn format_ago(&self, timestamp: Timestamp) -> String {
        match self.seconds_since(timestamp) {
            ..60 => "just now".to_owned(),
            _ => text::age::format_ago(timestamp, self.instant),
        }
    }

    /// Never returns "offline": only the time of the last presence update is known.
    pub fn format_last_seen(&self, machine: &MachineView) -> String {
        match machine.heard {
            _ if machine.this_machine => "here".to_owned(),
            _ if machine.state == MachineState::Retired => "retired".to_owned(),
            Some(last_seen) => format!("heard {}", self.format_ago(last_seen)),
            None => "not heard yet".to_owned(),
        }
    }

    fn days_since(&self, day: Date) -> i64 {
        self.today().duration_since(day).as_hours() / 24
    }

    /// Returns text such as "today", "Fri" or "8 Jan".
    pub fn format_date(&self, day: Date) -> String {
        let format = match self.days_since(day) {
            0 => "today",
            1 => "yesterday",
            -1 => "tomorrow",
            -6..=6 => "%a",
            _ if day.year() == self.today().year() => "%-d %b",
            _ => "%-d %b %Y",
        };
        day.strftime(format).to_string()
    }

    /// Returns text such as "yesterday 18:10".
    pub fn format_timestamp(&self, timestamp: Timestamp) -> String {
        let timestamp = self.zone.to_datetime(timestamp);
        format!(
            "{} {}",
            self.format_date(timestamp.date()),
            timestamp.strftime("%H:%M")
        )
    }

    pub fn format_snooze_end(&self, end: SnoozeEnd) -> String {
        match end {
            SnoozeEnd::Reply => "a reply".to_owned(),
            SnoozeEnd::At(instant) => self.format_timestamp(instant),
        }
    }

    /// Returns text such as "blocked 12m", with no duration in the first minute.
    pub fn format_activity(&self, agent: &MailboxView) -> Option<String> {
        let (state, since) = agent.activity.zip(agent.activity_since)?;
        Some(match self.seconds_since(since) {
            ..60 => state.to_string(),
            _ => format!("{state} {}", self.format_age(since)),
        })
    }

    /// Omits the date if it equals the date of `previous`.
    pub fn format_timestamp_after(&self, timestamp: Timestamp, previous: Timestamp) -> String {
        let local = self.zone.to_datetime(timestamp);
        if local.date() == self.zone.to_datetime(previous).date() {
            return local.strftime("%H:%M").to_string();
        }
        self.format_timestamp(timestamp)
    }

    /// Returns text such as "due Fri" or "2d late" for an open ask with a due date.
    pub fn format_due_date(&self, letter: &LetterView) -> Option<String> {
        let due = letter.due.filter(|_| letter.open)?;
        Some(match letter.overdue {
            true => format!("{}d late", self.days_since(due).max(1)),
            false => format!("due {}", self.format_date(due)),
        })
    }
}
