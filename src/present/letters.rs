//! Formats lists of letters and the result of a send.

use jiff::Timestamp;

use super::table::format_table;
use crate::commands::send::SentLetter;
use crate::mail::{DeliveryStatus, Name};
use crate::query::views::LetterView;
use crate::text;
use crate::text::age;

const NAMES_COLUMNS: usize = 40;

/// A line for each letter, or `empty` if there are none.
pub(crate) fn format_letters(letters: &[LetterView], now: Timestamp, empty: &str) -> String {
    if letters.is_empty() {
        return empty.to_owned();
    }
    format_table(&Vec::from_iter(
        letters.iter().map(|letter| format_row(letter, now)),
    ))
}

/// Like [`format_letters`], with each excerpt under its letter, unless it repeats the subject.
/// The result is sanitised. With `has_styles`, each match is bold.
pub(crate) fn format_matches(letters: &[LetterView], now: Timestamp, has_styles: bool) -> String {
    let (bold, reset) = if has_styles {
        ("\x1b[1m", "\x1b[22m")
    } else {
        ("", "")
    };
    let table = format_letters(letters, now, "");
    let mut lines = String::new();
    for (letter, row) in letters.iter().zip(table.lines()) {
        lines.extend([&text::to_printable(row), "\n"]);
        if let Some(excerpt) = letter.find_body_excerpt() {
            let [before, matched, after] = excerpt.split();
            lines.extend(["    ", before, bold, matched, reset, after, "\n"]);
        }
    }
    lines
}

/// Like [`format_letters`], with each one's refs.
pub(crate) fn format_tasks(tasks: &[LetterView], now: Timestamp) -> String {
    let with_refs = |task: &LetterView| {
        let mut task = task.clone();
        if !task.refs.is_empty() {
            task.subject += &format!(" [{}]", text::join_with_commas(&task.refs));
        }
        task
    };
    format_letters(
        &Vec::from_iter(tasks.iter().map(with_refs)),
        now,
        "No task is open.",
    )
}

fn format_row(letter: &LetterView, now: Timestamp) -> [String; 6] {
    let to = if letter.via.is_empty() {
        &letter.to
    } else {
        &letter.via
    };
    [
        letter.id.short().to_owned(),
        age::format_short(letter.sent, now),
        letter.kind.to_string(),
        format!("{} to {}", letter.from, format_names(to)),
        format_state(letter),
        letter.subject.clone(),
    ]
}

fn format_names<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    text::truncate_width(&text::join_with_commas(names), NAMES_COLUMNS)
}

/// The state, with what else a reader should know at a glance.
pub(crate) fn format_state(letter: &LetterView) -> String {
    let mark = |applies: bool, word: &str| applies.then(|| word.to_owned());
    let words = [
        Some(letter.state.to_string()),
        readers(letter),
        mark(letter.urgent, "urgent"),
        mark(
            !letter.verified && letter.state != DeliveryStatus::Held,
            "unverified",
        ),
        mark(letter.changed, "changed"),
        mark(letter.sealed, "sealed"),
        (!letter.attachments.is_empty())
            .then(|| text::format_count(letter.attachments.len(), "file")),
        letter.choice.map(|number| format!("chose option {number}")),
        mark(letter.in_person, "in person"),
        letter
            .taken_by
            .as_ref()
            .map(|owner| format!("taken by {owner}")),
        mark(!letter.candidates.is_empty(), "not taken"),
        mark(
            letter
                .recipients
                .iter()
                .any(|recipient| recipient.progress.reassigned.is_some()),
            "reassigned",
        ),
        mark(letter.released_by.is_some(), "released by a founder"),
        letter.due.map(|day| format!("due {day}")),
        mark(letter.overdue, "overdue"),
        letter
            .snoozed_until
            .map(|end| format!("snoozed until {end}")),
    ];
    text::join_with_commas(words.into_iter().flatten())
}

/// Who has had it, while some have and some have not.
fn readers(letter: &LetterView) -> Option<String> {
    let delivered = letter
        .recipients
        .iter()
        .filter(|recipient| recipient.progress.delivered.is_some());
    let readers: Vec<&Name> = delivered.map(|recipient| &recipient.mailbox).collect();
    let (read, all) = (readers.len(), letter.recipients.len());
    (1..all)
        .contains(&read)
        .then(|| format!("read by {read} of {all}: {}", format_names(readers)))
}

/// The result of a send.
pub(crate) fn format_sent(sent: &SentLetter) -> String {
    let LetterView { id, to, state, .. } = &sent.letter;
    let repeat = if sent.duplicate {
        " It was sent in the last 10 minutes, so it is not sent twice; `--again` does that."
    } else {
        ""
    };
    format!(
        "Letter {} to {}: {state}.{repeat}\n{}",
        id.short(),
        text::join_with_commas(to),
        sent.notes.join("\n")
    )
}

/// The result of `take`.
pub(crate) fn format_taken(letter: &LetterView) -> String {
    format!("Ask {} is yours: {}", letter.id.short(), letter.subject)
}
