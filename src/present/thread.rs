//! Formats a thread as Markdown.

use std::fmt::Write;

use super::letters::format_state;
use crate::mail::{Triage, context};
use crate::query::views::{LetterView, RecipientStatus};
use crate::text::{self, age};

/// `notice` is a paragraph for below the title.
pub(crate) fn format_thread(letters: &[LetterView], notice: Option<&str>) -> String {
    let mut output = String::new();
    if let Some(first) = letters.first() {
        let _ = writeln!(output, "# {}", first.subject);
    }
    if let Some(notice) = notice {
        let _ = writeln!(output, "\n{notice}");
    }
    output.extend(letters.iter().map(format_letter));
    output
}

fn format_letter(letter: &LetterView) -> String {
    let LetterView {
        from,
        kind,
        origin,
        subject,
        ..
    } = letter;
    let (id, to, state) = (
        letter.id.short(),
        text::join_with_commas(&letter.to),
        format_state(letter),
    );
    let by = letter
        .by
        .map(|by| format!(", by {}", by.as_str()))
        .unwrap_or_default();
    let mut output =
        format!("\n## {from} to {to}: {subject}\n\n`{id}` {kind}, {origin}, {state}{by}\n\n");
    // Quoted, so that no body can imitate a heading or a timeline.
    output += &context::quote_lines(letter.body.as_deref().unwrap_or_default());
    output.push('\n');
    for (number, option) in (1..).zip(&letter.options) {
        let _ = writeln!(output, "- option {number}: {option}");
    }
    if !letter.refs.is_empty() {
        let _ = writeln!(output, "- refs: {}", text::join_with_commas(&letter.refs));
    }
    for view in &letter.attachments {
        let _ = writeln!(output, "- file: {}", view.attachment);
    }
    for recipient in &letter.recipients {
        let _ = writeln!(
            output,
            "- {}: {}",
            recipient.mailbox,
            format_timeline(letter, recipient)
        );
    }
    output
}

fn format_timeline(
    letter: &LetterView,
    RecipientStatus { progress, next, .. }: &RecipientStatus,
) -> String {
    let triage_label = match progress.triage {
        Some(Triage::Task) => "made a task",
        Some(Triage::Clarify) => "left for a person",
        Some(Triage::Ignore) | None => "ignored",
    };
    let steps = [
        ("sent", Some(letter.sent)),
        ("arrived", progress.arrived),
        ("delivered", progress.delivered),
        ("taken", progress.taken),
        ("reassigned", progress.reassigned),
        (triage_label, progress.triaged),
        ("answered", progress.answered),
        ("closed", progress.closed),
        (
            "recalled",
            progress.recalled.filter(|_| progress.is_recalled()),
        ),
    ];
    let taken = steps.into_iter().filter_map(|(step, timestamp)| {
        Some(format!("{step} {}", age::format_absolute(timestamp?)))
    });
    format!(
        "{}. {}",
        text::join_with_commas(taken),
        next.as_deref().unwrap_or_default()
    )
    .trim_end()
    .to_owned()
}
