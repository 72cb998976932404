//! The pages under Settings.

use ratatui::style::Style;

use super::page::Page;
use crate::commands::binding::format_claim_prompt;
use crate::mail::MailboxState;
use crate::query::MachineUsage;
use crate::text;
use crate::tui::format;
use crate::tui::lines::{blank_span, plain_span, styled_span};
use crate::tui::state::{App, SettingsPage};

/// Formats the second line of the page's list row.
pub(super) fn format_summary(app: &App, settings_page: SettingsPage) -> String {
    let status = &app.overview.status;
    match settings_page {
        SettingsPage::Agents => match app.list_agents().count() {
            0 => "None yet: add the first".to_owned(),
            all => format!(
                "{} of {all} connected",
                app.list_agents().filter(|agent| agent.bound).count()
            ),
        },
        SettingsPage::Origins => text::join_with_commas(
            status
                .origins
                .iter()
                .map(|origin| format::format_origin(origin.as_str())),
        ),
        SettingsPage::Spending => format!("Today: {}", format::format_usage(&status.usage.today)),
        SettingsPage::PrivateTerms => text::format_count(app.private_terms.len(), "term"),
        SettingsPage::Machines => text::join_with_commas(
            app.list_machines()
                .iter()
                .map(|(machine, _)| format::format_machine(machine)),
        ),
        SettingsPage::Remote => "A private git repo".to_owned(),
        SettingsPage::Appearance => format!(
            "{}, mouse {}",
            format::capitalise(&app.preferences.theme_name),
            if app.preferences.mouse { "on" } else { "off" }
        ),
    }
}

pub(super) fn add_settings_page(page: &mut Page, settings_page: SettingsPage) {
    let (app, theme) = (page.app, page.theme);
    let status = &app.overview.status;
    let about = match settings_page {
        SettingsPage::Agents => {
            "An agent gets its mail once a chat has claimed its name. Each is ticked off here \
             as that happens."
        }
        SettingsPage::Spending => {
            "Postbox starts no paid turn unless you switch on waking or auto-reply for an \
             agent. This is what they have used on this machine today."
        }
        SettingsPage::Origins => {
            "Every letter says whose business it is: its origin. Only these cross the wall."
        }
        SettingsPage::PrivateTerms => {
            "A letter that holds one of these never leaves this machine. Nor does the list."
        }
        SettingsPage::Machines => {
            "To be sure that a machine is a colleague's, compare its fingerprint with them by \
             voice."
        }
        SettingsPage::Remote => {
            "Letters are files in a git repo. Everyone with access to it can read them."
        }
        SettingsPage::Appearance => {
            "Keys are rebound in dashboard.yaml in Postbox's home; your own themes go in \
             themes/ beside it."
        }
    };
    page.add_text(about, theme.muted);
    page.add_blank_line();
    match settings_page {
        SettingsPage::Agents => add_agents(page),
        SettingsPage::Spending => add_spending(page),
        SettingsPage::Origins => {
            for (index, origin) in status.origins.iter().enumerate() {
                let role = styled_span(if index == 0 { "the firm" } else { "client" }, theme.muted);
                page.add_spans(vec![
                    styled_span(format::format_origin(origin.as_str()) + " ", theme.strong),
                    role,
                ]);
            }
        }
        SettingsPage::PrivateTerms if app.private_terms.is_empty() => {
            page.add_text("None yet.", Style::new())
        }
        SettingsPage::PrivateTerms => app
            .private_terms
            .iter()
            .for_each(|term| page.add_text(term, theme.strong)),
        SettingsPage::Machines => add_machines(page),
        SettingsPage::Remote => {
            page.label_width = 12;
            page.add_field("Repo", vec![plain_span(&status.remote)]);
            page.add_field("Branch", vec![plain_span(&status.branch)]);
            page.add_field(
                "Background",
                vec![match status.last_tick {
                    Some(tick) => plain_span(format!("Last ran {}", app.now.format_ago(tick))),
                    None => styled_span(
                        "Has never run, so mail moves only while Postbox is in use. `postbox \
                         install` sets it up.",
                        theme.held,
                    ),
                }],
            );
        }
        SettingsPage::Appearance => {
            page.add_text(&format_summary(app, settings_page), theme.strong)
        }
    }
}

fn add_agents(page: &mut Page) {
    let (app, theme) = (page.app, page.theme);
    for agent in app.list_agents() {
        let mark = if agent.bound {
            styled_span("✓ ", theme.ok)
        } else {
            styled_span("○ ", theme.muted)
        };
        let off = styled_span(
            if agent.state == MailboxState::Off {
                " mailbox off"
            } else {
                ""
            },
            theme.held,
        );
        let machine = app.format_machine_of(&agent.name);
        page.add_justified(
            vec![
                mark,
                styled_span(format::format_name(&agent.name), theme.strong),
                off,
            ],
            vec![styled_span(machine, theme.muted)],
        );
        if agent.local && !agent.bound {
            page.add_hanging(
                vec![blank_span(2)],
                vec![styled_span("Paste this into its chat:", theme.muted)],
            );
            page.add_hanging(
                vec![blank_span(2)],
                vec![styled_span(format_claim_prompt(&agent.name), theme.accent)],
            );
        }
    }
}

fn add_spending(page: &mut Page) {
    let MachineUsage { today, caps } = page.app.overview.status.usage;
    page.label_width = 14;
    let meters = [
        ("Wakes", today.wakes.into(), caps.wakes.into()),
        (
            "Auto-replies",
            today.worker_runs.into(),
            caps.worker_runs.into(),
        ),
        ("Their tokens", today.worker_tokens, caps.worker_tokens),
    ];
    for (label, used, cap) in meters {
        let mut value = vec![
            styled_span(format::format_number(used), page.theme.strong),
            plain_span(format!(" of {}", format::format_number(cap))),
        ];
        value.extend((used >= cap).then(|| styled_span(", limit reached", page.theme.stale)));
        page.add_field(label, value);
    }
}

fn add_machines(page: &mut Page) {
    let (app, theme) = (page.app, page.theme);
    for machine in &app.overview.digest.machines {
        let state = app.now.format_last_seen(machine);
        page.add_justified(
            vec![styled_span(format::format_machine(machine), theme.strong)],
            vec![styled_span(
                state,
                if machine.stale {
                    theme.stale
                } else {
                    theme.muted
                },
            )],
        );
        page.add_hanging(vec![blank_span(2)], vec![plain_span(&machine.fingerprint)]);
    }
}
