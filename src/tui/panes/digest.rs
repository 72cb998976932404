//! The fleet digest, as three columns, one page, or a summary of one or two rows.

use std::ops::Range;

use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;

use super::agent::build_activity_tag;
use super::canvas::{Canvas, get_row, to_cell_count};
use super::page::Page;
use crate::query::views::{LetterView, MailboxView, PriorityGroup, Warning};
use crate::text;
use crate::tui::action::Action;
use crate::tui::format;
use crate::tui::layout::{LayoutMode, Pane};
use crate::tui::lines::{self, Spans, blank_span, plain_span, styled_span};
use crate::tui::state::{App, DigestEntry, MouseTarget, Scroll};

/// At a greater width, a due date would be too far from its ask.
const MAX_WIDTH: u16 = 170;

/// Returns the height of the tallest column, including its heading.
pub(super) fn count_rows(app: &App) -> u16 {
    let max_rows = if app.focus == Pane::Digest {
        usize::MAX
    } else {
        8
    };
    let mut asks = Page::new(app, Rect::ZERO);
    add_asks(&mut asks);
    let tallest = asks.lines.len().max(app.overview.digest.stale.len() + 1);
    to_cell_count(tallest.clamp(4, max_rows))
}

pub(super) fn draw_digest(canvas: &mut Canvas, area: Rect) {
    let app = canvas.app;
    let inner = canvas.draw_pane(area, Pane::Digest, "Fleet digest");
    let sections: [fn(&mut Page); 3] = [add_asks, add_warnings, add_activity];
    if app.layout_mode() != LayoutMode::Wide {
        let mut page = Page::new(app, inner);
        sections.iter().for_each(|add| add(&mut page));
        let selected = find_selected_rows(&page);
        // Selecting the last entry also scrolls the activity section into view.
        let is_last = app.digest_index + 1 >= app.list_digest_entries().len();
        let required_rows = selected.clone().map(|rows| {
            rows.start.saturating_sub(1)..if is_last { page.lines.len() } else { rows.end }
        });
        let window = canvas.draw_page(inner, page, &app.digest_scroll, required_rows);
        return highlight_selection(canvas, inner, selected, &window);
    }
    let used = Rect {
        width: inner.width.min(MAX_WIDTH),
        ..inner
    };
    let areas: [Rect; 3] =
        used.layout(&Layout::horizontal([Fill(12), Fill(10), Fill(8)]).spacing(4));
    for (area, add) in areas.into_iter().zip(sections) {
        let mut page = Page::new(app, area);
        add(&mut page);
        let selected = find_selected_rows(&page).filter(|_| app.focus == Pane::Digest);
        if selected.is_none() {
            truncate_column(&mut page, area.height.into());
        }
        let window = Scroll::default().compute_window(
            page.lines.len(),
            area.height.into(),
            selected.clone(),
        );
        canvas.draw_lines(area, &page.lines[window.clone()]);
        for (line, target) in page
            .mouse_targets
            .into_iter()
            .filter(|(line, _)| window.contains(line))
        {
            canvas.add_mouse_target(get_row(area, line - window.start), target);
        }
        highlight_selection(canvas, area, selected, &window);
    }
}

/// Replaces the entries that do not fit in `height` lines with their count.
fn truncate_column(page: &mut Page, height: usize) {
    let targets = &mut page.mouse_targets;
    let visible_count = targets.partition_point(|(line, _)| line + 1 < height);
    if page.lines.len() <= height || visible_count == targets.len() {
        return;
    }
    let hidden_count = targets.drain(visible_count..).count();
    // A heading with no entry below it is removed too.
    page.lines
        .truncate(targets.last().map_or(1, |(line, _)| line + 1));
    let more = styled_span(format!("  And {hidden_count} more"), page.theme.muted);
    page.add_justified(vec![more], Vec::new());
}

fn find_selected_rows(page: &Page) -> Option<Range<usize>> {
    let selected_target = MouseTarget::DigestEntry(page.app.digest_index);
    page.mouse_targets
        .iter()
        .find(|(_, target)| *target == selected_target)
        .map(|(line, _)| *line..line + 1)
}

fn highlight_selection(
    canvas: &mut Canvas,
    area: Rect,
    selected: Option<Range<usize>>,
    window: &Range<usize>,
) {
    if let Some(rows) = selected.filter(|rows| window.contains(&rows.start)) {
        canvas.draw_selection(get_row(area, rows.start - window.start), true);
    }
}

fn format_warning(app: &App, warning: &Warning) -> Spans {
    let theme = &app.preferences.theme;
    let text = app.capitalise_names(&warning.text);
    if warning.severe {
        vec![
            styled_span("! ", theme.stale.bold()),
            styled_span(text, theme.stale),
        ]
    } else {
        vec![blank_span(2), plain_span(text)]
    }
}

fn format_blocked_agent(app: &App, agent: &MailboxView) -> (Spans, Spans) {
    let text = format!(
        "{} waits at a permission prompt",
        format::format_name(&agent.name)
    );
    (
        vec![
            styled_span("! ", app.preferences.theme.stale.bold()),
            plain_span(text),
        ],
        Vec::from_iter(build_activity_tag(app, agent)),
    )
}

