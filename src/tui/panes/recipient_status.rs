//! A letter's delivery status and next step for each recipient.

use super::page::Page;
use crate::mail::{DeliveryStatus, Triage};
use crate::query::views::{LetterView, RecipientStatus};
use crate::text;
use crate::tui::action::Action;
use crate::tui::format;
use crate::tui::lines::{Spans, plain_span, styled_span};

/// With more recipients than this, they are grouped by status.
const MAX_DETAILED_RECIPIENTS: usize = 3;

pub(super) fn add_recipient_statuses(page: &mut Page, letter: &LetterView) {
    let theme = page.theme;
    if letter.recipients.len() > MAX_DETAILED_RECIPIENTS {
        let mut states: Vec<DeliveryStatus> = letter
            .recipients
            .iter()
            .map(|recipient| recipient.state)
            .collect();
        states.sort();
        states.dedup_by_key(|state| format::format_status(*state));
        for (index, state) in states.into_iter().map(format::format_status).enumerate() {
            let matching = letter
                .recipients
                .iter()
                .filter(|recipient| format::format_status(recipient.state) == state);
            let names = text::join_with_commas(
                matching.map(|recipient| format::format_name(&recipient.mailbox)),
            );
            page.add_field(
                if index == 0 { "Status" } else { "" },
                vec![
                    styled_span(format!("{state}: "), theme.muted),
                    plain_span(names),
                ],
            );
        }
        return;
    }
    for (index, recipient) in letter.recipients.iter().enumerate() {
        let prefix = (letter.recipients.len() > 1)
            .then(|| plain_span(format!("{}: ", format::format_name(&recipient.mailbox))));
        let steps = prefix
            .into_iter()
            .chain(format_timeline(page, letter, recipient))
            .collect();
        page.add_field(if index == 0 { "Status" } else { "" }, steps);
        let is_yours = recipient.mailbox == page.app.overview.status.founder
            && recipient.progress.is_pending();
        if let Some(done) = page.app.get_key_label(Action::Done).filter(|_| is_yours) {
            page.add_field(
                "",
                vec![styled_span(
                    format!("It waits until you reply, or press {done}."),
                    theme.muted,
                )],
            );
        } else if let Some(next) = &recipient.next {
            page.add_field(
                "",
                vec![styled_span(
                    page.app.capitalise_names(next),
                    if letter.stale {
                        theme.stale
                    } else {
                        theme.muted
                    },
                )],
            );
        }
    }
}

/// Formats a timeline such as "sent 11:02 › arrived 11:03 › waiting for Aimee".
fn format_timeline(page: &Page, letter: &LetterView, recipient: &RecipientStatus) -> Spans {
    let (app, theme, progress) = (page.app, page.theme, &recipient.progress);
    let triaged = match progress.triage {
        Some(Triage::Task) => "made a task",
        Some(Triage::Clarify) => "left for a person",
        _ => "set aside",
    };
    let events = [
        (
            if recipient.state == DeliveryStatus::Queued {
                "written"
            } else {
                "sent"
            },
            Some(letter.sent),
        ),
        (
            "arrived",
            progress.arrived.filter(|_| progress.delivered.is_none()),
        ),
        ("picked up", progress.delivered),
        (triaged, progress.triaged),
        ("answered", progress.answered),
        ("closed", progress.closed),
        (
            if progress.is_recalled() {
                "recalled"
            } else {
                "recalled too late"
            },
            progress.recalled,
        ),
    ];
    let mut previous = letter.sent;
    let mut steps: Spans = Vec::new();
    for (label, timestamp) in events
        .into_iter()
        .filter_map(|(label, timestamp)| Some((label, timestamp?)))
    {
        steps.push(plain_span(format!(
            "{label} {}",
            app.now.format_timestamp_after(timestamp, previous)
        )));
        previous = timestamp;
    }
    let waiting = if letter.stale || letter.overdue {
        theme.stale
    } else {
        theme.accent
    };
    match recipient.state {
        _ if app.has_pending_command(&letter.id) => steps.push(styled_span("done", theme.ok)),
        DeliveryStatus::Held | DeliveryStatus::Queued => steps.push(styled_span(
            format::format_status(recipient.state),
            theme.held,
        )),
        DeliveryStatus::Pushed | DeliveryStatus::Arrived
            if recipient.mailbox == app.overview.status.founder =>
        {
            steps.push(styled_span("waiting for you", waiting))
        }
        DeliveryStatus::Pushed | DeliveryStatus::Arrived => steps.push(styled_span(
            format!("waiting for {}", format::format_name(&recipient.mailbox)),
            waiting,
        )),
        DeliveryStatus::Delivered if progress.is_open_ask(letter.kind) => {
            steps.push(styled_span("still open", waiting))
        }
        _ => steps
            .last_mut()
            .into_iter()
            .for_each(|last| last.style = theme.ok),
    }
    // Non-breaking spaces keep each step on one line.
    let unbreakable = steps
        .into_iter()
        .map(|step| vec![styled_span(step.content.replace(' ', "\u{a0}"), step.style)]);
    unbreakable
        .collect::<Vec<_>>()
        .join(&styled_span(" › ", theme.muted))
}
