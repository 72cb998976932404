//! A thread: the current letter with its delivery status, and the others collapsed to one line
//! each.

use ratatui::style::Style;

use super::page::Page;
use super::recipient_status::add_recipient_statuses;
use crate::mail::{AuthorKind, DeliveryStatus, Kind, MailboxKind, Name};
use crate::query::views::{LetterAction, LetterView};
use crate::text;
use crate::tui::action::Action;
use crate::tui::layout::Pane;
use crate::tui::lines::{Spans, blank_span, plain_span, styled_span};
use crate::tui::state::MouseTarget;
use crate::tui::{format, markdown};

/// Below this height, the body precedes the delivery status and collapsed letters are omitted.
const MIN_HEIGHT_FOR_THREAD: usize = 14;
const MAX_LATER_LETTERS: usize = 20;

pub(super) fn add_thread(page: &mut Page, height: usize) {
    let reader = &page.app.reader;
    let Some(current) = reader.current_index() else {
        return;
    };
    if reader.is_expanded {
        for letter in &reader.letters {
            if !page.lines.is_empty() {
                page.add_blank_line();
                page.add_rule();
            }
            add_letter(page, letter, false);
        }
        return;
    }
    if height < MIN_HEIGHT_FOR_THREAD {
        return add_letter(page, &reader.letters[current], true);
    }
    // The current letter must start near the top, however long the thread is.
    let max_earlier = (height / 6).clamp(1, 6);
    let first_visible = if current > max_earlier {
        current + 1 - max_earlier
    } else {
        0
    };
    add_omitted_count(page, first_visible, "earlier letter");
    (first_visible..current).for_each(|index| add_collapsed_letter(page, index));
    if current > 0 {
        page.add_rule();
    }
    add_letter(page, &reader.letters[current], false);
    let later = current + 1..reader.letters.len();
    if !later.is_empty() {
        page.add_blank_line();
        page.add_rule();
    }
    later
        .clone()
        .take(MAX_LATER_LETTERS)
        .for_each(|index| add_collapsed_letter(page, index));
    add_omitted_count(
        page,
        later.len().saturating_sub(MAX_LATER_LETTERS),
        "later letter",
    );
}

fn add_omitted_count(page: &mut Page, count: usize, noun: &str) {
    if count > 0 {
        let key_hint = page.app.get_key_label(Action::Unfold).map(|key| {
            vec![
                styled_span(key, page.theme.key),
                styled_span(" unfolds", page.theme.muted),
            ]
        });
        page.set_next_line_target(MouseTarget::Action(Action::Unfold));
        page.add_justified(
            vec![styled_span(
                format!("▸ {}", text::format_count(count, noun)),
                page.theme.muted,
            )],
            key_hint.unwrap_or_default(),
        );
    }
}

fn add_collapsed_letter(page: &mut Page, index: usize) {
    let (app, theme) = (page.app, page.theme);
    let letter = &app.reader.letters[index];
    let start = markdown::extract_excerpt(letter.body.as_deref().unwrap_or_default());
    let left = vec![
        styled_span("▸ ", theme.muted),
        plain_span(format::format_name(&letter.from)),
        blank_span(2),
        styled_span(start, theme.muted),
    ];
    page.set_next_line_target(MouseTarget::Letter(index));
    page.add_justified(
        left,
        vec![styled_span(
            app.now.format_timestamp(letter.sent),
            theme.muted,
        )],
    );
}

fn add_letter(page: &mut Page, letter: &LetterView, is_body_first: bool) {
    let (app, theme) = (page.app, page.theme);
    add_headers(page, letter);
    if !letter.refs.is_empty() {
        page.add_field(
            "Refs",
            vec![styled_span(
                text::join_with_commas(&letter.refs),
                theme.accent,
            )],
        );
    }
    add_attachments(page, letter);
    if !is_body_first {
        add_recipient_statuses(page, letter);
    }
    let notes = [
        (
            !letter.candidates.is_empty(),
            "It goes to the first who takes or answers it.".to_owned(),
        ),
        (
            letter.taken_by.is_some(),
            format!(
                "Taken by {}.",
                text::join_with_commas(letter.taken_by.iter().map(format::format_name))
            ),
        ),
        (
            letter.asker.is_some(),
            format!(
                "Reassigned: the answer goes to {}.",
                text::join_with_commas(letter.asker.iter().map(format::format_name))
            ),
        ),
        (
            letter.choice.is_some(),
            format!("Chose option {}.", letter.choice.unwrap_or_default()),
        ),
        (
            !letter.verified,
            "Unverified: no machine of its sender signed it.".to_owned(),
        ),
        (
            letter.changed,
            "Changed: another letter already has its id.".to_owned(),
        ),
        (
            letter.released_by.is_some(),
            format!(
                "Released through the wall by {}.",
                text::join_with_commas(letter.released_by.iter().map(format::format_name))
            ),
        ),
        (
            letter.sealed,
            "Sealed: only the machines of its sender and recipients can read it.".to_owned(),
        ),
    ];
    for (_, note) in notes.into_iter().filter(|(applies, _)| *applies) {
        page.add_field("Note", vec![styled_span(note, theme.held)]);
    }
    page.add_blank_line();
    page.lines.extend(
        app.reader
            .render_body(letter, theme, page.width)
            .iter()
            .cloned(),
    );
    add_options(page, letter);
    if is_body_first {
        page.add_blank_line();
        add_recipient_statuses(page, letter);
    }
}

