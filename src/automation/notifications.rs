//! Combines all pending events into one notification. It names senders and counts, never a subject
//! or a body.

use std::collections::BTreeSet;

use jiff::SignedDuration;

use super::blocked_agents;
use crate::config::Enrolment;
use crate::engine::Engine;
use crate::mail::{Id, Problem, ProblemKind};
use crate::store::state::records::NotificationState;
use crate::store::state::{Durability, Notification, PendingDelivery};
use crate::{Result, query, text};

/// An unreachable remote is reported only after this many consecutive failing ticks.
const OUTAGE_TICK_COUNT: u32 = 5;
const MAX_NAMES: usize = 3;
const MAX_LINES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NotificationTrigger {
    /// Once a minute.
    Tick,
    /// Every few seconds, while an answer is expected. Problems are left to the tick.
    Watch,
}

/// Takes every pending event, so that each is reported once however many processes ask. `None` when
/// idle.
pub fn take_notification(
    engine: &Engine,
    reason: NotificationTrigger,
    all_mail: bool,
) -> Result<Option<String>> {
    let (state, enrolment) = (engine.state()?, engine.load_enrolment()?);
    let problems = (reason == NotificationTrigger::Tick)
        .then(|| query::list_problems(engine))
        .transpose()?;
    let min_age = match reason {
        NotificationTrigger::Tick => SignedDuration::ZERO,
        NotificationTrigger::Watch => blocked_agents::WATCHER_DELAY,
    };
    let blocked = blocked_agents::list_blocked_agents(engine, min_age)?;
    // Outside the transaction, which would otherwise block hooks after a large fetch.
    let new_letters = state.list_pending_after(state.get::<NotificationState>()?.letter)?;
    let mut lines = state.write(Durability::Normal, || {
        let mut notified: NotificationState = state.get()?;
        let blocked = blocked_agents::take_unreported(blocked, &mut notified);
        let mut lines = Vec::from_iter((!blocked.is_empty()).then(|| {
            let names = format_names(blocked.iter().map(ToString::to_string));
            format!("Blocked on a permission prompt: {names}.")
        }));
        lines.extend(describe_new_mail(
            &new_letters,
            &enrolment,
            &mut notified,
            all_mail,
        ));
        lines.extend(
            problems
                .iter()
                .flat_map(|problems| describe_new_problems(problems, &mut notified)),
        );
        lines.extend(
            state
                .update(std::mem::take::<Vec<Notification>>)?
                .into_iter()
                .map(|notice| notice.text),
        );
        state.set(&notified).map(|()| lines)
    })?;
    if lines.len() > MAX_LINES {
        let rest = lines.drain(MAX_LINES - 1..).count();
        lines.push(format!("And {rest} more: open `postbox`."));
    }
    let lines: Vec<String> = lines
        .iter()
        .map(|line| text::to_single_line(line))
        .collect();
    Ok((!lines.is_empty()).then(|| lines.join("\n")))
}

fn describe_new_mail(
    new_letters: &[PendingDelivery],
    here: &Enrolment,
    notified: &mut NotificationState,
    all_mail: bool,
) -> Option<String> {
    // Another process may have reported some of them since they were read.
    let mut letters = Vec::from_iter(
        new_letters
            .iter()
            .filter(|letter| letter.seq > notified.letter),
    );
    notified.letter = letters.last().map_or(notified.letter, |last| last.seq);
    // The person needs no telling about what they have just written, or what a
    // model is reading now.
    letters.retain(
        |PendingDelivery {
             envelope, lease, ..
         }| {
            let header = &envelope.letter.header;
            lease.is_none()
                && !(envelope.is_verified()
                    && header.from == here.founder
                    && header.machine.as_ref() == Some(&here.machine))
        },
    );
    let is_needed = letters
        .iter()
        .any(|letter| all_mail || letter.envelope.should_notify());
    is_needed.then(|| summarise_letters(&letters))
}

/// "3 letters from aimee, noor for craig."
fn summarise_letters(letters: &[&PendingDelivery]) -> String {
    let senders = letters.iter().map(|PendingDelivery { envelope, .. }| {
        let mark = if envelope.is_verified() {
            ""
        } else {
            " (unverified)"
        };
        format!("{}{mark}", envelope.letter.header.from)
    });
    let recipients = letters.iter().map(|letter| letter.mailbox.to_string());
    format!(
        "{} from {} for {}.",
        text::format_count(letters.len(), "letter"),
        format_names(senders),
        format_names(recipients)
    )
}

fn format_names(names: impl Iterator<Item = String>) -> String {
    let names: BTreeSet<String> = names.collect();
    let named = text::join_with_commas(names.iter().take(MAX_NAMES));
    match names.len().saturating_sub(MAX_NAMES) {
        0 => named,
        rest => format!("{named} and {rest} more"),
    }
}

fn describe_new_problems(problems: &[Problem], notified: &mut NotificationState) -> Option<String> {
    let before = std::mem::take(&mut notified.problems);
    let mut new = Vec::new();
    for problem in problems {
        let key = compute_problem_key(problem);
        let due = if problem.kind == ProblemKind::RemoteUnreachable {
            OUTAGE_TICK_COUNT
        } else {
            1
        };
        let seen = before.get(&key).copied().unwrap_or(0) + 1;
        if notified.problems.insert(key, seen.min(due)).is_none() && seen == due {
            new.push(problem);
        }
    }
    let (worst, others) = new.split_first()?;
    let more = if others.is_empty() {
        String::new()
    } else {
        format!(" `postbox status` lists {} more.", others.len())
    };
    Some(format!("{} {}{more}", get_banner_text(worst), worst.remedy))
}

/// A file's name holds its letter's subject, and a banner can be seen over a shoulder.
fn get_banner_text(problem: &Problem) -> &str {
    match problem.kind {
        ProblemKind::RemoteUnreachable => "Mail has stopped: the fleet's repo cannot be reached.",
        ProblemKind::UnreadableFile | ProblemKind::MisplacedFile => {
            "A file in the fleet's repo cannot be delivered; `postbox status` names it."
        }
        _ => &problem.message,
    }
}

/// A host words each failure differently, which does not make it a new problem.
fn compute_problem_key(problem: &Problem) -> Id {
    let is_hosts_wording = matches!(
        problem.kind,
        ProblemKind::RemoteUnreachable | ProblemKind::PushRefused | ProblemKind::VisibilityUnknown
    );
    let what = if is_hosts_wording {
        ""
    } else {
        &problem.message
    };
    Id::derive_from(&[&format!("{:?}", problem.kind), what])
}
