use jiff::Timestamp;

use super::context::Context;
use crate::query::MachineUsage;
use crate::query::views::Status;
use crate::text::{self, age};
use crate::{Result, present, query};

pub(super) fn run(cx: &Context) -> Result<()> {
    cx.show(&query::get_status(&cx.engine)?, |status| {
        format_status(status, cx.engine.now())
    })
}

fn format_status(status: &Status, now: Timestamp) -> String {
    let Status {
        fleet,
        founder,
        machine,
        remote,
        branch,
        waiting,
        queued,
        held,
        ..
    } = status;
    let facts = [
        ("Fleet", format!("{fleet}, at {remote}, branch {branch}")),
        ("Machine", format!("{founder}'s {machine}")),
        ("Origins", text::join_with_commas(&status.origins)),
        (
            "Checked for mail",
            age::format_ago_or_never(status.last_sync, now),
        ),
        ("Last tick", age::format_ago_or_never(status.last_tick, now)),
        (
            "Letters",
            format!("{waiting} waiting here, {queued} not sent yet, {held} held by the wall"),
        ),
    ];
    let mut facts = Vec::from(facts);
    if status.transfers.files > 0 {
        facts.push(("Attachments", present::format_backlog(status.transfers)));
    }
    let MachineUsage { today, caps } = &status.usage;
    if today.wakes > 0 || today.worker_runs > 0 {
        let spent = format!(
            "{} of {} wakes, {} of {} worker turns ({} tokens)",
            today.wakes, caps.wakes, today.worker_runs, caps.worker_runs, today.worker_tokens
        );
        facts.push(("Spent today", spent));
    }
    let rows: Vec<_> = facts
        .into_iter()
        .map(|(label, value)| [label.to_owned(), value])
        .collect();
    let problems: String = status
        .problems
        .iter()
        .map(|problem| format!("\n- {}\n  Fix: {}", problem.message, problem.remedy))
        .collect();
    let count = if problems.is_empty() {
        "No problems.".to_owned()
    } else {
        text::format_count(status.problem_count, "problem") + ":"
    };
    format!("{}\n{count}{problems}", present::format_table(&rows))
}
