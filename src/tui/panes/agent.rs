//! An agent's page.

use ratatui::text::Span;

use super::menu::add_menu;
use super::page::Page;
use crate::commands::binding::format_claim_prompt;
use crate::mail::{ActivityState, MailboxState};
use crate::query::views::{AgentPage, HandoffView, MailboxView};
use crate::text;
use crate::tui::action::Action;
use crate::tui::format;
use crate::tui::lines::{plain_span, styled_span};
use crate::tui::state::App;

const MAX_LISTED_FILES: usize = 12;

pub(super) fn add_agent_page(page: &mut Page, agent: &AgentPage) {
    let (app, theme, mailbox) = (page.app, page.theme, &agent.mailbox);
    page.label_width = 11;
    add_activity(page, mailbox);
    let described = [
        ("About", mailbox.about.clone()),
        ("Roles", text::join_with_commas(&mailbox.roles)),
        ("Groups", text::join_with_commas(&mailbox.groups)),
    ];
    for (label, value) in described.into_iter().filter(|(_, value)| !value.is_empty()) {
        page.add_field(label, vec![plain_span(value)]);
    }
    let machine = app.format_machine_of(&mailbox.name);
    let client = agent.client.map_or_else(String::new, |client| {
        format!(" in {}", client.descriptor().display_name)
    });
    page.add_field(
        "Chat",
        match app.has_session(mailbox) {
            None => vec![styled_span(
                format!("Not known: {machine} has been silent"),
                theme.stale,
            )],
            Some(true) => vec![
                styled_span("✓ Connected", theme.ok),
                plain_span(format!("{client} on {machine}")),
            ],
            Some(false) => vec![
                styled_span("None is open", theme.held),
                plain_span(format!(" on {machine}. Paste this into one: ")),
                styled_span(format_claim_prompt(&mailbox.name), theme.accent),
            ],
        },
    );
    if app.has_session(mailbox) == Some(false) {
        page.add_field(
            "",
            app.get_key_label(Action::Copy)
                .map(|key| vec![styled_span(key, theme.key), plain_span(" copies it.")])
                .unwrap_or_default(),
        );
    }
    if let Some(working) = &mailbox.working {
        page.add_field(
            "Working on",
            vec![
                plain_span(&working.note),
                styled_span(
                    format!(" ({})", app.now.format_ago(working.since)),
                    theme.muted,
                ),
            ],
        );
        let branch = working
            .branch
            .iter()
            .map(|branch| format!("branch {branch}"));
        let locations = text::join_with_commas(working.paths.iter().cloned().chain(branch));
        if !locations.is_empty() {
            page.add_field("", vec![styled_span(locations, theme.muted)]);
        }
    }
    if !mailbox.overlaps.is_empty() {
        page.add_field(
            "",
            vec![styled_span(
                format!(
                    "Same files as {}",
                    text::join_with_commas(mailbox.overlaps.iter().map(format::format_name))
                ),
                theme.stale,
            )],
        );
    }
    page.add_field(
        "Mailbox",
        vec![match (mailbox.state, &mailbox.successor) {
            (MailboxState::On, _) => plain_span("On"),
            (MailboxState::Off, _) => {
                styled_span("Off: it can neither send nor receive", theme.held)
            }
            (MailboxState::Retired, None) => plain_span("Retired"),
            (MailboxState::Retired, Some(successor)) => plain_span(format!(
                "Retired; {} took over",
                format::format_name(successor)
            )),
        }],
    );
    if let Some(oldest) = mailbox.oldest_waiting {
        let waiting = format!(
            "{}, the oldest sent {}",
            text::format_count(mailbox.waiting, "letter"),
            app.now.format_ago(oldest)
        );
        page.add_field(
            "Waiting",
            vec![styled_span(
                waiting,
                if mailbox.stale {
                    theme.stale
                } else {
                    theme.accent
                },
            )],
        );
    }
    page.add_field(
        "Collected",
        vec![plain_span(
            mailbox
                .last_collected
                .map_or("Never".to_owned(), |timestamp| {
                    format::capitalise(app.now.format_ago(timestamp))
                }),
        )],
    );
    add_sparkline(page, &agent.daily_letters);
    if let Some(settings) = &agent.settings {
        let (timing, cost) = format::describe_delivery(settings.delivery);
        page.add_field(
            "Gets mail",
            vec![
                plain_span(format!("{timing}. ")),
                styled_span(cost, theme.muted),
            ],
        );
        let worker = match &settings.working_directory {
            _ if !settings.worker.is_on => "Off".to_owned(),
            Some(directory) => format!("On, and can read {}", directory.display()),
            None => "On".to_owned(),
        };
        page.add_field("Auto-reply", vec![plain_span(worker)]);
        if let Some(command) = &settings.keep_alive {
            page.add_field("Restarts", vec![styled_span(command, theme.code)]);
        }
        let usage = format::capitalise(format::format_usage(&agent.usage.unwrap_or_default()));
        page.add_field(
            "Cost today",
            vec![plain_span(format!(
                "{usage}; {} bytes of mail put into its chat",
                format::format_number(agent.injected_bytes_today as u64)
            ))],
        );
    }
    add_menu(page);
    page.add_heading("Latest handoff");
    match &agent.handoff {
        Some(handoff) => add_handoff(page, handoff),
        None => page.add_text(
            "None yet. A handoff is the note that an agent leaves for its next chat.",
            theme.muted,
        ),
    }
}

