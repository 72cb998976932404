//! The list pane: the rows of the selected sidebar item.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::agent::build_activity_tag;
use super::canvas::{Canvas, get_row, to_cell_count};
use super::excerpt::{append_excerpt, build_excerpt_spans};
use super::page::Page;
use super::settings;
use crate::mail::{DeliveryStatus, Kind};
use crate::query::views::{AttentionReason, LetterView, PriorityGroup, ThreadFilter, ThreadRow};
use crate::text;
use crate::tui::action::Action;
use crate::tui::layout::{LayoutMode, Pane};
use crate::tui::lines::{self, Spans, blank_span, styled_span};
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Item, MouseTarget};
use crate::tui::{format, markdown};

/// The width of the sender column of a one-line row.
const SENDER_WIDTH: usize = 7;
/// A narrower one-line row has no sender.
const MIN_WIDTH_FOR_SENDER: usize = 38;
const MIN_WIDTH_FOR_AGE: usize = 46;

/// The text of a row, which has up to three lines.
#[derive(Default)]
struct RowContent {
    marker: Option<Span<'static>>,
    title: String,
    tag: Span<'static>,
    /// Precedes the title in a one-line row.
    sender: String,
    subtitle: String,
    age: String,
    preview: String,
}

pub(super) fn draw_list(canvas: &mut Canvas, area: Rect) {
    let (app, theme) = (canvas.app, canvas.theme);
    let count = app
        .count_rows(&app.sidebar_item)
        .filter(|count| *count > 0)
        .map(|count| format!(" ({count})"));
    let mut title = app.sidebar_item.title() + &count.unwrap_or_default();
    if !app.list.marked.is_empty() {
        title += &format!(", {} selected", app.list.marked.len());
    }
    let mut inner = canvas.draw_pane(area, Pane::List, title);
    let items = &app.list.items;
    if items.is_empty() {
        return draw_empty_state(canvas, inner);
    }
    if app.list.omitted_count > 0 && inner.height > 2 {
        let omitted = match app.sidebar_item {
            SidebarItem::Threads(
                ThreadFilter::NeedsYou
                | ThreadFilter::NotSent
                | ThreadFilter::Tasks
                | ThreadFilter::Snoozed,
            ) => {
                format!("{} more", app.list.omitted_count)
            }
            _ if app.list.is_count_capped => {
                format!("over {} more letters", app.list.omitted_count)
            }
            _ => text::format_count(app.list.omitted_count, "more letter"),
        };
        let last_row = get_row(inner, usize::from(inner.height - 1));
        canvas.draw_line(
            last_row,
            vec![
                blank_span(2),
                styled_span(format!("{omitted} as you scroll"), theme.muted),
            ],
        );
        inner.height -= 1;
    }
    let layout = RowLayout::new(app, inner.height.into());
    let window = layout.compute_window(inner.height.into());
    canvas.draw_scroll_bar(inner, &window, items.len());

    let mut line = 0;
    for index in window.clone() {
        if let Some(group) = layout.get_heading(index, &window) {
            canvas.draw_line(get_row(inner, line), format_heading(app, group));
            line += 1;
        }
        let rows = Rect {
            height: to_cell_count(layout.line_count),
            ..get_row(inner, line)
        }
        .intersection(inner);
        let lines = format_row(app, index, layout.line_count, inner.width.into());
        for (offset, spans) in lines.into_iter().enumerate() {
            canvas.draw_line(get_row(rows, offset), spans);
        }
        canvas.add_mouse_target(rows, MouseTarget::Row(index));
        if index == app.list.index {
            canvas.draw_selection(rows, app.focus == Pane::List);
        }
        line += layout.line_count + layout.spacing;
    }
}

/// The vertical arrangement of rows and headings.
struct RowLayout<'a> {
    app: &'a App,
    line_count: usize,
    spacing: usize,
    has_headings: bool,
}

impl<'a> RowLayout<'a> {
    fn new(app: &'a App, height: usize) -> Self {
        let (line_count, spacing) = match app.layout_mode() >= LayoutMode::Columns {
            _ if app.has_one_line_rows() => (1, 0),
            true if app.sidebar_item == SidebarItem::Settings => (2, 1),
            true => (3, 1),
            false => (2, 0),
        };
        Self {
            app,
            line_count,
            spacing,
            has_headings: app.sidebar_item == SidebarItem::Threads(ThreadFilter::NeedsYou)
                && height > line_count,
        }
    }

