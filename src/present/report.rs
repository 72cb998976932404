//! Formats a report as tables.

use super::table::format_table;
use crate::query::{AgentUsage, Report, ReportRow};
use crate::text::{self, age, chart};

const BAR_COLUMNS: usize = 8;

/// "12 letters, 3 questions answered. 2 asks open, 1 overdue."
pub(crate) fn summarise_report(total: &ReportRow) -> String {
    format!(
        "{}, {} answered. {} open, {} overdue.",
        text::format_count(total.sent, "letter"),
        text::format_count(total.answered, "question"),
        text::format_count(total.open, "ask"),
        total.overdue
    )
}

pub(crate) fn format_report(report: &Report) -> String {
    let mut sections = vec![format!(
        "From {} to {}\n{}\n",
        age::format_absolute(report.since),
        age::format_absolute(report.until),
        summarise_report(&report.total)
    )];
    for (title, rows) in [("Mailbox", &report.mailboxes), ("Origin", &report.origins)] {
        sections.extend((!rows.is_empty()).then(|| format_rows(title, rows)));
    }
    sections.push(
        "Pickup and Answer are medians. Open and Overdue include earlier asks.\n\
         Tokens are estimated from the size of the mail that agents picked up.\n"
            .to_owned(),
    );
    sections.push(format_usage(&report.usage));
    sections.join("\n")
}

fn format_rows(title: &str, rows: &[ReportRow]) -> String {
    let header = [
        title, "", "Sent", "Received", "Answered", "Open", "Overdue", "Pickup", "Answer", "Tokens",
        "Activity",
    ];
    let count_letters = |row: &ReportRow| row.activity.iter().sum::<u64>();
    let max_count = rows.iter().map(count_letters).max().unwrap_or(0);
    let format_median = |seconds: Option<i64>| seconds.map_or("-".to_owned(), age::format_duration);
    let cells = rows.iter().map(|row| {
        [
            row.name.clone(),
            chart::format_bar(count_letters(row), max_count, BAR_COLUMNS),
            row.sent.to_string(),
            row.received.to_string(),
            row.answered.to_string(),
            row.open.to_string(),
            row.overdue.to_string(),
            format_median(row.median_pickup_seconds),
            format_median(row.median_answer_seconds),
            format!("~{}", row.estimated_reading_tokens),
            chart::list_sparkline_cells(&row.activity).collect(),
        ]
    });
    format_table(&Vec::from_iter(
        [header.map(str::to_owned)].into_iter().chain(cells),
    ))
}

fn format_usage(agents: &[AgentUsage]) -> String {
    if agents.is_empty() {
        return "This machine started no wakes and no worker runs on those days.\n".to_owned();
    }
    let header = [
        "On this machine",
        "Wakes",
        "Worker runs",
        "Worker tokens",
        "Activity",
    ];
    let cells = agents.iter().map(|agent| {
        [
            agent.name.to_string(),
            agent.total.wakes.to_string(),
            agent.total.worker_runs.to_string(),
            agent.total.worker_tokens.to_string(),
            chart::list_sparkline_cells(&agent.activity).collect(),
        ]
    });
    format_table(&Vec::from_iter(
        [header.map(str::to_owned)].into_iter().chain(cells),
    ))
}
