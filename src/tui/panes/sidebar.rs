//! The sidebar: mail views, then each machine with its mailboxes.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::agent::build_activity_tag;
use super::canvas::{Canvas, get_row};
use super::page::Page;
use crate::mail::{MailboxKind, MailboxState};
use crate::query::views::{MachineView, MailboxView, ThreadFilter};
use crate::tui::format;
use crate::tui::layout::Pane;
use crate::tui::lines::{self, Spans, blank_span, plain_span, styled_span};
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::MouseTarget;

pub(super) fn draw_sidebar(canvas: &mut Canvas, area: Rect) {
    let (app, theme) = (canvas.app, canvas.theme);
    let inner = canvas.draw_pane(area, Pane::Inboxes, "Inboxes");
    let mut page = Page::new(app, inner);
    for sidebar_item in app.list_views() {
        let count = app.count_rows(&sidebar_item).filter(|count| *count > 0);
        let style = match sidebar_item {
            SidebarItem::Threads(ThreadFilter::NeedsYou) => theme.key,
            SidebarItem::Held => theme.held,
            SidebarItem::Problems => theme.stale,
            _ => theme.muted,
        };
        let count = Vec::from_iter(count.map(|count| styled_span(count.to_string(), style)));
        add_item(
            &mut page,
            sidebar_item.clone(),
            vec![plain_span(sidebar_item.title())],
            count,
        );
    }
    for (machine, mailboxes) in app.list_machines() {
        page.add_blank_line();
        add_machine(&mut page, machine);
        for mailbox in mailboxes {
            add_mailbox(&mut page, mailbox);
        }
    }
    page.add_heading("Firm and clients");
    for origin in app.list_origin_items() {
        let title = vec![blank_span(2), plain_span(origin.title())];
        add_item(&mut page, origin, title, Vec::new());
    }
    page.add_blank_line();
    for sidebar_item in app.list_page_items() {
        let title = vec![plain_span(sidebar_item.title())];
        add_item(&mut page, sidebar_item, title, Vec::new());
    }

    let selected = page
        .mouse_targets
        .iter()
        .find(|(_, target)| *target == MouseTarget::SidebarItem(app.sidebar_item.clone()))
        .map(|(index, _)| *index);
    // The two preceding rows may be the heading of the mailbox's machine.
    let window = canvas.draw_page(
        inner,
        page,
        &app.sidebar_scroll,
        selected.map(|index| index.saturating_sub(2)..index + 1),
    );
    if let Some(index) = selected.filter(|index| window.contains(index)) {
        let line = get_row(inner, index - window.start);
        canvas.set_style(line, Style::new().bold());
        canvas.draw_selection(line, app.focus == Pane::Inboxes);
    }
}

fn add_item(page: &mut Page, sidebar_item: SidebarItem, left: Spans, right: Spans) {
    page.set_next_line_target(MouseTarget::SidebarItem(sidebar_item));
    page.add_justified(left, right);
}

fn add_machine(page: &mut Page, machine: &MachineView) {
    let theme = page.theme;
    let title = styled_span(
        format::format_machine(machine).to_uppercase(),
        theme.muted.bold(),
    );
    let last_seen = styled_span(
        page.app.now.format_last_seen(machine),
        if machine.stale {
            theme.stale
        } else {
            theme.muted
        },
    );
    if title.width() + last_seen.width() < page.width {
        page.add_justified(vec![title], vec![last_seen]);
    } else {
        // The owner and the machine get a line each, so that truncation cannot hide the machine.
        let line_count = if title.width() > page.width { 2 } else { 1 };
        for part in title.content.splitn(line_count, ' ') {
            page.add_justified(vec![styled_span(part, title.style)], Vec::new());
        }
        page.add_justified(vec![blank_span(2), last_seen], Vec::new());
    }
}

fn add_mailbox(page: &mut Page, mailbox: &MailboxView) {
    let theme = page.theme;
    let activity = build_activity_tag(page.app, mailbox);
    let mark = if mailbox.stale || mailbox.is_blocked() {
        styled_span("! ", theme.stale.bold())
    } else {
        blank_span(2)
    };
    let mut name = vec![mark, plain_span(format::format_name(&mailbox.name))];
    if mailbox.you && (mailbox.waiting == 0 || page.width > 24) {
        name.push(styled_span(" (you)", theme.muted));
    }
    let state = match (mailbox.state, mailbox.oldest_waiting) {
        (MailboxState::Off, _) => styled_span("off", theme.held),
        _ if mailbox.away.is_some() => styled_span("away", theme.held),
        (MailboxState::Retired, _) => styled_span("retired", theme.muted),
        (_, oldest)
            if (oldest.is_none() || mailbox.is_blocked())
                && let Some(activity) = &activity =>
        {
            activity.clone()
        }
        (_, Some(_)) if let Some(state) = mailbox.activity.filter(|_| !mailbox.stale) => {
            styled_span(format!("{} · {state}", mailbox.waiting), theme.accent)
        }
        (_, Some(oldest)) => {
            let (count, age) = (mailbox.waiting, page.app.now.format_age(oldest));
            let full = format!("{count} waiting {age}");
            let fits = lines::measure_width(&name) + full.len() < page.width;
            styled_span(
                if fits {
                    full
                } else {
                    format!("{count} · {age}")
                },
                if mailbox.stale {
                    theme.stale
                } else {
                    theme.accent
                },
            )
        }
        _ if mailbox.kind == MailboxKind::Agent && page.app.has_session(mailbox) == Some(false) => {
            styled_span("no chat", theme.muted)
        }
        _ => styled_span("clear", theme.muted),
    };
    add_item(page, SidebarItem::mailbox(&mailbox.name), name, vec![state]);
}