    /// The first visible row always has its heading, however far the list has scrolled.
    fn get_heading(&self, index: usize, window: &Range<usize>) -> Option<PriorityGroup> {
        let get_group = |index: usize| self.app.list.items[index].1.get_priority_group();
        let is_first = index == window.start || get_group(index - 1) != get_group(index);
        (self.has_headings && is_first).then(|| get_group(index))
    }

    /// The most rows around the selected one that fit in `height` with their headings.
    fn compute_window(&self, height: usize) -> Range<usize> {
        let (list, stride) = (&self.app.list, self.line_count + self.spacing);
        let selected = list.index..list.index + 1;
        let mut row_count = ((height + self.spacing) / stride).max(1);
        loop {
            let window =
                (list.scroll).compute_window(list.items.len(), row_count, Some(selected.clone()));
            let headings = window
                .clone()
                .filter_map(|index| self.get_heading(index, &window));
            if row_count == 1 || window.len() * stride + headings.count() <= height + self.spacing {
                return window;
            }
            row_count -= 1;
        }
    }
}

fn format_heading(app: &App, group: PriorityGroup) -> Spans {
    let theme = &app.preferences.theme;
    let groups = || {
        app.list
            .items
            .iter()
            .map(|(_, item)| item.get_priority_group())
    };
    let count = groups().filter(|other| *other == group).count();
    let last_loaded = app.list.rows.as_ref().and_then(|rows| rows.last()?.group);
    let may_have_more = app.list.omitted_count > 0 && last_loaded <= Some(group);
    let style = if group == PriorityGroup::Urgent {
        theme.stale
    } else {
        theme.muted
    };
    vec![
        styled_span(group.to_string().to_uppercase(), style.bold()),
        styled_span(
            format!(" {count}{}", if may_have_more { "+" } else { "" }),
            theme.muted,
        ),
    ]
}

fn format_row(app: &App, index: usize, line_count: usize, width: usize) -> Vec<Spans> {
    let (theme, (key, item)) = (&app.preferences.theme, &app.list.items[index]);
    let content = describe_item(app, item);
    let is_bold = content.marker.is_some() || index == app.list.index;
    let marker = match app.list.marked.contains(key) {
        true => styled_span("✓ ", theme.key),
        false => content.marker.unwrap_or(blank_span(2)),
    };
    let title = styled_span(
        content.title,
        if is_bold { theme.strong } else { Style::new() },
    );
    let excerpt = item.letter().and_then(LetterView::find_body_excerpt);
    if line_count == 1 && width >= MIN_WIDTH_FOR_SENDER && !matches!(item, Item::Report(_)) {
        let sender = vec![styled_span(content.sender, Style::new())];
        let sender = lines::justify_spans(sender, vec![blank_span(1)], SENDER_WIDTH + 1);
        let age = styled_span(format!("{:>4}", content.age), theme.muted);
        let title = append_excerpt(theme, title, excerpt);
        let left = [vec![marker], sender, title].concat();
        let mut right = vec![content.tag];
        right.extend((width >= MIN_WIDTH_FOR_AGE).then_some(age));
        return vec![lines::justify_spans(left, right, width)];
    }
    let subtitle_style = if line_count == 3 {
        Style::new()
    } else {
        theme.muted
    };
    let indent = |spans: Spans| [vec![blank_span(2)], spans].concat();
    let subtitle = match excerpt {
        Some(_) if line_count == 2 => {
            append_excerpt(theme, styled_span(content.sender, subtitle_style), excerpt)
        }
        _ => vec![styled_span(content.subtitle, subtitle_style)],
    };
    let preview = match excerpt {
        Some(excerpt) => build_excerpt_spans(theme, excerpt),
        None => vec![styled_span(content.preview, theme.muted)],
    };
    let mut lines = vec![
        lines::justify_spans(vec![marker, title], vec![content.tag], width),
        lines::justify_spans(
            indent(subtitle),
            vec![styled_span(content.age, theme.muted)],
            width,
        ),
        indent(preview),
    ];
    lines.truncate(line_count);
    lines
}

