//! The preview of an outgoing letter: rendered, as the agent's context, and as the exact file.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;
use strum::VariantArray;

use super::canvas::{Button, Canvas, get_row, measure_buttons, to_cell_count};
use super::original;
use super::page::Page;
use crate::commands::attachments::describe_removed_locations;
use crate::text;
use crate::tui::format;
use crate::tui::lines::{self, plain_span, styled_span};
use crate::tui::state::{Composer, Field, MouseTarget, PreviewTab};

pub(super) fn draw_preview(
    canvas: &mut Canvas,
    area: Rect,
    composer: &Composer,
    is_full_width: bool,
) {
    let (app, theme) = (canvas.app, canvas.theme);
    let area = if composer.is_reviewing {
        area
    } else {
        original::draw_original(canvas, area, composer)
    };
    let tab = |&tab: &PreviewTab| -> Button {
        let label = if tab == composer.tab {
            styled_span(format!("[{tab}]"), theme.key)
        } else {
            styled_span(tab.to_string(), theme.muted)
        };
        (vec![label], Some(MouseTarget::Preview(Some(tab))))
    };
    let tabs: Vec<Button> = PreviewTab::VARIANTS.iter().map(tab).collect();
    let titles = if composer.is_reviewing {
        ["Review: this is what will be sent", "Review"]
    } else {
        ["What will cross the wall", "Preview"]
    };
    let title = titles
        .into_iter()
        .find(|title| title.len() + measure_buttons(&tabs, 2) + 8 <= area.width.into());
    canvas.add_mouse_target(area, MouseTarget::Preview(None));
    let inner = canvas.draw_border(
        area,
        vec![styled_span(title.unwrap_or_default(), theme.strong)],
        is_full_width,
    );
    canvas.draw_border_label(get_row(area, 0).inner(Margin::new(2, 0)), tabs, true);

    let mut warning = Page::new(app, inner);
    if inner.height >= 10 {
        let readers = match composer.draft.sealed {
            true => "Sealed: the host sees names, subject and dates, but not the text.".to_owned(),
            false => format!(
                "Everyone with access to {} can read this.",
                app.overview.status.fleet
            ),
        };
        warning.add_rule();
        warning.add_text(
            &format!("{readers} Once sent it stays in the history, even if recalled."),
            theme.muted,
        );
    }
    let [text, warning_area] = inner.layout(&Layout::vertical([
        Fill(1),
        Length(to_cell_count(warning.lines.len())),
    ]));
    canvas.draw_lines(warning_area, &warning.lines);

    let mut page = Page::new(app, text);
    let rendered = composer
        .check
        .as_ref()
        .and_then(|check| check.letter.as_ref().ok());
    let exact = rendered.map(|rendered| {
        if composer.tab == PreviewTab::File {
            &rendered.file
        } else {
            &rendered.agent_view
        }
    });
    match (composer.tab, exact) {
        (PreviewTab::Letter, _) => add_letter(&mut page, composer),
        (PreviewTab::AgentView, Some(exact)) => {
            page.add_text(&text::to_printable(exact), Style::new())
        }
        (_, Some(exact)) => {
            let wrapped = text::to_printable(exact)
                .lines()
                .flat_map(|line| lines::wrap_graphemes(&[plain_span(line)], page.width))
                .collect::<Vec<_>>();
            page.lines.extend(wrapped.into_iter().map(Into::into));
        }
        (_, None) => page.add_text("This shows once the letter is complete.", theme.muted),
    }
    // Beside the editor, the preview scrolls in proportion to the cursor's line.
    let (line, lines) = (
        composer.body.area.cursor().0,
        composer.body.area.lines().len(),
    );
    let cursor_row = page.lines.len() * (line + 1) / lines;
    let follows_cursor = !is_full_width
        && composer.focused_field == Field::Body
        && composer.tab == PreviewTab::Letter;
    canvas.draw_page(
        text,
        page,
        &composer.scroll,
        follows_cursor.then(|| cursor_row.saturating_sub(8)..cursor_row),
    );
}

fn add_letter(page: &mut Page, composer: &Composer) {
    let (app, theme, draft) = (page.app, page.theme, &composer.draft);
    let from = format::format_name(composer.sender(&app.overview.status.founder));
    let recipients = composer
        .check
        .as_ref()
        .and_then(|check| Some(&check.letter.as_ref().ok()?.recipients));
    let to = match recipients {
        Some(recipients) => text::join_with_commas(recipients.to.iter().map(format::format_name)),
        None if draft.to.is_empty() => "…".to_owned(),
        None => app.capitalise_names(&draft.to),
    };
    let origin = (!draft.origin.is_empty()).then(|| {
        vec![
            styled_span("Origin ", theme.muted),
            plain_span(format::format_origin(&draft.origin)),
        ]
    });
    page.label_width = 0;
    page.add_justified_field(
        "",
        vec![plain_span(format!("{from} to {to}"))],
        origin.unwrap_or_default(),
    );
    let mut attributes = vec![format::describe_draft_kind(draft).0.to_owned()];
    attributes.extend(
        draft
            .due
            .map(|due| format!("due {}", app.now.format_date(due))),
    );
    let flags = [
        (draft.urgent, "urgent"),
        (draft.sealed, "sealed"),
        (draft.persist.is_some(), "to remember"),
    ];
    attributes.extend(
        flags
            .into_iter()
            .filter(|(is_on, _)| *is_on)
            .map(|(_, word)| word.to_owned()),
    );
    let subject = if composer.list_finding_ranges(Field::Subject).is_empty() {
        theme.strong
    } else {
        theme.finding
    };
    page.add_justified_field(
        "",
        vec![styled_span(format::format_subject(&draft.subject), subject)],
        vec![styled_span(text::join_with_commas(attributes), theme.muted)],
    );
    if !draft.refs.is_empty() {
        page.add_text(
            &text::join_with_commas(&draft.refs),
            if composer.list_finding_ranges(Field::Refs).is_empty() {
                theme.accent
            } else {
                theme.finding
            },
        );
    }
    if let Some(excluded) = recipients
        .map(|recipients| &recipients.excluded)
        .filter(|names| !names.is_empty())
    {
        page.add_text(
            &format!(
                "Not to {}: mailbox off.",
                text::join_with_commas(excluded.iter().map(format::format_name))
            ),
            theme.held,
        );
    }
    for file in draft.list_files() {
        page.add_text(&format!("File: {file}"), theme.accent);
    }
    describe_removed_locations(draft).for_each(|note| page.add_text(&note, theme.muted));
    for position in composer
        .unreadable_parts
        .iter()
        .filter_map(|part| part.position.as_ref())
    {
        page.add_text(&format!("Not checked: {position}"), theme.held);
    }
    page.add_rule();
    page.add_markdown(&draft.body, &composer.list_finding_ranges(Field::Body));
    for (number, option) in (1..).zip(&draft.options) {
        page.add_text(&format!("{number}. {option}"), theme.accent);
    }
}