pub(super) fn add_attachments(page: &mut Page, letter: &LetterView) {
    let theme = page.theme;
    for view in &letter.attachments {
        let mut spans = vec![styled_span(view.attachment.to_string(), theme.accent)];
        if view.path.is_none() && letter.state != DeliveryStatus::Held {
            spans.push(styled_span(", not downloaded yet", theme.muted));
        }
        page.set_next_line_target(MouseTarget::Action(Action::Files));
        page.add_field("File", spans);
    }
    if !letter.attachments.is_empty() {
        page.add_key_hint(Action::Files, "previews, opens or saves a file.");
    }
}

fn add_options(page: &mut Page, letter: &LetterView) {
    if letter.options.is_empty() {
        return;
    }
    let theme = page.theme;
    page.add_blank_line();
    for (number, option) in (1..).zip(&letter.options) {
        page.add_hanging(
            vec![styled_span(format!("{number}  "), theme.key)],
            vec![plain_span(option.clone())],
        );
    }
    if letter.permits(LetterAction::Choose) {
        let instruction = if page.app.focus == Pane::Detail {
            "Press"
        } else {
            "Open the letter, then press"
        };
        page.add_text(
            &format!("{instruction} 1 to {} to answer.", letter.options.len()),
            theme.muted,
        );
    }
}

/// Formats an agent with its founder, as in "Craig (Noor)".
fn format_participant(page: &Page, name: &Name, style: Style) -> Spans {
    let is_agent = page
        .app
        .find_mailbox(name)
        .is_some_and(|mailbox| mailbox.kind == MailboxKind::Agent);
    let founder = page
        .app
        .find_machine_of(name)
        .filter(|_| is_agent)
        .map(|machine| format::format_name(&machine.founder));
    [styled_span(format::format_name(name), style)]
        .into_iter()
        .chain(founder.map(|founder| styled_span(format!(" ({founder})"), page.theme.muted)))
        .collect()
}

pub(super) fn add_headers(page: &mut Page, letter: &LetterView) {
    let (app, theme) = (page.app, page.theme);
    let mut from = format_participant(page, &letter.from, theme.strong);
    from.extend(letter.by.map(|by| {
        styled_span(
            if by == AuthorKind::Worker {
                ", by auto-reply"
            } else {
                ", by a script"
            },
            theme.muted,
        )
    }));
    page.add_justified_field(
        "From",
        from,
        vec![styled_span(
            format::capitalise(app.now.format_timestamp(letter.sent)),
            theme.muted,
        )],
    );
    let to = match &letter.to[..] {
        [only] if letter.via.is_empty() => format_participant(page, only, Style::new()),
        _ => vec![plain_span(format::capitalise(format::format_recipients(
            letter,
        )))],
    };
    page.add_justified_field(
        "To",
        to,
        vec![
            styled_span("Origin ", theme.muted),
            plain_span(format::format_origin(letter.origin.as_str())),
        ],
    );

    let asks = match letter.kind {
        Kind::Question => "A reply",
        Kind::Delegate => "To take this on",
        Kind::HeadsUp => "Nothing: a heads-up",
        Kind::Fyi if letter.persist.is_some() => "To remember this",
        Kind::Fyi if letter.urgent => "Nothing",
        Kind::Fyi => return,
    };
    let mut asks = vec![plain_span(asks)];
    asks.extend(
        letter
            .due
            .map(|due| plain_span(format!(" by {}", app.now.format_date(due)))),
    );
    asks.extend(
        app.now
            .format_due_date(letter)
            .filter(|_| letter.overdue)
            .map(|late| styled_span(format!(", {late}"), theme.stale.bold())),
    );
    asks.extend(
        letter
            .urgent
            .then(|| styled_span(", urgent", theme.stale.bold())),
    );
    page.add_field("Asks", asks);
}