fn describe_item(app: &App, item: &Item) -> RowContent {
    let theme = &app.preferences.theme;
    match item {
        Item::Thread(thread) => describe_thread(app, thread),
        Item::Held(held) => RowContent {
            marker: Some(styled_span("■ ", theme.held)),
            title: format::format_subject(&held.draft.subject),
            tag: styled_span("held", theme.held),
            sender: format::format_name(&held.letter.from),
            subtitle: format!(
                "{} to {}",
                format::format_name(&held.letter.from),
                format::format_recipients(&held.letter)
            ),
            age: app.now.format_age(held.letter.sent),
            preview: text::join_with_commas(
                held.findings
                    .iter()
                    .map(|violation| violation.finding.class.label()),
            ),
        },
        Item::Draft(saved) => RowContent {
            title: format::format_subject(&saved.draft.subject),
            subtitle: if saved.draft.to.is_empty() {
                "To nobody yet".to_owned()
            } else {
                format!("To {}", format::capitalise(&saved.draft.to))
            },
            age: app.now.format_age(saved.saved),
            preview: markdown::extract_excerpt(&saved.draft.body),
            ..RowContent::default()
        },
        Item::Problem(problem) => RowContent {
            marker: Some(styled_span("! ", theme.stale.bold())),
            title: format::format_problem_title(problem.kind).to_owned(),
            subtitle: problem.message.clone(),
            preview: problem.remedy.clone(),
            ..RowContent::default()
        },
        Item::Agent(name) if app.sidebar_item == SidebarItem::Threads(ThreadFilter::NeedsYou) => {
            let activity = app
                .find_mailbox(name)
                .and_then(|agent| build_activity_tag(app, agent));
            RowContent {
                marker: Some(styled_span("! ", theme.stale.bold())),
                title: "Needs permission".to_owned(),
                tag: activity.unwrap_or_default(),
                sender: format::format_name(name),
                subtitle: format!(
                    "{}, on {}",
                    format::format_name(name),
                    app.format_machine_of(name)
                ),
                preview: "Answer the prompt in its chat.".to_owned(),
                ..RowContent::default()
            }
        }
        Item::Agent(name) => {
            let mailbox = app.find_mailbox(name);

            RowContent {
                title: format!("About {}", format::format_name(name)),
                tag: match mailbox.and_then(|mailbox| app.has_session(mailbox)) {
                    Some(true) => mailbox
                        .and_then(|agent| build_activity_tag(app, agent))
                        .unwrap_or(styled_span("connected", theme.ok)),
                    Some(false) => styled_span("no chat", theme.muted),
                    None => Span::default(),
                },
                subtitle: mailbox
                    .map(|mailbox| mailbox.about.clone())
                    .filter(|about| !about.is_empty())
                    .unwrap_or("Activity and settings".to_owned()),
                preview: mailbox
                    .and_then(|mailbox| Some(mailbox.working.as_ref()?.note.clone()))
                    .unwrap_or_default(),
                ..RowContent::default()
            }
        }
        Item::Report(period) => RowContent {
            title: period.to_string(),
            ..RowContent::default()
        },
        Item::Settings(settings_page) => RowContent {
            title: settings_page.to_string(),
            subtitle: settings::format_summary(app, *settings_page),
            ..RowContent::default()
        },
    }
}

