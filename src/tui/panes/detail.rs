//! The detail pane, which shows the selected row.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::canvas::{Canvas, get_row};
use super::menu::add_menu;
use super::page::Page;
use super::{agent, letter, report, settings, wall_check};
use crate::mail::{Draft, Problem};
use crate::query::views::HeldView;
use crate::tui::action::Action;
use crate::tui::format;
use crate::tui::layout::Pane;
use crate::tui::lines::{plain_span, styled_span};
use crate::tui::state::Item;
use crate::tui::update::get_remedy_binding;
use crate::wall::Field;

/// Longer lines are hard to read.
const MAX_TEXT_WIDTH: u16 = 104;

pub(super) fn draw_detail(canvas: &mut Canvas, area: Rect) {
    let app = canvas.app;
    let title = match app.list.selected() {
        None => "Letter".to_owned(),
        Some(Item::Thread(thread)) => {
            format::format_thread_subject(&app.current_letter().unwrap_or(&thread.letter).subject)
        }
        Some(Item::Held(held)) => format::format_subject(&held.draft.subject),
        Some(Item::Draft(saved)) => format::format_subject(&saved.draft.subject),
        Some(Item::Problem(problem)) => format::format_problem_title(problem.kind).to_owned(),
        Some(Item::Agent(name)) => format::format_name(name),
        Some(Item::Settings(settings_page)) => settings_page.to_string(),
        Some(Item::Report(period)) => period.to_string(),
    };
    let inner = canvas.draw_pane(area, Pane::Detail, title);
    let mut page = Page::new(
        app,
        Rect {
            width: inner.width.min(MAX_TEXT_WIDTH),
            ..inner
        },
    );
    if app.reader.shows_source {
        page.add_key_hint(Action::Source, "formats it again. This is the source.");
    }
    match app.list.selected() {
        None => {}
        Some(Item::Thread(_)) => letter::add_thread(&mut page, inner.height.into()),
        Some(Item::Held(held)) => add_held_letter(&mut page, held),
        Some(Item::Draft(saved)) => {
            add_draft(&mut page, &saved.draft, app.now.format_ago(saved.saved))
        }
        Some(Item::Problem(problem)) => add_problem(&mut page, problem),
        Some(Item::Agent(name)) => app
            .agent_page
            .iter()
            .filter(|agent_page| agent_page.mailbox.name == *name)
            .for_each(|agent_page| agent::add_agent_page(&mut page, agent_page)),
        Some(Item::Report(_)) => app
            .report
            .iter()
            .filter(|(query, _)| Some(query) == app.get_report_query().as_ref())
            .for_each(|(_, loaded)| report::add_report_page(&mut page, loaded)),
        Some(Item::Settings(settings_page)) => {
            settings::add_settings_page(&mut page, *settings_page);
            add_menu(&mut page);
        }
    }
    canvas.draw_page(inner, page, &app.reader.scroll, None);
    if let Some(position) = app
        .reader
        .current_index()
        .filter(|_| app.reader.letters.len() > 1)
    {
        let position_label = styled_span(
            format!("letter {} of {}", position + 1, app.reader.letters.len()),
            canvas.theme.muted,
        );
        let border = get_row(area, usize::from(area.height) - 1).inner(Margin::new(2, 0));
        canvas.draw_border_label(border, vec![(vec![position_label], None)], true);
    }
}

fn add_held_letter(page: &mut Page, held: &HeldView) {
    let theme = page.theme;
    page.add_spans(vec![
        styled_span("Held by the wall. ", theme.held.bold()),
        plain_span("Nothing has left this machine."),
    ]);
    for violation in &held.findings {
        let description = format!(
            "{}, {}. ",
            violation.finding.class.label(),
            wall_check::format_location(violation).to_lowercase()
        );
        page.add_hanging(
            vec![styled_span("■ ", theme.held)],
            vec![
                plain_span(description),
                styled_span(wall_check::format_advice(violation), theme.muted),
            ],
        );
    }
    page.add_rule();
    letter::add_headers(page, &held.letter);
    letter::add_attachments(page, &held.letter);
    page.add_blank_line();
    let in_body = held
        .findings
        .iter()
        .filter(|violation| violation.field == Field::Body);
    let marks: Vec<_> = in_body
        .map(|violation| violation.finding.start..violation.finding.end)
        .collect();
    page.add_markdown(&held.draft.body, &marks);
}

fn add_draft(page: &mut Page, draft: &Draft, saved: String) {
    page.add_field("To", vec![plain_span(format::capitalise(&draft.to))]);
    page.add_field("Saved", vec![plain_span(saved + ", on this machine only")]);
    for file in draft.list_files() {
        page.add_field(
            "File",
            vec![styled_span(file.to_string(), page.theme.accent)],
        );
    }
    page.add_blank_line();
    page.add_markdown(&draft.body, &[]);
}

fn add_problem(page: &mut Page, problem: &Problem) {
    page.add_text(&problem.message, Style::new());
    page.add_heading("What to do");
    match problem.action().map(|remedy| get_remedy_binding(&remedy)) {
        // A retry helps only after the cause is fixed, so the remedy text comes first.
        Some(Action::Sync) => {
            page.add_text(&problem.remedy, Style::new());
            page.add_key_hint(Action::Sync, "checks for mail again.");
        }
        // The key replaces the command line in the remedy text, which is de-emphasised.
        Some(action) if page.app.get_key_label(action).is_some() => {
            let description = match action {
                Action::Resend => "sends it again.",
                _ => "accepts it.",
            };
            page.add_key_hint(action, description);
            page.add_text(&problem.remedy, page.theme.muted);
        }
        _ => page.add_text(&problem.remedy, Style::new()),
    }
}