pub(super) fn build_activity_tag(app: &App, agent: &MailboxView) -> Option<Span<'static>> {
    let theme = &app.preferences.theme;
    let style = match agent.activity? {
        ActivityState::Working => theme.ok,
        ActivityState::Idle => theme.muted,
        ActivityState::Blocked => theme.stale,
    };
    Some(styled_span(app.now.format_activity(agent)?, style))
}

fn add_activity(page: &mut Page, agent: &MailboxView) {
    let app = page.app;
    let Some(tag) = build_activity_tag(app, agent) else {
        return;
    };
    let mut spans = vec![styled_span(format::capitalise(&tag.content), tag.style)];
    if agent.is_blocked() {
        spans.push(plain_span(format!(
            ": it waits at a permission prompt. Answer that in its chat, on {}.",
            app.format_machine_of(&agent.name)
        )));
    } else if let Some(machine) = app.find_machine_of(&agent.name).filter(|_| !agent.local) {
        let last_seen = app.now.format_last_seen(machine);
        spans.push(styled_span(format!(" ({last_seen})"), page.theme.muted));
    }
    page.add_field("Now", spans);
}

fn add_sparkline(page: &mut Page, days: &[u64]) {
    let theme = page.theme;
    let bars = super::report::build_sparkline(page, days).into_iter();
    let total = text::format_count(days.iter().sum::<u64>() as usize, "letter");
    page.add_field(
        &format!("{} days", days.len()),
        bars.chain([styled_span(format!(" {total}"), theme.muted)])
            .collect(),
    );
}

fn add_handoff(page: &mut Page, handoff: &HandoffView) {
    let theme = page.theme;
    let age = format!(
        "Written {}; {} changed since",
        page.app.now.format_ago(handoff.written),
        text::format_count(handoff.changed.len(), "file")
    );
    page.add_text(
        &age,
        if handoff.stale {
            theme.stale
        } else {
            theme.muted
        },
    );
    for file in handoff.changed.iter().take(MAX_LISTED_FILES) {
        page.add_hanging(
            vec![styled_span("  ", theme.muted)],
            vec![styled_span(file, theme.muted)],
        );
    }
    if let count @ 1.. = handoff.changed.len().saturating_sub(MAX_LISTED_FILES) {
        page.add_spans(vec![styled_span(
            format!("  and {count} more"),
            theme.muted,
        )]);
    }
    page.add_blank_line();
    page.add_markdown(&handoff.body, &[]);
}