fn describe_thread(app: &App, thread: &ThreadRow) -> RowContent {
    let (theme, letter) = (&app.preferences.theme, &thread.letter);
    let pending_tag = app.find_pending_tag(&letter.id);
    let is_late = letter.overdue
        || letter.stale && (letter.open || thread.need != Some(AttentionReason::ToYou))
        || matches!(
            thread.need,
            Some(AttentionReason::Stuck | AttentionReason::Unbound)
        );
    let is_new = letter.state < DeliveryStatus::Delivered || thread.need.is_some();
    let tag = match (thread.need, app.now.format_due_date(letter)) {
        _ if let Some(tag) = pending_tag => styled_span(tag, theme.ok),
        _ if !letter.verified => styled_span("unverified", theme.held),
        _ if let Some(end) = letter.snoozed_until => styled_span(
            format!("until {}", app.now.format_snooze_end(end)),
            theme.muted,
        ),
        (Some(AttentionReason::Returned), None) => styled_span("was snoozed", theme.accent),
        (Some(AttentionReason::Stuck), _) => styled_span("stuck", theme.stale),
        (Some(AttentionReason::Clarify), _) => styled_span("left for you", theme.held),
        (_, Some(due)) => styled_span(
            due,
            if letter.overdue {
                theme.stale
            } else {
                theme.accent
            },
        ),
        (Some(AttentionReason::Unbound), _) => styled_span("no chat open", theme.stale),
        // Every row here waits for the founder, so its kind says more than its status.
        (Some(AttentionReason::ToYou), _) => match letter.kind {
            Kind::Fyi if letter.reply_to.is_some() => styled_span("reply", theme.accent),
            Kind::Fyi => styled_span("FYI", theme.muted),
            kind => styled_span(format::describe_kind(kind).0.to_lowercase(), theme.accent),
        },
        _ if letter.stale => styled_span(format::format_status(letter.state), theme.stale),
        _ if letter.state == DeliveryStatus::Queued => {
            styled_span(format::format_status(letter.state), theme.held)
        }
        _ if letter.urgent && is_new => styled_span("urgent", theme.stale),
        _ if letter.open || (is_new && letter.kind == Kind::HeadsUp) => styled_span(
            format::describe_kind(letter.kind).0.to_lowercase(),
            theme.accent,
        ),
        _ if letter.state > DeliveryStatus::Delivered => {
            styled_span(format::format_status(letter.state), theme.muted)
        }
        _ => Span::default(),
    };
    let mark = if is_late {
        styled_span("! ", theme.stale.bold())
    } else {
        styled_span("● ", theme.accent)
    };
    let size = if thread.letters > 1 {
        format!(", {}", text::format_count(thread.letters, "letter"))
    } else {
        String::new()
    };
    RowContent {
        marker: ((is_late || is_new) && pending_tag.is_none()).then_some(mark),
        title: format::format_thread_subject(&letter.subject),
        tag,
        sender: format::format_name(&letter.from),
        subtitle: format!(
            "{} to {}{size}",
            format::format_name(&letter.from),
            format::format_recipients(letter)
        ),
        age: app.now.format_age(letter.sent),
        preview: markdown::extract_excerpt(&thread.preview),
    }
}

fn draw_empty_state(canvas: &mut Canvas, inner: Rect) {
    let app = canvas.app;
    let (title, next) = match &app.sidebar_item {
        item if item.has_letter_rows() && app.list.rows.is_none() => {
            return;
        }
        SidebarItem::Threads(ThreadFilter::NeedsYou) => (
            "Nothing needs you.",
            "Letters to you, held letters, overdue asks and blocked agents appear here.",
        ),
        SidebarItem::Threads(ThreadFilter::Awaiting) => (
            "Nobody is waiting for a reply.",
            "Open questions and delegated work appear here.",
        ),
        SidebarItem::Threads(ThreadFilter::NotSent) => ("Everything has been sent.", ""),
        SidebarItem::Threads(ThreadFilter::Board) => {
            ("The board is empty.", "A letter to “all” goes here.")
        }
        SidebarItem::Threads(ThreadFilter::Tasks) => {
            ("No open tasks.", "Triage turns any letter into one.")
        }
        SidebarItem::Threads(ThreadFilter::Snoozed) => ("Nothing is snoozed.", ""),
        SidebarItem::Threads(ThreadFilter::All | ThreadFilter::Mailbox(_))
        | SidebarItem::Report(_)
        | SidebarItem::Settings => ("No mail yet.", "New letters appear by themselves."),
        SidebarItem::Held => ("The wall is holding nothing.", ""),
        SidebarItem::Drafts => ("No drafts.", ""),
        SidebarItem::Problems => ("No problems.", ""),
        SidebarItem::SearchResults(_) => ("No letter matches.", "Try fewer words or filters."),
        SidebarItem::View(_) | SidebarItem::Origin(_) => ("No letter matches yet.", ""),
    };
    let mut page = Page::new(app, inner);
    page.add_text(title, canvas.theme.strong);
    page.add_text(next, canvas.theme.muted);
    page.add_blank_line();
    page.add_key_hint(Action::Write, "writes a letter.");
    page.add_key_hint(Action::Inboxes, "goes to the other inboxes.");
    canvas.draw_page(inner, page, &app.list.scroll, Some(0..1));
}