fn format_letter(app: &App, ask: &LetterView) -> (Spans, Spans) {
    let theme = &app.preferences.theme;
    let assignees = ask
        .recipients
        .iter()
        .filter(|recipient| recipient.progress.is_open_ask(ask.kind));
    let assignees: Vec<String> = assignees
        .map(|recipient| format::format_name(&recipient.mailbox))
        .collect();
    let sender = format::format_name(&ask.from);
    let prefix = match &assignees[..] {
        [] => format!("From {sender}: "),
        [assignee] => format!("{assignee} owes {sender}: "),
        _ => format!("{} owe {sender}: ", text::join_with_commas(&assignees)),
    };
    let mark = if ask.overdue || ask.urgent {
        styled_span("! ", theme.stale.bold())
    } else {
        blank_span(2)
    };
    let due = app.now.format_due_date(ask).map(|due| {
        styled_span(
            due,
            if ask.overdue {
                theme.stale
            } else {
                theme.muted
            },
        )
    });
    (
        vec![
            mark,
            plain_span(prefix),
            plain_span(format::format_thread_subject(&ask.subject)),
        ],
        Vec::from_iter(due),
    )
}

fn add_warnings(page: &mut Page) {
    let app = page.app;
    let stale = &app.overview.digest.stale;
    page.add_heading(&if stale.is_empty() {
        "Going stale".to_owned()
    } else {
        format!("Going stale ({})", stale.len())
    });
    let first_index = app.list_digest_entries().len() - stale.len();
    for (index, entry) in (first_index..).zip(stale) {
        page.set_next_line_target(MouseTarget::DigestEntry(index));
        let mut spans = format_warning(app, entry);
        let text = spans.split_off(1);
        match app.layout_mode() {
            LayoutMode::Wide => page.add_justified([spans, text].concat(), Vec::new()),
            _ => page.add_hanging(spans, text),
        }
    }
    if stale.is_empty() {
        page.add_spans(vec![
            styled_span("✓ ", page.theme.ok),
            plain_span("Nothing is going stale."),
        ]);
    }
}

fn add_asks(page: &mut Page) {
    let app = page.app;
    let digest = &app.overview.digest;
    let (mut current_group, entries) = (None, app.list_digest_entries());
    for (index, entry) in entries.iter().enumerate() {
        let (group, (summary, tag)) = match *entry {
            DigestEntry::Blocked(agent) => {
                (PriorityGroup::Urgent, format_blocked_agent(app, agent))
            }
            DigestEntry::Letter(group, letter) => (group, format_letter(app, letter)),
            DigestEntry::Warning(_) => break,
        };
        if current_group.replace(group) != Some(group) {
            let title = match group {
                PriorityGroup::Asks if index == 0 => "Open asks".to_owned(),
                PriorityGroup::Asks => "Other open asks".to_owned(),
                _ => group.to_string(),
            };
            match app.layout_mode() {
                LayoutMode::Wide => page.add_compact_heading(&title),
                _ => page.add_heading(&title),
            }
        }
        page.set_next_line_target(MouseTarget::DigestEntry(index));
        page.add_justified(summary, tag);
    }
    if let count @ 1.. = digest.count_omitted_asks() {
        page.add_justified(
            vec![styled_span(format!("And {count} more"), page.theme.muted)],
            Vec::new(),
        );
    }
    if current_group.is_none() {
        page.add_heading("Open asks");
        page.add_justified(
            vec![
                styled_span("✓ ", page.theme.ok),
                plain_span("Nobody is owed a reply."),
            ],
            Vec::new(),
        );
    }
}

fn add_activity(page: &mut Page) {
    let app = page.app;
    let digest = &app.overview.digest;
    let activity = &digest.activity;
    let since = app.now.format_timestamp(activity.since);
    page.add_heading(&if page.width >= 42 {
        format!("Since you last looked, {since}")
    } else {
        format!("Since {since}")
    });
    page.add_text(
        &format!(
            "{} sent, {} picked up",
            text::format_count(activity.letters, "letter"),
            activity.picked_up
        ),
        Style::new(),
    );
    if activity.asks_ended > 0 {
        page.add_text(
            &format!(
                "{} answered or closed",
                text::format_count(activity.asks_ended, "ask")
            ),
            Style::new(),
        );
    }
    if digest.held > 0 {
        page.add_text(
            &format!(
                "{} held by the wall",
                text::format_count(digest.held, "letter")
            ),
            page.theme.held,
        );
    }
}

/// Draws a blocked agent or else the most severe warning and, if `area` has a second row, the first open ask.
pub(super) fn draw_summary(canvas: &mut Canvas, area: Rect) {
    let (app, theme) = (canvas.app, canvas.theme);
    let digest = &app.overview.digest;
    canvas.add_mouse_target(area, MouseTarget::Action(Action::Digest));
    let area = area.inner(Margin::new(1, 0));
    let mut stale = digest.stale.first().map_or_else(
        || {
            vec![
                styled_span("✓ ", theme.ok),
                plain_span("Nothing is going stale."),
            ]
        },
        |most_severe| format_warning(app, most_severe),
    );
    if digest.stale.len() > 1 {
        stale.push(styled_span(
            format!("  +{} more", digest.stale.len() - 1),
            theme.muted,
        ));
    }
    if let Some(agent) = digest.list_blocked_agents().next() {
        stale = format_blocked_agent(app, agent).0;
    }
    let key_hint = canvas
        .build_action_button(Action::Digest, "digest")
        .map(|(spans, _)| spans)
        .unwrap_or_default();
    canvas.draw_line(
        get_row(area, 0),
        lines::justify_spans(stale, key_hint, area.width.into()),
    );

    let (mut ask, due) = digest
        .open_asks
        .first()
        .map(|ask| format_letter(app, ask))
        .unwrap_or_default();
    ask.extend(due.into_iter().flat_map(|due| [plain_span(", "), due]));
    let count = styled_span(
        text::format_count(digest.open_ask_count, "open ask"),
        theme.muted,
    );
    canvas.draw_line(
        get_row(area, 1),
        lines::justify_spans(ask, vec![count], area.width.into()),
    );
}
