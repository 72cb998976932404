//! The report page: a bar and a sparkline for each mailbox and origin, then this machine's usage.

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::page::Page;
use crate::query::{AgentUsage, Report, ReportRow};
use crate::text::{age, chart};
use crate::tui::format;
use crate::tui::lines::{self, Spans, blank_span, plain_span, styled_span};
use crate::{present, text};

const MAX_LABEL_COLUMNS: usize = 16;
const MAX_BAR_COLUMNS: usize = 24;
/// Room for a count after a bar.
const COUNT_COLUMNS: usize = 8;

pub(super) fn add_report_page(page: &mut Page, report: &Report) {
    let names = report.mailboxes.iter().chain(&report.origins);
    let longest_name = names.map(|row| row.name.width()).max().unwrap_or(0);
    page.label_width = longest_name.clamp(8, MAX_LABEL_COLUMNS) + 1;
    page.add_text(&present::summarise_report(&report.total), page.theme.strong);
    let bucket = match report.bucket_days {
        1 => "day".to_owned(),
        days => format!("{days} days"),
    };
    let mut activity = build_sparkline(page, &report.total.activity);
    activity.push(styled_span(
        format!(" letters each {bucket}"),
        page.theme.muted,
    ));
    page.add_spans(activity);
    add_rows(page, "By mailbox", &report.mailboxes, |name| {
        format::capitalise(name)
    });
    add_rows(
        page,
        "By firm and client",
        &report.origins,
        format::format_origin,
    );
    add_usage(page, report);
    page.add_blank_line();
    page.add_text(
        "Times are medians. Open asks include earlier ones.",
        page.theme.muted,
    );
}

pub(super) fn build_sparkline(page: &Page, values: &[u64]) -> Spans {
    let cells = chart::list_sparkline_cells(values).zip(values);
    let spans = cells.map(|(cell, value)| match value {
        0 => styled_span(cell, page.theme.border),
        _ => styled_span(cell, page.theme.accent),
    });
    spans.collect()
}

/// Adds `label` with a bar for the sum of `activity`, and its sparkline if there is room for both.
fn add_chart_line(page: &mut Page, label: &str, activity: &[u64], max_sum: u64) {
    let available = page.width.saturating_sub(page.label_width + COUNT_COLUMNS);
    let (sparkline, bar_columns) = match available.checked_sub(activity.len()) {
        Some(rest @ 6..) => (build_sparkline(page, activity), rest),
        _ => (Vec::new(), available),
    };
    let sum: u64 = activity.iter().sum();
    let label = text::truncate_width(label, page.label_width - 1);
    let padding = blank_span(page.label_width.saturating_sub(label.width()));
    let bar = chart::format_bar(sum, max_sum, bar_columns.min(MAX_BAR_COLUMNS));
    let mut spans = vec![styled_span(label, page.theme.strong), padding];
    spans.extend((sum > 0).then(|| styled_span(bar + " ", page.theme.accent)));
    spans.push(plain_span(format::format_number(sum)));
    let width = page
        .width
        .min(page.label_width + COUNT_COLUMNS + MAX_BAR_COLUMNS + activity.len());
    page.lines
        .push(lines::justify_spans(spans, sparkline, width).into());
}

fn add_details(page: &mut Page, details: impl IntoIterator<Item = (String, Style)>) {
    let mut spans = Vec::new();
    for (detail, style) in details {
        spans.extend((!spans.is_empty()).then(|| styled_span(", ", page.theme.muted)));
        spans.push(styled_span(detail, style));
    }
    page.add_hanging(vec![blank_span(2)], spans);
}

fn add_rows(page: &mut Page, title: &str, rows: &[ReportRow], format_name: fn(&str) -> String) {
    let theme = page.theme;
    let Some(max_sum) = rows
        .iter()
        .map(|row| row.activity.iter().sum::<u64>())
        .max()
    else {
        return;
    };
    page.add_heading(title);
    for row in rows {
        add_chart_line(page, &format_name(&row.name), &row.activity, max_sum);
        let describe_count = |count: usize, noun: &str, style: Style| {
            (count > 0).then(|| (format!("{count} {noun}"), style))
        };
        let describe_median = |verb: String, seconds: Option<i64>| {
            Some((
                format!("{verb} in {}", age::format_duration(seconds?)),
                theme.muted,
            ))
        };
        let details = [
            describe_count(row.overdue, "overdue", theme.stale),
            describe_count(row.open, "open", theme.accent),
            describe_count(row.sent, "sent", theme.muted),
            describe_count(row.received, "received", theme.muted),
            describe_median("picked up".to_owned(), row.median_pickup_seconds),
            describe_median(
                format!("{} answered", row.answered),
                row.median_answer_seconds,
            ),
            (row.estimated_reading_tokens > 0).then(|| (describe_reading(row), theme.muted)),
        ];
        if details.iter().any(Option::is_some) {
            add_details(page, details.into_iter().flatten());
        }
    }
}

fn describe_reading(row: &ReportRow) -> String {
    let token_count = format::format_number(row.estimated_reading_tokens);
    format!("an estimated {token_count} tokens to read")
}

fn add_usage(page: &mut Page, report: &Report) {
    page.add_heading("Paid turns on this machine");
    let sum_turns = |agent: &AgentUsage| agent.activity.iter().sum::<u64>();
    let Some(max_sum) = report.usage.iter().map(sum_turns).max() else {
        return page.add_text("No wakes and no auto-reply turns.", page.theme.muted);
    };
    for agent in &report.usage {
        add_chart_line(
            page,
            &format::format_name(&agent.name),
            &agent.activity,
            max_sum,
        );
        add_details(
            page,
            [(format::format_usage(&agent.total), page.theme.muted)],
        );
    }
}
